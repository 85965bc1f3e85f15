package page

import (
	"cmp"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
)

// maxOffset bounds the rows that glob_search and grep_search hold.
const maxOffset = 100_000

// plainPage fits bare rows into a reply. Nothing is stored.
func (b *builder) plainPage(answer *mode.Answer, body *mode.Plain) (*reply.Result, error) {
	if body.Offset > 0 && body.Offset >= body.Total {
		return nil, message.OffsetPastEnd.Err(body.Offset, body.Total)
	}
	head := b.head(answer, answer.View)
	head.Plain, head.Offset, head.Rows = true, body.Offset, body.Total
	if body.Lines && (b.Style.Quotes.Masks() || b.options.hasContext()) {
		readAhead(b, body.Files, func(f mode.PlainFile) string { return f.Path })
	}
	return b.Style.Fit(min(body.Total-body.Offset, cmp.Or(b.options.limit, reply.MaxLines)), func(n int) *reply.Result {
		r := head.Clone()
		b.addPlainRows(r, body, n)
		end := body.Offset + n
		switch {
		case end == body.Total:
		case end > maxOffset:
			b.Style.Partial(r, message.PagingEnds.With(end, body.Total))
		default:
			r.Next = b.Style.Call(body.At(end))
		}
		return r
	}), nil
}

func (b *builder) addPlainRows(r *reply.Result, body *mode.Plain, n int) {
	for _, f := range body.Files {
		if n == 0 {
			return
		}
		path := display.Path(f.Path)
		r.Files = append(r.Files, reply.File{Path: path, Count: f.Count})
		if !body.Lines {
			n--
		}
		shown := f.Lines[:min(n, len(f.Lines))]
		r.Matches = append(r.Matches, b.plainMatches(shown)...)
		n -= len(shown)
	}
}

// plainMatches shows some lines of one file, with the context that is asked for.
func (b *builder) plainMatches(quoted []quote.Line) []reply.Match {
	matches := make([]reply.Match, len(quoted))
	shownTo := 0
	for i := range quoted {
		line, m := &quoted[i], &matches[i]
		m.Path, m.Line = display.Path(line.File.Path), b.Style.Quotes.Line(line)
		if !b.options.hasContext() {
			continue
		}
		text, err := b.Style.Quotes.Open(line.File)
		if err != nil {
			continue // it has changed, so what is around the line is not known
		}
		last := m.Number + lines(b.options.after)
		if i+1 < len(quoted) {
			last = min(last, quoted[i+1].Number()-1)
		}
		shownTo = addContext(m, text, line.Span, max(m.Number-lines(b.options.before), shownTo+1), last)
	}
	return matches
}
