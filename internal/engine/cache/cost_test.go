//go:build unix

package cache

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

const wideDirs, wideFiles = 100, 5

// wide returns a tree of many small directories.
func wide() map[string]string {
	files := map[string]string{".gitignore": "*.o", "d0/e0/built.o": ""}
	for i := range wideDirs * wideFiles {
		dir := i / wideFiles
		files[fmt.Sprintf("d%d/e%d/f%d", dir/10, dir, i)] = fmt.Sprint("file number ", i)
	}
	return files
}

// newWarm returns a watching cache of a wide repository, with nothing left to learn.
func newWarm(t *testing.T, opts Options) *fixture {
	f := newFixture(t, opts, wide())
	testenv.Git(t, f.root, "init", "-q")
	testenv.Git(t, f.root, "add", ".")
	testenv.Git(t, f.root, "commit", "-qm", "Begin")
	testenv.Git(t, f.root, "checkout", "-qb", "other")
	for i := range 3 {
		testenv.Write(t, f.root, fmt.Sprintf("d%d/e%d/f%d", i, 10*i, 10*i*wideFiles), "on the other branch")
	}
	testenv.Write(t, f.root, "d9/new/file", "on the other branch")
	testenv.Git(t, f.root, "add", ".")
	testenv.Git(t, f.root, "commit", "-qm", "Differ")
	testenv.Git(t, f.root, "checkout", "-q", "-")
	f.settle()
	f.needWatches()
	for range 3 {
		f.find("anything")
	}
	return f
}

// costs checks a search, and that the traversal did no more than so much.
func (f *fixture) costs(what string, most work) {
	f.t.Helper()
	f.find("other branch")
	did := f.cached.tree.work
	if did.choices > most.choices || did.listings > most.listings || did.stats > most.stats {
		f.t.Errorf("%s: %+v, want at most %+v", what, did, most)
	}
	f.settle()
	for range 3 {
		f.find("anything")
	}
}

func TestASearchCostsWhatHasChanged(t *testing.T) {
	withAndWithoutMarks(t, "files", func(t *testing.T, opts Options) {
		f := newWarm(t, opts)
		f.costs("no change", work{choices: 1})
		testenv.Write(t, f.root, "d3/e31/f155", "edited")
		f.costs("an edit", work{choices: 2, stats: 1})
		must(t, os.RemoveAll(f.root+"/d4/e41"))
		f.costs("a directory removed", work{choices: 2, listings: 1})
	})
}

// A hurried engine gives each call a deadline, which is far off in real time.
type hurried struct{ *Engine }

const hurriedLimit = time.Hour

func (h hurried) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	ctx, cancel := context.WithTimeout(ctx, hurriedLimit)
	defer cancel()
	return h.Engine.Search(ctx, q, found)
}

func (h hurried) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	ctx, cancel := context.WithTimeout(ctx, hurriedLimit)
	defer cancel()
	return h.Engine.List(ctx, q, found)
}

// hurry makes the cache think that a call's time runs out when it has looked at the clock so often.
func (f *fixture) hurry(looks int) {
	var elapsed atomic.Int64
	f.cached.stopwatch = func() time.Time { return time.Unix(0, elapsed.Add(int64(hurriedLimit)/int64(looks))) }
	f.engine = hurried{f.cached}
}

func TestADeadlineShorterThanTheSurveyStillReadsEveryFile(t *testing.T) {
	f := newFixture(t, Options{}, wide())
	f.shiftClock(time.Hour)
	f.hurry(wideDirs) // a new directory takes two
	first := f.find("number 7")
	if first.Pending < wideDirs*wideFiles/2 {
		t.Errorf("the first call had time for most of the survey: %+v", first)
	}
	// Each call adds to the survey, so that the cache is of use in the end.
	last := first
	for range 60 {
		last = f.find("number 7")
	}
	if last.RuledOut < wideFiles*wideDirs/5 || last.Mode == Watch && last.Pending > 0 {
		t.Errorf("at first %+v, and at last %+v", first, last)
	}
}

func TestACallDoesNotSpendItsTimeWaitingForTheCache(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"a": "word"})
	must(t, f.cached.lock(t.Context()))
	defer f.cached.unlock()
	f.engine = impatient{f.cached}
	use := f.find("word")
	if use.Mode != Off || use.Why != errBusy.Error() {
		t.Errorf("%+v", use)
	}
}

// An impatient engine tells each search of a deadline that is near, and never passes.
type impatient struct{ *Engine }

type nearDeadline struct{ context.Context }

func (nearDeadline) Deadline() (time.Time, bool) { return time.Now().Add(time.Second), true }

func (e impatient) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	return e.Engine.Search(nearDeadline{ctx}, q, found)
}
