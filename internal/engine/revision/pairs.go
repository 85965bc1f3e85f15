package revision

import (
	"context"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/search"
)

// A Pair is a changed file with its bytes on both sides. A side on which it
// does not exist is nil.
type Pair struct {
	changes.File
	Old, New []byte
	// Err says why a side could not be read. With [dirfd.ErrTooLarge], the
	// bytes may be the start of the file.
	Err error
}

// ReadPairs visits both sides of each file, in order. It does not apply the guard to blobs.
func (r Repository) ReadPairs(ctx context.Context, files []changes.File, visit func(Pair) error) error {
	versions := make([]Version, 0, 2*len(files))
	for _, f := range files {
		versions = append(versions, versionBefore(f), versionAfter(f))
	}
	var pair Pair
	return r.Read(ctx, versions, func(i int, raw []byte, err error) error {
		if i%2 == 0 {
			pair = Pair{File: files[i/2], Old: raw, Err: err}
			return nil
		}
		pair.New = raw
		if err != nil {
			pair.Err = err
		}
		return visit(pair)
	})
}

// Repository returns the workspace that the tree is of.
func (t *Tree) Repository() Repository { return t.repo }

// Changed returns the changed files that are in scope on either side, and that
// pass the guard on both, by path.
func (t *Tree) Changed(ctx context.Context, scope search.Scope) ([]changes.File, search.Coverage, error) {
	after := t
	if t.Old {
		after = t.OtherSide()
	}
	var mu sync.Mutex
	listed := map[string]bool{}
	seen, err := after.List(ctx, search.Listing{Scope: scope}, func(f search.File) error {
		mu.Lock()
		defer mu.Unlock()
		listed[f.Path] = true
		return nil
	})
	if err != nil {
		return nil, seen, err
	}
	filter, err := t.repo.NewFilter(scope)
	if err != nil {
		return nil, seen, err
	}
	files := slices.DeleteFunc(slices.Clone(t.Set.Files), func(f changes.File) bool {
		protected := after.here.hidden[f.Path] || t.repo.Protects(f.Repo, f.Path)
		switch {
		case f.Status != changes.Deleted && listed[f.Path]:
			if protected {
				seen.Skipped[search.Protected]++
			}
			return protected
		case f.Status == changes.Deleted, f.Status == changes.Renamed && !filter.Contains(f.Path):
			return !filter.Admit(f.OldPath, protected, &seen)
		}
		return true
	})
	seen.Scanned = len(files)
	return files, seen, nil
}
