package grammar

import (
	"bytes"
	"iter"
	"regexp"
	"sync"
)

// A draft is a text that is being rewritten for a grammar. The text is copied
// when it is first changed.
type draft struct {
	original, text []byte
	copied         bool
	overlays       []Overlay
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

func (d *draft) put(at int, b byte) { d.write(Span{at, at + 1}, string(rune(b))) }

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
			if !yield(Span{at, end}) {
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

// A form is a piece of syntax within one line that a grammar does not know.
type form struct {
	// hint is text that every such line holds. It spares running the pattern on the others.
	hint string
	// pattern finds the form. Its first group is the part to replace.
	pattern func() *regexp.Regexp
	// with replaces that part, followed by as many spaces as it takes.
	with string
}

// replacing returns a form. Its pattern is compiled when a line first has the hint.
func replacing(hint, pattern, with string) form {
	return form{hint, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), with}
}

// replace rewrites every occurrence of some forms.
func (d *draft) replace(forms ...form) {
	for _, f := range forms {
		for s := range d.find(f) {
			d.write(s, f.with)
		}
	}
}

// find yields the part to replace in each occurrence of a form.
func (d *draft) find(f form) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		done := 0
		for at := range d.occurrences(f.hint) {
			if at < done {
				continue
			}
			line := Span{d.lineStart(at), d.lineEnd(at)}
			done = line.End
			for _, m := range f.pattern().FindAllSubmatchIndex(bytes.TrimSuffix(d.at(line), []byte("\r")), -1) {
				if !yield(Span{line.Start + m[2], line.Start + m[3]}) {
					return
				}
			}
		}
	}
}

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
