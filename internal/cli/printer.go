package cli

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/search"
)

// A layout is how matches are printed for a person.
type layout struct {
	form          form
	numbers       bool
	before, after int
	grouped       bool // the path is a heading, not a prefix
	coloured      bool
}

type form int

const (
	everyLine form = iota
	namesOnly
	countsOnly
)

const (
	pathColour   = "\x1b[35m"
	numberColour = "\x1b[32m"
	matchColour  = "\x1b[1;31m"
	noColour     = "\x1b[0m"
	// maxHighlights bounds the work on a minified line.
	maxHighlights = 1000
	// flushBytes bounds the memory for one file's output.
	flushBytes = 256 << 10
)

// A printer writes each file's matches as one block. It is safe for concurrent use.
type printer struct {
	layout
	redactor *redact.Redactor // nil shows everything
	write    func([]byte) error
	notUTF8  atomic.Bool
	buffers  sync.Pool // of *[]byte

	mu      sync.Mutex
	started bool
}

// A block is one file's output. It takes the printer's lock when it first writes.
type block struct {
	*printer
	path   string
	text   []byte
	source quote.Text
	out    []byte
	locked bool
	err    error
}

func (p *printer) print(path display.Path, hit *search.Hit, tags []query.Tag) error {
	buffer, ok := p.buffers.Get().(*[]byte)
	if !ok {
		buffer = new([]byte)
	}
	b := &block{printer: p, path: p.paint(pathColour, path.String()), text: hit.Text, out: (*buffer)[:0]}
	defer func() {
		if b.locked {
			p.mu.Unlock()
		}
		*buffer = b.out
		p.buffers.Put(buffer)
	}()
	switch p.form {
	case namesOnly:
		b.out = fmt.Appendf(b.out, "%s\n", b.path)
	case countsOnly:
		b.out = fmt.Appendf(b.out, "%s:%d\n", b.path, len(hit.Lines))
	default:
		b.source = quote.NewText(hit.Path, hit.Text, p.redactor, 0)
		b.addLines(hit, tags)
	}
	b.flush()
	return b.err
}

func (p *printer) paint(colour, text string) string {
	if p.coloured {
		return colour + text + noColour
	}
	return text
}

func (b *block) addLines(hit *search.Hit, tags []query.Tag) {
	if b.grouped {
		b.out = append(append(b.out, b.path...), '\n')
	}
	var highlights [][]match.Span
	if b.coloured {
		// Without them the lines are still right, only plain.
		highlights, _ = hit.Matcher.Occurrences(hit.Text, hit.Lines, maxHighlights)
	}
	counter := search.LineCounter{Text: hit.Text}
	printed := 0  // the last line's number
	matchEnd := 0 // the last line of any match so far
	for i, line := range hit.Lines {
		number := counter.Number(line.Start)
		first, span := number, line
		for ; first > max(number-b.before, printed+1); first-- {
			span, _ = search.PreviousLine(b.text, span)
		}
		if b.hasContext() && printed > 0 && first > printed+1 {
			b.out = append(b.out, "--\n"...)
		}
		for ; first < number; first++ {
			b.addLine(first, '-', span, nil)
			span, _ = search.NextLine(b.text, span)
		}
		if i < len(highlights) {
			b.addLine(number, ':', line, highlights[i])
		} else {
			b.addLine(number, ':', line, nil)
		}
		matchEnd = max(matchEnd, number)
		if tags != nil {
			matchEnd = max(matchEnd, number+int(tags[i].MoreLines))
		}
		for printed = number; printed < matchEnd+b.after; printed++ {
			var ok bool
			if span, ok = search.NextLine(b.text, span); !ok || i+1 < len(hit.Lines) && span == hit.Lines[i+1] {
				break
			}
			b.addLine(printed+1, '-', span, nil)
		}
	}
}

func (l *layout) hasContext() bool { return l.before > 0 || l.after > 0 }

func (b *block) addLine(number int, separator byte, line match.Span, highlights []match.Span) {
	if !b.grouped {
		b.out = append(append(b.out, b.path...), separator)
	}
	if b.numbers {
		b.out = append(append(b.out, b.paint(numberColour, strconv.Itoa(number))...), separator)
	}
	if !utf8.Valid(b.text[line.Start:line.End]) {
		b.notUTF8.Store(true)
	}
	for _, h := range highlights {
		if h.Start < h.End {
			b.out = append(b.source.Append(b.out, match.Span{Start: line.Start, End: h.Start}), matchColour...)
			b.out = append(b.source.Append(b.out, h), noColour...)
			line.Start = h.End
		}
	}
	if b.out = append(b.source.Append(b.out, line), '\n'); len(b.out) > flushBytes {
		b.flush()
	}
}

func (b *block) flush() {
	if !b.locked {
		b.mu.Lock()
		switch b.locked = true; {
		case !b.started || b.form != everyLine:
		case b.grouped:
			b.out = slices.Insert(b.out, 0, '\n')
		case b.hasContext():
			b.out = slices.Insert(b.out, 0, []byte("--\n")...)
		}
		b.started = true
	}
	if b.err == nil {
		b.err = b.write(b.out)
	}
	b.out = b.out[:0]
}
