// Package revision presents one side of a git diff as a tree to search. What
// comes from history passes the same guard as what is on disk.
package revision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/search"
)

// A Repository is a workspace that may have changes.
type Repository struct {
	Live        search.Tree
	Source      host.Source
	Guard       *guard.Guard // confined: changes never leave the root
	MaxFileSize int64
	ExcludeDirs []string
}

// A Selection is the part of a diff to search.
type Selection struct {
	changes.Spec
	Old   bool // the side before the changes
	Lines bool // only the changed lines of the changed files
}

// A Tree holds the changed files of one side, by their paths on that side.
type Tree struct {
	repo Repository
	Selection
	Set *changes.Set
	// commit is what the side is pinned to, or empty for the working tree.
	commit string
	files  map[string]changes.File
}

// Open pins the selection's refs and lists what differs between them.
func (r Repository) Open(ctx context.Context, sel Selection) (*Tree, error) {
	set, err := changes.Load(ctx, r.Source, sel.Spec)
	if err != nil {
		return nil, fmt.Errorf("changes: %w", err)
	}
	return r.side(set, sel), nil
}

func (r Repository) side(set *changes.Set, sel Selection) *Tree {
	t := &Tree{repo: r, Selection: sel, Set: set, commit: set.Target, files: map[string]changes.File{}}
	if sel.Old {
		t.commit = set.Base
	}
	for _, f := range set.Files {
		if sel.Old && f.OldPath != "" {
			t.files[f.OldPath] = f
		} else if !sel.Old && f.Status != changes.Deleted {
			t.files[f.Path] = f
		}
	}
	return t
}

// OtherSide returns the tree of the same changes from their other side.
func (t *Tree) OtherSide() *Tree {
	sel := t.Selection
	sel.Old = !sel.Old
	return t.repo.side(t.Set, sel)
}

// Whole returns every file of this side, changed or not.
func (t *Tree) Whole(ctx context.Context) (search.Tree, error) {
	if t.isLive() {
		return t.repo.Live, nil
	}
	whole := &Tree{repo: t.repo, Set: t.Set, commit: t.commit, files: map[string]changes.File{}}
	whole.Old = t.Old
	if t.commit == "" {
		return whole, nil // there is no commit yet
	}
	var listing strings.Builder
	if err := git.Run(ctx, t.repo.Source, "", nil, &listing, "ls-tree", "-r", "-z", t.commit); err != nil {
		return nil, err
	}
	for record := range strings.SplitSeq(listing.String(), "\x00") {
		// Regular files only: "100644 blob ID\tPATH".
		if meta, path, ok := strings.Cut(record, "\t"); ok && strings.HasPrefix(meta, "100") {
			id := meta[strings.LastIndexByte(meta, ' ')+1:]
			whole.files[path] = changes.File{Path: path, OldPath: path, OldBlob: id, NewBlob: id}
		}
	}
	maps.Copy(whole.files, t.files)
	return whole, nil
}

func (t *Tree) isLive() bool { return !t.Old && t.commit == "" }

// Describe says in a few words what the tree holds.
func (t *Tree) Describe() string {
	what, side, base, target := "files", "new", "nothing", "working tree"
	if t.Lines {
		what = "lines"
	}
	if t.Old {
		side = "old"
	}
	if t.Set.Base != "" {
		base = t.Set.Base[:shortID]
	}
	if t.Set.Target != "" {
		target = t.Set.Target[:shortID]
	}
	return fmt.Sprintf("changed %s, %s side of %s..%s", what, side, base, target)
}

const shortID = 8

// Status says how the file at a path of this side changed.
func (t *Tree) Status(path string) string {
	f := t.files[path]
	switch {
	case f.Status != changes.Renamed || !t.passes(f):
		return string(f.Status)
	case t.Old:
		return "renamed to " + f.Path
	}
	return "renamed from " + f.OldPath
}

// passes checks both of a file's names, since a rename keeps the content.
func (t *Tree) passes(f changes.File) bool {
	return t.repo.Guard.Check(f.Path, false) == nil && (f.OldPath == "" || t.repo.Guard.Check(f.OldPath, false) == nil)
}

// Resolve implements [search.Tree]. A path need not exist any longer.
func (t *Tree) Resolve(ctx context.Context, name string) (guard.Target, error) {
	shown, err := t.repo.Guard.Locate(name)
	if err == nil {
		err = t.repo.Guard.Check(shown, false)
	}
	if err != nil {
		return guard.Target{}, err
	}
	known := slices.Collect(maps.Keys(t.files))
	for _, f := range t.Set.Files {
		known = append(known, f.Path, f.OldPath)
	}
	if slices.Contains(known, shown) {
		return guard.Target{Path: shown}, nil
	}
	if slices.ContainsFunc(known, func(p string) bool { return strings.HasPrefix(p, shown+"/") }) && !t.isLive() {
		return guard.Target{Path: shown, IsDir: true}, t.repo.Guard.Check(shown, true)
	}
	return t.repo.Live.Resolve(ctx, name)
}

// ReadFile implements [search.Tree]. It also reads this side's unchanged files.
func (t *Tree) ReadFile(ctx context.Context, path string) (data []byte, err error) {
	if t.isLive() {
		return t.repo.Live.ReadFile(ctx, path)
	}
	if err := t.repo.Guard.Check(path, false); err != nil {
		return nil, err
	}
	f, ok := t.files[path]
	if !ok {
		whole, err := t.Whole(ctx)
		if err != nil {
			return nil, err
		}
		if f, ok = whole.(*Tree).files[path]; !ok {
			return nil, fmt.Errorf("not on this side of the changes: %w", fs.ErrNotExist)
		}
	}
	if !t.passes(f) {
		return nil, &guard.RefusedError{Path: path, Why: "was renamed from or to a protected file"}
	}
	readErr := t.readBlobs(ctx, []string{t.blob(f)}, func(_ int, raw []byte, blobErr error) error {
		data, err = raw, blobErr
		return nil
	})
	return data, cmp.Or(readErr, err)
}

func (t *Tree) blob(f changes.File) string {
	if t.Old {
		return f.OldBlob
	}
	return f.NewBlob
}

func (t *Tree) readBlobs(ctx context.Context, ids []string, visit func(i int, raw []byte, err error) error) error {
	return changes.ReadBlobs(ctx, t.repo.Source, ids, t.repo.MaxFileSize, func(i int, blob changes.Blob) error {
		if errors.Is(blob.Err, changes.ErrTooLarge) {
			blob.Err = dirfd.ErrTooLarge
		}
		return visit(i, blob.Data, blob.Err)
	})
}
