// Package quote is the one way from a file's bytes to text in a reply.
//
// A quotation is a path, the digest of the text, and a span in it: a [Line], or
// a [Phrase] such as a name or a signature. Whoever finds something makes
// quotations, and cannot get text out of them. A [Reader] does that, by reading
// the file, checking its digest, masking its secrets and cutting to length, in
// that order.
//
// A file that is too large to hold is quoted by its parts, each as a small file
// would be. Text that is added to a log thus leaves its quotations good.
//
// So a secret is judged with the whole file in view however a reply cuts it,
// and an old position is never paired with new text. A quotation also keeps
// what it looked like when it was found, which is shown without a second read
// when nothing is to be masked.
package quote

import (
	"errors"
	"hash/crc64"

	"github.com/zeebo/xxh3"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// A Digest identifies a file's decoded text. Positions are good for that text only.
type Digest uint64

// DigestOf returns the digest of a text.
func DigestOf(text []byte) Digest { return Digest(xxh3.Hash(text)) }

// A File is one state of a file.
type File struct {
	Path   string
	Digest Digest
	// Part, unless nil, is the stretch of a large file that the digest and positions are of.
	Part *search.Part
	held *[]byte
	// isChecksum says that Digest is the [search.Hit.Checksum] of a text that was never seen whole.
	isChecksum bool
}

// FileOf returns the state of a file in the call's tree that has this text.
func FileOf(path string, text []byte) File { return File{Path: path, Digest: DigestOf(text)} }

// FileOfHit is FileOf for a hit, which may be of a part, or of some lines.
func FileOfHit(hit *search.Hit) File {
	if hit.Checksum != 0 {
		return File{Path: hit.Path, Digest: Digest(hit.Checksum), isChecksum: true}
	}
	return File{Path: hit.Path, Digest: DigestOf(hit.Text), Part: hit.Part}
}

// Has reports whether a text is that of the file in this state.
func (f File) Has(text []byte) bool {
	if !f.isChecksum {
		return DigestOf(text) == f.Digest
	}
	// The checksum is of the bytes, which may begin with a byte-order mark.
	table := crc64.MakeTable(crc64.ISO)
	marked := crc64.Checksum([]byte("\uFEFF"), table)
	return Digest(crc64.Checksum(text, table)) == f.Digest || Digest(crc64.Update(marked, table, text)) == f.Digest
}

// Held returns a file that carries its text, because it cannot be read from the
// call's tree: an old version, say, or a commit's message.
func Held(path string, text []byte) File {
	return File{Path: path, Digest: DigestOf(text), held: &text}
}

// A Line is a quotation of one line, or of a window on a long one.
type Line struct {
	File File
	Span match.Span

	focus match.Span // what a window is centred on
	bare  bool       // the span leaves out the indent, so a column would mislead
	found Row
}

// Number returns the line's number.
func (l *Line) Number() int { return l.found.Number }

// Column returns where the match is in a line that is cut, or 0.
func (l *Line) Column() int { return l.found.Column }

// IsCut reports whether the line is too long for one row.
func (l *Line) IsCut() bool { return l.found.Cut }

// Len returns the bytes of text that the quotation holds.
func (l *Line) Len() int { return len(l.found.Text) }

// Matches quotes matching lines, given in order, each long one as a window on
// its first match. A row takes at most width bytes.
func Matches(f File, text []byte, spans []match.Span, matcher *match.Matcher, width int) ([]Line, error) {
	plain := f.text(text, nil, width)
	lines := make([]Line, len(spans))
	counter := f.Part.Counter(text)
	var cutSpans []match.Span
	var cutLines []*Line
	for i, span := range spans {
		lines[i] = Line{File: f, Span: span, found: plain.Line(counter.Number(span.Start), span, match.Span{})}
		if lines[i].IsCut() {
			cutSpans = append(cutSpans, span)
			cutLines = append(cutLines, &lines[i])
		}
	}
	if cutSpans == nil {
		return lines, nil
	}
	found, err := f.Part.Occurrences(matcher, text, cutSpans, 1)
	for i, first := range found {
		if len(first) > 0 {
			line := cutLines[i]
			line.focus = first[0]
			line.found = plain.Line(line.Number(), line.Span, line.focus)
		}
	}
	if errors.Is(err, match.ErrTooSlow) {
		return lines, nil // the lines did match; their windows are only not centred
	}
	return lines, err
}

// LineAt quotes a whole line, or the window on a long one that is centred on focus.
func LineAt(f File, text []byte, number int, span, focus match.Span, width int) Line {
	return Line{File: f, Span: span, focus: focus, found: NewText(f.Path, text, nil, width).Line(number, span, focus)}
}

// Around quotes the line that holds focus, without its indent.
func Around(f File, text []byte, number int, focus match.Span, width int) Line {
	span := search.LineAt(text, focus.Start)
	for span.Start < focus.Start && (text[span.Start] == ' ' || text[span.Start] == '\t') {
		span.Start++
	}
	found := NewText(f.Path, text, nil, width).Line(number, span, focus)
	found.Column = 0
	return Line{File: f, Span: span, focus: focus, bare: true, found: found}
}

// Size returns the bytes of text that a held file carries.
func (f File) Size() int {
	if f.held == nil {
		return 0
	}
	return len(*f.held)
}

// Score returns what a function makes of the line's text, for choosing among
// lines. The function must not keep the text, which is not masked.
func (l *Line) Score(of func(text string) int) int { return of(l.found.Text) }
