package walk

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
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
// The zero value is empty.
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

	// Asking git for the tracked files takes 35 ms on 113,000 of them, so it
	// waits until something is ignored.
	loadTracked sync.Once
	tracked     []string // sorted
	absent      []string // the tracked files that a sparse checkout left out
	trackedErr  error

	sources map[string]dirfd.Stat // the files that all this came from; zero for a missing one
	unsure  bool                  // a source was too new to trust, or git was cut short
}

// Refresh forgets the repositories whose index or settings may have changed.
// No walk may be using rs.
func (rs *Repos) Refresh() {
	maps.DeleteFunc(rs.byTop, func(_ repoKey, r *repo) bool {
		for path, then := range r.sources {
			if r.machine.Stat(path) != then {
				return true
			}
		}
		return r.unsure
	})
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
	r.loadSettings.Do(func() { r.readSettings(ctx) })
	return r
}

// dependOn notes the state of a file that was or will be read after the time now.
func (r *repo) dependOn(path string, now time.Time) {
	if _, ok := r.sources[path]; !ok {
		r.sources[path] = r.machine.Stat(path)
		r.unsure = r.unsure || !r.sources[path].Settled(now)
	}
}

// tracks reports whether git tracks the file at abs, or anything below the
// directory there.
func (r *repo) tracks(ctx context.Context, abs string, isDir bool) (bool, error) {
	if !r.isGit {
		return false, nil
	}
	r.loadTracked.Do(func() { r.readIndex(ctx) })
	rel := abs[len(r.top):]
	// A submodule is a directory that is tracked under its own name.
	_, found := slices.BinarySearch(r.tracked, rel)
	if !found && isDir {
		i, _ := slices.BinarySearch(r.tracked, rel+"/")
		found = i < len(r.tracked) && strings.HasPrefix(r.tracked[i], rel+"/")
	}
	return found, r.trackedErr
}

// absentFiles returns the paths, from the top, that a sparse checkout left out.
func (r *repo) absentFiles(ctx context.Context) ([]string, error) {
	if !r.isGit || !r.sparse {
		return nil, nil
	}
	r.loadTracked.Do(func() { r.readIndex(ctx) })
	return r.absent, r.trackedErr
}

func (r *repo) readIndex(ctx context.Context) {
	r.dependOn(filepath.Join(r.gitDir, "index"), time.Now())
	records, err := r.git(ctx, "ls-files", "-z", "-t")
	if !errors.Is(err, git.ErrNotRepository) {
		r.trackedErr = err
	}
	for i, record := range records { // Each is a letter, a space and a path.
		letter, path, _ := strings.Cut(record, " ")
		if letter == "S" && r.sparse {
			r.absent = append(r.absent, path)
		}
		records[i] = path
	}
	r.tracked = records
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
