package tools

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// The extra looks that follow an empty result. They go through the same tree
// and guard as the search, so they cannot reveal a protected file.

// spareTime returns the time that all of a call's extra looks share.
func (c *call) spareTime() (context.Context, context.CancelFunc) {
	return context.WithTimeout(c.deadline, max(time.Second, 2*time.Since(c.record.Started)))
}

func (c *call) queryEnv(maxFilesToParse int) query.Env {
	return query.Env{
		Style: c.style, Parser: c.parser, Capacity: snapshot.MaxMatches,
		MaxFilesToParse: cmp.Or(maxFilesToParse, defaultFilesToParse),
	}
}

// reread returns the first reading that finds something in q's own scope, or a
// nil outcome. One pass over the tree finds the files worth trying them on.
func (c *call) reread(ctx context.Context, tree search.Engine, q search.Query, readings []query.Reading, env query.Env) (query.Reading, *query.Outcome) {
	if len(readings) == 0 {
		return query.Reading{}, nil
	}
	paths, seen, err := query.Probe(ctx, tree, q, readings)
	if err != nil || len(paths) == 0 {
		return query.Reading{}, nil
	}
	// A probe that ran out of time has shown that a full search is worth its cost.
	if !seen.TimedOut {
		q.Only = paths
	}
	for _, reading := range readings {
		if found, err := reading.Run(c.deadline, tree, q, env); err == nil && found.Total > 0 {
			if q.Only != nil {
				seen.Revisit(&found.Seen)
				found.Seen = seen
			}
			return reading, found
		}
	}
	return query.Reading{}, nil
}

// A lead is something that could explain an empty result.
type lead struct {
	where leadKind
	count string // such as "3 matches in 2 files"
	path  string // the file with the most
}

type leadKind int

const (
	noFileSelected leadKind = iota
	outsideScope
	inIgnored
	inBinary
	inModules
)

func (l lead) String() string {
	where := [...]string{
		outsideScope: "outside the scope given",
		inIgnored:    "under ignore rules",
		inBinary:     "of binary content, which is searched only when named",
		inModules:    "in node_modules, which is searched only when named",
	}[l.where]
	return fmt.Sprintf("%s %s, such as %s", l.count, where, display.Path(l.path))
}

// leads looks for the plan beyond what q saw, the likeliest place first.
func (c *call) leads(ctx context.Context, tree search.Tree, plan *query.Plan, q search.Query, seen *search.Coverage) iter.Seq[lead] {
	return func(yield func(lead) bool) {
		look := func(where leadKind, q search.Query) bool {
			found := c.glance(ctx, tree, plan, q)
			return found == nil || yield(lead{where, countOf(found), found.ByCount[0].Path})
		}
		if len(q.Globs) > 0 && seen.Scanned == 0 && seen.Skipped[search.Binary] == 0 && seen.Complete() && !skipsFilesIn(ctx, tree, q.Scope) {
			if !yield(lead{where: noFileSelected}) {
				return
			}
		}
		// The scope itself holds no match, so whatever a wider search finds is beyond it.
		everywhere, ignored, binary, modules := q, q, q, q
		everywhere.Scope = search.Scope{Ignored: q.Ignored}
		ignored.Ignored, binary.Binary = true, true
		narrowed := len(q.Targets)+len(q.Globs)+len(q.Excludes) > 0 || q.SkipHidden || q.MaxDepth != nil
		if narrowed && !look(outsideScope, everywhere) ||
			!q.Ignored && seen.Skipped[search.Ignored] > 0 && !look(inIgnored, ignored) ||
			seen.Skipped[search.Binary] > 0 && !look(inBinary, binary) {
			return
		}
		if seen.Skipped[search.Ignored] > 0 {
			if modules.Targets = moduleDirs(ctx, tree, q.Scope); modules.Targets != nil {
				look(inModules, modules)
			}
		}
	}
}

const modulesDir = "node_modules"

// moduleDirs finds the node_modules at the top of a scope and beside its packages.
func moduleDirs(ctx context.Context, tree search.Tree, scope search.Scope) (dirs []guard.Target) {
	var parents []string
	for _, start := range scope.Starts() {
		parents = append(parents, start.Path)
	}
	for _, manifest := range listPaths(ctx, tree, search.Scope{Targets: scope.Targets, Globs: []string{"**/package.json"}}) {
		parents = append(parents, path.Dir(manifest))
	}
	const most = 20 // each costs a round trip on another machine
	for _, parent := range unique(parents[:min(len(parents), most)]) {
		if target, err := tree.Resolve(ctx, display.Path(path.Join(parent, modulesDir)).Input()); err == nil && target.IsDir {
			dirs = append(dirs, target)
		}
	}
	return dirs
}

// excludedDirs continues a hint with the directories that the user's settings
// keep out of every search.
func (c *call) excludedDirs(seen *search.Coverage) string {
	dirs := slices.DeleteFunc(slices.Clone(c.settings.ExcludeDirs), func(dir string) bool { return strings.HasPrefix(dir, "!") })
	if len(dirs) == 0 || seen.Skipped[search.Ignored] == 0 {
		return ""
	}
	return ", or name in path a directory that the settings exclude (" + c.style.Names(dirs, len(dirs)) + ")"
}

// skipsFilesIn reports whether the scope's globs select files that are ignored.
func skipsFilesIn(ctx context.Context, tree search.Engine, scope search.Scope) bool {
	scope.Ignored = true
	return len(listPaths(ctx, tree, scope)) > 0
}

// glance runs a plan for its totals. It returns nil if it finds nothing, for any reason.
func (c *call) glance(ctx context.Context, tree search.Engine, plan *query.Plan, q search.Query) *query.Outcome {
	env := c.queryEnv(0)
	env.Capacity = 1
	if found, err := plan.Run(ctx, tree, q, env); err == nil && found.Total > 0 {
		return found
	}
	return nil
}

func countOf(found *query.Outcome) string {
	count := display.Plural(found.Total, "match") + " in " + display.Plural(len(found.Files), "file")
	if found.Seen.TimedOut {
		return "at least " + count
	}
	return count
}

// listPaths returns the files of a scope that can be listed in time, sorted.
func listPaths(ctx context.Context, tree search.Engine, scope search.Scope) []string {
	paths, _, _ := query.RankPaths(ctx, tree, scope, query.AnyPath)
	return paths
}
