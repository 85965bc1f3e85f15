package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// A Scorer says whether a path is wanted, and how much.
type Scorer func(path string) (score int, ok bool)

// IsFuzzy reports whether a pattern for paths is a loose name, and not a glob.
func IsFuzzy(pattern string, literal bool) bool {
	return pattern != "" && (literal || !glob.HasWildcard(pattern))
}

// NewScorer reads a glob or a loose name. The empty pattern wants every path.
func NewScorer(pattern string, literal bool, targets []guard.Target) (Scorer, error) {
	switch {
	case pattern == "":
		return AnyPath, nil
	case len(pattern) > match.MaxPatternBytes:
		return nil, message.PathPatternTooLong.Errorf(
			"the pattern's %d bytes are over the limit of %d", len(pattern), match.MaxPatternBytes)
	case IsFuzzy(pattern, literal):
		return nameScorer(pattern), nil
	}
	filter, err := search.Scope{Targets: targets, Globs: glob.SplitList(pattern)}.Compile()
	return func(path string) (int, bool) { return 0, filter.Contains(path) }, err
}

// nameScorer also lets the words of a name lie in different parts of a path, so
// that http_server finds http/server.go after any file of that name.
func nameScorer(name string) Scorer {
	whole, words := fuzzy.New(name), wordsOf(name)
	if len(words) < 2 {
		return whole.Score
	}
	apart := fuzzy.New(strings.Join(words, "/"))
	return func(path string) (int, bool) {
		if score, ok := whole.Score(path); ok {
			return score, true
		}
		score, ok := apart.Score(path)
		return score / 2, ok
	}
}

// AnyPath is the Scorer that wants every path alike.
func AnyPath(string) (score int, ok bool) { return 0, true }

// RankPaths returns the wanted files of a scope, best first and then by path.
func RankPaths(ctx context.Context, tree search.Engine, scope search.Scope, score Scorer) ([]string, search.Coverage, error) {
	type scored struct {
		path  string
		score int
	}
	var mu sync.Mutex
	var found []scored
	seen, err := search.ListWithLinks(ctx, tree, search.Listing{Scope: scope}, func(f search.File) error {
		if n, ok := score(f.Path); ok {
			mu.Lock()
			defer mu.Unlock()
			found = append(found, scored{f.Path, n})
		}
		return nil
	})
	slices.SortFunc(found, func(a, b scored) int { return cmp.Or(b.score-a.score, strings.Compare(a.path, b.path)) })
	paths := make([]string, len(found))
	for i, f := range found {
		paths[i] = f.path
	}
	return paths, seen, err
}
