package revision

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/search"
)

// Search implements [search.Engine].
func (t *Tree) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	if !t.Lines {
		return t.searchFiles(ctx, q, found)
	}
	q.FirstLine = false // the first match may be on an unchanged line
	filter := newLineFilter(ctx, t, &q, found)
	seen, err := t.searchFiles(ctx, q, filter.add)
	if err == nil {
		err = seen.Absorb(filter.flush())
	}
	seen.Add(&filter.seen)
	return seen, err
}

func (t *Tree) searchFiles(ctx context.Context, q search.Query, found func(*search.Hit) error) (seen search.Coverage, err error) {
	if t.isLive() {
		q.Scope = t.liveScope(q.Scope)
		seen, err = t.repo.Live.Search(ctx, q, found)
		t.noteSubmodules(&seen)
		return seen, err
	}
	paths, err := t.inScope(q.Scope, &seen)
	if err != nil {
		return seen, err
	}
	ids := make([]string, len(paths))
	for i, path := range paths {
		ids[i] = t.blob(t.files[path])
	}
	scanner := search.NewScanner(ctx, &q, &seen, found)
	err = t.readBlobs(ctx, ids, func(i int, raw []byte, err error) error {
		if text, ok := scanner.Admit(paths[i], slices.Contains(q.Targets, guard.Target{Path: paths[i]}), raw, err); ok {
			return scanner.Scan(paths[i], text)
		}
		return nil
	})
	err = seen.Absorb(err)
	return seen, err
}

// List implements [search.Engine]. Files from history have no size or time.
func (t *Tree) List(ctx context.Context, q search.Listing, found func(search.File) error) (seen search.Coverage, err error) {
	if t.isLive() {
		q.Scope = t.liveScope(q.Scope)
		seen, err = t.repo.Live.List(ctx, q, found)
		t.noteSubmodules(&seen)
		return seen, err
	}
	paths, err := t.inScope(q.Scope, &seen)
	for i := 0; i < len(paths) && err == nil; i++ {
		seen.Scanned++
		err = found(search.File{Path: paths[i], Named: slices.Contains(q.Targets, guard.Target{Path: paths[i]})})
	}
	return seen, err
}

// paths returns the tree's files that the scope's Only allows, in order.
func (t *Tree) paths(scope search.Scope) []string {
	if scope.Only == nil {
		return slices.Sorted(maps.Keys(t.files))
	}
	return slices.DeleteFunc(slices.Sorted(slices.Values(scope.Only)), func(p string) bool { return t.files[p].Path == "" })
}

func (t *Tree) liveScope(scope search.Scope) search.Scope {
	scope.Only = append([]string{}, t.paths(scope)...)
	return scope
}

// inScope does for files from history what the walk does for those on disk.
func (t *Tree) inScope(scope search.Scope, seen *search.Coverage) ([]string, error) {
	seen.Engine = "git"
	t.noteSubmodules(seen)
	asked, err := scope.Compile()
	if err != nil {
		return nil, err
	}
	scope.Excludes = slices.Clip(scope.Excludes)
	for _, dir := range t.repo.Guard.Anchor(t.repo.ExcludeDirs) {
		if !strings.HasPrefix(dir, "!") {
			scope.Excludes = append(scope.Excludes, strings.TrimSuffix(dir, "/")+"/")
		}
	}
	allowed, err := scope.Compile()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(t.paths(scope), func(path string) bool {
		switch {
		case !asked.Contains(path):
		case !t.passes(t.files[path]):
			seen.Skipped[search.Protected]++
		case !allowed.Contains(path):
			seen.Skipped[search.Ignored]++
		default:
			return false
		}
		return true
	}), nil
}

func (t *Tree) noteSubmodules(seen *search.Coverage) {
	if n := len(t.Set.Submodules); n > 0 {
		seen.Note(fmt.Sprintf("changes inside submodules and nested repositories are not included (%d here)", n))
	}
}
