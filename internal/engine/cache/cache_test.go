//go:build unix

package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

const sizeLimit = 64 << 10

// A fixture is a cache that takes its tree for a large one.
type fixture struct {
	t      *testing.T
	root   string
	cached *Engine
	// engine is cached, perhaps with a deadline.
	engine search.Engine
}

func newFixture(t *testing.T, opts Options, files map[string]string) *fixture {
	testenv.Isolate(t)
	root := testenv.Tree(t, nil) + "/root"
	for path, content := range files {
		testenv.Write(t, root, path, content)
	}
	_, walker := enginetest.Walker(t, root)
	opts.MaxFileSize, opts.Memory = sizeLimit, cmp.Or(opts.Memory, 64<<20)
	f := &fixture{t: t, root: root, cached: New(walker, opts)}
	f.engine = f.cached
	f.cached.large.Store(true)
	t.Cleanup(f.cached.Close)
	return f
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// compare checks a search against the native engine.
func (f *fixture) compare(q search.Query) search.Coverage {
	f.t.Helper()
	got, seen := enginetest.Search(f.t, f.engine, q)
	want, wantSeen := enginetest.Search(f.t, f.cached.plain, q)
	if !slices.Equal(got, want) || enginetest.Account(seen) != enginetest.Account(wantSeen) ||
		seen.Cache.Bytes > f.cached.opts.Memory {
		f.t.Errorf("%+v %+v\ngot  %s %q\nwant %s %q", q, seen.Cache, enginetest.Account(seen), got,
			enginetest.Account(wantSeen), want)
	}
	return seen
}

func (f *fixture) compareList(q search.Listing) {
	f.t.Helper()
	got, seen := enginetest.List(f.t, f.engine, q)
	want, wantSeen := enginetest.List(f.t, f.cached.plain, q)
	same := func(a, b search.File) bool {
		a.Version, b.Version = 0, 0
		return a == b
	}
	if !maps.EqualFunc(got, want, same) || enginetest.Account(seen) != enginetest.Account(wantSeen) {
		f.t.Errorf("%+v\ngot  %s %v\nwant %s %v", q, enginetest.Account(seen), got, enginetest.Account(wantSeen), want)
	}
}

func (f *fixture) find(word string) search.CacheUse {
	f.t.Helper()
	return f.compare(enginetest.Query(f.t, word, match.Options{})).Cache
}

// needWatches skips a test on a system without inotify. On Linux, the cache must be watching.
func (f *fixture) needWatches() {
	f.t.Helper()
	if !hasWatches {
		f.t.Skip("only Linux has watches")
	}
	use := f.find("anything")
	if use.Mode != Watch {
		f.t.Fatalf("the cache is not watching %s: %s", f.root, use.Why)
	}
}

// settle waits until every timestamp in the tree is old enough to be trusted.
func (f *fixture) settle() {
	f.t.Helper()
	// No file is newer than this one.
	dir := testenv.Tree(f.t, map[string]string{"newest": ""})
	g, _ := enginetest.Walker(f.t, dir)
	opened, err := g.OpenDir(".")
	must(f.t, err)
	defer opened.Close()
	stat, err := opened.Stat("newest")
	must(f.t, err)
	testenv.Await(f.t, "timestamps to settle", func() bool { return stat.Settled(time.Now()) })
}

// shiftClock makes the files look older or newer than they are.
func (f *fixture) shiftClock(by time.Duration) {
	f.cached.now = func() time.Time { return time.Now().Add(by) }
}

// numbered returns n files of about size bytes, with no word in common.
func numbered(n, size int) map[string]string {
	files := map[string]string{}
	for i := range n {
		var text strings.Builder
		for j := 0; text.Len() < size; j++ {
			fmt.Fprintf(&text, "%x ", uint32(i<<16+j)*2654435761)
		}
		files[fmt.Sprintf("d%d/f%d", i%3, i)] = text.String()
	}
	return files
}

func TestOnlyALargeTreeIsRemembered(t *testing.T) {
	for files, want := range map[int]bool{10: false, smallTree: true} {
		f := newFixture(t, Options{}, numbered(files, 1))
		f.cached.large.Store(false)
		first, second := f.find("absent"), f.find("absent")
		if first.Mode != Off || (second.Mode != Off) != want || (f.cached.tree != nil) != want {
			t.Errorf("%d files: %+v, then %+v", files, first, second)
		}
	}
}

func TestEachCallIndexesAShareSmallFilesFirst(t *testing.T) {
	files := numbered(50, 60<<10)
	for i := range 20 {
		files[fmt.Sprint("z/small", i)] = "small"
	}
	f := newFixture(t, Options{}, files)
	f.shiftClock(time.Hour)
	use := f.find("nowhere_at_all")
	if use.Pending < 25 || use.Pending >= 50 {
		t.Errorf("after one call: %+v", use)
	}
	for _, r := range f.cached.tree.descend("z").records {
		if r.content != text {
			t.Fatal("a small file was left for later")
		}
	}
	f.find("nowhere_at_all")
	f.find("nowhere_at_all")
	use = f.find("nowhere_at_all")
	if use.Pending != 0 || use.RuledOut != len(files) {
		t.Errorf("after four calls: %+v", use)
	}
}

func TestTheFirstCallIndexesLessThanTheNext(t *testing.T) {
	const files = 2000
	f := newFixture(t, Options{}, numbered(files, 4<<10))
	f.shiftClock(time.Hour)
	first := files - f.find("nowhere_at_all").Pending
	second := files - f.find("nowhere_at_all").Pending - first
	if first == 0 || second < 2*first {
		t.Errorf("the first call indexed %d files and the second %d", first, second)
	}
}

func TestNeedRulesFilesOut(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"both": "first second", "one": "first"})
	f.shiftClock(time.Hour)
	f.find("first")
	q := enginetest.Query(t, "first", match.Options{})
	q.Need = match.Need{Literal: "second"}
	rows, _ := enginetest.Search(t, f.cached, q)
	if !slices.Equal(rows, []string{"both:1:first second"}) {
		t.Errorf("rows %q", rows)
	}
}

func TestATimestampAsNewAsTheCallIsNotTrusted(t *testing.T) {
	f := newFixture(t, Options{Sweep: true}, numbered(5, 20))
	for _, tt := range []struct {
		shift    time.Duration
		ruledOut int
	}{{-time.Hour, 0}, {time.Hour, 5}} {
		f.shiftClock(tt.shift)
		f.find("absent")
		files, _ := enginetest.List(t, f.cached, search.Listing{Stat: true})
		use := f.find("absent")
		if use.RuledOut != tt.ruledOut || (files["d0/f0"].Version != 0) != (tt.ruledOut > 0) {
			t.Errorf("clock %v: %+v, %+v", tt.shift, use, files["d0/f0"])
		}
	}
}

func TestVersionsFollowContent(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"kept": "a", "changed": "a"})
	list := func() map[string]search.File {
		files, _ := enginetest.List(t, f.cached, search.Listing{Stat: true})
		return files
	}
	f.shiftClock(-time.Hour)
	list()
	f.shiftClock(time.Hour)
	before := list()
	testenv.Write(t, f.root, "changed", "bb")
	after := list()
	if before["kept"].Version == 0 || after["kept"] != before["kept"] ||
		after["changed"].Version == before["changed"].Version {
		t.Errorf("%v, then %v", before, after)
	}
}

func TestAnEditCostsOneFileAndNoGit(t *testing.T) {
	files := numbered(30, 20)
	files[".gitignore"], files["a.o"] = "*.o", ""
	f := newFixture(t, Options{}, files)
	testenv.Git(t, f.root, "init", "-q")
	f.settle()
	f.needWatches()
	f.find("anything") // for the sweep that follows new watches
	validSince := f.cached.tree.validSince
	testenv.Write(t, f.root, "d0/f0~", "new word")
	must(t, os.Rename(f.root+"/d0/f0~", f.root+"/d0/f0"))
	t.Setenv("PATH", "") // so that running git would leave a note
	rows, seen := enginetest.Search(t, f.cached, enginetest.Query(t, "new word", match.Options{}))
	if len(rows) != 1 || seen.Cache.RuledOut != 30 || seen.Notes != nil || f.cached.tree.validSince != validSince {
		t.Errorf("rows %q, %+v", rows, seen)
	}
}

func TestAWriteThroughAMemoryMapShowsOnceItIsClosed(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"a": "old word"})
	f.needWatches()
	file, err := os.OpenFile(f.root+"/a", os.O_RDWR, 0)
	must(t, err)
	mapped, err := syscall.Mmap(int(file.Fd()), 0, 8, syscall.PROT_WRITE, syscall.MAP_SHARED)
	must(t, err)
	copy(mapped, "new")
	must(t, syscall.Munmap(mapped), file.Close())
	f.find("new word")
}

func TestMemoryIsCapped(t *testing.T) {
	f := newFixture(t, Options{Memory: 64 << 10}, numbered(40, 8<<10))
	f.shiftClock(time.Hour)
	f.find("absent_word")
	use := f.find("absent_word")
	if use.RuledOut == 0 || use.Pending == 0 {
		t.Errorf("with room for some fingerprints: %+v", use)
	}
	for i := range 400 {
		testenv.Write(t, f.root, fmt.Sprint("more/", i), "absent_word")
		if i == 50 && f.find("absent_word").Mode == Off {
			t.Error("the fingerprints did not make way for the listing")
		}
	}
	use = f.find("absent_word")
	if use.Mode != Off || f.cached.tree != nil {
		t.Errorf("with no room for the listing: %+v", use)
	}
}

func eventually(t *testing.T, e *Engine, done func() bool) {
	t.Helper()
	testenv.Await(t, "the cache", func() bool {
		must(t, e.lock(t.Context()))
		defer e.unlock()
		return done()
	})
}

func TestAnIdleCacheIsReleased(t *testing.T) {
	f := newFixture(t, Options{}, numbered(5, 20))
	f.cached.idleLimit = time.Millisecond
	for range 2 {
		f.find("absent")
		eventually(t, f.cached, func() bool { return f.cached.tree == nil })
	}
}

func TestEagerFillsWithoutACall(t *testing.T) {
	f := newFixture(t, Options{}, numbered(50, 60<<10))
	f.settle()
	opts := f.cached.opts
	opts.Eager = true
	f.cached = New(f.cached.walker, opts)
	f.engine = f.cached
	defer f.cached.Close()
	eventually(t, f.cached, func() bool { return f.cached.tree != nil && f.cached.indexing.TryLock() })
	use := f.find("nowhere_at_all")
	if use.RuledOut != 50 {
		t.Errorf("%+v", use)
	}
}

func TestACallThatIsCutShortLeavesNothingWrong(t *testing.T) {
	files := numbered(200, 20)
	files[".gitignore"], files["tracked.o"] = "*.o", "word"
	f := newFixture(t, Options{}, files)
	testenv.Git(t, f.root, "init", "-q")
	testenv.Git(t, f.root, "add", "-f", "tracked.o")
	f.settle()
	q := enginetest.Query(t, "word", match.Options{})
	// The deadline passes at ever later steps of the call, until the call ends first.
	for checks, timedOut := int64(0), true; timedOut; checks += 1 + checks/8 {
		f.cached.release()
		seen, err := f.cached.Search(testenv.ExpireAfter(checks), q, func(*search.Hit) error { return nil })
		if err != nil || !seen.TimedOut && seen.Matched != 1 {
			t.Fatalf("after %d checks: %+v, error %v", checks, seen, err)
		}
		timedOut = seen.TimedOut
		f.compare(q)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := f.cached.Search(ctx, q, func(*search.Hit) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func TestChangesOfPermission(t *testing.T) {
	if !testenv.Unprivileged(t) {
		return
	}
	for _, sweep := range []bool{false, true} {
		f := newFixture(t, Options{Sweep: sweep}, map[string]string{"a/b/c": "word", "a/d": "other", "e": "other"})
		f.settle()
		for _, path := range []string{"/e", "/a", "/a/b"} {
			for _, mode := range []os.FileMode{0, 0o400, 0o700} {
				f.find("word")
				must(t, os.Chmod(f.root+path, mode))
				f.find("word")
				f.compareList(search.Listing{Stat: true})
			}
		}
	}
}
