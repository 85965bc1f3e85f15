// Package changes tells which files and lines differ between two states of a
// git repository.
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

	"github.com/sigrep/sigrep/internal/host"
)

// A Spec names the two states to compare.
type Spec struct {
	// Base is a ref, HEAD when empty. It may instead name both states, as
	// a..b, or as a...b to compare b with the point where it left a.
	Base string
	// Target is a ref. Empty is the working tree with its untracked files.
	Target string
}

// A Set is what differs under the workspace root. Its paths are relative to
// the root, and sorted.
type Set struct {
	Base   string // commit id; empty when there is no commit yet
	Target string // commit id; empty for the working tree
	Files  []File // regular files only

	// Submodules lists the submodules and nested repositories that were not
	// looked into. Between two commits, only those that moved are listed.
	Submodules []string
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
	Path    string // for a deleted file, where it was
	OldPath string // its path in Base; empty if added or untracked
	Status  Status
	OldBlob string // empty if added or untracked
	NewBlob string // empty if deleted, and in the working tree, where Path is to be read
}

// Load compares the states that spec names.
func Load(ctx context.Context, src host.Source, spec Spec) (*Set, error) {
	repo, err := open(ctx, src)
	if err != nil {
		return nil, err
	}
	set := &Set{}
	if set.Base, set.Target, err = repo.pin(ctx, spec); err != nil {
		return nil, err
	}
	if set.Target == "" {
		err = repo.compareWorkTree(ctx, set)
	} else {
		err = repo.compareCommits(ctx, set)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(set.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(set.Submodules)
	set.Submodules = slices.Compact(set.Submodules)
	return set, nil
}

func (r *repository) compareCommits(ctx context.Context, set *Set) error {
	entries, err := r.diff(ctx, "diff-tree", "-r", "--ignore-submodules=none", set.Base, set.Target)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.old.mode == submoduleMode || e.new.mode == submoduleMode {
			set.Submodules = append(set.Submodules, e.new.path)
		}
		if file, ok := e.file(); ok {
			set.Files = append(set.Files, file)
		}
	}
	return nil
}
