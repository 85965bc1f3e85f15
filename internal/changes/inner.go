package changes

import (
	"context"
	"errors"

	"github.com/sigrep/sigrep/internal/git"
)

// An innerRepo is a submodule, or a repository that lies untracked in another.
type innerRepo struct {
	dir  string
	spec Spec
	// comparable says that spec holds the inner repository's share of the outer one's states.
	comparable bool
	// differs says that it is known to have changed, even if it is not checked out.
	differs bool
}

// compareInner adds the changes of an inner repository, or the reason why it has none.
func (l *loader) compareInner(ctx context.Context, outer *git.Repo, inner innerRepo) {
	if !l.wanted(inner.dir) || !l.start(inner.dir) {
		return
	}
	repo, err := l.OpenTop(ctx, inner.dir)
	switch {
	case err != nil:
	case repo == nil && !inner.differs:
	case repo != nil && repo.Linked && repo.Store == outer.Store:
		l.add(&Set{Worktrees: []string{inner.dir}})
	case repo == nil || !inner.comparable:
		l.add(&Set{Unopened: []string{inner.dir}})
	default:
		err = l.compare(ctx, repo, inner.spec)
	}
	if errors.Is(err, git.ErrUnknownRef) { // A submodule need not have fetched the commit.
		l.add(&Set{Unopened: []string{inner.dir}})
	} else if err != nil {
		l.add(&Set{Failed: []Failure{{inner.dir, err}}})
	}
}

// start reports whether the repository at dir has yet to be compared.
func (l *loader) start(dir string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	isNew := !l.started[dir]
	l.started[dir] = true
	return isNew
}

// OpenTop returns the repository whose top is dir, or nil if there is none that
// may be read: a submodule may not be checked out, or be protected.
func (w Workspace) OpenTop(ctx context.Context, dir string) (*git.Repo, error) {
	// Git must not be run where a symlink leads.
	target, err := w.Live.Resolve(ctx, dir)
	if err != nil || !target.IsDir || target.Path != dir {
		return nil, ctx.Err()
	}
	repo, err := git.Nearest(ctx, w.Source, dir)
	if errors.Is(err, git.ErrNotRepository) || err == nil && repo.Dir != dir {
		return nil, nil
	}
	return repo, err
}
