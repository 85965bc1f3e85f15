//go:build unix

package cache

import (
	"fmt"
	"os"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/match"
)

// newOverflowing returns a cache that has no room for the listing of big/.
func newOverflowing(t *testing.T, ignoreRules string) *fixture {
	files := map[string]string{".ignore": ignoreRules, "small/a": "word"}
	for i := range 400 {
		files[fmt.Sprint("big/", i)] = "word"
	}
	return newFixture(t, Options{Memory: 32 << 10}, files)
}

func TestTheCacheComesBackWhenTheTreeShrinks(t *testing.T) {
	for _, ignored := range []bool{false, true} {
		f := newOverflowing(t, map[bool]string{true: "big/"}[ignored])
		q := enginetest.Query(t, "word", match.Options{})
		q.Ignored = ignored
		for range 10 {
			use := f.compare(q).Cache
			if use.Mode != Off {
				t.Fatalf("ignored %v, with no room: %+v", ignored, use)
			}
		}
		if ignored && f.find("word").Mode == Off {
			t.Error("the ignored files turned the cache off for the others")
		}
		must(t, os.RemoveAll(f.root+"/big"))
		f.compare(q) // counts the entries
		use := f.compare(q).Cache
		if use.Mode == Off {
			t.Errorf("ignored %v, after the tree shrank: %+v", ignored, use)
		}
	}
}

func TestATreeThatStaysTooLargeIsSeldomListedInVain(t *testing.T) {
	f := newOverflowing(t, "")
	overflows := 0
	for range 100 {
		if !f.cached.overflow.active() {
			overflows++
		}
		f.find("word")
		f.findIn("small", "word")
	}
	if overflows < 2 || overflows > 10 {
		t.Errorf("%d overflows in 100 searches of the whole tree", overflows)
	}
}
