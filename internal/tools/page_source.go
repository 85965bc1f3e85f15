package tools

import (
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A sourceRow is a row of a stretch, and the offset of the row after it.
type sourceRow struct {
	line reply.Line
	next int
}

// rows lays out a page's worth of the stretch. A long line that was asked for is
// shown whole, in pieces; any other is cut. done reports that the stretch ended.
func (s *openStretch) rows(src reply.Source) (rows []sourceRow, done bool) {
	if len(s.text) == 0 {
		return nil, true
	}
	counter := search.LineCounter{Text: s.text}
	number, line, at := counter.Number(s.from), search.LineAt(s.text, s.from), s.from
	for len(rows) < reply.MaxLines {
		var shown reply.Line
		if slices.Contains(s.Focus, number) {
			shown, at = src.Piece(number, line, at)
		} else {
			shown, at = src.Line(number, line, match.Span{}), line.End
		}
		if at == line.End {
			if number == s.EndLine {
				return append(rows, sourceRow{line: shown}), true
			}
			line, _ = search.NextLine(s.text, line)
			number, at = number+1, line.Start
		}
		rows = append(rows, sourceRow{shown, at})
	}
	return rows, false
}

// A sourcePage is a stretch laid out for one reply.
type sourcePage struct {
	*openStretch
	rows  []sourceRow
	done  bool
	focus []reply.Line
	// cursor returns the sourceCursor for an offset. It stores the stretch when it
	// is first called.
	cursor func(offset int) string
}

// fitStretches gives each stretch the same number of rows, as many as fit.
func (c *signalCall) fitStretches(head *reply.Result, stretches []*openStretch) *reply.Result {
	var pages []*sourcePage
	longest := 0
	for _, s := range stretches {
		src := c.style.Source(string(s.Path), s.text)
		p := &sourcePage{openStretch: s, cursor: c.sourceCursors(s)}
		p.rows, p.done = s.rows(src)
		if c.args.SourceCursor == "" && len(s.Focus) > 0 {
			lines := search.AllLines(s.text)
			for _, number := range s.Focus {
				p.focus = append(p.focus, src.Line(number, lines[number-1], match.Span{}))
			}
		}
		if s.symbol != nil {
			head.Symbols = append(head.Symbols, *s.symbol)
		}
		if f := (reply.File{Path: s.Path}); !slices.Contains(head.Files, f) {
			head.Files = append(head.Files, f)
		}
		head.Notes = append(head.Notes, s.notes...)
		pages, longest = append(pages, p), max(longest, len(p.rows))
	}
	head.TotalFiles = len(head.Files)
	return c.style.Fit(longest, func(n int) *reply.Result {
		r := head.Clone()
		for _, p := range pages {
			e := p.excerpt(min(n, len(p.rows)))
			if r.Excerpts = append(r.Excerpts, e); e.SourceCursor != "" && r.Next == nil {
				r.Next = args.Encode(SignalArgs{SourceCursor: e.SourceCursor})
			}
		}
		return r
	})
}

func (p *sourcePage) excerpt(n int) reply.Excerpt {
	e := p.Excerpt
	e.Lines = make([]reply.Line, n)
	for i, row := range p.rows[:n] {
		e.Lines[i] = row.line
	}
	if n < len(p.rows) || !p.done {
		last := p.rows[n-1]
		e.SourceCursor = p.cursor(last.next)
		e.Ahead = slices.DeleteFunc(slices.Clone(p.focus), func(l reply.Line) bool { return l.Number <= last.line.Number })
	}
	return e
}

func (c *signalCall) sourceCursors(s *openStretch) func(offset int) string {
	owner := sync.OnceValue(func() *signalCall {
		if c.kept != nil {
			if _, continuing := c.kept.listing.(*stretch); continuing {
				return c
			}
		}
		owner := *c
		if c.kept != nil {
			// If the file changes, it is the search that has to be made again.
			owner.args = c.kept.origin
			owner.args.Redact = c.args.Redact
		}
		owner.keep(new(s.stretch), 0)
		return &owner
	})
	return func(offset int) string { return owner().cursor(0, offset) }
}

func (s *stretch) page(c *signalCall, at snapshot.Mark) (*reply.Result, error) {
	text, err := c.readBound(string(s.Path), s.digest)
	if err != nil {
		return nil, err
	}
	counter := search.LineCounter{Text: text}
	if at.Offset >= len(text) || counter.Number(at.Offset) > s.EndLine {
		return nil, snapshot.ErrUnknownCursor
	}
	return c.fitStretches(c.newResult(reply.ViewInspect), []*openStretch{{stretch: *s, text: text, from: at.Offset}}), nil
}

func (s *stretch) place(int) (place, error) { return place{}, snapshot.ErrUnknownCursor }
