package match

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match/expr"
)

// This file is for a caller that sees a text a stretch at a time, and must know
// whether the edges of a stretch can have changed the outcome.

// SpansLines reports whether a match can depend on more than one line.
func (p *Pattern) SpansLines() bool { return p.wholeText }

// Asserts reports whether a match depends on what is beside it, as with ^ or \b.
func (p *Pattern) Asserts() bool {
	return p.root.Has(func(n *expr.Node) bool { return n.Op == expr.Assert || n.Op == expr.Around })
}

// MayCover reports whether one match could read all of a text. If not, it surely cannot.
func (p *Pattern) MayCover(text []byte) bool {
	var repeated []expr.Set
	left := reach(p.root, false, &repeated)
	for len(text) > 0 && left >= 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		isRepeated := slices.ContainsFunc(repeated, func(s expr.Set) bool { return s.Contains(r) })
		if !isRepeated {
			left--
		}
	}
	return left >= 0
}

// reach returns the most characters that n reads outside any repetition without
// a bound, and adds the sets that it reads inside one to repeated.
func reach(n *expr.Node, inLoop bool, repeated *[]expr.Set) int {
	const endless = math.MaxInt32
	switch {
	case n.Op == expr.Backref:
		return endless
	case n.Op == expr.Char && inLoop:
		*repeated = append(*repeated, n.Set)
		return 0
	case n.Op == expr.Char:
		return 1
	}
	var total int64
	for _, sub := range n.Subs {
		total += int64(reach(sub, inLoop || n.Op == expr.Repeat && n.Max == expr.Unbounded, repeated))
	}
	if n.Op == expr.Repeat {
		total *= int64(max(n.Max, 1))
	}
	return int(min(total, endless))
}

// HasClue reports whether a text holds one of the literals that every match
// needs. It is true for a pattern that has none.
func (m *Matcher) HasClue(text []byte) bool {
	if m.pattern.filter == nil {
		return true
	}
	m.scanner.Reset(m.pattern.filter, text)
	at, _ := m.scanner.Next(0)
	return at >= 0
}
