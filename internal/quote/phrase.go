package quote

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
)

// A Phrase is a quotation of something that a parser made from a file's text by
// closing up its white space and cutting it short: a name, a signature, a title.
type Phrase struct {
	file  File
	parts []part
	limit int
}

// A part is some text, and the span that it was made from.
type part struct {
	text string
	span match.Span
}

// PhraseOf quotes the text that was made from a span.
func PhraseOf(f File, span match.Span, made string) Phrase {
	return Phrase{file: f, parts: []part{{made, span}}}
}

// PhraseAt is PhraseOf for text that was made from what starts at an offset.
func PhraseAt(f File, text []byte, offset int, made string) Phrase {
	offset = min(max(offset, 0), len(text))
	// Only white space differs, so the span ends after as many other bytes.
	left := 0
	for i := range len(made) {
		if made[i] > ' ' {
			left++
		}
	}
	end := offset
	for ; end < len(text) && left > 0; end++ {
		if text[end] > ' ' {
			left--
		}
	}
	return PhraseOf(f, match.Span{Start: offset, End: end}, made)
}

// Word quotes text from a file whose place in it is not known. It is masked as
// if it stood alone, so it must be whole and need no context, as an identifier is.
func Word(text string) Phrase { return Phrase{parts: []part{{text: text}}} }

// Then returns p followed by a separator and another phrase of the same file.
func (p Phrase) Then(separator string, next Phrase) Phrase {
	p.file = cmp.Or(p.file, next.file)
	p.parts = slices.Concat(p.parts, []part{{text: separator}}, next.parts)
	return p
}

// Within returns p cut to at most limit bytes, after it is masked.
func (p Phrase) Within(limit int) Phrase {
	p.limit = limit
	return p
}

// Len returns about how many bytes p takes in a reply.
func (p Phrase) Len() int {
	n := 0
	for _, part := range p.parts {
		n += len(part.text)
	}
	return min(n, cmp.Or(p.limit, n))
}

// maxRemade bounds a part that is made again from masked text.
const maxRemade = 200

// Phrase returns the text of a phrase. A nil Reader withholds it.
func (r *Reader) Phrase(p Phrase) string {
	if r == nil {
		return display.Ellipsis
	}
	var joined strings.Builder
	for _, part := range p.parts {
		joined.WriteString(r.part(p.file, part))
	}
	return display.Shorten(joined.String(), cmp.Or(p.limit, joined.Len()))
}

func (r *Reader) part(f File, p part) string {
	if r.redactor == nil || p.span == (match.Span{}) {
		return r.Loose(p.text)
	}
	text, err := r.Open(f)
	if err != nil {
		return display.Mask
	}
	if len(text.secrets.Spans(p.span.Start, p.span.End)) == 0 {
		return r.Loose(p.text)
	}
	// The part may hold only the start of a secret, so it is made again.
	words := strings.Fields(text.secrets.Mask(p.span.Start, p.span.End, display.Mask))
	return display.Shorten(strings.TrimRight(strings.Join(words, " "), " {;:"), maxRemade)
}
