package page

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A Continuation is a call with a cursor, checked against the result that it continues.
type Continuation struct {
	// Origin is the call that made the result, as discreet as this one asks.
	Origin request.Args
	// Files are those that it was made from.
	Files mode.Files
	// Args are this call's, without what merely repeats Origin.
	Args request.Args

	pager   *Pager
	stored  *stored
	id      snapshot.ID
	at      snapshot.Mark
	options options
	key     string // the same for the same call
}

// Holds reports whether a cursor is one of a session's.
func (p *Pager) Holds(session, cursor string) bool {
	_, _, _, err := p.store.Get(session, cursor)
	return err == nil
}

// Resume finds the result that a call's cursor points into.
func (p *Pager) Resume(session, cursorPrefix string, a request.Args) (*Continuation, error) {
	s, id, at, err := p.store.Get(session, strings.TrimPrefix(cmp.Or(a.SourceCursor, a.Cursor), cursorPrefix))
	if err != nil || s.prefix != cursorPrefix {
		return nil, snapshot.ErrUnknownCursor
	}
	c := &Continuation{Origin: s.origin, Files: s.files, pager: p, stored: s, id: id, at: at, key: string(args.Encode(a))}
	if c.Args, err = s.check(a); err != nil {
		return nil, err
	}
	was, err := s.optionsOf(at)
	if err != nil {
		return nil, err
	}
	c.options = options{
		paths:  was.paths,
		before: cmp.Or(a.Before, a.Context, was.before),
		after:  cmp.Or(a.After, a.Context, was.after),
		limit:  cmp.Or(a.Limit, was.limit),
		redact: a.Redact || was.redact,
	}
	c.Origin.Redact = c.options.redact
	chosen := c.Args.Places()
	if chosen != nil && !c.Inspects() && !slices.Equal(chosen, was.paths) {
		c.options.paths, c.at = chosen, snapshot.Mark{}
	}
	return c, nil
}

// What a cursor takes besides the display options, by the kind of its result.
type (
	anyCursor    struct{ Cursor string }
	sourceCursor struct{ Cursor, SourceCursor string }
	searchCursor struct {
		Cursor, Path string
		Paths        []string
	}
	inspectCursor struct {
		Cursor, Path  string
		Line, EndLine int
		Targets       []request.Target
		MatchIndex    *int
		MatchIndices  []int
	}
)

// check drops what merely repeats the original call, as agents often do, and
// refuses whatever would make it another search.
func (s *stored) check(a request.Args) (request.Args, error) {
	_, isSource := s.listing.(*sourceListing)
	_, isSearch := s.listing.(*matchListing)
	asked, original := a.ModeName(), s.origin.ModeName()
	otherView := isSearch && (asked == "summary" || asked == "matches")

	untakenBy := request.Untaken[anyCursor]
	switch {
	case isSource:
		untakenBy = request.Untaken[sourceCursor]
		a.Path = "" // the reply names the file, wherever the call began
	case a.SourceCursor != "":
		a.Cursor, a.SourceCursor = a.SourceCursor, ""
		return s.check(a)
	case asked == "inspect":
		untakenBy = request.Untaken[inspectCursor]
	case asked != "auto" && asked != original && !otherView:
		return a, message.CursorOfOtherMode.Err(original, asked)
	case isSearch:
		untakenBy = request.Untaken[searchCursor]
	}
	repeated := args.Same(a.WithoutDisplay(), s.origin.WithoutDisplay())
	selectors := args.Given(a.WithoutDisplay())
	args.Clear(&a, slices.DeleteFunc(repeated, func(name string) bool {
		return !slices.Contains(selectors, name) || name == "path" && a.Line > 0
	})...)
	untaken := untakenBy(a)
	if untaken == nil {
		return a, nil
	}
	return a, message.CursorCannotChange.Err(request.Either(untaken), s.changed(a))
}

// changed returns the original call with what a later one changes about it.
func (s *stored) changed(a request.Args) message.Call {
	a.Cursor, a.SourceCursor, a.MatchIndex, a.MatchIndices = "", "", nil, nil
	changed := s.origin
	if a.Pattern != "" || a.Shape != "" || a.AnyOf != nil || a.AllOf != nil {
		changed.Pattern, changed.Shape = "", ""
		changed.AnyOf, changed.AllOf = nil, nil
	}
	args.Overlay(&changed, a)
	return changed.Call()
}

// Inspects reports whether the call opens places in the result, and does not ask for a page.
func (c *Continuation) Inspects() bool {
	_, isSource := c.stored.listing.(*sourceListing)
	return !isSource && c.Args.ModeName() == "inspect"
}

// Numbered returns the places that the call names by their numbers.
func (c *Continuation) Numbered() (places []mode.Place, err error) {
	indices := c.Args.MatchIndices
	if c.Args.MatchIndex != nil {
		indices = append([]int{*c.Args.MatchIndex}, indices...)
	}
	if indices == nil && c.Args.Path == "" && c.Args.Line == 0 && c.Args.Targets == nil {
		return nil, message.NeedsNumber.Err(request.Args{Cursor: c.Args.Cursor, MatchIndex: new(1)}.Call())
	}
	for _, index := range indices {
		place, err := c.stored.place(index)
		if err != nil {
			return nil, err
		}
		places = append(places, place)
	}
	return places, nil
}

// States returns the function that gives the state in which a search saw a file
// with matches. It is nil for any other result.
func (c *Continuation) States() func(path string, line int) (quote.File, bool) {
	l, isSearch := c.stored.listing.(*matchListing)
	if isSearch {
		return l.stateOf
	}
	return nil
}

// Page returns the page that the call asks for.
func (c *Continuation) Page(ctx context.Context, call Call) (*reply.Result, error) {
	replayed := c.stored.replay(c.key)
	if replayed != nil {
		return replayed, nil
	}
	b := &builder{
		Call: call, ctx: ctx, pager: c.pager, options: c.options, mode: c.Args.ModeName(),
		later: true, stored: c.stored, id: c.id,
	}
	r, err := c.stored.page(b, c.at)
	// Source is never shown again after its file has changed.
	_, isSource := c.stored.listing.(*sourceListing)
	if err == nil && !isSource && c.stored.remember(c.key, r) {
		c.pager.store.Grow(c.id, len(c.key)+4*call.Style.Budget)
	}
	return r, err
}
