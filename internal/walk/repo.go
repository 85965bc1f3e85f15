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

	loadSettings sync.Once
	fold         bool          // core.ignoreCase
	rules        *ignore.Stack // the global file and info/exclude

	// Asking git for the tracked files takes 35 ms on 113,000 of them, so it
	// waits until something is ignored.
	loadTracked sync.Once
	tracked     []string // sorted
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
	r.loadTracked.Do(func() {
		r.dependOn(filepath.Join(r.gitDir, "index"), time.Now())
		if r.tracked, r.trackedErr = r.git(ctx, "ls-files", "-z"); errors.Is(r.trackedErr, git.ErrNotRepository) {
			r.trackedErr = nil
		}
	})
	rel := abs[len(r.top):]
	// A submodule is a directory that is tracked under its own name.
	_, found := slices.BinarySearch(r.tracked, rel)
	if !found && isDir {
		i, _ := slices.BinarySearch(r.tracked, rel+"/")
		found = i < len(r.tracked) && strings.HasPrefix(r.tracked[i], rel+"/")
	}
	return found, r.trackedErr
}

// git returns a command's NUL-terminated records.
func (r *repo) git(ctx context.Context, args ...string) ([]string, error) {
	if r.isGit {
		// Named outright, so that a broken repository is not taken for its parent.
		args = append([]string{"--git-dir=.git"}, args...)
	}
	var out strings.Builder
	if err := git.Run(ctx, r.machine, r.top, nil, &out, args...); err != nil {
		answered := git.ExitCode(err) > 0 || errors.Is(err, git.ErrNotRepository) || errors.Is(err, host.ErrNotInstalled)
		r.unsure = r.unsure || !answered
		return nil, err
	}
	records := strings.Split(out.String(), "\x00")
	return records[:len(records)-1], nil
}
