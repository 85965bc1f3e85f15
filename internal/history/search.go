package history

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/search"
)

// Search returns the commits that change a file of the scope, in the
// repositories that hold its targets. Merges are left out.
func (r Reader) Search(ctx context.Context, scope search.Scope, q Query) (*Result, error) {
	filter, err := r.Workspace.NewFilter(scope)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, target := range scope.Targets {
		paths = append(paths, target.Path)
	}
	located, err := r.Workspace.Locate(ctx, paths)
	if err != nil {
		return nil, err
	}
	all := &Result{}
	all.Seen.Engine = revision.Name
	var failed []changes.Failure
	for _, repo := range located.Repos {
		s := &searcher{Reader: r, repo: repo, filter: filter, query: q}
		if err := s.run(ctx, paths); err != nil {
			failed = append(failed, changes.Failure{Dir: repo.Dir, Err: err})
			continue
		}
		all.Entries = mergeByDate(all.Entries, s.result.Entries)
		all.More = all.More || s.result.More
		all.Shallow = all.Shallow || s.result.Shallow
		all.Seen.Add(&s.result.Seen)
	}
	if len(failed) == len(located.Repos) {
		return nil, failed[0].Err
	}
	for _, failure := range slices.Concat(failed, located.Failed) {
		all.missed(failure.Dir+"/", failure.Err)
	}
	if q.Pattern != nil {
		// Git proposed only the files that hold the pattern, so their number would tell of their content.
		all.Seen.Skipped[search.Protected] = 0
	}
	end := min(len(all.Entries), q.Limit)
	all.More = all.More || end < len(all.Entries)
	all.Entries = all.Entries[:end]
	// All the files of a commit may have turned out to be protected.
	all.Entries = slices.DeleteFunc(all.Entries, func(e Entry) bool { return len(e.Files) == 0 })
	return all, nil
}

// mergeByDate interleaves two histories, and keeps the order of each.
func mergeByDate(a, b []Entry) []Entry {
	var merged []Entry
	for len(a) > 0 && len(b) > 0 {
		if b[0].Commit.Date.After(a[0].Commit.Date) {
			merged, b = append(merged, b[0]), b[1:]
		} else {
			merged, a = append(merged, a[0]), a[1:]
		}
	}
	return slices.Concat(merged, a, b)
}

// A searcher reads the log of one repository.
type searcher struct {
	Reader
	repo   *git.Repo
	filter *revision.Filter
	query  Query
	result Result
}

func (s *searcher) run(ctx context.Context, paths []string) error {
	from, since, err := s.query.ends(ctx, s.repo)
	if err != nil || from == "" {
		return s.result.absorb(err)
	}
	log := git.LogQuery{From: []string{from}, Not: since, Entries: true, Renames: true}
	for _, path := range paths {
		if s.repo.Holds(path) {
			log.Paths = append(log.Paths, path)
		}
	}
	// Git looks at bytes, so it cannot help with another encoding.
	if s.query.Pattern != nil && s.Encoding.Name() == "" {
		s.query.Pattern.propose(&log)
	}

	reading, cancel := mostOf(ctx)
	defer cancel()
	err = s.read(reading, log)
	if errors.Is(err, git.ErrNotFetched) && s.query.Pattern == nil { // Only finding renames needs blobs.
		s.result = Result{}
		log.Renames = false
		err = s.read(reading, log)
	}
	if err := s.result.absorb(err); err != nil {
		return err
	}
	s.result.Shallow = s.repo.Shallow && !s.result.More && since == ""
	if err := s.dropFormerlyProtected(ctx); err != nil {
		s.result.Entries = nil
		return s.result.Seen.Absorb(err)
	}
	return nil
}

// mostOf returns a context that ends in time for what was found to be checked.
func mostOf(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithTimeout(ctx, time.Until(deadline)*3/4)
	}
	return context.WithCancel(ctx)
}

func (s *searcher) read(ctx context.Context, log git.LogQuery) error {
	for commit, err := range s.repo.Log(ctx, log) {
		if err != nil {
			return err
		}
		entry := Entry{Repo: s.repo, Commit: commit}
		if entry.Files, err = s.changesOf(ctx, commit); err != nil {
			return err
		}
		commit.Entries = nil // They have not passed the guard.
		if len(entry.Files) == 0 {
			continue
		}
		if entry.CutOff, err = s.repo.IsCutOff(ctx, commit); err != nil {
			return err
		}
		if err := s.result.add(entry, s.query.Limit); err != nil {
			return err
		}
	}
	return nil
}

// maxTexts is the most files of one commit whose texts are kept.
const maxTexts = 50

// changesOf returns those changes of a commit that the search is for.
func (s *searcher) changesOf(ctx context.Context, commit *git.Commit) ([]Change, error) {
	var files []changes.File
	for _, e := range commit.Entries {
		file, ok := changes.FileOf(s.repo, e)
		protected := s.Workspace.Protects(s.repo, e.Old.Path) || s.Workspace.Protects(s.repo, e.New.Path)
		if ok && s.filter.Admit(file.Path, protected, &s.result.Seen) {
			files = append(files, file)
		}
	}
	var found []Change
	if s.query.Pattern == nil {
		for _, file := range files {
			found = append(found, Change{File: &patch.File{File: file}})
		}
		return found, nil
	}
	err := s.Workspace.ReadPairs(ctx, files, func(pair revision.Pair) error {
		change := Change{File: patch.Of(pair, s.Encoding)}
		if change.Binary {
			s.result.Seen.Skipped[search.Binary]++
			return nil
		}
		if change.Err != nil {
			s.result.missed(change.Path, change.Err)
			return nil
		}
		matches, err := s.query.Pattern.mark(ctx, &change)
		if errors.Is(err, match.ErrTooSlow) {
			s.result.Seen.Miss(search.TooSlow, change.Path, "")
			return nil
		}
		if len(found) >= maxTexts {
			change.File = &patch.File{File: pair.File}
		}
		if matches {
			found = append(found, change)
		}
		return err
	})
	return found, err
}

// dropFormerlyProtected removes the files that were later renamed to a protected name.
func (s *searcher) dropFormerlyProtected(ctx context.Context) error {
	if len(s.result.Entries) == 0 {
		return nil
	}
	oldest := s.result.Entries[len(s.result.Entries)-1].Commit
	since := oldest.ID
	if len(oldest.Parents) > 0 {
		since = oldest.Parents[0]
	}
	hidden, err := s.Workspace.FormerlyProtected(ctx, s.repo, since)
	for i := range s.result.Entries {
		entry := &s.result.Entries[i]
		listed := len(entry.Files)
		entry.Files = slices.DeleteFunc(entry.Files, func(c Change) bool { return hidden[c.Path] || hidden[c.OldPath] })
		s.result.Seen.Skipped[search.Protected] += listed - len(entry.Files)
	}
	return err
}
