package walk

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/ignore"
)

// Repos holds what git has said about each repository, so that it is asked once.
// The zero value is empty. It is safe for concurrent use.
type Repos struct {
	mu    sync.Mutex
	byTop map[repoKey]*repo
}

type repoKey struct {
	top   string // absolute, with a trailing slash
	isGit bool
}

// A repo is where ignore rules start afresh: the top of a git repository, or of
// a tree that is not in one.
type repo struct {
	repoKey
	machine Machine
	gitDir  string
	// store is the directory that all worktrees of the repository share. It is
	// gitDir, unless this is a linked worktree.
	store string

	loadSettings sync.Once
	fold         bool          // core.ignoreCase
	bare         bool          // core.bare: the store has no checkout of its own
	sparse       bool          // core.sparseCheckout
	rules        *ignore.Stack // the global file and info/exclude
	hashSize     int           // extensions.objectFormat
	cutShort     bool          // the walk that read these ended first

	mu      sync.Mutex // guards the rest
	index   index
	sources map[string]dirfd.Stat // the files that the settings came from; zero for a missing one
	unsure  bool                  // a source was too new to trust, or git was cut short
}

// Refresh forgets the repositories that may have changed in a way that matters to a walk.
func (rs *Repos) Refresh() {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	maps.DeleteFunc(rs.byTop, func(_ repoKey, r *repo) bool { return !r.isCurrent() })
}

func (r *repo) isCurrent() bool {
	if !r.mu.TryLock() { // an earlier walk is waiting for git
		return false
	}
	defer r.mu.Unlock()
	for path, then := range r.sources {
		if r.machine.Stat(path) != then {
			return false
		}
	}
	return !r.unsure && r.indexHolds()
}

func (rs *Repos) open(ctx context.Context, m Machine, top string, isGit bool) *repo {
	key := repoKey{top, isGit}
	rs.mu.Lock()
	r := rs.byTop[key]
	if r == nil {
		if rs.byTop == nil {
			rs.byTop = map[repoKey]*repo{}
		}
		r = &repo{repoKey: key, machine: m, sources: map[string]dirfd.Stat{}}
		rs.byTop[key] = r
	}
	rs.mu.Unlock()
	r.loadSettings.Do(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.readSettings(ctx)
		r.cutShort = ctx.Err() != nil
		r.unsure = r.unsure || r.cutShort
	})
	if r.cutShort && ctx.Err() == nil {
		rs.mu.Lock()
		delete(rs.byTop, key)
		rs.mu.Unlock()
		return rs.open(ctx, m, top, isGit)
	}
	return r
}

// dependOn notes the state of a file that was or will be read after the time now.
func (r *repo) dependOn(path string, now time.Time) {
	if _, ok := r.sources[path]; !ok {
		r.sources[path] = r.machine.Stat(path)
		r.unsure = r.unsure || !r.sources[path].Settled(now)
	}
}

// git returns a command's NUL-terminated records.
func (r *repo) git(ctx context.Context, args ...string) ([]string, error) {
	var out strings.Builder
	err := git.RunAtTop(ctx, r.machine, r.top, &out, args...)
	if err == nil {
		return git.Records(out.String()), nil
	}
	// A refusal stands until a setting changes, but a run that was cut short says nothing.
	refusals := []error{git.ErrNotRepository, git.ErrDubiousOwnership, host.ErrNotInstalled}
	refused := slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) })
	if !refused && git.ExitCode(err) <= 0 {
		r.unsure = true
	}
	return nil, err
}
