package quote

import (
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/notebook"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/search"
)

// MaxRowChars is the most that a reply shows of a line in one row.
const MaxRowChars = 400

// A Row is a line of source, made safe to show.
type Row struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
	// Cut marks a window on a long line. Column is where the match is in it.
	Cut    bool `json:"cut,omitempty"`
	Column int  `json:"column,omitempty"`
	// Continued marks a further piece of a long line that is shown whole.
	Continued bool `json:"continued,omitempty"`
	// NotUTF8 marks a line with bytes that are shown as \xNN.
	NotUTF8 bool `json:"notUtf8,omitempty"`
	// Cell numbers a notebook's cell from 1. OutsideSource marks its outputs and metadata.
	Cell          int  `json:"cell,omitempty"`
	OutsideSource bool `json:"outsideSource,omitempty"`
}

// A Text shows parts of one file. It holds all of the file, so that a secret is
// masked however a window splits it. It is not safe for concurrent use.
type Text struct {
	text    []byte
	part    *search.Part // nil for a whole file
	secrets *redact.File // nil masks nothing
	width   int          // the most bytes in one row, which matters under a small budget
	// notebook gives the cells of the text. It is nil for any other kind of file.
	notebook func() *notebook.Notebook
}

// NewText prepares to show a text that is at hand, as a printer of search hits
// has. Anything that is shown later goes through a [Reader].
func NewText(path string, text []byte, redactor *redact.Redactor, width int) Text {
	t := Text{text: text, width: width, notebook: notebookIn(path, text)}
	if redactor != nil {
		t.secrets = redactor.File(path, text)
	}
	return t
}

// text is NewText for the text of f, which may be a part.
func (f File) text(text []byte, redactor *redact.Redactor, width int) Text {
	t := NewText(f.Path, text, redactor, width)
	if f.Part != nil {
		t.part = f.Part
		t.notebook = nil // cells are told from the whole file
	}
	return t
}

// Bytes returns the unmasked text, for finding positions in it.
func (t Text) Bytes() []byte { return t.text }

// Showable is Bytes without the far end of a piece's margin, where the cut may go through a secret.
func (t Text) Showable() []byte {
	if t.part == nil || !t.part.EndsMidLine {
		return t.text
	}
	return t.text[:t.runeStart((t.part.Own.End+len(t.text))/2, match.Span{End: len(t.text)})]
}

// Counter returns the counter of the text's lines.
func (t Text) Counter() search.LineCounter { return t.part.Counter(t.text) }

// Narrowed returns the same text with rows of at most width bytes.
func (t Text) Narrowed(width int) Text {
	t.width = min(t.width, width)
	return t
}

// isSimple reports whether a line is shown just as it is.
func (t Text) isSimple(line match.Span) bool {
	isShort := line.End-line.Start <= min(MaxRowChars, t.width)
	return isShort && t.secrets == nil && display.NeedsNoEscape(t.text[line.Start:line.End])
}

// Line shows a line, or a window on a long one. The window is centred on focus,
// or starts the line if focus is the zero Span.
func (t Text) Line(number int, line, focus match.Span) Row {
	if t.notebook != nil {
		return t.notebookLine(number, line, focus)
	}
	if t.isSimple(line) {
		return Row{Number: number, Text: string(t.text[line.Start:line.End])}
	}
	at := max(focus.Start, line.Start)
	charsBefore := 0
	if t.part != nil && t.part.Piece && line.Start <= t.part.Own.Start && t.part.Own.Start <= line.End {
		// The window keeps away from the cut, which may go through a secret.
		at = max(at, t.part.Own.Start)
		charsBefore = t.part.CharsBefore
	}
	start := t.runeStart(max(line.Start, at-reach), line)
	end := t.runeStart(min(line.End, at+reach), line)
	glyphs := t.glyphs(start, end)
	lo, hi := 0, len(glyphs)
	whole := hi == 0 || glyphs[0].start == line.Start && glyphs[hi-1].end == line.End
	all := t.newRoom(0)
	if !whole || !all.takeAll(glyphs) {
		lo, hi = t.window(glyphs, match.Span{Start: at, End: focus.End})
	}
	shown := join(number, glyphs[lo:hi])
	if hi > lo && glyphs[lo].start > line.Start {
		shown.Text, shown.Cut = display.Ellipsis+shown.Text, true
	}
	if hi > lo && glyphs[hi-1].end < line.End {
		shown.Text, shown.Cut = shown.Text+display.Ellipsis, true
	}
	if shown.Cut && focus != (match.Span{}) {
		shown.Column = charsBefore + utf8.RuneCount(t.text[line.Start:at]) + 1
	}
	return shown
}

// window grows a stretch of glyphs over the focus, and then evenly to both sides.
func (t Text) window(glyphs []glyph, focus match.Span) (lo, hi int) {
	for lo < len(glyphs) && glyphs[lo].end <= focus.Start {
		lo++
	}
	room := t.newRoom(2)
	hi = lo
	for hi < len(glyphs) && glyphs[hi].start < focus.End && room.take(glyphs[hi]) {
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
func (t Text) Piece(number int, line match.Span, offset int) (piece Row, next int) {
	if t.notebook != nil && offset == line.Start {
		row := t.Line(number, line, match.Span{})
		if !row.Cut {
			return row, line.End
		}
	}
	offset = t.runeStart(offset, line)
	glyphs := t.glyphs(offset, t.runeStart(min(line.End, offset+reach), line))
	n, next := 0, line.End
	for room := t.newRoom(0); n < len(glyphs) && room.take(glyphs[n]); n++ {
		next = glyphs[n].end
	}
	piece = join(number, glyphs[:n])
	piece.Continued = offset > line.Start
	return piece, next
}

// Append adds a part of one line to dst, however long it is.
func (t Text) Append(dst []byte, part match.Span) []byte {
	raw := t.text[part.Start:part.End]
	switch {
	case t.secrets != nil:
		return append(dst, display.Escape(t.secrets.Mask(part.Start, part.End, display.Mask))...)
	case !display.NeedsNoEscape(raw):
		return append(dst, display.Escape(string(raw))...)
	default:
		return append(dst, raw...)
	}
}

// reach is the most bytes that one row's characters can take.
const reach = (MaxRowChars + 1) * utf8.UTFMax

func (t Text) runeStart(offset int, line match.Span) int {
	for back := 0; back < utf8.UTFMax && offset-back >= line.Start && offset < line.End; back++ {
		if utf8.RuneStart(t.text[offset-back]) {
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

func (t Text) glyphs(start, end int) []glyph {
	var secrets []redact.Span
	if t.secrets != nil {
		secrets = t.secrets.Spans(start, end)
	}
	text := string(t.text[start:end])
	glyphs := make([]glyph, 0, len(text))
	for at := start; at < end; at = glyphs[len(glyphs)-1].end {
		shown, n := display.EscapeFirst(text[at-start:])
		if len(secrets) > 0 && secrets[0].Start < at+n {
			glyphs = append(glyphs, glyph{at, max(secrets[0].End, at+n), display.Mask, false})
			secrets = secrets[1:]
			continue
		}
		glyphs = append(glyphs, glyph{at, at + n, shown, n == 1 && t.text[at] >= utf8.RuneSelf})
	}
	return glyphs
}

func join(number int, glyphs []glyph) Row {
	var text strings.Builder
	line := Row{Number: number}
	for _, g := range glyphs {
		text.WriteString(g.shown)
		line.NotUTF8 = line.NotUTF8 || g.notUTF8
	}
	line.Text = text.String()
	return line
}

// A room is what is left of one row.
type room struct{ chars, bytes int }

func (t Text) newRoom(ellipses int) room {
	return room{MaxRowChars - ellipses, t.width - ellipses*len(display.Ellipsis)}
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
