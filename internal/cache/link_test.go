//go:build unix

package cache

import (
	"os"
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

func TestAWriteThroughAHardLink(t *testing.T) {
	for name, tt := range map[string]struct {
		link  string // from the root
		early bool   // it is made before the first search
		after func(root string) error
	}{
		"outside":            {link: "../link", early: true},
		"new":                {link: "src/link"},
		"in an unseen place": {link: "other/link"},
		"since removed":      {link: "src/link", after: func(root string) error { return os.Remove(root + "/src/link") }},
		"since moved away":   {link: "src/link", after: func(root string) error { return os.Rename(root+"/src/link", root+"/../link") }},
		"since moved over":   {link: "src/link", after: func(root string) error { return os.Rename(root+"/src/b", root+"/src/link") }},
		"since made once more": {link: "src/link", after: func(root string) error {
			_ = os.Remove(root + "/src/link")
			return os.WriteFile(root+"/src/link", nil, 0o644)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, Options{}, map[string]string{"src/a": "first", "src/b": "first", "other/c": ""})
			if tt.early {
				must(t, os.Link(f.root+"/src/a", f.root+"/"+tt.link))
			}
			f.shiftClock(time.Hour)
			f.findIn("src", "first")
			if !tt.early {
				must(t, os.Link(f.root+"/src/a", f.root+"/"+tt.link))
			}
			testenv.Write(t, f.root, tt.link, "second")
			if tt.after != nil {
				must(t, tt.after(f.root))
			}
			if tt.link == "other/link" {
				f.findIn("other", "second")
			}
			f.findIn("src", "second")
		})
	}
}

func TestADirectoryReplacedFromAbove(t *testing.T) {
	f := newFixture(t, Options{}, map[string]string{"a/b/old": "first"})
	f.findIn("a/b", "first")
	must(t, os.Rename(f.root+"/a", f.root+"/moved"))
	testenv.Write(t, f.root, "a/b/new", "second")
	f.findIn("a/b", "second")
}
