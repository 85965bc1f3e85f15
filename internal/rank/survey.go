package rank

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	budget "github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/rank/commits"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/search"
)

// A survey is what the first pass needs of a scope.
type survey struct {
	question *question
	table    *table
	census   census
}

// choose runs the first pass.
func (r *run) choose() (*scale, []*candidate, error) {
	log := r.startHistory()
	files, err := r.list()
	if err != nil {
		return nil, nil, err
	}
	pointers := followPaths(r.task.Paths, files)
	var found survey
	if r.limits.whole.holds(files) {
		found, err = r.surveyAll(files)
	} else {
		found, err = r.surveyLarge(files, pointers)
	}
	if err != nil {
		return nil, nil, err
	}
	s := newScale(found.question, found.census)
	candidates := s.firstPass(found.table, pointers, <-log)
	if r.Shortlist != nil {
		return s, candidates, nil
	}
	r.Candidates = len(candidates)
	absent := s.lead
	for _, c := range candidates {
		absent &^= c.inText | c.inPath
	}
	// A report is expected to have words that the code lacks.
	if r.Seen.Complete() && !r.task.IsChange {
		r.Absent = s.words(absent)
	}
	return s, candidates, nil
}

// startHistory reads the history while the files are profiled. It sends nil if there is none.
func (r *run) startHistory() <-chan *commits.Log {
	done := make(chan *commits.Log, 1)
	if r.Git == nil {
		done <- nil
		return done
	}
	ctx := r.ctx
	go func() {
		var log *commits.Log
		// A tree with no git, no repository or no commit is ranked by its files alone.
		_ = pool.Protect(func() (err error) {
			log, err = r.memory.history(ctx, r.Git, cmp.Or(r.Revision, "HEAD"))
			return err
		})
		done <- log
	}()
	return done
}

// list returns the files of the scope, by path.
func (r *run) list() (files []search.File, err error) {
	var mu sync.Mutex
	r.Seen, err = r.tree.List(r.ctx, search.Listing{Scope: r.Scope, Stat: true}, func(f search.File) error {
		mu.Lock()
		defer mu.Unlock()
		files = append(files, f)
		return nil
	})
	slices.SortFunc(files, func(a, b search.File) int { return strings.Compare(a.Path, b.Path) })
	const bytesAFile = 2 << 10 // with its profile, if it is given one
	return files, cmp.Or(err, r.Seen.Absorb(budget.Hold(r.ctx, bytesAFile*int64(len(files)))))
}

// holds reports whether some files are within the allowance. The largest files
// are mostly binary and never read, so they count for no more than a megabyte.
func (a allowance) holds(files []search.File) bool {
	for _, f := range files {
		a.bytes -= min(f.Size, 1<<20)
	}
	return len(files) <= a.files && a.bytes >= 0
}

// surveyAll profiles every file.
func (r *run) surveyAll(files []search.File) (survey, error) {
	profiles, seen, err := r.gather(files)
	if err != nil {
		return survey{}, err
	}
	// What the listing skipped is already counted.
	for _, cause := range []search.Cause{search.Ignored, search.Protected, search.Symlink} {
		seen.Skipped[cause] = 0
	}
	r.Seen.Add(&seen)
	r.Seen.Scanned = len(profiles)
	q, err := r.ask(profiles)
	if err == nil {
		err = r.checkLarge(seen.Deferred, q)
	}
	if err != nil {
		return survey{}, err
	}
	t, err := tabulate(q.keys(), profiles)
	return survey{q, t, t.census(len(profiles))}, err
}

// absentRarity is the rarity of a word that some files all lack. It is most likely
// the author's own, though a sample may just have missed it.
const absentRarity = 0.5

// ask makes the question of the task's weightiest words, as some files show them to be.
func (r *run) ask(profiles []*profile) (*question, error) {
	if len(r.task.Words) <= maxTerms {
		return newQuestion(r.task, r.task.Words), nil
	}
	var keys []words.Key
	for _, word := range r.task.Words {
		keys = append(keys, word.Key)
	}
	t, err := tabulate(keys, profiles)
	if err != nil {
		return nil, err
	}
	c := t.census(len(profiles))
	return newQuestion(r.task, weightiest(r.task.Words, maxTerms, func(key words.Key) float64 {
		if c.holders(key) == 0 {
			return absentRarity
		}
		return c.rarity(key)
	})), nil
}
