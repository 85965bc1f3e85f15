package walk

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/git"
)

// maxAnswers bounds what is remembered about ignored files that may be long gone.
const maxAnswers = 200_000

// An index is what is known of git's list of tracked files.
//
// git rewrites it for a status or a checkout, but a walk depends only on whether
// its few ignored entries are tracked. So those answers are kept, and while a new
// index gives the same ones, nothing has to be judged again.
type index struct {
	// answers says whether git tracks a path, or with a trailing slash anything below it.
	answers map[string]bool
	stat    dirfd.Stat // of the file, before any of the answers was read
	settled bool
	// readable says that git has listed it, and so trusts the repository.
	readable bool

	// Asking git for the list takes 35 ms on 113,000 files, so it waits until it is needed.
	loaded  bool
	tracked []string // sorted
	absent  []string // the tracked files that a sparse checkout left out
	err     error
}

// tracks reports whether git tracks the file at abs, or anything below the
// directory there.
func (r *repo) tracks(ctx context.Context, abs string, isDir bool) (bool, error) {
	if !r.isGit {
		return false, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	rel := abs[len(r.top):]
	// A submodule is a directory that is tracked under its own name.
	found, err := r.ask(ctx, rel)
	if err == nil && !found && isDir {
		return r.ask(ctx, rel+"/")
	}
	return found, err
}

func (r *repo) ask(ctx context.Context, question string) (bool, error) {
	answer, known := r.index.answers[question]
	if known {
		return answer, nil
	}
	if err := r.loadIndex(ctx); err != nil {
		return false, err
	}
	i, _ := slices.BinarySearch(r.index.tracked, question)
	answer = i < len(r.index.tracked) && isAnswer(r.index.tracked[i], question)
	r.index.answers[strings.Clone(question)] = answer
	return answer, nil
}

// isAnswer reports whether a tracked path is one that a question asks for.
func isAnswer(path, question string) bool {
	return path == question || strings.HasSuffix(question, "/") && strings.HasPrefix(path, question)
}

// absentFiles returns the paths, from the top, that a sparse checkout left out.
func (r *repo) absentFiles(ctx context.Context) ([]string, error) {
	if !r.isGit || !r.sparse {
		return nil, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.loadIndex(ctx)
	return r.index.absent, err
}

func (r *repo) indexPath() string { return filepath.Join(r.gitDir, "index") }

func (r *repo) loadIndex(ctx context.Context) error {
	x := &r.index
	if x.loaded {
		return x.err
	}
	if x.answers == nil {
		now := time.Now()
		x.answers = map[string]bool{}
		x.stat = r.machine.Stat(r.indexPath())
		x.settled = x.stat.Settled(now)
	}
	records, err := r.git(ctx, "ls-files", "-z", "-t")
	if err != nil && ctx.Err() != nil {
		return err // another walk may have the time
	}
	if !errors.Is(err, git.ErrNotRepository) {
		x.err = err
	}
	x.readable = err == nil
	for i, record := range records { // Each is a letter, a space and a path.
		letter, path, _ := strings.Cut(record, " ")
		if letter == "S" && r.sparse {
			x.absent = append(x.absent, path)
		}
		records[i] = path
	}
	x.tracked, x.loaded = records, true
	return x.err
}

// indexHolds reports whether the index still gives every answer that it has given.
func (r *repo) indexHolds() bool {
	x := &r.index
	if x.answers == nil {
		return true
	}
	now := time.Now()
	stat := r.machine.Stat(r.indexPath())
	if stat == x.stat && x.settled {
		return true
	}
	if !x.readable || r.sparse || r.machine != (thisMachine{}) || len(x.answers) > maxAnswers || !r.answersAgain() {
		return false
	}
	*x = index{answers: x.answers, stat: stat, settled: stat.Settled(now), readable: true}
	return true
}

// answersAgain reads the index file itself, in a tenth of the time that git takes
// to list it, and reports whether the answers are the same.
func (r *repo) answersAgain() bool {
	file, err := os.Open(r.indexPath())
	if err != nil {
		return false
	}
	defer file.Close()
	answers := r.index.answers
	questions := slices.Sorted(maps.Keys(answers))
	same := true
	// Both lists are sorted, so the first path at or after a question answers it.
	err = scanIndexFile(file, r.hashSize, func(path []byte) {
		for len(questions) > 0 && questions[0] <= string(path) {
			same = same && answers[questions[0]] == isAnswer(string(path), questions[0])
			questions = questions[1:]
		}
	})
	return err == nil && same && !slices.ContainsFunc(questions, func(q string) bool { return answers[q] })
}
