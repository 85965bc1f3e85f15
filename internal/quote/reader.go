package quote

import (
	"context"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/search"
)

// ErrChanged says that a file is gone, or no longer has the text that was quoted.
var ErrChanged = message.FileHasChanged.Errorf("the file has changed")

// A Source has the files that quotations name.
type Source interface {
	// ReadText returns a file's decoded text.
	ReadText(ctx context.Context, path string) ([]byte, error)
	// ReadPart returns the text that is now where a part of a large file was.
	ReadPart(path string, part *search.Part) ([]byte, error)
	// ReadAhead says that these files are about to be read one by one.
	ReadAhead(ctx context.Context, paths []string)
}

// A Reader turns quotations into text for one reply. It reads each file at most
// once, but holds only the latest parts of large ones. Several goroutines may use
// it, each for files of its own.
type Reader struct {
	ctx      context.Context
	source   Source
	redactor *redact.Redactor
	width    int

	mu     sync.Mutex
	opened map[File]*Text // nil for a file that has changed
	parts  []File         // those in opened, oldest first
}

// maxParts is how many parts of large files a reader holds.
const maxParts = 2

// NewReader returns a reader whose rows take at most width bytes. With a nil
// redactor it masks nothing.
func NewReader(ctx context.Context, source Source, redactor *redact.Redactor, width int) *Reader {
	return &Reader{ctx: ctx, source: source, redactor: redactor, width: width, opened: map[File]*Text{}}
}

// Masks reports whether the reader masks secrets, for which it reads every file
// that is quoted.
func (r *Reader) Masks() bool { return r != nil && r.redactor != nil }

// ReadAhead lets another machine send these files together.
func (r *Reader) ReadAhead(paths []string) {
	r.source.ReadAhead(r.ctx, slices.Compact(slices.Sorted(slices.Values(paths))))
}

// Open returns the text of a file in its quoted state. The error is ErrChanged,
// or that of the reader's context.
func (r *Reader) Open(f File) (*Text, error) {
	r.mu.Lock()
	text, tried := r.opened[f]
	r.mu.Unlock()
	if !tried {
		text = r.read(f)
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		r.hold(f, text)
	}
	if text == nil {
		return nil, ErrChanged
	}
	return text, nil
}

func (r *Reader) hold(f File, text *Text) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.opened[f] = text
	if f.Part != nil && text != nil {
		r.parts = append(r.parts, f)
	}
	if len(r.parts) > maxParts {
		delete(r.opened, r.parts[0])
		r.parts = r.parts[1:]
	}
}

func (r *Reader) read(f File) *Text {
	if f.held != nil {
		return new(NewText(f.Path, *f.held, r.redactor, r.width))
	}
	var text []byte
	var err error
	if f.Part == nil {
		text, err = r.source.ReadText(r.ctx, f.Path)
	} else {
		text, err = r.source.ReadPart(f.Path, f.Part)
	}
	if err != nil || !f.Has(text) {
		return nil
	}
	return new(f.text(text, r.redactor, r.width))
}

// Line returns a quoted line as it was when it was found. Secrets are told from
// the whole text, so where they are masked a changed file's lines are withheld.
func (r *Reader) Line(l *Line) Row {
	if r.redactor == nil {
		return l.found
	}
	text, err := r.Open(l.File)
	if err != nil {
		return Row{Number: l.Number(), Text: display.Mask}
	}
	row := text.Line(l.Number(), l.Span, l.focus)
	if l.bare {
		row.Column = 0
	}
	return row
}

// Loose masks text that stands alone, with no file around it.
func (r *Reader) Loose(text string) string {
	if !r.Masks() {
		return text
	}
	return r.redactor.File("", []byte(text)).Mask(0, len(text), display.Mask)
}
