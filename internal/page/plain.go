package page

import (
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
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
	if body.Lines && b.Style.Quotes.Masks() {
		readAhead(b, body.Files, func(f mode.PlainFile) string { return f.Path })
	}
	return b.Style.Fit(body.Total-body.Offset, func(n int) *reply.Result {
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
		for i := 0; i < len(f.Lines) && n > 0; i++ {
			r.Matches = append(r.Matches, reply.Match{Path: path, Line: b.Style.Quotes.Line(&f.Lines[i])})
			n--
		}
	}
}
