package shape

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A source is the text of a shape, and the holes in it.
type source struct {
	text  string
	holes []hole
	// literals are those that do not depend on the language.
	literals literals
}

// A hole is a place in a shape that stands for other code.
type hole struct {
	Span
	kind holeKind
	// name numbers the holes that must match the same code, or is anonymous.
	name int
}

const anonymous = -1

type holeKind uint8

const (
	notHole  holeKind = iota
	oneNode           // $A
	oneToken          // $$A, which also matches a keyword or punctuation
	run               // $$$A
)

// newSource finds the holes of a shape, apart from those spelled like one of
// the language's own names.
func newSource(text string, ownNames []string) *source {
	s := &source{text: dedent(text)}
	var names []string
	for at := 0; at < len(s.text); {
		end := at
		for end < len(s.text) && (s.text[end] == '$' || ascii.IsWord(s.text[end])) {
			end++
		}
		word := s.text[at:end]
		name := strings.TrimLeft(word, "$")
		kind := holeKind(min(len(word)-len(name), int(run)+1))
		if isHole(kind, name) && !slices.Contains(ownNames, word) {
			h := hole{Span: Span{Start: at, End: end}, kind: kind, name: anonymous}
			if name != "" && name[0] != '_' {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
				h.name = slices.Index(names, name)
			}
			s.holes = append(s.holes, h)
		}
		at = max(end, at+1)
	}
	s.forgetSingleNames(len(names))
	s.literals = s.findLiterals()
	return s
}

// forgetSingleNames makes a hole anonymous if no other has its name.
func (s *source) forgetSingleNames(names int) {
	uses := make([]int, names)
	for _, h := range s.holes {
		if h.name != anonymous {
			uses[h.name]++
		}
	}
	for i, h := range s.holes {
		if h.name != anonymous && uses[h.name] == 1 {
			s.holes[i].name = anonymous
		}
	}
}

func isHole(kind holeKind, name string) bool {
	if name == "" {
		return kind == run
	}
	startsWell := name[0] == '_' || ascii.IsUpper(name[0])
	return notHole < kind && kind <= run && startsWell && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
}

// dedent trims a shape, and takes its first line's indentation from all its lines.
func dedent(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	trimmed := strings.TrimSpace(text)
	before := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
	indent := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.ReplaceAll(trimmed, "\n"+indent, "\n")
}

// findLiterals returns the words and the single marks outside the holes. Commas
// and semicolons are left out, since a match need not have them.
func (s *source) findLiterals() literals {
	text := []byte(s.text)
	for _, h := range s.holes {
		copy(text[h.Start:h.End], bytes.Repeat([]byte(" "), h.End-h.Start))
	}
	var found literals
	for at := 0; at < len(text); {
		end := at + 1
		for ascii.IsWord(text[at]) && end < len(text) && ascii.IsWord(text[end]) {
			end++
		}
		if !ascii.IsSpace(text[at]) && text[at] != ',' && text[at] != ';' {
			found = append(found, literal{text: text[at:end]})
		}
		at = end
	}
	return found
}

// before returns the last byte before a hole that is not a space, or "\n" at the shape's start.
func (s *source) before(h hole) byte {
	text := strings.TrimRight(s.text[:h.Start], " \t")
	if text == "" {
		return '\n'
	}
	return text[len(text)-1]
}

// after returns the first byte after a hole that is not a space, or "\n" at the shape's end.
func (s *source) after(h hole) byte {
	text := strings.TrimLeft(s.text[h.End:], " \t")
	if text == "" {
		return '\n'
	}
	return text[0]
}

func isLetter(b byte) bool { return b == '_' || ascii.IsLetter(b) }
