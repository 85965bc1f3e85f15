package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A matchListing is the stored result of a search. It has two views.
type matchListing struct {
	*mode.Matches
	answer *mode.Answer
}

const (
	matchesView = iota
	summaryView
)

// fewMatches is how many matches come with the code around them unasked.
const fewMatches = 3

// someMatches is how many come with the rest of their calls.
const someMatches = 20

// firstMatches shows a search that has just run.
func firstMatches(b *builder, l *matchListing) (*reply.Result, error) {
	if l.Total == 0 {
		return b.alone(l.firstHead(b, cmp.Or(b.Args.Mode, reply.ViewMatches))), nil
	}
	b = b.keep(l, l.Size())
	if b.mode == "auto" && l.Total < reply.MaxLines && b.Args.Offset == 0 {
		r, err := l.whole(b)
		if r != nil || err != nil {
			return r, err
		}
	}
	// A summary would lose the context or the offset that was asked for.
	if b.mode == "matches" || b.mode == "auto" && (b.options.hasContext() || b.Args.Offset > 0) {
		return l.matchPage(b, l.firstHead(b, reply.ViewMatches), l.Files, b.Args.Offset)
	}
	return l.summaryPage(b, l.firstHead(b, reply.ViewSummary), l.ByCount, b.Args.Offset)
}

// firstHead starts the first reply, which alone has the counts and the notes.
func (l *matchListing) firstHead(b *builder, view string) *reply.Result {
	r := l.withRepair(b, b.head(l.answer, view))
	for _, term := range l.Terms {
		r.Terms = append(r.Terms, reply.Count(term))
	}
	for _, role := range l.Roles {
		r.Roles = append(r.Roles, reply.Count(role))
	}
	return r
}

func (l *matchListing) laterHead(b *builder, view string) *reply.Result {
	return l.withRepair(b, b.laterHead(l.answer, view))
}

func (l *matchListing) withRepair(b *builder, r *reply.Result) *reply.Result {
	repair := l.Repair
	if repair != nil {
		r.Repair = &reply.Repair{
			Pattern: repair.Pattern,
			Why:     b.Style.Words(repair.Why), WhyCode: b.Style.Say(repair.Why),
			Invalid: b.Style.Words(repair.Invalid), InvalidCode: b.Style.Say(repair.Invalid),
		}
	}
	return r
}

// whole shows every match, with as much around them as fits. It returns nil if
// not even the matches do.
func (l *matchListing) whole(b *builder) (*reply.Result, error) {
	head := l.firstHead(b, reply.ViewMatches)
	p := l.newPage(b, head, l.Files, 0, l.Total)
	fits := func() bool { return b.Style.Fits(p.build(l.Total)) }
	if !fits() {
		return nil, nil
	}
	if b.options.limit > 0 && b.options.limit < l.Total {
		return l.matchPage(b, head, l.Files, 0)
	}
	attempts := []surround{b.options.context()}
	free := b.options.before == nil && b.options.after == nil
	if free && l.Total <= someMatches {
		attempts = []surround{wholeCalls, linesAround(0)}
	}
	unasked := free && l.Total <= fewMatches && l.Plan.Shape == ""
	if unasked {
		attempts = []surround{definitionUpTo(reply.MaxLines), definitionUpTo(40), linesAround(nearbyLines), linesAround(0)}
	}
	if err := p.load(unasked); err != nil {
		return nil, err
	}
	for _, attempt := range attempts {
		p.surround(attempt)
		if fits() {
			return p.build(l.Total), nil
		}
	}
	if l.Plan.InFunction || l.Plan.Shape != "" {
		// Here the functions or the nodes are the answer, and worth a second page.
		return l.matchPage(b, head, l.Files, 0)
	}
	// Elsewhere symbols are a courtesy, and no reason to withhold a match.
	p.dropSyntax()
	if fits() {
		return p.build(l.Total), nil
	}
	return nil, nil
}

// hasContext reports whether the page is asked to show any lines around its matches.
func (o options) hasContext() bool { return lines(o.before)+lines(o.after) > 0 }

// context returns the lines around a match that the page is asked to show.
func (o options) context() surround {
	return func(r *matchRow) (int, int) { return r.shown.Number - lines(o.before), r.shown.Number + lines(o.after) }
}

func lines(asked *int) int {
	if asked == nil {
		return 0
	}
	return *asked
}

func (l *matchListing) page(b *builder, at snapshot.Mark) (*reply.Result, error) {
	view := at.View
	switch b.mode {
	case "summary":
		// Merely repeated, it must not turn the end of the summary back to its start.
		if b.Args.Mode != "summary" || b.options.paths != nil && at == (snapshot.Mark{}) {
			view = summaryView
		}
	case "matches":
		view = matchesView
	}
	if view != at.View {
		at.Offset = 0
	}
	files, err := l.chosen(b)
	if err != nil {
		return nil, err
	}
	if view == matchesView {
		return l.matchPage(b, l.laterHead(b, reply.ViewMatches), files, at.Offset)
	}
	if b.options.paths == nil {
		files = l.ByCount
	} else {
		slices.SortStableFunc(files, func(a, b *query.File) int { return b.Count - a.Count })
	}
	return l.summaryPage(b, l.laterHead(b, reply.ViewSummary), files, at.Offset)
}

// chosen returns the result's files that the page's paths name or lie above.
func (l *matchListing) chosen(b *builder) ([]*query.File, error) {
	if b.options.paths == nil {
		return l.Files, nil
	}
	wanted := make([]bool, len(l.Files))
	for _, name := range b.options.paths {
		path, err := b.Files.Root.Guard.Locate(name)
		if err != nil {
			return nil, err
		}
		some := false
		for i, f := range l.Files {
			if name == "/" || guard.Within(path, f.Path) {
				wanted[i], some = true, true
			}
		}
		if !some {
			return nil, message.NotInResult.Err(strconv.Quote(name), b.Args.OnlyIn(name))
		}
	}
	var files []*query.File
	for i, f := range l.Files {
		if wanted[i] {
			files = append(files, f)
		}
	}
	return files, nil
}

func (l *matchListing) matchPage(b *builder, head *reply.Result, files []*query.File, offset int) (*reply.Result, error) {
	p := l.newPage(b, head, files, offset, cmp.Or(b.options.limit, reply.MaxLines))
	// The bare lines bound what can be shown, so that no other file is parsed.
	p.rows = p.rows[:len(b.Style.Fit(len(p.rows), p.build).Matches)]
	if err := p.load(false); err != nil {
		return nil, err
	}
	p.surround(b.options.context())
	return b.Style.Fit(len(p.rows), p.build), nil
}

// A matchPage is the matches that a page may show.
type matchPage struct {
	*matchRows
	head *reply.Result
	// short is the first chosen file of which some matches were not kept.
	short *query.File
}

func (l *matchListing) newPage(b *builder, head *reply.Result, files []*query.File, offset, limit int) *matchPage {
	p := &matchPage{matchRows: newMatchRows(b, l.Plan), head: head}
	head.Offset, head.Rows = offset, 0
	for _, f := range files {
		for i := max(offset-head.Rows, 0); i < len(f.Matches) && len(p.rows) < limit; i++ {
			p.add(f, i)
		}
		head.Rows += len(f.Matches)
		if p.short == nil && f.Count > len(f.Matches) && head.Rows >= offset {
			p.short = f
		}
	}
	p.quote()
	return p
}

// build returns the page with its first n matches.
func (p *matchPage) build(n int) *reply.Result {
	b, r := p.builder, p.head.Clone()
	p.addTo(r, n)
	for _, rows := range byFile(p.rows[:n]) {
		f := rows[0].file
		note := message.Join(message.Commas,
			b.Files.Status(f.Path),
			message.FirstMatchesOf.With(len(f.Matches), f.Count).If(len(f.Matches) < f.Count),
			message.ChangedSince.With().If(p.changed[f]))
		r.Files = append(r.Files, reply.File{Path: display.Path(f.Path), Count: f.Count, Note: b.Style.Words(note)})
	}
	end := r.Offset + n
	b.continueAt(r, matchesView, end, end < r.Rows)
	switch {
	case p.short == nil:
	case p.short.Count > query.MaxMatches:
		b.Style.Hint(r, message.FileOverStore.With(display.Path(p.short.Path)), message.Call{})
	default:
		b.Style.Hint(r, message.SearchItAlone.With(), b.Args.OnlyIn(p.short.Path))
	}
	if n > 0 {
		b.offerInspect(r, p.rows[0].shown.Index)
	}
	return r
}

func (l *matchListing) place(index int) (mode.Place, error) {
	switch {
	case index > l.Kept && index <= l.Total:
		return mode.Place{}, message.MatchNotStored.Err(index, l.Kept)
	case index < 1 || index > l.Kept:
		return mode.Place{}, message.MatchOutOfRange.Err(index, l.Kept)
	}
	_, m := l.At(index)
	return mode.Place{File: m.File, Line: m.Number(), Column: m.Column(), Index: index}, nil
}

// stateOf returns the state in which the search saw a file, if it has matches.
// For a large file that is the part with the first match from a line on, or else the last.
func (l *matchListing) stateOf(path string, line int) (quote.File, bool) {
	i, found := slices.BinarySearchFunc(l.Files, path, func(f *query.File, path string) int {
		return strings.Compare(f.Path, path)
	})
	if !found {
		return quote.File{}, false
	}
	state := l.Files[i].File
	for _, m := range l.Files[i].Matches {
		state = m.File
		if m.Number() >= line {
			break
		}
	}
	return state, true
}
