// Package revision presents what git holds as trees to search: the files of a
// commit (a [Snapshot]), or one side of the changes between two states (a [Tree]).
//
// Each path belongs to its nearest repository. A root that is in none stands
// for all the repositories below it.
//
// What comes from history passes the same guard as what is on disk. A file is
// also hidden if it was renamed to or from a protected name.
package revision

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/search"
)

// A Repository is a workspace in which git can be run.
type Repository struct {
	Live        search.Tree
	Source      host.Source
	Guard       *guard.Guard // confined: nothing from git lies outside the root
	MaxFileSize int64
	// StreamLarge lets a search read through a larger blob, to rule out a match.
	StreamLarge bool
	ExcludeDirs []string
}

func (r Repository) workspace() changes.Workspace {
	return changes.Workspace{Live: r.Live, Source: r.Source}
}

// Located is the repositories that a call is about.
type Located struct {
	Repos  []*git.Repo       // by directory, and at least one
	Failed []changes.Failure // others, which git refused
	places []string          // the call's paths, as shown
}

// reaches reports whether a directory lies in one of the call's paths, or on the way to one.
func (l *Located) reaches(dir string) bool {
	return slices.ContainsFunc(l.places, func(place string) bool { return guard.Within(place, dir) || guard.Within(dir, place) })
}

// Locate finds the repositories of the paths that a caller typed, which need not
// exist. No paths is the root.
func (r Repository) Locate(ctx context.Context, paths []string) (*Located, error) {
	return r.locate(ctx, paths, false)
}

// locate is Locate. With checkouts, it prefers working trees to bare repositories.
func (r Repository) locate(ctx context.Context, paths []string, checkouts bool) (*Located, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	l := &Located{}
	asked := map[string]bool{}
	for _, name := range paths {
		place, dir := r.nearestDir(ctx, name)
		l.places = append(l.places, place)
		if asked[dir] {
			continue
		}
		asked[dir] = true
		repo, err := git.Nearest(ctx, r.Source, dir)
		if err != nil && !errors.Is(err, git.ErrNotRepository) {
			return nil, err
		}
		if repo != nil {
			l.Repos = append(l.Repos, repo)
		}
		if repo == nil || repo.Bare && checkouts {
			if err := r.addBelow(ctx, dir, l); err != nil {
				return nil, err
			}
		}
	}
	isBare := func(repo *git.Repo) bool { return repo.Bare }
	if checkouts && slices.ContainsFunc(l.Repos, func(repo *git.Repo) bool { return !repo.Bare }) {
		l.Repos = slices.DeleteFunc(l.Repos, isBare)
	}
	slices.SortFunc(l.Repos, func(a, b *git.Repo) int { return strings.Compare(a.Dir, b.Dir) })
	l.Repos = slices.CompactFunc(l.Repos, func(a, b *git.Repo) bool { return a.Dir == b.Dir })
	switch {
	case len(l.Repos) > 0:
		return l, nil
	case len(l.Failed) > 0:
		return nil, l.Failed[0].Err
	}
	return nil, git.ErrNotRepository
}

// nearestDir returns a typed path as it is shown, and the nearest directory at
// or above it that exists and passes the guard.
func (r Repository) nearestDir(ctx context.Context, name string) (place, dir string) {
	place, err := r.Guard.Locate(name)
	if err != nil || r.Guard.IsAbs(place) {
		return ".", "." // Resolving the path says what is wrong with it.
	}
	for dir = place; dir != "."; dir = path.Dir(dir) {
		target, err := r.Live.Resolve(ctx, dir)
		if err == nil && target.IsDir {
			return target.Path + place[len(dir):], target.Path
		}
	}
	return place, "."
}

// addBelow adds the outermost repositories below dir.
func (r Repository) addBelow(ctx context.Context, dir string, l *Located) error {
	scope := search.Scope{Targets: []guard.Target{{Path: dir, IsDir: true}}, OutsideRepositories: true}
	seen, err := r.Live.List(ctx, search.Listing{Scope: scope}, func(search.File) error { return nil })
	if err != nil {
		return err
	}
	slices.Sort(seen.Repositories)
	for _, top := range seen.Repositories {
		repo, err := r.workspace().OpenTop(ctx, top)
		if err != nil {
			l.Failed = append(l.Failed, changes.Failure{Dir: top, Err: err})
		} else if repo != nil {
			l.Repos = append(l.Repos, repo)
		}
	}
	return ctx.Err()
}

// Worktree returns the top of the linked worktree below the root that holds a
// shown path, or "" if there is none.
func (r Repository) Worktree(ctx context.Context, shown string) string {
	_, dir := r.nearestDir(ctx, shown)
	if dir == "." {
		return ""
	}
	repo, err := git.Nearest(ctx, r.Source, dir)
	if err != nil || !repo.Linked || repo.Dir == "." {
		return ""
	}
	return repo.Dir
}

// Head returns what is checked out in the nearest repository of a typed path,
// and that repository's directory.
func (r Repository) Head(ctx context.Context, name string) (dir string, head git.Head, err error) {
	_, dir = r.nearestDir(ctx, name)
	if dir != "." {
		repo, err := git.Nearest(ctx, r.Source, dir)
		if err != nil {
			return "", head, err
		}
		dir = repo.Dir
	}
	head, err = git.HeadOf(ctx, r.Source, dir)
	return dir, head, err
}

// Protects reports whether a path of a repository's history may not be shown.
func (r Repository) Protects(repo *git.Repo, shown string) bool {
	return r.Guard.Check(shown, false) != nil || git.IsInternal(repo.Local(shown))
}

// FormerlyProtected returns the paths that hold a protected file's content at
// the commit since or later, because they were renamed to it afterwards.
func (r Repository) FormerlyProtected(ctx context.Context, repo *git.Repo, since string) (map[string]bool, error) {
	return repo.FormerNames(ctx, since, func(shown string) bool { return r.Guard.Check(shown, false) != nil })
}

// A Filter judges paths from history as a walk judges those on disk.
type Filter struct{ asked, allowed *search.Filter }

// NewFilter returns the filter of a scope.
func (r Repository) NewFilter(scope search.Scope) (*Filter, error) {
	asked, err := scope.Compile()
	if err != nil {
		return nil, err
	}
	allowed, err := scope.WithoutDirs(r.Guard.Anchor(r.ExcludeDirs)).Compile()
	return &Filter{asked, allowed}, err
}

// Contains reports whether the scope asks for a path.
func (f *Filter) Contains(shown string) bool { return f.asked.Contains(shown) }

// Admit reports whether a path is to be searched, and counts one that the scope
// asks for but that is protected or excluded.
func (f *Filter) Admit(shown string, protected bool, seen *search.Coverage) bool {
	switch {
	case !f.asked.Contains(shown):
	case protected:
		seen.Skipped[search.Protected]++
	case !f.allowed.Contains(shown):
		seen.Skipped[search.Ignored]++
	default:
		return true
	}
	return false
}
