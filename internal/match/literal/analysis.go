// Package literal works out what any match of a pattern must contain.
//
// Each node is summed up by the strings that it matches, while those are few,
// or else by how its matches begin and end and by a condition on what lies
// between. Neighbours are multiplied out up to a limit, so `ab[cd]+e` needs one
// of abc and abd, and one of ce and de. Letters that match in both ASCII cases
// stay one string, marked as folded.
//
// The result errs one way only: a text may meet the condition and not match, but
// every text that matches meets it.
package literal

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match/expr"
)

const (
	maxClass   = 6   // characters of a class that is spelled out
	maxProduct = 32  // strings that multiplying may give
	maxCopies  = 16  // copies of a repeated node that are looked at
	maxLength  = 256 // bytes to which multiplying may grow a string
)

// A piece is a string that a part of a pattern matches.
type piece struct {
	text  string
	fold  bool // some letter matches in both cases
	cased bool // some letter matches in one case only
}

// condition is a piece that must occur, all of some conditions, or any of them.
// The zero condition always holds.
type condition struct {
	piece
	all, any []condition
}

func (c condition) trivial() bool { return c.text == "" && c.all == nil && c.any == nil }

// allOf takes over its arguments, which keeps a long concatenation linear.
func allOf(conditions ...condition) condition {
	var all []condition
	for _, c := range conditions {
		switch {
		case c.all != nil && all == nil:
			all = c.all
		case c.all != nil:
			all = append(all, c.all...)
		case !c.trivial():
			all = append(all, c)
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return condition{all: all}
}

func anyOf(conditions []condition) condition {
	if len(conditions) == 1 {
		return conditions[0]
	}
	if slices.ContainsFunc(conditions, condition.trivial) {
		return condition{}
	}
	return condition{any: conditions}
}

func oneOf(pieces []piece) condition {
	var conditions []condition
	for _, p := range pieces {
		conditions = append(conditions, condition{piece: p})
	}
	return anyOf(conditions)
}

// summary describes the matches of a node. If exact, they are among prefixes,
// which equals suffixes. Otherwise each starts with a prefix and ends with a suffix.
type summary struct {
	exact              bool
	prefixes, suffixes []piece
	inner              condition
}

func exactly(pieces ...piece) summary {
	return summary{exact: true, prefixes: pieces, suffixes: pieces}
}

func unknown() summary { return summary{prefixes: []piece{{}}, suffixes: []piece{{}}} }

func (s summary) condition() condition {
	if s.exact {
		return allOf(s.inner, oneOf(s.prefixes))
	}
	return allOf(oneOf(s.prefixes), s.inner, oneOf(s.suffixes))
}

type analyzer struct {
	// The Kelvin sign and the long s are non-ASCII cases of k and s, and would double
	// the strings at every such letter. splitWideFolds leaves them out, and collects
	// them in wideFolds to be searched for by themselves.
	splitWideFolds bool
	wideFolds      []rune
}

func (a *analyzer) node(n *expr.Node) summary {
	switch n.Op {
	case expr.Char:
		return a.char(n.Set)
	case expr.Assert:
		return exactly(piece{})
	case expr.Around:
		s := exactly(piece{})
		if !n.Negated {
			s.inner = a.node(n.Subs[0]).condition()
		}
		return s
	case expr.Backref:
		return unknown()
	case expr.Alternate:
		return a.alternate(n.Subs)
	case expr.Repeat:
		return a.repeat(n)
	}
	s := exactly(piece{})
	for _, sub := range n.Subs {
		s = concat(s, a.node(sub))
	}
	return s
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func (a *analyzer) char(set expr.Set) summary {
	// U+FFFD also stands for any invalid byte.
	n := set.Len()
	if n == 0 || n > maxClass || set.Contains(utf8.RuneError) {
		return unknown()
	}
	var pieces []piece
	for _, span := range set {
		for r := span.Lo; r <= span.Hi; r++ {
			switch {
			case a.splitWideFolds && (r == '\u212A' && set.Contains('k') || r == '\u017F' && set.Contains('s')):
				if !slices.Contains(a.wideFolds, r) {
					a.wideFolds = append(a.wideFolds, r)
				}
			case !isLetter(r) || !set.Contains(r^0x20):
				pieces = append(pieces, piece{text: string(r), cased: isLetter(r)})
			case r >= 'a':
				pieces = append(pieces, piece{text: string(r), fold: true})
			}
		}
	}
	return exactly(pieces...)
}

func (a *analyzer) alternate(subs []*expr.Node) summary {
	s := summary{exact: true}
	var conditions []condition
	bare := true // the alternatives say no more than their strings
	for _, sub := range subs {
		one := a.node(sub)
		s.exact = s.exact && one.exact
		bare = bare && one.exact && one.inner.trivial()
		s.prefixes = append(s.prefixes, one.prefixes...)
		s.suffixes = append(s.suffixes, one.suffixes...)
		conditions = append(conditions, one.condition())
	}
	s.prefixes, s.suffixes = distinct(s.prefixes), distinct(s.suffixes)
	if !bare {
		s.inner = anyOf(conditions)
		if len(s.prefixes)+len(s.suffixes) > 2*maxProduct {
			// They would add little to inner, and be repeated at every level above.
			s.exact = false
			s.prefixes = []piece{{}}
			s.suffixes = []piece{{}}
		}
	}
	return s
}

func (a *analyzer) repeat(n *expr.Node) summary {
	one := a.node(n.Subs[0])
	if n.Min == 0 {
		if n.Max == 1 && one.exact {
			return exactly(distinct(append([]piece{{}}, one.prefixes...))...)
		}
		return unknown()
	}
	s := one
	one.inner = condition{} // once is enough
	for range min(n.Min, maxCopies) - 1 {
		s = concat(s, one)
	}
	s.exact = s.exact && n.Min == n.Max && n.Min <= maxCopies
	return s
}

// concat sums up the matches of left followed by right.
func concat(left, right summary) summary {
	s := summary{prefixes: left.prefixes, suffixes: right.suffixes, inner: left.inner}
	if !right.inner.trivial() {
		s.inner = allOf(left.inner, right.inner)
	}
	joined := product(left.suffixes, right.prefixes)
	switch {
	case joined == nil:
		if !left.exact {
			s.inner = allOf(s.inner, oneOf(left.suffixes))
		}
		if !right.exact {
			s.inner = allOf(s.inner, oneOf(right.prefixes))
		}
	case left.exact && right.exact:
		s.exact, s.prefixes, s.suffixes = true, joined, joined
	case left.exact:
		s.prefixes = joined
	case right.exact:
		s.suffixes = joined
	default:
		s.inner = allOf(s.inner, oneOf(joined))
	}
	return s
}

// product joins every left to every right, or returns nil if that is too much.
func product(left, right []piece) []piece {
	if len(left)*len(right) > max(maxProduct, len(left), len(right)) {
		return nil
	}
	out := make([]piece, 0, len(left)*len(right))
	for _, l := range left {
		for _, r := range right {
			if len(l.text)+len(r.text) > maxLength {
				return nil
			}
			out = append(out, piece{l.text + r.text, l.fold || r.fold, l.cased || r.cased})
		}
	}
	return out
}

func distinct(pieces []piece) []piece {
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.text, b.text) })
	return slices.Compact(pieces)
}

// lowerASCII changes only the letters A to Z.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if isLetter(r) {
			return r | 0x20
		}
		return r
	}, text)
}
