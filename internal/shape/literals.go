package shape

import (
	"bytes"
	"slices"

	"github.com/sigrep/sigrep/internal/ascii"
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

// MayMatch reports whether a text of any language holds the shape's literals in order.
func (s *Shape) MayMatch(text []byte) bool { return s.source.literals.in(text) }

// Words returns the literals that are ASCII words. Any file with a match holds them.
func (s *Shape) Words() (words []string) {
	for _, l := range s.source.literals {
		if isLetter(l.text[0]) && ascii.Only(l.text) {
			words = append(words, string(l.text))
		}
	}
	return words
}

// Anchor returns a literal to search for. It is the longest before the shape's
// first block, so that it is most often on a match's first line.
func (s *Shape) Anchor() string {
	var anchor []byte
	for _, l := range s.source.literals {
		if len(anchor) > 1 && l.text[0] == '{' {
			break
		}
		if len(l.text) > len(anchor) {
			anchor = l.text
		}
	}
	return string(anchor)
}

// Resembles reports whether a text that cannot be parsed looks as if it had a
// match: it holds what the shape has between its holes, but for spaces and separators.
func (s *Shape) Resembles(text []byte) bool { return s.source.resembles(text) }

func (s *source) resembles(text []byte) bool {
	if !s.literals.in(text) {
		return false
	}
	var phrases literals
	at := 0
	for _, h := range s.holes {
		phrases = append(phrases, literal{text: squeeze([]byte(s.text[at:h.Start]))})
		at = h.End
	}
	phrases = append(phrases, literal{text: squeeze([]byte(s.text[at:]))})
	return phrases.in(squeeze(text))
}

// squeeze returns a text without its spaces and separators.
func squeeze(text []byte) []byte {
	return slices.DeleteFunc(slices.Clone(text), func(b byte) bool { return ascii.IsSpace(b) || b == ',' || b == ';' })
}
