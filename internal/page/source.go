package page

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A sourceListing is an excerpt that takes more than a page. A mark's offset is a
// byte offset in its text.
type sourceListing struct {
	mode.Excerpt
	scope message.Message
}

func (l *sourceListing) page(b *builder, at snapshot.Mark) (*reply.Result, error) {
	rest := l.Excerpt
	rest.From = at.Offset
	return b.excerptPage(b.head(&mode.Answer{Scope: l.scope}, reply.ViewInspect), mode.Excerpts{rest})
}

func (l *sourceListing) place(int) (mode.Place, error) {
	return mode.Place{}, snapshot.ErrUnknownCursor
}

// A sourceRow is a row of an excerpt, and the offset of the row after it.
type sourceRow struct {
	line reply.Line
	next int
}

// A sourcePage is an excerpt laid out for one reply.
type sourcePage struct {
	heading reply.Excerpt // with no lines
	rows    []sourceRow
	done    bool            // the excerpt ends with the last row
	rest    json.RawMessage // what follows that row, in a large file
	// head is the signature above a window, and focus the lines that were asked for.
	head, focus []reply.Line
	// owner returns the builder that has stored the excerpt, which it does when first called.
	owner func() *builder
}

// excerptPage gives each excerpt the same number of rows, as many as fit.
func (b *builder) excerptPage(head *reply.Result, excerpts mode.Excerpts) (*reply.Result, error) {
	var pages []*sourcePage
	longest := 0
	for _, e := range excerpts {
		p, err := b.layOut(e)
		if err != nil {
			return nil, err
		}
		pages = append(pages, p)
		longest = max(longest, len(p.rows))
		if e.Symbol != nil {
			head.Symbols = append(head.Symbols, b.symbol(e.File.Path, e.Symbol))
		}
		file := reply.File{Path: p.heading.Path}
		if !slices.Contains(head.Files, file) {
			head.Files = append(head.Files, file)
		}
	}
	head.TotalFiles = len(head.Files)
	return b.Style.Fit(longest, func(n int) *reply.Result {
		r := head.Clone()
		for _, p := range pages {
			e := p.excerpt(min(n, len(p.rows)))
			r.Excerpts = append(r.Excerpts, e)
			if r.Next == nil {
				r.Next = e.Next
			}
		}
		return r
	}), nil
}

func (b *builder) layOut(e mode.Excerpt) (*sourcePage, error) {
	text, err := b.Style.Quotes.Open(e.File)
	if errors.Is(err, quote.ErrChanged) {
		return nil, message.ChangedSinceResult.Err(display.Path(e.File.Path), b.Args.Call())
	}
	if err != nil {
		return nil, err
	}
	counter := text.Counter()
	if b.later && (e.From >= len(text.Showable()) || counter.Number(e.From) > cmp.Or(e.Window.End, e.EndLine)) {
		return nil, snapshot.ErrUnknownCursor
	}
	p := &sourcePage{heading: reply.Excerpt{
		Path: display.Path(e.File.Path), Line: e.Line, EndLine: e.EndLine,
		What: b.Style.Words(e.What), Focus: e.Focus, Indices: e.Indices,
	}}
	p.rows, p.done = sourceRows(text, e)
	p.rest = b.Style.Call(e.Rest)
	p.owner = sync.OnceValue(func() *builder {
		if b.later {
			return b
		}
		return b.keep(&sourceListing{e, b.Files.Describe()}, e.File.Size())
	})
	if !b.later && len(e.Focus) > 0 {
		lines := search.AllLines(text.Bytes())
		for _, number := range e.Focus {
			p.focus = append(p.focus, text.Line(number, lines[number-counter.Number(0)], match.Span{}))
		}
		for number := e.Head.Start; number > 0 && number <= e.Head.End; number++ {
			p.head = append(p.head, text.Line(number, lines[number-1], match.Span{}))
		}
	}
	return p, nil
}

// sourceRows lays out a page's worth of an excerpt. A long line that was asked
// for is shown whole, in pieces; any other is cut.
func sourceRows(text *quote.Text, e mode.Excerpt) (rows []sourceRow, done bool) {
	raw := text.Showable()
	if len(raw) == 0 {
		return nil, true
	}
	counter := text.Counter()
	number, line, at := counter.Number(e.From), search.LineAt(raw, e.From), e.From
	for len(rows) < reply.MaxLines {
		var shown reply.Line
		if slices.Contains(e.Focus, number) {
			shown, at = text.Piece(number, line, at)
		} else {
			shown, at = text.Line(number, line, match.Span{}), line.End
		}
		if at == line.End {
			if number == cmp.Or(e.Window.End, e.EndLine) {
				return append(rows, sourceRow{line: shown}), true
			}
			line, _ = search.NextLine(raw, line)
			number, at = number+1, line.Start
		}
		rows = append(rows, sourceRow{shown, at})
	}
	return rows, false
}

// excerpt returns the first n rows, with the way to the rest.
func (p *sourcePage) excerpt(n int) reply.Excerpt {
	e := p.heading
	e.Lines = append([]reply.Line{}, p.head...)
	for _, row := range p.rows[:n] {
		e.Lines = append(e.Lines, row.line)
	}
	if n == len(p.rows) && p.done {
		e.Next = p.rest
		return e
	}
	last, owner := p.rows[n-1], p.owner()
	e.SourceCursor = owner.cursor(0, last.next)
	e.Next = owner.Style.Call(request.Args{Cursor: e.SourceCursor}.Call())
	e.Ahead = slices.DeleteFunc(slices.Clone(p.focus), func(l reply.Line) bool { return l.Number <= last.line.Number })
	return e
}
