package tools

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// listFiles answers mode files: every file of the scope, or those whose path
// matches a glob or is near a name.
func (c *signalCall) listFiles() (*reply.Result, error) {
	scope, err := c.scope()
	if err != nil {
		return nil, err
	}
	score, err := c.pathScorer(scope)
	if err != nil {
		return nil, err
	}
	paths, seen, err := query.RankPaths(c.deadline, c.tree, scope, score)
	if err != nil {
		return nil, err
	}
	head := c.newResult(reply.ViewFiles)
	seen.Matched, head.TotalFiles = len(paths), len(paths)
	c.disclose(head, &seen)
	if tree, ok := c.tree.(*revision.Tree); ok {
		c.mentionOtherSide(head, tree.OtherSide(), scope, score)
	}
	if len(paths) == 0 {
		c.explainNoPaths(head, scope, score, &seen)
		return c.style.Fit(0, func(int) *reply.Result { return head.Clone() }), nil
	}
	if len(paths) > snapshot.MaxMatches {
		paths = slices.Clone(paths[:snapshot.MaxMatches])
		head.Partial("only %d paths are stored (the total counts all); narrow the scope for the rest", len(paths))
	}
	l := &fileListing{head: head, paths: paths}
	if query.IsFuzzy(c.args.Pattern, c.args.Literal) {
		l.pageSize = bestNames
	}
	c.keep(l, 200*len(paths))
	return l.page(c, snapshot.Mark{})
}

// bestNames is a page of fuzzy matches: what was meant is near the top or absent.
const bestNames = 20

func (c *signalCall) pathScorer(scope search.Scope) (query.Scorer, error) {
	pattern, _, err := c.rootedGlob(c.args.Pattern)
	if err != nil {
		return nil, err
	}
	return query.NewScorer(pattern, c.args.Literal, scope.Targets)
}

// mentionOtherSide names the changed files that this side does not have.
func (c *signalCall) mentionOtherSide(r *reply.Result, other *revision.Tree, scope search.Scope, score query.Scorer) {
	if !other.Old {
		return
	}
	deleted, _, _ := query.RankPaths(c.deadline, other, scope, func(path string) (int, bool) {
		n, ok := score(path)
		return n, ok && other.Status(path) == string(changes.Deleted)
	})
	if len(deleted) > 0 {
		r.Hint(c.args.onOtherSide(), "%s deleted (%s), on the old side", display.Plural(len(deleted), "file"), c.pathList(deleted))
	}
}

func (c *signalCall) explainNoPaths(r *reply.Result, scope search.Scope, score query.Scorer, seen *search.Coverage) {
	ctx, cancel := c.spareTime()
	defer cancel()
	if c.args.Pattern != "" && len(scope.Targets)+len(scope.Globs)+len(scope.Excludes) > 0 {
		wide := search.Scope{Ignored: scope.Ignored}
		anywhere, _ := c.pathScorer(wide)
		if paths, _, _ := query.RankPaths(ctx, c.tree, wide, anywhere); len(paths) > 0 {
			r.Hint(c.args.with(func(a *SignalArgs) { args.Clear(a, "path", "paths", "glob", "exclude") }),
				"%s outside the scope given, such as %s", display.Plural(len(paths), "file"), display.Path(paths[0]))
		}
	}
	if scope.Ignored = true; !c.args.Ignored && seen.Skipped[search.Ignored] > 0 {
		if paths, _, _ := query.RankPaths(ctx, c.tree, scope, score); len(paths) > 0 {
			r.Hint(c.args.with(func(a *SignalArgs) { a.Ignored = true }), "%s, such as %s", display.Plural(len(paths), "ignored file"), display.Path(paths[0]))
		}
	}
	if len(r.Hints) == 0 {
		r.Hint(nil, "looked at %s; pattern is a glob (**/*.go) or part of a name, not a regex", display.Plural(seen.Scanned, "path"))
	}
}

// A fileListing is the stored result of mode files.
type fileListing struct {
	head     *reply.Result
	paths    []string
	pageSize int // 0 fills the budget
}

func (l *fileListing) page(c *signalCall, at snapshot.Mark) (*reply.Result, error) {
	paths := l.paths[min(at.Offset, len(l.paths)):]
	return c.style.Fit(min(len(paths), cmp.Or(c.args.Limit, l.pageSize, reply.MaxLines)), func(n int) *reply.Result {
		r := l.head.Clone()
		r.Offset, r.Rows = at.Offset, len(l.paths)
		for _, path := range paths[:n] {
			r.Files = append(r.Files, reply.File{Path: display.Path(path), Note: c.status(path)})
		}
		c.continueAt(r, 0, at.Offset+n, n < len(paths))
		return r
	}), nil
}

func (l *fileListing) place(int) (place, error) {
	return place{}, errors.New(`a list of files has no numbered matches; to read a file, call {"mode":"inspect","path":…}`)
}
