package shape

import (
	"bytes"
	"slices"
)

// A literal is text that every match holds.
type literal struct {
	text []byte
	// whole says that it is a word of its own, and not a part of a longer one.
	whole bool
}

// literals are in the order in which a match holds them.
type literals []literal

// in reports whether a text holds the literals in order.
func (all literals) in(text []byte) bool {
	at := 0
	for _, l := range all {
		at = l.endIn(text, at)
		if at < 0 {
			return false
		}
	}
	return true
}

// endIn returns the end of the literal's first occurrence from an offset on, or -1.
func (l literal) endIn(text []byte, from int) int {
	for {
		i := bytes.Index(text[from:], l.text)
		if i < 0 {
			return -1
		}
		start, end := from+i, from+i+len(l.text)
		// A digit before it is no proof of a longer word: "1if x" is valid.
		continues := start > 0 && isLetter(text[start-1]) || end < len(text) && isLetter(text[end])
		if !l.whole || !continues {
			return end
		}
		from = start + 1
	}
}

// literalsOf returns the literals of some patterns, which follow the grammar's
// own tokens: "==" is one.
func literalsOf(patterns []*pattern) literals {
	var all literals
	for _, p := range patterns {
		all = append(all, literalsOf(p.children)...)
		if p.hole != notHole || p.optional {
			continue
		}
		for field := range bytes.FieldsSeq(p.text) {
			all = append(all, literal{text: field, whole: p.word})
		}
	}
	return all
}

// sharedLiterals returns literals that a match of any of the readings holds.
func sharedLiterals(s *source, readings []reading) literals {
	first := literalsOf(readings[0].patterns)
	for _, r := range readings[1:] {
		other := literalsOf(r.patterns)
		if !slices.EqualFunc(first, other, func(a, b literal) bool { return a.whole == b.whole && bytes.Equal(a.text, b.text) }) {
			return s.literals
		}
	}
	return first
}
