package literal

import (
	"math"
	"unicode"

	"github.com/sigrep/sigrep/internal/match/expr"
	"github.com/sigrep/sigrep/internal/match/prefilter"
)

const (
	maxShapeCopies = 64  // copies of a repeated node that are looked at
	maxShapeNodes  = 400 // nodes visited in all, since nested repetitions multiply
)

// rarestShape returns the rarest run of characters that every match holds, and
// its rate, which is infinite if there is none. The runs of `\s+\w{2}\s*x` are
// \s, then \s\w\w, then x.
func rarestShape(root *expr.Node) (prefilter.Shape, float64) {
	s := shaper{rate: math.Inf(1)}
	s.walk(root)
	s.cut()
	return s.best, s.rate
}

type shaper struct {
	run, best prefilter.Shape
	rate      float64 // of best
	visited   int
}

// cut ends the run, because what comes next is at no fixed distance from it.
func (s *shaper) cut() {
	if len(s.run) > 0 {
		rate := s.run.Rate()
		if rate < s.rate {
			s.best, s.rate = s.run, rate
		}
	}
	s.run = nil
}

func (s *shaper) walk(n *expr.Node) {
	s.visited++
	if s.visited > maxShapeNodes {
		s.cut()
		return
	}
	switch n.Op {
	case expr.Char:
		s.run = append(s.run, charSet(n.Set))
	case expr.Assert, expr.Around:
	case expr.Alternate, expr.Backref:
		s.cut()
	case expr.Repeat:
		// A match both begins and ends with the required copies.
		s.copies(n)
		if n.Min != n.Max || n.Min > maxShapeCopies {
			s.cut()
			s.copies(n)
		}
	default:
		for _, sub := range n.Subs {
			s.walk(sub)
		}
	}
}

func (s *shaper) copies(n *expr.Node) {
	for range min(n.Min, maxShapeCopies) {
		s.walk(n.Subs[0])
	}
}

func charSet(set expr.Set) *prefilter.CharSet {
	chars := new(prefilter.CharSet)
	for _, span := range set {
		for r := span.Lo; r <= min(span.Hi, unicode.MaxASCII); r++ {
			chars.ASCII[r] = true
		}
		if span.Hi > unicode.MaxASCII {
			chars.Others = true
			break
		}
	}
	return chars
}
