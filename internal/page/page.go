// Package page cuts an answer into replies that fit the budget, and keeps it
// between calls so that a cursor can continue it.
//
// A listing is a stored answer that can be shown from any mark. A cursor names a
// listing, a mark in it, and the display options of the page that gave it out,
// so that the cursor alone is the next call.
//
// A page never searches. It shows what was found, and reads files again only to
// quote them.
package page

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Pager holds the stored results of all sessions. It is safe for concurrent use.
type Pager struct {
	store  *snapshot.Store[*stored]
	parser *syntax.Parser
}

// New returns an empty pager, which names the symbols around matches with a
// parser, and stores about so many bytes of results.
func New(parser *syntax.Parser, capacity int64) *Pager {
	return &Pager{store: snapshot.NewStore[*stored](int(capacity)), parser: parser}
}

// Shed is [snapshot.Store.Shed].
func (p *Pager) Shed(bytes int64) int64 { return int64(p.store.Shed(int(bytes))) }

// EndSession frees the results that a session stored.
func (p *Pager) EndSession(session string) { p.store.EndSession(session) }

// A Call is what a page needs to know of the call that asks for it.
type Call struct {
	Session string
	// CursorPrefix ties the call's cursors to its workspace.
	CursorPrefix string
	// Args are those of the call that found what is shown.
	Args  request.Args
	Files mode.Files
	Style reply.Style
}

// A listing is a result that cursors can page through and open.
type listing interface {
	// page shows the listing from a mark.
	page(b *builder, at snapshot.Mark) (*reply.Result, error)
	// place returns what a number in the listing stands for.
	place(index int) (mode.Place, error)
}

// A builder makes one page.
type builder struct {
	Call
	ctx   context.Context
	pager *Pager
	// options say how to show this page, and mode is the view that it asks for.
	options options
	mode    string
	// later says that the files may have changed since they were searched.
	later bool

	// The stored result, if the page is from one.
	stored *stored
	id     snapshot.ID
}

// First returns the first page of an answer, and stores it if there is more to ask of it.
func (p *Pager) First(ctx context.Context, c Call, answer *mode.Answer) (*reply.Result, error) {
	b := &builder{Call: c, ctx: ctx, pager: p, mode: c.Args.ModeName()}
	b.options = options{
		before: cmp.Or(c.Args.Before, c.Args.Context), after: cmp.Or(c.Args.After, c.Args.Context),
		limit: c.Args.Limit, redact: c.Args.Redact,
	}
	switch body := answer.Body.(type) {
	case *mode.Matches:
		return firstMatches(b, &matchListing{body, answer})
	case *mode.Paths:
		return b.start(&pathListing{body, answer}, 200*len(body.Paths))
	case *mode.Ranking:
		return b.start(&rankingListing{body, answer}, 1200*len(body.Places))
	case *mode.Exploration:
		l := &explorationListing{body, answer}
		return b.start(l, l.size())
	case *report.Report:
		l := newReportListing(b, body, answer)
		return b.start(l, l.size())
	case *mode.Patches:
		return b.start(newPatchListing(body, answer, b.mode), body.Size)
	case mode.Excerpts:
		return b.excerptPage(b.head(answer, reply.ViewInspect), body)
	case *mode.Plain:
		return b.plainPage(answer, body)
	case nil:
		return b.alone(b.head(answer, b.mode)), nil
	}
	panic(fmt.Sprintf("no page shows a %T", answer.Body))
}

// start stores a listing of about size bytes, and returns its first page.
func (b *builder) start(l listing, size int) (*reply.Result, error) {
	return l.page(b.keep(l, size), snapshot.Mark{Offset: b.Args.Offset})
}

// alone fits a result that has no rows.
func (b *builder) alone(head *reply.Result) *reply.Result {
	return b.Style.Fit(0, func(int) *reply.Result { return head.Clone() })
}

// head starts the first page of an answer, with all that the answer says.
func (b *builder) head(answer *mode.Answer, view string) *reply.Result {
	r := b.laterHead(answer, view)
	for _, note := range answer.Notes {
		b.Style.Note(r, note)
	}
	r.Skipped = answer.Seen.SkippedByName()
	b.addHints(r, answer)
	return r
}

// laterHead starts any other page, which repeats only the totals and why they are partial.
func (b *builder) laterHead(answer *mode.Answer, view string) *reply.Result {
	r := b.Style.New(cmp.Or(answer.View, view))
	r.TotalMatches, r.TotalFiles, r.TimedOut = answer.TotalMatches, answer.TotalFiles, answer.Seen.TimedOut
	if !answer.Scope.IsZero() {
		r.Scope, r.ScopeCode = b.Style.Words(answer.Scope), b.Style.Say(answer.Scope)
	}
	for _, reason := range answer.Reasons {
		b.Style.Partial(r, reason)
	}
	return r
}

// headAt starts the page at an offset, with the answer's hints.
func (b *builder) headAt(answer *mode.Answer, view string, offset int) *reply.Result {
	if offset == 0 {
		return b.head(answer, view)
	}
	r := b.laterHead(answer, view)
	r.Offset = offset
	b.addHints(r, answer)
	return r
}

func (b *builder) addHints(r *reply.Result, answer *mode.Answer) {
	for _, hint := range answer.Hints {
		b.Style.Hint(r, hint.Message, hint.Call)
	}
}

// offerInspect adds the call that opens a number on the page. A shell has no
// cursor, and gets the place itself.
func (b *builder) offerInspect(r *reply.Result, index int) {
	if b.Style.Shell == nil {
		b.Style.Hint(r, message.InspectByNumber.With(), request.Args{Cursor: r.Cursor, MatchIndices: []int{index}}.Call())
		return
	}
	if place, err := b.stored.place(index); err == nil {
		a := b.Args.SameFiles(request.Args{Mode: "inspect", Path: display.Path(place.File.Path).Input(), Line: place.Line})
		if place.First > 0 {
			a.Line, a.EndLine = place.First, place.Last
		}
		b.Style.Hint(r, message.InspectPlace.With(), a.Call())
	}
}

// status says how a file changed, in a call about changes.
func (b *builder) status(path string) string { return b.Style.Words(b.Files.Status(path)) }

func (b *builder) symbol(path string, s *mode.Symbol) reply.Symbol {
	return reply.Symbol{Name: b.Style.Words(s.Name), Kind: s.Kind, Path: display.Path(path), Line: s.Line, EndLine: s.EndLine}
}

// readAhead lets another machine send the files of a page's rows together.
func readAhead[Row any](b *builder, rows []Row, pathOf func(Row) string) {
	var paths []string
	for _, row := range rows {
		path := pathOf(row)
		if path != "" {
			paths = append(paths, path)
		}
	}
	b.Style.Quotes.ReadAhead(paths)
}
