// Package files answers questions about paths: the mode files, and the tool
// glob_search. It opens no file.
package files

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// A Request asks for every file of a scope, or for those whose path matches a
// glob or is near a name.
type Request struct {
	mode.Scope
	Pattern string
	Literal bool
}

// Mode is the mode files.
var Mode = mode.New("files", run)

// bestNames is a page of fuzzy matches: what was meant is near the top or absent.
const bestNames = 20

func run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	scope, err := env.Scope(req.Scope)
	if err != nil {
		return nil, err
	}
	score, err := scorer(env, req, scope)
	if err != nil {
		return nil, err
	}
	paths, seen, err := query.RankPaths(ctx, env.Tree, scope, score)
	if err != nil {
		return nil, err
	}
	seen.Matched = len(paths)
	answer := &mode.Answer{TotalFiles: len(paths), Seen: seen}
	if env.Files.Changes != nil {
		mentionDeleted(ctx, env, answer, scope, score)
	}
	if len(paths) == 0 {
		explainNoPaths(ctx, env, answer, req, scope)
		return answer, nil
	}
	if len(paths) > query.MaxMatches {
		paths = slices.Clone(paths[:query.MaxMatches])
		answer.Partial(message.OnlySomePathsStored.With(len(paths)))
	}
	body := &mode.Paths{Paths: paths}
	if query.IsFuzzy(req.Pattern, req.Literal) {
		body.PageSize = bestNames
	}
	answer.Body = body
	return answer, nil
}

func scorer(env *mode.Env, req Request, scope search.Scope) (query.Scorer, error) {
	pattern, _, err := env.RootedGlob(req.Pattern)
	if err != nil {
		return nil, err
	}
	return query.NewScorer(pattern, req.Literal, scope.Targets)
}

// mentionDeleted names the changed files that the new side does not have.
func mentionDeleted(ctx context.Context, env *mode.Env, answer *mode.Answer, scope search.Scope, score query.Scorer) {
	other := env.Files.Changes.OtherSide()
	if !other.Comparison().Old {
		return
	}
	deleted, _, _ := query.RankPaths(ctx, other, scope, func(path string) (int, bool) {
		n, wanted := score(path)
		return n, wanted && other.Change(path).Kind == changes.Deleted
	})
	if len(deleted) > 0 {
		answer.Suggest(message.DeletedFiles.With(len(deleted), message.Paths(deleted)), env.OtherSide())
	}
}

func explainNoPaths(ctx context.Context, env *mode.Env, answer *mode.Answer, req Request, scope search.Scope) {
	ctx, cancel := env.SpareTime(ctx)
	defer cancel()
	look := func(scope search.Scope) []string {
		score, _ := scorer(env, req, scope) // the pattern has been checked
		paths, _, _ := query.RankPaths(ctx, env.Files.Tree, scope, score)
		return paths
	}
	if req.Pattern != "" && scope.Narrows() {
		if paths := look(search.Scope{Ignored: scope.Ignored}); len(paths) > 0 {
			found := message.OutsideScope.With(message.Files.With(len(paths)), display.Path(paths[0]))
			answer.Suggest(found, env.Again(mode.Widen))
		}
	}
	if !req.Ignored && answer.Seen.Skipped[search.Ignored] > 0 {
		scope.Ignored = true
		if paths := look(scope); len(paths) > 0 {
			found := message.IgnoredFiles.With(len(paths), display.Path(paths[0]))
			answer.Suggest(found, env.Again(func(a *request.Args) { a.Ignored = true }))
		}
	}
	if len(answer.Hints) == 0 {
		answer.Advise(message.NotARegex.With(answer.Seen.Scanned))
	}
}
