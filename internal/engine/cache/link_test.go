//go:build unix

package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/testenv"
)

// These changes raise no event in the directory of the file that they change.

func (f *fixture) findIn(dir, word string) {
	f.t.Helper()
	q := enginetest.Query(f.t, word, match.Options{})
	q.Targets = []guard.Target{{Path: dir, IsDir: true}}
	f.compare(q)
}

func withAndWithoutMarks(t *testing.T, name string, test func(*testing.T, Options)) {
	t.Run(name, func(t *testing.T) { test(t, Options{}) })
	t.Run(name+", with no marks", func(t *testing.T) { test(t, Options{noMarks: true}) })
}

func TestAWriteThroughAHardLink(t *testing.T) {
	for name, tt := range map[string]struct {
		link  string // from the root
		early bool   // it is made before the first search
		after func(root string) error
	}{
		"outside":               {link: "../link", early: true},
		"new":                   {link: "src/link"},
		"in an unseen place":    {link: "other/link"},
		"in node_modules":       {link: "node_modules/a/b/link"},
		"in git's directory":    {link: ".git/info/link"},
		"in a new unseen place": {link: "node_modules/a/new/link"},
		"in a new directory, and removed": {
			link:  "made/link",
			after: func(root string) error { return os.Remove(root + "/made/link") },
		},
		"in a new directory that is gone": {
			link:  "src/made/link",
			after: func(root string) error { return os.RemoveAll(root + "/src/made") },
		},
		"in an old directory that is gone": {
			link:  "other/link",
			after: func(root string) error { return os.RemoveAll(root + "/other") },
		},
		"unseen and removed": {
			link:  "other/link",
			after: func(root string) error { return os.Remove(root + "/other/link") },
		},
		"since removed": {link: "src/link", after: func(root string) error { return os.Remove(root + "/src/link") }},
		"since moved away": {
			link:  "src/link",
			after: func(root string) error { return os.Rename(root+"/src/link", root+"/../link") },
		},
		"since moved over": {
			link:  "src/link",
			after: func(root string) error { return os.Rename(root+"/src/b", root+"/src/link") },
		},
		"since made once more": {link: "src/link", after: func(root string) error {
			_ = os.Remove(root + "/src/link")
			return os.WriteFile(root+"/src/link", nil, 0o644)
		}},
	} {
		withAndWithoutMarks(t, name, func(t *testing.T, opts Options) {
			f := newFixture(t, opts,
				map[string]string{
					"src/a":              "first",
					"src/b":              "first",
					"other/c":            "",
					"node_modules/a/b/c": "",
					".git/info/c":        "",
				})
			if tt.early {
				must(t, os.Link(f.root+"/src/a", f.root+"/"+tt.link))
			}
			f.shiftClock(time.Hour)
			f.findIn("src", "first")
			must(t, os.Mkdir(f.root+"/node_modules/a/new", 0o755))
			for range 3 { // until no sweep is due
				f.findIn("src", "first")
			}
			if !tt.early {
				must(t, os.MkdirAll(filepath.Dir(f.root+"/"+tt.link), 0o755))
				must(t, os.Link(f.root+"/src/a", f.root+"/"+tt.link))
			}
			testenv.Write(t, f.root, tt.link, "second")
			if tt.after != nil {
				must(t, tt.after(f.root))
			}
			f.findIn("src", "second")
		})
	}
}

func TestUnsearchedDirectoriesDoNotUseUpTheWatches(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"a": "first"})
	f.needWatches()
	f.cached.tree.watches.limit = 10
	for i := range 20 {
		testenv.Write(t, f.root, fmt.Sprint("node_modules/", i, "/a"), "")
	}
	f.find("first")
	f.find("first")
	testenv.Write(t, f.root, "src/b", "first")
	use, tree := f.find("first"), f.cached.tree
	if use.Mode != Watch || tree.validSince > tree.generation {
		t.Errorf("%+v, valid since %d in generation %d", use, tree.validSince, tree.generation)
	}
}

func TestRefreshingGitsIndexCostsNoSweep(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"a": "first"})
	testenv.Git(t, f.root, "init", "-q")
	testenv.Git(t, f.root, "add", "a")
	f.needWatches()
	f.find("first")
	testenv.Git(t, f.root, "status")
	for range 2 {
		testenv.Git(t, f.root, "update-index", "--force-write-index")
	}
	f.find("first")
	if f.cached.tree.validSince >= f.cached.tree.generation {
		t.Error("the tree was swept")
	}
}

func TestADirectoryReplacedFromAbove(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"a/b/old": "first"})
	f.findIn("a/b", "first")
	must(t, os.Rename(f.root+"/a", f.root+"/moved"))
	testenv.Write(t, f.root, "a/b/new", "second")
	f.findIn("a/b", "second")
}
