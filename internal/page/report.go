package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A reportListing is a stored report, in the layout that was chosen for it.
type reportListing struct {
	answer *mode.Answer
	name   string // of its mode
	found  message.Message
	// rows is the brief view. The first page stops after lead of them, unless that is 0.
	rows, detailed []report.Row
	lead           int
	places         []mode.Place
}

const (
	briefView = iota
	detailedView
)

// newReportListing takes the first layout whose leading rows make one page, or else the last.
func newReportListing(b *builder, body *report.Report, answer *mode.Answer) *reportListing {
	bare := *answer
	bare.Body = nil // so that the other layouts are freed
	l := &reportListing{answer: &bare, name: b.mode, found: body.Found}
	chosen := body.Layouts[len(body.Layouts)-1]
	for _, layout := range body.Layouts[:len(body.Layouts)-1] {
		if l.fitsWhole(b, layout.Rows) {
			chosen = layout
			break
		}
	}
	l.rows, l.detailed, l.places = slices.Concat(chosen.Rows, chosen.Rest), chosen.Detailed, chosen.Places
	if len(chosen.Rest) > reply.MaxLines/10 || len(chosen.Rest) > 0 && !l.fitsWhole(b, l.rows) {
		l.lead = len(chosen.Rows)
	}
	return l
}

func (l *reportListing) size() int { return 900*(len(l.rows)+len(l.detailed)) + 100*len(l.places) }

// fitsWhole reports whether some rows would make one page, with room for the hints to come.
func (l *reportListing) fitsWhole(b *builder, rows []report.Row) bool {
	if len(rows) >= reply.MaxLines || b.options.limit > 0 && len(rows) > b.options.limit {
		return false
	}
	r := b.head(l.answer, l.name)
	b.Style.SetEntries(r, b.Style.Say(l.found), b.entries(rows))
	const hintBytes = 90
	for range 2 {
		b.Style.Hint(r, message.Of(strings.Repeat(" ", hintBytes)), message.Call{})
	}
	return b.Style.Fits(r)
}

func (l *reportListing) page(b *builder, at snapshot.Mark) (*reply.Result, error) {
	all := l.rows
	if at.View == detailedView {
		all = l.detailed
	}
	rest := all[min(at.Offset, len(all)):]
	limit := min(len(rest), cmp.Or(b.options.limit, reply.MaxLines))
	if at.View == briefView && at.Offset < l.lead {
		limit = min(limit, l.lead-at.Offset)
	}
	entries, found := b.entries(rest[:limit]), b.Style.Say(l.found)
	head := b.headAt(l.answer, l.name, at.Offset)
	head.Rows = len(all)
	return b.Style.Fit(len(entries), func(n int) *reply.Result {
		r := head.Clone()
		index := firstNumber(entries[:n])
		if at.Offset > 0 && index > 0 {
			r.Hints = nil
		}
		b.Style.SetEntries(r, found, entries[:n])
		b.continueAt(r, at.View, at.Offset+n, n < len(rest))
		if l.detailed != nil && at.View == briefView {
			b.Style.Hint(r, message.WithText.With(), request.Args{Cursor: b.cursor(detailedView, 0)}.Call())
		}
		if index > 0 {
			b.offerInspect(r, index)
		}
		return r
	}), nil
}

func firstNumber(entries []reply.Entry) int {
	for _, e := range entries {
		if e.Index > 0 {
			return e.Index
		}
		if len(e.Items) > 0 && e.Items[0].Index > 0 {
			return e.Items[0].Index
		}
	}
	return 0
}

// entries words some rows.
func (b *builder) entries(rows []report.Row) []reply.Entry {
	if b.Style.Quotes.Masks() {
		readAhead(b, rows, func(row report.Row) string { return row.Path })
	}
	entries := make([]reply.Entry, len(rows))
	for i := range rows {
		entries[i] = b.entry(&rows[i])
		if i == 0 || entries[i].Section != entries[i-1].Section {
			entries[i].SectionCode = b.Style.Say(rows[i].Section)
		}
	}
	return entries
}

func (b *builder) entry(row *report.Row) reply.Entry {
	words := b.Style.Words
	e := reply.Entry{
		Type: string(row.Type), Section: words(row.Section), Index: row.Index, Path: display.Path(row.Path),
		Line: reply.Line{Number: row.Line, Text: words(row.Text)}, EndLine: row.EndLine, Depth: row.Depth,
		Name: words(row.Name), Kind: row.Kind,
		Role: row.Role, Candidate: row.Candidate, Link: row.Link, Use: row.Use,
		Note: words(row.Note), More: row.More, Call: b.Style.Call(row.Call),
	}
	if row.Source != nil {
		e.Line = b.Style.Quotes.Line(row.Source)
	}
	for _, it := range row.Items {
		e.Items = append(e.Items, reply.Item{
			Index: it.Index, Name: words(it.Name), Path: display.Path(it.Path),
			Lines: it.Lines, Role: it.Role, Note: words(it.Note),
		})
	}
	return e
}

func (l *reportListing) place(index int) (mode.Place, error) {
	switch {
	case len(l.places) == 0:
		return mode.Place{}, message.NoNumberedPlaces.Err(l.name)
	case index < 1 || index > len(l.places):
		return mode.Place{}, message.PlaceOutOfRange.Err(index, len(l.places))
	}
	return l.places[index-1], nil
}
