package commits

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/testenv"
)

// directory runs programs in a directory.
type directory string

func (d directory) Run(ctx context.Context, cmd host.Command) error {
	return host.Exec(ctx, string(d), cmd)
}

func repository(t *testing.T) (root string, commit func(message string, paths ...string)) {
	root = testenv.Tree(t, map[string]string{"first": "1"})
	testenv.Git(t, root, "init", "-q")
	commit = func(message string, paths ...string) {
		for _, path := range paths {
			testenv.Write(t, root, path, path+message)
		}
		testenv.Git(t, root, "add", "-A")
		testenv.Git(t, root, "commit", "-q", "--allow-empty", "--allow-empty-message", "-m", message)
	}
	commit("Begin with a leak")
	return root, commit
}

// alike returns the files that have a commit with a word.
func alike(t *testing.T, cache *Cache, root, revision, word string) []string {
	t.Helper()
	log, err := cache.Get(t.Context(), directory(root), revision)
	if err != nil {
		t.Fatal(err)
	}
	evidence := log.Weigh([]Term{{words.KeyOf(word), 1}})
	maps.DeleteFunc(evidence, func(_ string, e *Evidence) bool { return e.Similar == 0 })
	return slices.Sorted(maps.Keys(evidence))
}

func TestCommitsLeadToTheirFiles(t *testing.T) {
	root, commit := repository(t)
	commit("Stop leaking sockets\n\nThey were never closed.", "net/old name.go", "net/é.go")
	commit("Say nothing of a leak")
	commit("", "net/quiet.go")
	commit("Draw the logo", "logo.go")
	var sweep []string
	for i := range maxFiles + 1 {
		sweep = append(sweep, fmt.Sprint("sweep", i))
	}
	commit("Plug every leak", sweep...)
	testenv.Git(t, root, "mv", "net/old name.go", "net/pool.go")
	commit("Move a file")
	commit("Mend a later leak", "later.go")

	for _, tt := range []struct {
		dir, revision, word string
		want                []string
	}{
		{".", "HEAD", "leaks", []string{"later.go", "net/pool.go", "net/é.go"}},
		{".", "HEAD", "logo", []string{"logo.go"}},
		{".", "HEAD~1", "leaks", []string{"net/pool.go", "net/é.go"}},
		{".", "HEAD~2", "closed", []string{"net/old name.go", "net/é.go"}},
		{"net", "HEAD", "leaks", []string{"pool.go", "é.go"}},
	} {
		if got := alike(t, new(Cache), filepath.Join(root, tt.dir), tt.revision, tt.word); !slices.Equal(got, tt.want) {
			t.Errorf("%q in %s at %s: got %q, want %q", tt.word, tt.dir, tt.revision, got, tt.want)
		}
	}
}

func TestCacheFollowsTheRevision(t *testing.T) {
	root, commit := repository(t)
	var cache Cache
	if got := alike(t, &cache, root, "HEAD", "leak"); got != nil {
		t.Errorf("the first commit, which may stand for a history that was cut off, gave %v", got)
	}
	kept := cache.last.Load()
	if alike(t, &cache, root, "HEAD", "leak"); cache.last.Load() != kept {
		t.Error("the same revision was read again")
	}
	commit("Mend a leak", "a.go")
	if got := alike(t, &cache, root, "HEAD", "leak"); !slices.Equal(got, []string{"a.go"}) {
		t.Errorf("after a commit, got %v", got)
	}
}

func TestAFileThatMovedAndChangedKeepsItsPast(t *testing.T) {
	root, commit := repository(t)
	commit("Close the sockets", "pool.go")
	testenv.Git(t, root, "rm", "-q", "pool.go")
	commit("Make a package", "net/pool.go")
	if got := alike(t, new(Cache), root, "HEAD", "socket"); !slices.Equal(got, []string{"net/pool.go"}) {
		t.Errorf("got %v", got)
	}
}

func TestALogMadeFromAnotherEqualsOneReadAfresh(t *testing.T) {
	root, commit := repository(t)
	testenv.Git(t, root, "tag", "start")
	commit("Mend the pool", "pool.go")
	testenv.Git(t, root, "tag", "side")
	testenv.Git(t, root, "checkout", "-q", "--detach", "start")
	commit("Draw the logo", "logo.go", "first")
	testenv.Git(t, root, "mv", "logo.go", "mark.go")
	commit("Move the logo")
	testenv.Git(t, root, "merge", "-q", "--no-edit", "side")
	commit("Drain the pool", "pool.go", "mark.go")

	revisions := []string{"start", "side", "HEAD", "HEAD~1", "HEAD~2", "HEAD~3"}
	random := rand.New(rand.NewPCG(1, 2))
	var cache Cache
	for range 12 {
		revision := revisions[random.IntN(len(revisions))]
		got, err := cache.Get(t.Context(), directory(root), revision)
		want, freshErr := new(Cache).Get(t.Context(), directory(root), revision)
		if err != nil || freshErr != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("at %s:\n got %+v, %v\nwant %+v, %v", revision, got, err, want, freshErr)
		}
	}
}
