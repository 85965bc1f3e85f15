package syntax

import (
	"bytes"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
)

// maxLabel bounds a name or a signature, in bytes.
const maxLabel = 200

// lineTable holds the offset at which each line starts.
type lineTable []int

func newLineTable(text []byte) lineTable {
	starts := make(lineTable, 1, bytes.Count(text, []byte{'\n'})+1)
	for at := 0; ; {
		i := bytes.IndexByte(text[at:], '\n')
		if i < 0 {
			return starts
		}
		at += i + 1
		starts = append(starts, at)
	}
}

func (t lineTable) lineAt(offset int) int { return sort.SearchInts(t, offset+1) }

// span returns the bytes of a line, without its ending.
func (t lineTable) span(text []byte, line int) Span {
	s := Span{Start: t[line-1], End: len(text)}
	if line < len(t) {
		s.End = t[line] - 1
	}
	if s.End > s.Start && text[s.End-1] == '\r' {
		s.End--
	}
	return s
}

// trimEnd moves the end of s back over white space.
func trimEnd(text []byte, s Span) Span {
	for s.End > s.Start && ascii.IsSpace(text[s.End-1]) {
		s.End--
	}
	return s
}

// label copies text as one bounded line of valid UTF-8, with no control characters.
func label(text []byte) string {
	var b strings.Builder
	b.Grow(min(len(text), maxLabel))
	gap := false
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if r == ' ' || unicode.IsControl(r) {
			gap = b.Len() > 0
			continue
		}
		if b.Len()+len(" ")+utf8.RuneLen(r)+len("…") > maxLabel {
			b.WriteString("…")
			break
		}
		if gap {
			b.WriteByte(' ')
		}
		gap = false
		b.WriteRune(r)
	}
	return b.String()
}

// unquote strips the quotes or angle brackets from a literal, or the colon
// from a Ruby symbol.
func unquote(text []byte) []byte {
	n := len(text)
	if n < 2 {
		return text
	}
	first, last := text[0], text[n-1]
	switch {
	case first == last && (first == '"' || first == '\'' || first == '`'), first == '<' && last == '>' && ascii.IsWord(text[n-2]):
		return text[1 : n-1]
	case first == ':' && text[1] != ':':
		return unquote(text[1:])
	}
	return text
}

// nest sets Parent and Depth, and the Container where there is none, for
// symbols in order of Start with the longer first.
func nest(symbols []Symbol) {
	for i := range symbols {
		s := &symbols[i]
		p := i - 1
		for p >= 0 && !symbols[p].holds(s) {
			p = symbols[p].Parent
		}
		// The fields of "struct a {...} b;" are a's.
		if p > 0 && symbols[p-1].Start == symbols[p].Start && symbols[p-1].End == symbols[p].End {
			p--
		}
		s.Parent = p
		if p >= 0 {
			s.Depth = symbols[p].Depth + 1
			if s.Container == "" {
				s.Container = symbols[p].Name
			}
		}
	}
}

func byPosition(a, b Symbol) int {
	switch {
	case a.Start != b.Start:
		return a.Start - b.Start
	case a.End != b.End:
		return b.End - a.End
	}
	return a.NameOffset - b.NameOffset
}

// holds reports whether a symbol that starts no earlier lies within s, and is not all of it.
func (s *Symbol) holds(other *Symbol) bool {
	return s.End >= other.End && s.End > other.Start && (s.End != other.End || s.Start != other.Start)
}
