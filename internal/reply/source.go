package reply

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	// MaxLineChars is the most that a reply shows of a line in one row.
	MaxLineChars = 400
)

// A Source shows parts of one file. It holds the whole text, so that a secret is
// masked however a window splits it. It is not safe for concurrent use.
type Source struct {
	text     []byte
	secrets  *redact.File
	maxBytes int // of one row, which matters under a small budget
}

// Source prepares to show parts of a file's decoded text.
func (s Style) Source(path string, text []byte) Source {
	src := Source{text: text, maxBytes: s.Budget / 4}
	if s.Redactor != nil {
		src.secrets = s.Redactor.File(path, text)
	}
	return src
}

// Phrase masks any secret in text that was derived from a file, such as a
// signature or a test's title.
func (s Style) Phrase(path, text string) string {
	if s.Redactor == nil {
		return text
	}
	return s.Redactor.File(path, []byte(text)).Mask(0, len(text), display.Mask)
}

// Matches shows matching lines, given in order, each long one as a window on
// its first match.
func (s Source) Matches(spans []match.Span, matcher *match.Matcher) ([]Line, error) {
	lines := make([]Line, len(spans))
	counter := search.LineCounter{Text: s.text}
	var cutSpans []match.Span
	var cutLines []*Line
	for i, span := range spans {
		if lines[i] = s.Line(counter.Number(span.Start), span, match.Span{}); lines[i].Cut {
			cutSpans, cutLines = append(cutSpans, span), append(cutLines, &lines[i])
		}
	}
	if len(cutSpans) == 0 {
		return lines, nil
	}
	found, err := matcher.Occurrences(s.text, cutSpans, 1)
	for i, first := range found {
		if len(first) > 0 {
			*cutLines[i] = s.Line(cutLines[i].Number, cutSpans[i], first[0])
		}
	}
	if errors.Is(err, match.ErrTooSlow) {
		err = nil // the lines did match; their windows are only not centred
	}
	return lines, err
}

// isSimple reports whether a line is shown just as it is.
func (s Source) isSimple(line match.Span) bool {
	return line.End-line.Start <= min(MaxLineChars, s.maxBytes) && s.secrets == nil && display.IsPlain(s.text[line.Start:line.End])
}

// Line shows a line, or a window on a long one. The window is centred on focus,
// or starts the line if focus is the zero Span.
func (s Source) Line(number int, line, focus match.Span) Line {
	if s.isSimple(line) {
		return Line{Number: number, Text: string(s.text[line.Start:line.End])}
	}
	at := max(focus.Start, line.Start)
	glyphs := s.glyphs(s.runeStart(max(line.Start, at-reach), line), s.runeStart(min(line.End, at+reach), line))
	lo, hi := 0, len(glyphs)
	whole := hi == 0 || glyphs[0].start == line.Start && glyphs[hi-1].end == line.End
	if all := s.newRoom(0); !whole || !all.takeAll(glyphs) {
		lo, hi = s.window(glyphs, match.Span{Start: at, End: focus.End})
	}
	shown := join(number, glyphs[lo:hi])
	if hi > lo && glyphs[lo].start > line.Start {
		shown.Text, shown.Cut = display.Ellipsis+shown.Text, true
	}
	if hi > lo && glyphs[hi-1].end < line.End {
		shown.Text, shown.Cut = shown.Text+display.Ellipsis, true
	}
	if shown.Cut && focus != (match.Span{}) {
		shown.Column = utf8.RuneCount(s.text[line.Start:at]) + 1
	}
	return shown
}

// window grows a stretch of glyphs over the focus, and then evenly to both sides.
func (s Source) window(glyphs []glyph, focus match.Span) (lo, hi int) {
	for lo < len(glyphs) && glyphs[lo].end <= focus.Start {
		lo++
	}
	room := s.newRoom(2)
	for hi = lo; hi < len(glyphs) && glyphs[hi].start < focus.End && room.take(glyphs[hi]); {
		hi++
	}
	for grew := true; grew; {
		grew = false
		if hi < len(glyphs) && room.take(glyphs[hi]) {
			hi, grew = hi+1, true
		}
		if lo > 0 && room.take(glyphs[lo-1]) {
			lo, grew = lo-1, true
		}
	}
	return lo, hi
}

// Piece shows as much of a line from offset as one row holds, and returns where
// the next piece starts.
func (s Source) Piece(number int, line match.Span, offset int) (piece Line, next int) {
	offset = s.runeStart(offset, line)
	glyphs := s.glyphs(offset, s.runeStart(min(line.End, offset+reach), line))
	n, next := 0, line.End
	for room := s.newRoom(0); n < len(glyphs) && room.take(glyphs[n]); n++ {
		next = glyphs[n].end
	}
	piece = join(number, glyphs[:n])
	piece.Continued = offset > line.Start
	return piece, next
}

// Signature returns the signature that was made from head. If head holds a
// secret, it is made again: masked first, and only then cut.
func (s Source) Signature(head match.Span, signature string) string {
	if s.secrets == nil || len(s.secrets.Spans(head.Start, head.End)) == 0 {
		return signature
	}
	words := strings.Fields(s.secrets.Mask(head.Start, head.End, display.Mask))
	return display.Shorten(strings.TrimRight(strings.Join(words, " "), " {;:"), 200)
}

// Append adds a part of one line to dst, however long it is.
func (s Source) Append(dst []byte, part match.Span) []byte {
	switch raw := s.text[part.Start:part.End]; {
	case s.secrets != nil:
		return append(dst, display.Escape(s.secrets.Mask(part.Start, part.End, display.Mask))...)
	case !display.IsPlain(raw):
		return append(dst, display.Escape(string(raw))...)
	default:
		return append(dst, raw...)
	}
}

// reach is the most bytes that one row's characters can take.
const reach = (MaxLineChars + 1) * utf8.UTFMax

func (s Source) runeStart(offset int, line match.Span) int {
	for back := 0; back < utf8.UTFMax && offset-back >= line.Start && offset < line.End; back++ {
		if utf8.RuneStart(s.text[offset-back]) {
			return offset - back
		}
	}
	return offset
}

// A glyph is what is shown for some bytes: a character, an escape or a mask.
type glyph struct {
	start, end int
	shown      string
	notUTF8    bool
}

func (s Source) glyphs(start, end int) []glyph {
	var secrets []redact.Span
	if s.secrets != nil {
		secrets = s.secrets.Spans(start, end)
	}
	text := string(s.text[start:end])
	glyphs := make([]glyph, 0, len(text))
	for at := start; at < end; at = glyphs[len(glyphs)-1].end {
		shown, n := display.EscapeFirst(text[at-start:])
		if len(secrets) > 0 && secrets[0].Start < at+n {
			glyphs = append(glyphs, glyph{at, max(secrets[0].End, at+n), display.Mask, false})
			secrets = secrets[1:]
			continue
		}
		glyphs = append(glyphs, glyph{at, at + n, shown, n == 1 && s.text[at] >= utf8.RuneSelf})
	}
	return glyphs
}

func join(number int, glyphs []glyph) Line {
	var text strings.Builder
	line := Line{Number: number}
	for _, g := range glyphs {
		text.WriteString(g.shown)
		line.NotUTF8 = line.NotUTF8 || g.notUTF8
	}
	line.Text = text.String()
	return line
}

// A room is what is left of one row.
type room struct{ chars, bytes int }

func (s Source) newRoom(ellipses int) room {
	return room{MaxLineChars - ellipses, s.maxBytes - ellipses*len(display.Ellipsis)}
}

func (r *room) take(g glyph) bool {
	left := room{r.chars - utf8.RuneCountInString(g.shown), r.bytes - len(g.shown)}
	if left.chars < 0 || left.bytes < 0 {
		return false
	}
	*r = left
	return true
}

func (r *room) takeAll(glyphs []glyph) bool {
	for _, g := range glyphs {
		if !r.take(g) {
			return false
		}
	}
	return true
}
