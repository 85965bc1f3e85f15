// Package changes tells which files and lines differ between two states of the
// git repositories under a root.
//
// The earlier state is the base, and the later one the target. The base is a
// commit; the target is a commit or the working tree. [Load] lists the files that
// differ, and [DiffLines] the lines of one file.
//
// Git is asked only for names and blobs, through plumbing commands that read
// no diff settings. Lines are compared here, from the very text that the
// caller searches, so that line numbers cannot belong to another version.
//
// Nothing here applies the guard: the caller checks Path and OldPath before it
// shows either, or the content behind them.
package changes

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

// A Workspace is a root's files as they are now, and the machine that runs git there.
type Workspace struct {
	Live   search.Tree
	Source host.Source
}

// A Set is what differs under the root. Its paths are relative to the root, and sorted.
type Set struct {
	// Base and Target are those of the repository that was asked about, unless
	// there were Several.
	Base, Target string
	Several      bool

	Repos []Pinned // each repository that was compared
	Files []File   // regular files only
	// Links and Submodules are the symlinks and the submodules' commits that differ.
	Links, Submodules []File

	// Worktrees are the linked worktrees that were passed over.
	Worktrees []string
	// Unopened are the submodules and nested repositories that may differ and
	// were not compared, as they lack the two states.
	Unopened []string
	// Failed are the repositories that could not be compared.
	Failed []Failure
}

// A Failure is a repository that git could not read, while it could read others.
type Failure struct {
	Dir string
	Err error
}

// A Status says how a file changed.
type Status string

// The ways in which a file can change.
const (
	Added     Status = "added"
	Modified  Status = "modified" // in content or in its executable bit
	Deleted   Status = "deleted"
	Renamed   Status = "renamed" // and perhaps modified
	Untracked Status = "untracked"
)

// A File is one changed file.
type File struct {
	Repo    *git.Repo
	Path    string // for a deleted file, where it was
	OldPath string // its path in the base; empty if added or untracked
	Status  Status
	OldBlob string // empty if added or untracked
	// NewBlob is empty if the file is deleted, or is to be read from the working
	// tree. A file that a sparse checkout left out has one.
	NewBlob string
	// NewMode is set if the executable bit changed.
	NewMode git.Mode
	// Encoding is the file's working-tree-encoding attribute, if it has one. Its
	// blobs are then UTF-8, and the working file is in this encoding.
	Encoding string
}

// FileOf describes an entry, unless neither side is a regular file. A file that
// became a symlink is therefore deleted, and the reverse is added.
func FileOf(repo *git.Repo, e git.Entry) (File, bool) {
	return fileOf(repo, e, git.Version.Regular)
}

// fileOf describes an entry as if only the versions of one kind existed.
func fileOf(repo *git.Repo, e git.Entry, isKind func(git.Version) bool) (File, bool) {
	switch {
	case !isKind(e.Old):
		return File{Repo: repo, Path: e.New.Path, Status: Added, NewBlob: e.New.ID}, isKind(e.New)
	case !isKind(e.New):
		return File{Repo: repo, Path: e.Old.Path, OldPath: e.Old.Path, Status: Deleted, OldBlob: e.Old.ID}, true
	}
	file := File{Repo: repo, Path: e.New.Path, OldPath: e.Old.Path, Status: Modified, OldBlob: e.Old.ID, NewBlob: e.New.ID}
	if file.Path != file.OldPath {
		file.Status = Renamed
	}
	if e.Old.Mode != e.New.Mode {
		file.NewMode = e.New.Mode
	}
	return file, true
}

// Load compares the states that spec names in each of repos, and in the
// submodules and nested repositories for which wanted is true. It fails only if
// none of repos can be compared.
func (w Workspace) Load(ctx context.Context, repos []*git.Repo, spec Spec, wanted func(dir string) bool) (*Set, error) {
	l := &loader{Workspace: w, wanted: wanted, started: map[string]bool{}}
	for _, repo := range repos {
		l.started[repo.Dir] = true
	}
	failures := make([]error, len(repos))
	err := pool.Each(len(repos), func(_, i int) error {
		failures[i] = l.compare(ctx, repos[i], spec)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	if len(repos) > 0 && !slices.Contains(failures, nil) {
		return nil, failures[0]
	}
	set := &l.set
	for i, err := range failures {
		if err != nil {
			set.Failed = append(set.Failed, Failure{repos[i].Dir, err})
		}
	}
	set.sort()
	set.Several = len(repos) > 1
	for _, pinned := range set.Repos {
		if !set.Several && pinned.Repo == repos[0] {
			set.Base, set.Target = pinned.Base, pinned.Target
		}
	}
	return set, nil
}

// A loader gathers the changes of several repositories.
type loader struct {
	Workspace
	wanted func(dir string) bool

	mu      sync.Mutex
	set     Set
	started map[string]bool // by a repository's directory
}

// compare adds the changes of one repository, and of those inside it.
func (l *loader) compare(ctx context.Context, repo *git.Repo, spec Spec) error {
	pinned, err := pin(ctx, repo, spec)
	if err != nil {
		return err
	}
	part := &Set{Repos: []Pinned{pinned}}
	var inner []innerRepo
	if pinned.Target == "" {
		inner, err = l.compareWorkTree(ctx, pinned, spec, part)
	} else {
		inner, err = compareCommits(ctx, pinned, part)
	}
	if err != nil {
		return err
	}
	const bytesAFile = 1 << 10
	if err := memory.Hold(ctx, bytesAFile*int64(len(part.Files))); err != nil {
		return err
	}
	l.add(part)
	return pool.Each(len(inner), func(_, i int) error {
		l.compareInner(ctx, repo, inner[i])
		return ctx.Err()
	})
}

func compareCommits(ctx context.Context, pinned Pinned, set *Set) ([]innerRepo, error) {
	base, err := pinned.baseTree(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := pinned.Repo.DiffCommits(ctx, base, pinned.Target)
	if err != nil {
		return nil, err
	}
	set.addEntries(pinned.Repo, entries)
	var inner []innerRepo
	for _, moved := range set.Submodules {
		inner = append(inner, innerRepo{
			dir:        moved.Path,
			spec:       Spec{Base: moved.OldBlob, Target: moved.NewBlob},
			comparable: moved.Status == Modified,
			differs:    true,
		})
	}
	return inner, nil
}

// addEntries sorts a repository's entries into files, symlinks and submodules.
func (s *Set) addEntries(repo *git.Repo, entries []git.Entry) {
	isLink := func(v git.Version) bool { return v.Mode == git.Symlink }
	isSubmodule := func(v git.Version) bool { return v.Mode == git.Submodule }
	for _, e := range entries {
		if file, ok := FileOf(repo, e); ok {
			s.Files = append(s.Files, file)
		}
		if link, ok := fileOf(repo, e, isLink); ok {
			s.Links = append(s.Links, link)
		}
		if submodule, ok := fileOf(repo, e, isSubmodule); ok {
			s.Submodules = append(s.Submodules, submodule)
		}
	}
}

func (l *loader) add(part *Set) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := &l.set
	s.Repos = append(s.Repos, part.Repos...)
	s.Files = append(s.Files, part.Files...)
	s.Links = append(s.Links, part.Links...)
	s.Submodules = append(s.Submodules, part.Submodules...)
	s.Worktrees = append(s.Worktrees, part.Worktrees...)
	s.Unopened = append(s.Unopened, part.Unopened...)
	s.Failed = append(s.Failed, part.Failed...)
}

func (s *Set) sort() {
	for _, files := range [][]File{s.Files, s.Links, s.Submodules} {
		slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	}
	slices.SortFunc(s.Repos, func(a, b Pinned) int { return strings.Compare(a.Repo.Dir, b.Repo.Dir) })
	slices.SortFunc(s.Failed, func(a, b Failure) int { return strings.Compare(a.Dir, b.Dir) })
	slices.Sort(s.Worktrees)
	slices.Sort(s.Unopened)
}
