package revision

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/large"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// Name is how logs refer to this engine.
const Name = "git"

// A fileSet is some versions of files, by path. It is a [search.Engine].
type fileSet struct {
	repo     Repository
	versions map[string]Version
	// hidden are the paths that were renamed to or from a protected one.
	hidden map[string]bool
	links  []string // the symlinks of a commit, which are named and not followed
	// failed are the repositories whose files are missing here.
	failed []changes.Failure
	// live says that the set is of working files, but for those that only git can read.
	live bool
}

func newFileSet(repo Repository) *fileSet {
	return &fileSet{repo: repo, versions: map[string]Version{}, hidden: map[string]bool{}}
}

func (s *fileSet) isProtected(path string) bool {
	return s.hidden[path] || s.repo.Protects(s.versions[path].Repo, path)
}

// Search implements [search.Engine].
func (s *fileSet) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	stored, seen, err := s.choose(q.Scope, func(scope search.Scope) (search.Coverage, error) {
		walked := q
		walked.Scope = scope
		return s.repo.Live.Search(ctx, walked, found)
	})
	if err != nil {
		return seen, err
	}
	scanner := search.NewScanner(ctx, &q, &seen, found)
	err = s.repo.Read(ctx, stored, func(i int, raw []byte, err error) error {
		path := stored[i].Path
		isLargeText := errors.Is(err, dirfd.ErrTooLarge) && !q.Encoding.IsBinary(raw)
		if isLargeText && s.passesOver(ctx, stored[i], &q, &seen) {
			return nil
		}
		if text, ok := scanner.Admit(path, q.Names(path), raw, err); ok {
			return scanner.Scan(path, text)
		}
		return nil
	})
	err = seen.Absorb(err)
	return seen, err
}

// passesOver reports whether a version that is too large to hold is no loss to a search, and if so counts it.
func (s *fileSet) passesOver(ctx context.Context, v Version, q *search.Query, seen *search.Coverage) bool {
	if !s.repo.StreamLarge || q.Large.Skip || v.Blob == "" || v.Encoding != "" {
		return false
	}
	if q.Large.Defer {
		seen.Deferred = append(seen.Deferred, v.Path)
		return true
	}
	blob, stop := v.Repo.OpenBlob(ctx, v.Blob)
	defer stop()
	if !large.RulesOut(ctx, blob, q) {
		return false
	}
	seen.Scanned++
	return true
}

// List implements [search.Engine]. Files from history have no size or time.
func (s *fileSet) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	stored, seen, err := s.choose(q.Scope, func(scope search.Scope) (search.Coverage, error) {
		walked := q
		walked.Scope = scope
		return s.repo.Live.List(ctx, walked, found)
	})
	for i := 0; i < len(stored) && err == nil; i++ {
		seen.Scanned++
		err = found(search.File{Path: stored[i].Path, Named: q.Names(stored[i].Path)})
	}
	return seen, err
}

// choose hands the plain working files in scope to walk, and returns the other
// files in scope, in order.
func (s *fileSet) choose(
	scope search.Scope, walk func(search.Scope) (search.Coverage, error),
) (stored []Version, seen search.Coverage, err error) {
	filter, err := s.repo.NewFilter(scope)
	if err != nil {
		return nil, seen, err
	}
	paths := slices.Sorted(slices.Values(scope.Only))
	if scope.Only == nil {
		paths = slices.Sorted(maps.Keys(s.versions))
	}
	onDisk := []string{}
	for _, path := range paths {
		v, ok := s.versions[path]
		switch {
		case !ok:
		case v.Blob == "" && v.Encoding == "":
			onDisk = append(onDisk, path)
		case filter.Contains(path) && filter.Admit(path, s.isProtected(path), &seen):
			stored = append(stored, v)
		}
	}
	for _, link := range s.links {
		if filter.Admit(link, s.repo.Guard.Check(link, false) != nil, &seen) {
			seen.Skipped[search.Symlink]++
			seen.Links = append(seen.Links, link)
		}
	}
	for _, failure := range s.failed {
		seen.Miss(search.Unreadable, failure.Dir+"/", failure.Err.Error())
	}
	if !s.live {
		seen.Engine = Name
		return stored, seen, nil
	}
	scope.Only = slices.DeleteFunc(onDisk, func(path string) bool { return !filter.Contains(path) })
	scope.Targets = targetsHolding(scope.Targets, scope.Only)
	walked, err := walk(scope)
	walked.Add(&seen)
	return stored, walked, err
}

// targetsHolding drops the targets that hold none of the files, as they need not be on disk.
func targetsHolding(targets []guard.Target, files []string) []guard.Target {
	return slices.DeleteFunc(slices.Clone(targets), func(target guard.Target) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return guard.Within(target.Path, file) })
	})
}

// ReadFile implements [search.Tree].
func (s *fileSet) ReadFile(ctx context.Context, path string) ([]byte, error) {
	if err := s.repo.Guard.Check(path, false); err != nil {
		return nil, err
	}
	v, ok := s.versions[path]
	if !ok {
		return nil, message.NotInRevision.Errorf("not in this revision: %w", fs.ErrNotExist)
	}
	if v.Blob != "" && s.isProtected(path) {
		return nil, refusal(path)
	}
	raw, err := s.repo.ReadOne(ctx, v)
	if err != nil {
		return nil, err
	}
	return raw, nil
}

func refusal(path string) error {
	return &guard.RefusedError{Path: path, Why: message.RenamedProtected.Errorf(
		"was renamed from or to a protected file, or is part of git's internals")}
}
