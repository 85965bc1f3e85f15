package text

import (
	"context"
	"iter"
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/search"
)

// A lead is something that could explain an empty result. It is found through
// the same tree and guard as the search, so it cannot reveal a protected file.
type lead struct {
	kind leadKind
	// message says how many matches there are, and names path.
	message message.Message
	path    string // the file with the most
}

type leadKind int

const (
	noFileSelected leadKind = iota
	outsideScope
	inIgnored
	inBinary
	inModules
)

// leads looks for the plan beyond what the search saw, the likeliest place first.
func (s searcher) leads(ctx context.Context, plan *query.Plan, seen *search.Coverage) iter.Seq[lead] {
	tree, q := s.env.Files.Tree, s.query
	return func(yield func(lead) bool) {
		// look reports whether to go on. The scope itself holds no match, so
		// whatever a wider search finds is beyond it.
		look := func(kind leadKind, code message.Code, widen func(*search.Query)) bool {
			wider := q
			widen(&wider)
			found := s.glance(ctx, tree, plan, wider)
			if found == nil {
				return true
			}
			path := found.ByCount[0].Path
			return yield(lead{kind, code.With(countOf(found), display.Path(path)), path})
		}
		sawNothing := seen.Scanned == 0 && seen.Skipped[search.Binary] == 0 && seen.Complete()
		if len(q.Globs) > 0 && sawNothing && !selectsIgnored(ctx, tree, q.Scope) && !yield(lead{kind: noFileSelected}) {
			return
		}
		everywhere := func(q *search.Query) { q.Scope = search.Scope{Ignored: q.Ignored} }
		if q.Narrows() && !look(outsideScope, message.OutsideScope, everywhere) {
			return
		}
		someIgnored := seen.Skipped[search.Ignored] > 0
		if someIgnored && !q.Ignored && !look(inIgnored, message.InIgnored, func(q *search.Query) { q.Ignored = true }) {
			return
		}
		if seen.Skipped[search.Binary] > 0 && !look(inBinary, message.InBinary, func(q *search.Query) { q.Binary = true }) {
			return
		}
		if !someIgnored {
			return
		}
		dirs := moduleDirs(ctx, tree, q.Scope)
		if dirs != nil {
			look(inModules, message.InModules, func(q *search.Query) { q.Targets = dirs })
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
	manifests := search.Scope{Targets: scope.Targets, Globs: []string{"**/package.json"}}
	for _, manifest := range mode.ListPaths(ctx, tree, manifests) {
		parents = append(parents, path.Dir(manifest))
	}
	const most = 20 // each costs a round trip on another machine
	for _, parent := range unique(parents[:min(len(parents), most)]) {
		target, err := tree.Resolve(ctx, display.Path(path.Join(parent, modulesDir)).Input())
		if err == nil && target.IsDir {
			dirs = append(dirs, target)
		}
	}
	return dirs
}

// modulesOf returns the node_modules that holds a file.
func modulesOf(file string) string {
	before, _, found := strings.Cut("/"+file, "/"+modulesDir+"/")
	if !found {
		return file // it was reached through a symlink
	}
	return strings.TrimPrefix(before+"/"+modulesDir, "/")
}

// selectsIgnored reports whether the scope's globs select files that are ignored.
func selectsIgnored(ctx context.Context, tree search.Engine, scope search.Scope) bool {
	scope.Ignored = true
	return len(mode.ListPaths(ctx, tree, scope)) > 0
}

// glance runs a plan for its totals. It returns nil if it finds nothing, for any reason.
func (s searcher) glance(ctx context.Context, tree search.Engine, plan *query.Plan, q search.Query) *query.Outcome {
	env := s.env.Query()
	env.Capacity = 1
	found, err := plan.Run(ctx, tree, q, env)
	if err != nil || found.Total == 0 {
		return nil
	}
	return found
}

func countOf(found *query.Outcome) message.Message {
	count := message.MatchesInFiles.With(found.Total, len(found.Files))
	if found.Seen.TimedOut {
		return message.AtLeast.With(count)
	}
	return count
}
