package grammar

import (
	"bytes"
	"iter"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cprep"
)

// A draft is a text that is being rewritten for a grammar. The text is copied
// when it is first changed.
type draft struct {
	original, text []byte
	copied         bool
	overlays       []Overlay
	// errors are those of the last parse, if there was one.
	errors []Span
	// scanned counts the bytes that group has read.
	scanned int
}

// write replaces a span by some text, and fills the rest of it with spaces.
// Line ends in that rest are kept.
func (d *draft) write(s Span, with string) {
	if !d.copied {
		d.text, d.copied = bytes.Clone(d.text), true
	}
	part := d.text[s.Start:s.End]
	for i := copy(part, with); i < len(part); i++ {
		if part[i] != '\n' {
			part[i] = ' '
		}
	}
}

func (d *draft) blank(s Span) { d.write(s, "") }

func (d *draft) put(at int, b byte) { d.write(Span{Start: at, End: at + 1}, string(rune(b))) }

func (d *draft) overlay(s Span, is Meaning) { d.overlays = append(d.overlays, Overlay{s, is}) }

// occurrences yields the offset of each occurrence of some text.
func (d *draft) occurrences(of string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			i := bytes.Index(d.text[at:], []byte(of))
			if i < 0 || !yield(at+i) {
				return
			}
			at += i
		}
	}
}

// lines yields the span of each line, with its line end.
func (d *draft) lines() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := 0; at < len(d.text); {
			end := min(d.lineEnd(at)+1, len(d.text))
			if !yield(Span{Start: at, End: end}) {
				return
			}
			at = end
		}
	}
}

func (d *draft) lineStart(at int) int { return bytes.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd returns the offset of the next "\n", or the end of the text.
func (d *draft) lineEnd(at int) int {
	i := bytes.IndexByte(d.text[at:], '\n')
	if i < 0 {
		return len(d.text)
	}
	return at + i
}

func (d *draft) at(s Span) []byte { return d.text[s.Start:s.End] }

// isFaulty reports whether the last parse found an error in a span, or at its edge.
func (d *draft) isFaulty(s Span) bool {
	i := sort.Search(len(d.errors), func(i int) bool { return d.errors[i].End >= s.Start })
	return i < len(d.errors) && d.errors[i].Start <= s.End
}

// longestTypeArguments is how far a "<" may be from its ">". Most are comparisons, and have none.
const longestTypeArguments = 4 << 10

// mostScans bounds how often, on average, a byte is read in search of a closing bracket.
const mostScans = 32

// group returns the span from an opening bracket to the end of its partner. It
// knows plain strings, and no comments.
func (d *draft) group(open int) (Span, bool) {
	opener := d.text[open]
	closer := ")]}>"[strings.IndexByte("([{<", opener)]
	depth := 0
	for at := open; at < len(d.text) && d.scanned < mostScans*len(d.text); at++ {
		d.scanned++
		c := d.text[at]
		switch {
		case c == '"':
			_, end := cprep.Next(d.text, at)
			d.scanned += end - at
			at = end - 1
		case opener == '<' && at-open > longestTypeArguments:
			return Span{}, false
		case c == opener:
			depth++
		case c == closer && (c != '>' || d.text[at-1] != '='):
			depth--
			if depth == 0 {
				return Span{Start: open, End: at + 1}, true
			}
		}
	}
	return Span{}, false
}

// next returns the offset of the first byte from an offset on that is not white space.
func (d *draft) next(at int) int { return len(d.text) - len(bytes.TrimLeft(d.text[at:], " \t\r\n")) }

// has reports whether some text stands at an offset.
func (d *draft) has(at int, text string) bool { return bytes.HasPrefix(d.text[at:], []byte(text)) }
