package walk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

// A look is one way of walking a tree.
type look struct {
	Options
	search.Scope
	paths string // the targets, separated by spaces
}

func (v look) files(t *testing.T, root string) ([]string, search.Coverage) {
	t.Helper()
	g, err := guard.New(root, guard.Options{AllowOutside: true})
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(v.paths) {
		target, err := g.Resolve(name)
		if err != nil {
			t.Fatal(err)
		}
		v.Targets = append(v.Targets, target)
	}
	w, err := New(g, v.Options)
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var files []string
	seen, err := w.Walk(t.Context(), v.Scope, func(*search.Coverage) Visitor {
		return func(f File) error {
			mu.Lock()
			defer mu.Unlock()
			files = append(files, f.Path)
			return nil
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(files)
	return files, seen
}

// expect checks the visible files, leaving out git's dot-files.
func (v look) expect(t *testing.T, root, want string) search.Coverage {
	t.Helper()
	files, seen := v.files(t, root)
	files = slices.DeleteFunc(files, func(p string) bool { return strings.HasPrefix(filepath.Base(p), ".git") })
	if got := strings.Join(files, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	return seen
}

// tree makes empty files, and files written as name=content.
func tree(t *testing.T, files ...string) string {
	testenv.Isolate(t)
	root := testenv.Tree(t, nil)
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		testenv.Write(t, root, name, content)
	}
	return root
}

func TestRulesApplyOutsideARepository(t *testing.T) {
	root := tree(t, ".gitignore=*.o\nout/", ".ignore=!keep.o\n*.min", "a.o", "keep.o", "a.min", "out/x", "out/y",
		"a/.gitignore=x.txt", "a/x.txt", "b/x.txt", ".github/ci.yml", ".env", "b/.ssh/config")
	seen := look{}.expect(t, root, ".github/ci.yml .ignore b/x.txt keep.o")
	if want := [search.NumCauses]int{search.Ignored: 4, search.Protected: 2}; seen.Skipped != want || !seen.Complete() {
		t.Errorf("skipped %v, want %v", seen.Skipped, want)
	}
	look{Scope: search.Scope{Globs: []string{"*.o"}}}.expect(t, root, "keep.o")
	look{Scope: search.Scope{Globs: []string{"*.o", ".env"}, Ignored: true}}.expect(t, root, "a.o keep.o")
	look{Scope: search.Scope{SkipHidden: true}}.expect(t, root, "b/x.txt keep.o")
}

func TestNamedPathsAreSearchedThoughIgnored(t *testing.T) {
	root := tree(t, ".gitignore=gen/*\nout/\n*.o", "gen/a.py", "gen/sub/b.py", "out/deep/a.o", "src/a.c", "src/a.o", "src/b.o",
		"venv/.gitignore=*", "venv/lib/c.py")
	testenv.Git(t, root, "init", "-q")
	for paths, want := range map[string]string{
		"":                              "src/a.c",
		"gen":                           "gen/a.py gen/sub/b.py",
		"gen/sub":                       "gen/sub/b.py",
		"out/deep":                      "out/deep/a.o",
		"venv":                          "venv/lib/c.py",
		"venv/lib":                      "venv/lib/c.py",
		"src":                           "src/a.c",
		"src/a.o":                       "src/a.o",
		". src src src/a.c src/a.o out": "out/deep/a.o src/a.c src/a.o",
	} {
		look{paths: paths}.expect(t, root, want)
	}
}

func TestRulesRestartInANestedRepository(t *testing.T) {
	root := tree(t, ".gitignore=*.o\nhidden/", "a.o", "inner/a.o", "inner/a.tmp", "inner/b.tmp", "inner/.gitignore=*.tmp", "hidden/a")
	for _, dir := range []string{"", "inner", "hidden"} {
		testenv.Git(t, filepath.Join(root, dir), "init", "-q")
	}
	testenv.Git(t, root+"/inner", "add", "-f", "b.tmp")
	look{}.expect(t, root, "inner/a.o inner/b.tmp")
}

func TestSubmodulesAndWorktrees(t *testing.T) {
	base := tree(t, "lib/.gitignore=*.tmp", "lib/forced.tmp", "app/.gitignore=vendor/\n*.tmp", "app/main.c", "app/forced.tmp")
	for _, repo := range []string{"/lib", "/app"} {
		testenv.Git(t, base+repo, "init", "-q")
		testenv.Git(t, base+repo, "add", "-f", ".")
		testenv.Git(t, base+repo, "commit", "-qm", "start")
	}
	testenv.Git(t, base+"/app", "worktree", "add", "-q", "../work")
	testenv.Git(t, base+"/app", "-c", "protocol.file.allow=always", "submodule", "add", "-f", "../lib", "vendor/lib")
	for _, file := range []string{"app/vendor/stray", "app/vendor/lib/new.c", "app/vendor/lib/new.tmp", "app/vendor/lib/own", "work/local", "work/new.tmp"} {
		testenv.Write(t, base, file, "")
	}
	testenv.Write(t, base, "app/.git/info/exclude", "local")
	testenv.Write(t, base, "app/.git/modules/vendor/lib/info/exclude", "own")
	look{}.expect(t, base+"/app", "forced.tmp main.c vendor/lib/forced.tmp vendor/lib/new.c")
	look{}.expect(t, base+"/work", "forced.tmp main.c")
}

func TestARootBelowTheTopOfItsRepository(t *testing.T) {
	top := tree(t, ".gitignore=*.o\n/a/b/gen", "a/.gitignore=*.tmp", "a/b/x.c", "a/b/x.o", "a/b/forced.o", "a/b/x.tmp", "a/b/gen/y")
	testenv.Git(t, top, "init", "-q")
	testenv.Git(t, top, "add", "-f", "a/b/forced.o")
	look{}.expect(t, top+"/a/b", "forced.o x.c")
	look{}.expect(t, top+"/a/b/gen", "y")
}

func TestGitSettings(t *testing.T) {
	root := tree(t, "a.swp", "a.bak", "A.LOG", ".gitignore=*.log")
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "config", "core.ignoreCase", "false")
	testenv.Write(t, os.Getenv("HOME"), ".config/git/ignore", "*.swp")
	testenv.Write(t, os.Getenv("HOME"), "mine", "*.bak")
	look{}.expect(t, root, "A.LOG a.bak")
	testenv.Git(t, root, "config", "--global", "core.excludesFile", "~/mine")
	testenv.Git(t, root, "config", "core.ignoreCase", "true")
	look{}.expect(t, root, "a.swp")
}

func TestWithoutGitSaysWhatItCannotKnow(t *testing.T) {
	root := tree(t, ".gitignore=*.o", "a.o", "a.c")
	testenv.Git(t, root, "init", "-q")
	t.Setenv("PATH", t.TempDir())
	if seen := (look{}).expect(t, root, "a.c"); len(seen.Notes) != 1 || !strings.Contains(fmt.Sprint(seen.Notes[0]), "git is not installed") {
		t.Errorf("notes %q", seen.Notes)
	}
}

func TestModulesAndExcludedDirectories(t *testing.T) {
	root := tree(t, "a", "node_modules/p/i.js", "node_modules/p/node_modules/q/i.js", "web/node_modules/kept.js", "web/node_modules/x.js", "web/dist/b")
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "add", "web/node_modules/kept.js", "web/dist")
	const packages = "node_modules/p/i.js node_modules/p/node_modules/q/i.js"
	look{}.expect(t, root, "a web/dist/b web/node_modules/kept.js")
	look{paths: "node_modules"}.expect(t, root, packages)
	look{Options: Options{ExcludeDirs: []string{"!node_modules", "web"}}}.expect(t, root, "a "+packages)
	look{Options: Options{ExcludeDirs: []string{"dist"}}, paths: "web"}.expect(t, root, "web/node_modules/kept.js")
	look{Options: Options{ExcludeDirs: []string{"dist"}}, paths: "web/dist"}.expect(t, root, "web/dist/b")
}

func TestDepth(t *testing.T) {
	root := tree(t, "a", "d/b", "d/e/c")
	if seen := (look{Scope: search.Scope{MaxDepth: new(2)}}).expect(t, root, "a d/b"); !seen.Complete() {
		t.Error("the depth that the caller asked for makes the walk partial")
	}
	seen := look{Options: Options{MaxDepth: 2}}.expect(t, root, "a d/b")
	if want := []search.Miss{{Path: "d/e/"}}; !slices.Equal(seen.Missed[search.TooDeep], want) {
		t.Errorf("missed %v", seen.Missed)
	}
}

func TestAWalkFromAboveTheRoot(t *testing.T) {
	base := tree(t, "root/a.c", "root/a.h", "root/d/deep.c", "other/b.c")
	scope := search.Scope{Globs: []string{"*.c"}, SkipHidden: true, MaxDepth: new(2)}
	look{Scope: scope, Options: Options{MaxDepth: 9}, paths: ".."}.expect(t, base+"/root", filepath.ToSlash(base)+"/other/b.c a.c")
}
