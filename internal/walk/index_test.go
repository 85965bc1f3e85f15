package walk

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/testenv"
)

func scanned(data []byte, hashSize int) (paths []string, err error) {
	err = scanIndexFile(bytes.NewReader(data), hashSize, func(path []byte) { paths = append(paths, string(path)) })
	return paths, err
}

func TestAnIndexFileIsReadAsGitReadsIt(t *testing.T) {
	testenv.Isolate(t)
	for format, hashSize := range map[string]int{"sha1": sha1Size, "sha256": sha256Size} {
		root := testenv.Tree(t, map[string]string{"a.b": "", "a/b": "", "intended": "", "内存": ""})
		testenv.Git(t, root, "init", "-q", "--object-format="+format)
		testenv.Git(t, root, "add", "a", "a.b", "内存")
		empty := strings.TrimSpace(testenv.Git(t, root, "hash-object", "a.b"))
		// Long paths, and more of them than one read holds.
		add := []string{"update-index", "--add"}
		for i := range 30 {
			path := fmt.Sprint("long", i, strings.Repeat("/directory", 10*i), "/file")
			add = append(add, "--cacheinfo", "100644,"+empty+","+path)
			if i%5 == 4 {
				testenv.Git(t, root, add...)
				testenv.Git(t, root, "read-tree", "--prefix="+fmt.Sprint("copy", i, "/"),
					strings.TrimSpace(testenv.Git(t, root, "write-tree")))
				add = add[:2]
			}
		}
		check := func(change ...string) error {
			testenv.Git(t, root, change...)
			data, _ := os.ReadFile(root + "/.git/index")
			got, err := scanned(data, hashSize)
			want := git.Records(testenv.Git(t, root, "ls-files", "-z"))
			if err == nil && !slices.Equal(got, want) {
				t.Errorf("%s, after %v: %d paths, want %d", format, change, len(got), len(want))
			}
			for cut := 1; cut < len(data); cut *= 3 {
				if _, err := scanned(data[:len(data)-cut], hashSize); err == nil {
					t.Errorf("%s, after %v: no error with %d bytes cut", format, change, cut)
				}
			}
			return err
		}
		for _, change := range []string{"write-tree", "add -N intended", "update-index --index-version 4"} {
			if err := check(strings.Fields(change)...); err != nil {
				t.Errorf("%s, after %s: %v", format, change, err)
			}
		}
		if check("update-index", "--split-index") == nil {
			t.Errorf("%s: a split index was taken for the whole", format)
		}
	}
}

func TestARepositoryIsKeptWhileItsIndexGivesTheSameAnswers(t *testing.T) {
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{"a.o": "", "b.c": "", "out/x": "", "out.c": "", "z.o": "", "zz": ""})
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "add", "z.o")
	config := thisMachine{}.Stat(root + "/.git/config")
	testenv.Await(t, "the settings to settle", func() bool { return config.Settled(time.Now().Add(-time.Second)) })
	var repos Repos
	ask := func() *repo {
		repos.Refresh()
		r := repos.open(t.Context(), thisMachine{}, root+"/", true)
		for path, isDir := range map[string]bool{"a.o": false, "out": true, "z.o": false} {
			got, err := r.tracks(t.Context(), root+"/"+path, isDir)
			if err != nil || got != (testenv.Git(t, root, "ls-files", path) != "") {
				t.Errorf("%s is tracked: %v, %v", path, got, err)
			}
		}
		return r
	}
	for _, tt := range []struct {
		change string
		kept   bool
	}{
		{"add b.c out.c", true}, {"checkout -qb other", true}, {"add a.o", false}, {"add out", false},
		{"rm -q --cached b.c", true}, {"rm -q --cached z.o", false}, {"add zz", true},
	} {
		before := ask()
		testenv.Git(t, root, strings.Fields(tt.change)...)
		if (ask() == before) != tt.kept {
			t.Errorf("after git %s, kept is %v", tt.change, !tt.kept)
		}
	}
}
