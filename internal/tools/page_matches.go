package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A matchListing is the stored result of a search. It has two views.
type matchListing struct {
	*query.Outcome
	plan *query.Plan
	head *reply.Result // the totals, and all that was disclosed
}

const (
	matchesView = iota
	summaryView
)

// fewMatches is how many matches come with the code around them unasked.
const fewMatches = 3

// firstHead starts the first reply, which alone has the counts and the notes.
func (l *matchListing) firstHead(view string) *reply.Result {
	r := l.head.Clone()
	r.View, r.Terms, r.Roles = view, l.Terms, l.Roles
	return r
}

func (l *matchListing) laterHead(view string) *reply.Result {
	r := l.head.Clone()
	r.View, r.Notes, r.Hints, r.Skipped = view, nil, nil, map[string]int{}
	return r
}

// first shows a search that has just run.
func (l *matchListing) first(c *signalCall) (*reply.Result, error) {
	mode := c.args.mode()
	if mode == "auto" && l.Total < reply.MaxLines {
		if r, err := l.whole(c); r != nil || err != nil {
			return r, err
		}
	}
	if mode == "matches" {
		return l.matchPage(c, l.firstHead(reply.ViewMatches), l.Files, 0)
	}
	return l.summaryPage(c, l.firstHead(reply.ViewSummary), l.ByCount, 0)
}

// whole shows every match, with as much around them as fits. It returns nil if
// not even the matches do.
func (l *matchListing) whole(c *signalCall) (*reply.Result, error) {
	head := l.firstHead(reply.ViewMatches)
	p := l.newPage(c, head, l.Files, 0, l.Total)
	if !c.style.Fits(p.build(l.Total)) {
		return nil, nil
	}
	if c.args.Limit > 0 && c.args.Limit < l.Total {
		return l.matchPage(c, head, l.Files, 0)
	}
	attempts := []surround{linesAround(c.contextLines())}
	unasked := c.args.Context == nil && l.Total <= fewMatches
	if unasked {
		attempts = []surround{definitionUpTo(reply.MaxLines), definitionUpTo(40), linesAround(nearbyLines), linesAround(0)}
	}
	if err := p.load(unasked); err != nil {
		return nil, err
	}
	for _, attempt := range attempts {
		if p.surround(attempt); c.style.Fits(p.build(l.Total)) {
			return p.build(l.Total), nil
		}
	}
	if l.plan.InFunction {
		// Here the functions are the answer, and worth a second page.
		return l.matchPage(c, head, l.Files, 0)
	}
	// Elsewhere symbols are a courtesy, and no reason to withhold a match.
	if p.dropSyntax(); c.style.Fits(p.build(l.Total)) {
		return p.build(l.Total), nil
	}
	return nil, nil
}

func (c *signalCall) contextLines() int {
	if c.args.Context == nil {
		return 0
	}
	return *c.args.Context
}

func (l *matchListing) page(c *signalCall, at snapshot.Mark) (*reply.Result, error) {
	view := at.View
	switch c.args.mode() {
	case "summary":
		// Merely repeated, it must not turn the end of the summary back to its start.
		if c.kept.origin.Mode != "summary" || c.args.Paths != nil && at == (snapshot.Mark{}) {
			view = summaryView
		}
	case "matches":
		view = matchesView
	}
	if view != at.View {
		at.Offset = 0
	}
	files, err := l.chosen(c)
	if err != nil {
		return nil, err
	}
	if view == matchesView {
		return l.matchPage(c, l.laterHead(reply.ViewMatches), files, at.Offset)
	}
	if c.args.Paths == nil {
		files = l.ByCount
	} else {
		slices.SortStableFunc(files, func(a, b *snapshot.File) int { return b.Count - a.Count })
	}
	return l.summaryPage(c, l.laterHead(reply.ViewSummary), files, at.Offset)
}

// chosen returns the result's files that the call's paths name or lie above.
func (l *matchListing) chosen(c *signalCall) ([]*snapshot.File, error) {
	if c.args.Paths == nil {
		return l.Files, nil
	}
	wanted := make([]bool, len(l.Files))
	for _, name := range c.args.Paths {
		path, err := c.site.guard.Locate(name)
		if err != nil {
			return nil, err
		}
		below, some := path+"/", false
		for i, f := range l.Files {
			if path == "." || name == "/" || f.Path == path || strings.HasPrefix(f.Path, below) {
				wanted[i], some = true, true
			}
		}
		if !some {
			return nil, fmt.Errorf("%q has no match in this result; choose among the files that it lists, or search there: %s", name, c.kept.origin.onlyIn(name))
		}
	}
	var files []*snapshot.File
	for i, f := range l.Files {
		if wanted[i] {
			files = append(files, f)
		}
	}
	return files, nil
}

// onlyIn returns the call that lists the same search's matches in one place. The
// globs go, as they may have been relative to the old one.
func (a SignalArgs) onlyIn(path string) json.RawMessage {
	return a.with(func(a *SignalArgs) {
		args.Clear(a, "paths", "glob", "exclude", "maxDepth")
		a.Path, a.Mode = display.Path(path).Input(), "matches"
	})
}

func (l *matchListing) matchPage(c *signalCall, head *reply.Result, files []*snapshot.File, offset int) (*reply.Result, error) {
	p := l.newPage(c, head, files, offset, cmp.Or(c.args.Limit, reply.MaxLines))
	// The bare lines bound what can be shown, so that no other file is opened.
	p.rows = p.rows[:len(c.style.Fit(len(p.rows), p.build).Matches)]
	if err := p.load(false); err != nil {
		return nil, err
	}
	p.surround(linesAround(c.contextLines()))
	return c.style.Fit(len(p.rows), p.build), nil
}

// A matchPage is the matches that a page may show.
type matchPage struct {
	*sheet
	head *reply.Result
	// short is the first chosen file of which some matches were not kept.
	short *snapshot.File
}

func (l *matchListing) newPage(c *signalCall, head *reply.Result, files []*snapshot.File, offset, limit int) *matchPage {
	p := &matchPage{sheet: l.newSheet(c), head: head}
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
	return p
}

// build returns the page with its first n matches.
func (p *matchPage) build(n int) *reply.Result {
	c, r := p.call, p.head.Clone()
	p.addTo(r, n)
	for i, row := range p.rows[:n] {
		if f := row.file; i == 0 || f != p.rows[i-1].file {
			notes := []string{c.status(f.Path)}
			if len(f.Matches) < f.Count {
				notes = append(notes, fmt.Sprintf("first %d of %d", len(f.Matches), f.Count))
			}
			if p.changed[f] {
				notes = append(notes, "changed since")
			}
			r.Files = append(r.Files, reply.File{Path: row.shown.Path, Count: f.Count, Note: strings.Trim(strings.Join(notes, ", "), ", ")})
		}
	}
	end := r.Offset + n
	c.continueAt(r, matchesView, end, end < r.Rows)
	if f := p.short; f != nil && f.Count > snapshot.MaxMatches {
		r.Hint(nil, "%s alone has more matches than can be stored; use a narrower pattern for the rest", display.Path(f.Path))
	} else if f != nil {
		r.Hint(c.kept.origin.onlyIn(f.Path), "for all of a file's matches, search it alone")
	}
	if n > 0 {
		r.Hint(args.Encode(SignalArgs{Cursor: r.Cursor, MatchIndices: []int{p.rows[0].shown.Index}}), "inspect up to 5 by number")
	}
	return r
}

func (l *matchListing) place(index int) (place, error) {
	if index < 1 || index > l.Kept {
		err := fmt.Errorf("match %d is out of range: this result has matches 1 to %d", index, l.Kept)
		if index > l.Kept && index <= l.Total {
			err = fmt.Errorf("%w stored; for the others, search again with a narrower path or glob", err)
		}
		return place{}, err
	}
	f, m := l.At(index)
	return place{path: f.Path, digest: f.Digest, line: m.Line.Number, column: m.Line.Column, index: index}, nil
}
