package walk

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

// commitAll makes dir a repository with one commit.
func commitAll(t *testing.T, dir string) {
	t.Helper()
	testenv.Git(t, dir, "init")
	testenv.Git(t, dir, "add", ".")
	testenv.Git(t, dir, "commit", "-m", "first")
}

func expectMissed(t *testing.T, seen search.Coverage, cause search.Cause, want ...string) {
	t.Helper()
	var got []string
	for _, miss := range seen.Missed[cause] {
		got = append(got, miss.Path)
	}
	if !slices.Equal(got, want) || seen.Skipped[cause] < len(want) {
		t.Errorf("%v: counted %d and named %q, want %q", cause, seen.Skipped[cause], got, want)
	}
}

func TestLinkedWorktreeIsSkippedUnlessNamed(t *testing.T) {
	root := tree(t, "main/src/a")
	commitAll(t, root+"/main")
	testenv.Git(t, root+"/main", "worktree", "add", "trees/w")
	testenv.Git(t, root+"/main", "worktree", "add", "../beside")

	seen := look{}.expect(t, root+"/main", "src/a")
	expectMissed(t, seen, search.Worktree, "trees/w")
	if !seen.Complete() {
		t.Error("a skipped worktree made the walk partial")
	}
	look{paths: "trees"}.expect(t, root+"/main", "")
	look{paths: "trees/w"}.expect(t, root+"/main", "trees/w/src/a")
	look{paths: "trees/w/src"}.expect(t, root+"/main", "trees/w/src/a")
	look{Scope: search.Scope{Only: []string{"trees/w/src/a"}}}.expect(t, root+"/main", "trees/w/src/a")
	look{}.expect(t, root+"/beside", "src/a")
	expectMissed(t, look{}.expect(t, root, "main/src/a"), search.Worktree, "beside", "main/trees/w")

	testenv.Git(t, root+"/beside", "worktree", "add", "inner")
	expectMissed(t, look{}.expect(t, root+"/beside", "src/a"), search.Worktree, "inner")
}

func TestWorktreeOfARepositoryElsewhereIsSearched(t *testing.T) {
	root := tree(t, "api/a", "task/notes")
	commitAll(t, root+"/api")
	testenv.Git(t, root+"/api", "worktree", "add", "../task/api")
	look{}.expect(t, root+"/task", "api/a notes")
}

func TestBareRepositoryIsNeverShown(t *testing.T) {
	root := tree(t, "origin/a", "work/.hg/hgrc", "work/.svn/entries", "work/HEAD")
	commitAll(t, root+"/origin")
	work := root + "/work"
	testenv.Git(t, work, "clone", "--bare", "../origin", "mirror.git")
	testenv.Git(t, work, "clone", "--bare", "../origin", ".bare")
	testenv.Git(t, work+"/mirror.git", "worktree", "add", "kept")
	testenv.Git(t, work+"/.bare", "worktree", "add", "../topic")
	testenv.Write(t, work, ".git", "gitdir: ./.bare\n")

	seen := look{Scope: search.Scope{Ignored: true}}.expect(t, work, "HEAD mirror.git/kept/a topic/a")
	expectMissed(t, seen, search.Bare, ".bare", "mirror.git")
	look{paths: "mirror.git/kept/a .bare"}.expect(t, work, "mirror.git/kept/a")
	look{}.expect(t, work+"/.bare", "")

	g, err := guard.New(work, guard.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("mirror.git/config", work+"/link"); err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq("mirror.git/config .bare/hooks .bare/confg link .hg/hgrc .svn") {
		if _, err := g.Resolve(name); err == nil || !strings.Contains(err.Error(), "internals") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSparseCheckoutCountsWhatIsAbsent(t *testing.T) {
	root := tree(t, "in/a.go", "out/b.go", "out/c.md", "out/.env")
	commitAll(t, root)
	testenv.Git(t, root, "sparse-checkout", "set", "in")

	seen := look{}.expect(t, root, "in/a.go")
	expectMissed(t, seen, search.Absent, "out/b.go", "out/c.md")
	if seen.Complete() {
		t.Error("the walk is complete")
	}
	seen = look{Scope: search.Scope{Globs: []string{"*.go"}}}.expect(t, root, "in/a.go")
	expectMissed(t, seen, search.Absent, "out/b.go")
	expectMissed(t, look{paths: "in"}.expect(t, root, "in/a.go"), search.Absent)
	expectMissed(t, look{}.expect(t, root+"/in", "a.go"), search.Absent)
}

func TestLinksAreNamed(t *testing.T) {
	root := tree(t, "AGENTS.md", "real/a.go")
	for name, target := range map[string]string{"CLAUDE.md": "AGENTS.md", "lib": "real"} {
		if err := os.Symlink(target, root+"/"+name); err != nil {
			t.Fatal(err)
		}
	}
	seen := look{Scope: search.Scope{Globs: []string{"CLAUDE.md"}, Anchored: true}}.expect(t, root, "")
	if !slices.Equal(seen.Links, []string{"CLAUDE.md"}) {
		t.Errorf("Links = %q", seen.Links)
	}
	expectMissed(t, look{Scope: search.Scope{Globs: []string{"*.go"}}}.expect(t, root, "real/a.go"), search.Symlink, "lib/")
}

func TestOutsideRepositories(t *testing.T) {
	root := tree(t, "api/a", "team/web/b", "notes")
	commitAll(t, root+"/api")
	commitAll(t, root+"/team/web")
	seen := look{Scope: search.Scope{OutsideRepositories: true}}.expect(t, root, "notes")
	if got := slices.Sorted(slices.Values(seen.Repositories)); !slices.Equal(got, []string{"api", "team/web"}) {
		t.Errorf("Repositories = %q", got)
	}
}

func TestAnotherUsersRepositoryIsNotRead(t *testing.T) {
	root := tree(t, "kept.o")
	commitAll(t, root)
	testenv.Write(t, root, ".gitignore", "*.o")
	look{}.expect(t, root, "kept.o")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	seen := look{}.expect(t, root, "")
	if len(seen.Notes) != 1 || !strings.Contains(fmt.Sprint(seen.Notes[0]), "safe.directory") {
		t.Errorf("Notes = %q", seen.Notes)
	}
}
