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
	noPath        bool
	invert        bool // the lines are those that do not match
	onlyMatching  bool // each match has a line of its own, without what is around it
}

type form int

const (
	everyLine form = iota
	namesOnly
	countsOnly
	nothing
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
	// printed is the last line's number.
	printed int

	// For a large file: the part that text is, and the context that lies past it.
	part *search.Part
	held []heldLine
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
		b.addName()
	case countsOnly:
		b.addCount(b.count(hit))
	case nothing:
		return nil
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
	if b.grouped && !b.noPath && !hit.SameFile {
		b.addName()
	}
	highlights := b.occurrences(hit)
	counter := b.part.Counter(hit.Text)
	matchEnd := 0 // the last line of any match so far
	for i, line := range hit.Lines {
		number := counter.Number(line.Start)
		b.release(number)
		first, span := number, line
		for ; first > max(number-b.before, b.printed+1) && span.Start > 0; first-- {
			span, _ = search.PreviousLine(b.text, span)
		}
		if b.hasContext() && b.printed > 0 && first > b.printed+1 {
			b.out = append(b.out, "--\n"...)
		}
		for ; first < number; first++ {
			b.addLine(first, '-', span, nil)
			span, _ = search.NextLine(b.text, span)
		}
		switch {
		case b.part != nil && b.part.Piece && !b.onlyMatching:
			b.addPiece(number, hit)
		case i >= len(highlights):
			b.addLine(number, ':', line, nil)
		case b.onlyMatching:
			b.addEach(number, highlights[i])
		default:
			b.addLine(number, ':', line, highlights[i])
		}
		matchEnd = max(matchEnd, number)
		if tags != nil {
			matchEnd = max(matchEnd, number+int(tags[i].MoreLines))
		}
		b.printed = number
		for after := number + 1; after <= matchEnd+b.after; after++ {
			var ok bool
			span, ok = search.NextLine(b.text, span)
			if !ok || i+1 < len(hit.Lines) && span == hit.Lines[i+1] {
				break
			}
			if !b.part.Owns(span.Start) {
				b.hold(after, span)
				continue
			}
			b.addLine(after, '-', span, nil)
			b.printed = after
		}
	}
}

// occurrences returns where the matches are in each line, if the layout needs that.
func (b *block) occurrences(hit *search.Hit) (found [][]match.Span) {
	switch {
	case b.onlyMatching:
		found, b.err = hit.Part.Occurrences(hit.Matcher, hit.Text, hit.Lines, -1)
	case b.coloured && !b.invert:
		// Without them the lines are still right, only plain.
		found, _ = hit.Matcher.Occurrences(hit.Text, hit.Lines, maxHighlights)
	}
	return found
}

// addEach gives each match in a line a line of its own.
func (b *block) addEach(number int, matches []match.Span) {
	for _, m := range matches {
		var highlight []match.Span
		if b.coloured {
			highlight = []match.Span{m}
		}
		b.addLine(number, ':', m, highlight)
	}
}

func (b *block) addName() { b.out = append(append(b.out, b.path...), '\n') }

// count returns a hit's number of matching lines, or with onlyMatching of matches.
func (b *block) count(hit *search.Hit) int {
	if b.onlyMatching {
		return len(slices.Concat(b.occurrences(hit)...))
	}
	return len(hit.Lines)
}

func (b *block) addCount(count int) {
	if !b.noPath {
		b.out = append(append(b.out, b.path...), ':')
	}
	b.out = fmt.Appendf(b.out, "%d\n", count)
}

func (l *layout) hasContext() bool { return l.before > 0 || l.after > 0 }

func (b *block) addLine(number int, separator byte, line match.Span, highlights []match.Span) {
	b.appendLine(number, separator, line, highlights)
	if len(b.out) > flushBytes {
		b.flush()
	}
}

func (b *block) appendLine(number int, separator byte, line match.Span, highlights []match.Span) {
	b.addPrefix(number, separator)
	b.addText(line, highlights)
	b.out = append(b.out, '\n')
}

func (b *block) addPrefix(number int, separator byte) {
	if !b.grouped && !b.noPath {
		b.out = append(append(b.out, b.path...), separator)
	}
	if b.numbers {
		b.out = append(append(b.out, b.paint(numberColour, strconv.Itoa(number))...), separator)
	}
}

func (b *block) addText(line match.Span, highlights []match.Span) {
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
	b.out = b.source.Append(b.out, line)
}

func (b *block) flush() {
	if !b.locked {
		b.mu.Lock()
		b.locked = true
		switch {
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
