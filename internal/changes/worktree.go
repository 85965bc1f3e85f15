package changes

import (
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/search"
)

// compareWorkTree fills set with what differs between a base and the working
// tree, and returns the repositories inside that tree.
func (w Workspace) compareWorkTree(ctx context.Context, pinned Pinned, spec Spec, set *Set) ([]innerRepo, error) {
	// Git reads the whole index, and so does this.
	if err := memory.HoldChild(ctx); err != nil {
		return nil, err
	}
	repo, err := pinned.Repo.WithoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	base, err := pinned.baseTree(ctx)
	if err != nil {
		return nil, err
	}
	tracked, err := repo.DiffWorkTree(ctx, base)
	if err != nil {
		return nil, err
	}
	index, err := repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	untracked, links, err := w.sortUntracked(ctx, repo, index.Untracked)
	if err != nil {
		return nil, err
	}
	untracked = rejoin(tracked, untracked)
	if tracked, err = dropUnchanged(ctx, repo, tracked); err != nil {
		return nil, err
	}

	set.addEntries(pinned.Repo, tracked)
	for i, file := range set.Files {
		if !index.Absent[file.Path] {
			set.Files[i].NewBlob = ""
		}
	}
	moved := w.pairMoves(ctx, repo, set.Files, untracked)
	for _, path := range untracked {
		if !moved[path] {
			set.Files = append(set.Files, File{Repo: pinned.Repo, Path: path, Status: Untracked})
		}
	}
	for _, path := range links {
		set.Links = append(set.Links, File{Repo: pinned.Repo, Path: path, Status: Untracked})
	}
	return innerRepos(index, set.Submodules, spec), addEncodings(ctx, repo, set.Files)
}

// innerRepos says what to compare in the repositories inside a working tree. A
// submodule is compared with the commit that the base records for it. Any other
// repository has no such commit, so only its uncommitted changes can be meant.
func innerRepos(index *git.Index, moved []File, spec Spec) []innerRepo {
	var inner []innerRepo
	for _, dir := range index.Submodules {
		submodule := innerRepo{dir: dir, comparable: true}
		i := slices.IndexFunc(moved, func(f File) bool { return f.Path == dir })
		if i >= 0 {
			submodule.spec.Base = moved[i].OldBlob
			submodule.comparable = moved[i].OldBlob != ""
			submodule.differs = true
		}
		inner = append(inner, submodule)
	}
	for _, dir := range index.Nested {
		inner = append(inner, innerRepo{dir: dir, comparable: spec.Base == "" || spec.Base == "HEAD"})
	}
	return inner
}

// sortUntracked parts untracked files from symlinks, and drops the internals of
// bare repositories. Git lists all three alike, so a walk tells them apart.
func (w Workspace) sortUntracked(ctx context.Context, repo *git.Repo, paths []string) (files, links []string, err error) {
	if len(paths) == 0 {
		return nil, nil, nil
	}
	scope := search.Scope{Targets: []guard.Target{{Path: repo.Dir, IsDir: true}}, Only: paths, Ignored: true}
	seen, err := w.Live.List(ctx, search.Listing{Scope: scope}, func(search.File) error { return nil })
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(seen.Links)
	files = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, isLink := slices.BinarySearch(seen.Links, path)
		holdsPath := func(bare search.Miss) bool { return strings.HasPrefix(path, bare.Path+"/") }
		return isLink || slices.ContainsFunc(seen.Missed[search.Bare], holdsPath)
	})
	return files, seen.Links, ctx.Err()
}

// rejoin finds the files that left the index but not the disk, which git calls
// both deleted and untracked, and makes each one entry to be compared. It
// returns the other untracked paths.
func rejoin(tracked []git.Entry, untracked []string) []string {
	deleted := map[string]*git.Entry{}
	for i, e := range tracked {
		if e.Old.Regular() && !e.New.Regular() {
			deleted[e.Old.Path] = &tracked[i]
		}
	}
	return slices.DeleteFunc(untracked, func(path string) bool {
		e := deleted[path]
		if e != nil {
			e.New = git.Version{Path: path, Mode: e.Old.Mode}
		}
		return e != nil
	})
}

// dropUnchanged removes the entries whose working file still has the old
// content. A file is hashed as git would store it, and then as it is, because
// git converts line endings even where the stored blob has CRLF. A file that
// cannot be read stays changed, so that the search reports it.
func dropUnchanged(ctx context.Context, repo *git.Repo, entries []git.Entry) ([]git.Entry, error) {
	for _, converted := range []bool{true, false} {
		var paths []string
		for _, e := range entries {
			if e.New.ID == "" && e.New.Regular() && e.New.Mode == e.Old.Mode && e.New.Path == e.Old.Path {
				paths = append(paths, e.New.Path)
			}
		}
		blobs, err := repo.Hash(ctx, paths, converted)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e git.Entry) bool {
			blob, ok := blobs[e.New.Path]
			return ok && blob == e.Old.ID
		})
	}
	return entries, nil
}

func addEncodings(ctx context.Context, repo *git.Repo, files []File) error {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	encodings, err := repo.Encodings(ctx, paths)
	for i := range files {
		files[i].Encoding = encodings[files[i].Path]
	}
	return err
}
