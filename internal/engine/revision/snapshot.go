package revision

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
)

// A Snapshot is all the files of a commit. It is a [search.Tree].
type Snapshot struct {
	*fileSet
	// Commit is the commit's id. It is empty if there are several repositories.
	Commit string
}

// At returns the files that a ref has in the repositories of some paths, as
// [Repository.Locate] finds them, and in their submodules that are checked out.
func (r Repository) At(ctx context.Context, ref string, paths []string) (*Snapshot, error) {
	located, err := r.Locate(ctx, paths)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{fileSet: newFileSet(r)}
	var failed []changes.Failure
	for _, repo := range located.Repos {
		s.Commit, err = repo.Resolve(ctx, ref)
		if err == nil {
			err = s.addWithSubmodules(ctx, repo, s.Commit, located)
		}
		if err != nil {
			failed = append(failed, changes.Failure{Dir: repo.Dir, Err: err})
		}
	}
	if len(failed) == len(located.Repos) {
		return nil, failed[0].Err
	}
	if len(located.Repos) > 1 {
		s.Commit = ""
	}
	s.failed = slices.Concat(s.failed, failed, located.Failed)
	return s, ctx.Err()
}

// In returns the same snapshot for a later call, which has its own view of the workspace.
func (s *Snapshot) In(repo Repository) *Snapshot {
	files := *s.fileSet
	files.repo = repo
	return &Snapshot{fileSet: &files, Commit: s.Commit}
}

// Len returns the number of files.
func (s *Snapshot) Len() int { return len(s.versions) }

func (s *Snapshot) addWithSubmodules(ctx context.Context, repo *git.Repo, commit string, located *Located) error {
	// What is hidden must be known before any file is there to be read.
	hidden, err := s.repo.FormerlyProtected(ctx, repo, commit)
	if err != nil {
		return err
	}
	maps.Copy(s.hidden, hidden)
	submodules, err := s.add(ctx, repo, commit)
	if err != nil {
		return err
	}
	for _, submodule := range submodules {
		isNamed := func(named *git.Repo) bool { return named.Dir == submodule.Path }
		if !located.reaches(submodule.Path) || slices.ContainsFunc(located.Repos, isNamed) {
			continue
		}
		inner, err := s.repo.workspace().OpenTop(ctx, submodule.Path)
		if inner != nil {
			_, err = inner.Resolve(ctx, submodule.ID)
		}
		if inner != nil && err == nil {
			err = s.addWithSubmodules(ctx, inner, submodule.ID, located)
		}
		if errors.Is(err, git.ErrUnknownRef) {
			err = message.SubmoduleNotFetched.Errorf("this submodule has not fetched the commit that it was at")
		}
		if err != nil {
			s.failed = append(s.failed, changes.Failure{Dir: submodule.Path, Err: err})
		}
	}
	return nil
}

// add takes in the regular files of a commit, and returns its submodules.
func (s *Snapshot) add(ctx context.Context, repo *git.Repo, commit string) (submodules []git.Version, err error) {
	files, err := repo.Files(ctx, commit)
	for _, file := range files {
		switch {
		case file.Regular():
			s.versions[file.Path] = Version{Repo: repo, Path: file.Path, Blob: file.ID}
		case file.Mode == git.Symlink:
			s.links = append(s.links, file.Path)
		case file.Mode == git.Submodule:
			submodules = append(submodules, file)
		}
	}
	return submodules, err
}

// Resolve implements [search.Tree].
func (s *Snapshot) Resolve(_ context.Context, name string) (guard.Target, error) {
	shown, err := s.repo.LocateChecked(name)
	if err != nil {
		return guard.Target{}, err
	}
	if _, ok := s.versions[shown]; ok {
		if s.isProtected(shown) {
			return guard.Target{}, refusal(name)
		}
		return guard.Target{Path: shown}, nil
	}
	if shown == "." || s.hasDir(shown) {
		return guard.Target{Path: shown, IsDir: true}, s.repo.Guard.Check(shown, true)
	}
	return guard.Target{}, message.InThatCommit.Errorf(
		"in that commit, %w", &guard.NotFoundError{Path: name, Nearest: s.nearest(shown)})
}

// LocateChecked returns the shown form of a typed path, if it passes the guard.
func (r Repository) LocateChecked(name string) (string, error) {
	shown, err := r.Guard.Locate(name)
	if err != nil {
		return "", err
	}
	return shown, r.Guard.Check(shown, false)
}

func (s *fileSet) hasDir(dir string) bool {
	prefix := dir + "/"
	for file := range s.versions {
		if strings.HasPrefix(file, prefix) {
			return true
		}
	}
	return false
}

// nearest returns the file that a missing path probably means: one of the same
// name that lay elsewhere at the time, or one beside it with a like name.
func (s *Snapshot) nearest(shown string) string {
	var namesakes, siblings []string
	for _, file := range slices.Sorted(maps.Keys(s.versions)) {
		switch {
		case path.Base(file) == path.Base(shown) && !s.isProtected(file):
			namesakes = append(namesakes, file)
		case path.Dir(file) == path.Dir(shown) && !s.isProtected(file):
			siblings = append(siblings, path.Base(file))
		}
	}
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	if near, ok := fuzzy.Nearest(path.Base(shown), siblings); ok {
		return path.Join(path.Dir(shown), near)
	}
	return ""
}
