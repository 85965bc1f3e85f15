package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/engine/zoekt"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

// explainNothing adds to an empty result what could explain it, each with the
// call that would show it.
func (c *signalCall) explainNothing(ctx context.Context, r *reply.Result, plan *query.Plan, q search.Query, found *query.Outcome) {
	a := c.args
	switch {
	case len(found.Roles) > 0:
		r.Hint(a.with(func(a *SignalArgs) { a.Roles = nil }), "it occurs only in other roles; to see them")
		return
	case a.AllOf != nil:
		found.Terms = nil // zeros would say that no term occurs
		c.explainAllOf(ctx, r, plan, q)
	}
	if tree, ok := c.tree.(*revision.Tree); ok {
		c.explainChanges(ctx, r, tree, plan, q)
	}
	for lead := range c.leads(ctx, c.tree, plan, q, &found.Seen) {
		switch lead.where {
		case noFileSelected:
			r.Note("glob %s selects no file here", reply.Quote(strings.Join(a.Glob, ", ")))
		case outsideScope:
			r.Hint(a.with(func(a *SignalArgs) { args.Clear(a, "path", "paths", "glob", "exclude", "hidden", "maxDepth") }), "%s", lead)
		case inIgnored:
			r.Hint(a.with(func(a *SignalArgs) { a.Ignored = true }), "%s", lead)
		case inBinary:
			r.Hint(a.onlyIn(lead.path), "%s", lead)
		case inModules:
			r.Hint(a.with(func(a *SignalArgs) { a.Path, a.Paths = display.Path(modulesOf(lead.path)).Input(), nil }), "%s", lead)
		}
	}
	c.explainFileName(ctx, r)
	if strings.Contains(a.Pattern, `\r`) && !a.Multiline && !a.Literal {
		r.Hint(a.with(func(a *SignalArgs) { a.Multiline = true }), "a line is matched without its CRLF; to match that too")
	}
	if isDescription(a.Pattern) {
		r.Hint(a.with(func(a *SignalArgs) {
			args.Clear(a, "literal", "ignoreCase", "word", "multiline", "roles", "context")
			a.Mode = reply.ViewFind
		}), "to rank places by these words")
	}
	if ctx.Err() != nil {
		r.Note("the search itself finished, but time ran out while trying other readings and places")
	}
	if len(r.Hints) == 0 {
		searched := display.Plural(found.Seen.Scanned, "file")
		if found.Seen.Engine == zoekt.Name {
			searched = "the index" // only the files that it proposed are counted
		}
		r.Hint(nil, "searched %s; try a shorter or different pattern%s", searched, c.excludedDirs(&found.Seen))
	}
}

// isDescription reports whether a pattern is several words, and not a regex.
func isDescription(pattern string) bool {
	words := slices.DeleteFunc(strings.Fields(pattern), func(w string) bool { return !strings.ContainsFunc(w, unicode.IsLetter) })
	// Chinese and Japanese put no spaces between words.
	unspaced := utf8.RuneCountInString(pattern) > 3 && strings.ContainsFunc(pattern, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana) })
	return (len(words) > 1 || unspaced) && !strings.ContainsAny(pattern, `\|[*+^$`)
}

// modulesOf returns the node_modules that holds a file.
func modulesOf(file string) string {
	if before, _, found := strings.Cut("/"+file, "/"+modulesDir+"/"); found {
		return strings.TrimPrefix(before+"/"+modulesDir, "/")
	}
	return file // it was reached through a symlink
}

// explainAllOf counts the terms apart, which shows the one that is missing.
func (c *signalCall) explainAllOf(ctx context.Context, r *reply.Result, plan *query.Plan, q search.Query) {
	looser := *plan
	if looser.InFunction = false; plan.InFunction {
		if found := c.glance(ctx, c.tree, &looser, q); found != nil {
			r.Hint(c.args.with(func(a *SignalArgs) { a.Within = "" }), "no one function has every term, but they meet in %s", display.Plural(len(found.Files), "file"))
			return
		}
	}
	looser.All = false
	if found := c.glance(ctx, c.tree, &looser, q); found != nil {
		var counts []string
		for _, term := range found.Terms {
			counts = append(counts, reply.Quote(term.Name)+" in "+display.Plural(term.Files, "file"))
		}
		r.Hint(c.args.with(func(a *SignalArgs) { a.AnyOf, a.AllOf, a.Within = a.AllOf, nil, "" }), "no file has every term; apart, %s", strings.Join(counts, ", "))
	}
}

func (c *signalCall) explainChanges(ctx context.Context, r *reply.Result, tree *revision.Tree, plan *query.Plan, q search.Query) {
	if len(tree.Set.Files) == 0 {
		r.Note("nothing has changed between these two states")
	}
	if found := c.glance(ctx, tree.OtherSide(), plan, q); found != nil {
		r.Hint(c.args.onOtherSide(), "%s on the other side of the changes", countOf(found))
	}
	if found := c.glance(ctx, c.site.Tree, plan, q); found != nil {
		r.Hint(c.args.with(func(a *SignalArgs) { a.Changes = nil }), "%s without changes", countOf(found))
	}
}

// onOtherSide returns the same call for the other side of its changes.
func (a SignalArgs) onOtherSide() json.RawMessage {
	other := *a.Changes
	if other.Side = "old"; a.Changes.Side == "old" {
		other.Side = ""
	}
	return a.with(func(a *SignalArgs) { a.Changes = &other })
}

// explainFileName looks for files whose name is what was searched for.
func (c *signalCall) explainFileName(ctx context.Context, r *reply.Result) {
	name := strings.ReplaceAll(c.args.Pattern, `\.`, ".")
	if name == "" || strings.ContainsAny(name, `\^$+?()[]{}|,!`) || strings.Contains(name, ".*") {
		return
	}
	if paths := listPaths(ctx, c.tree, search.Scope{Globs: []string{"**/" + name + "{,.*}"}}); len(paths) > 0 {
		r.Hint(args.Encode(SignalArgs{Pattern: name, Mode: "files", Changes: c.args.Changes}), "it is the name of %s, such as %s", display.Plural(len(paths), "file"), display.Path(paths[0]))
	}
}
