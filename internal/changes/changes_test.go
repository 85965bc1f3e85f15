package changes

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/git/gittest"
	"github.com/sigrep/sigrep/internal/testenv"
)

// A tree is a test's directory, with the checks of this package.
type tree struct{ gittest.Dir }

func committed(t *testing.T, files map[string]string, initOptions ...string) tree {
	return tree{gittest.Committed(t, files, initOptions...)}
}

func (r tree) sub(dir string) tree { return tree{r.Sub(dir)} }

func (r tree) load(spec Spec) (*Set, error) {
	live := r.Live()
	repo, err := git.Nearest(r.Context(), live, ".")
	if err != nil {
		return nil, err
	}
	return Workspace{Live: live, Source: live}.Load(r.Context(), []*git.Repo{repo}, spec, func(string) bool { return true })
}

func (r tree) touch(path string, when time.Duration) {
	r.Must(os.Chtimes(r.At(path), time.Time{}, time.Now().Add(when)))
}

// expect checks the files of a set, each as "status path" or "renamed old>new".
func (r tree) expect(spec Spec, want ...string) *Set {
	r.Helper()
	set, err := r.load(spec)
	r.Must(err)
	if got := describe(set.Files); !slices.Equal(got, want) {
		r.Fatalf("%+v:\n got %q\nwant %q", spec, got, want)
	}
	return set
}

func describe(files []File) (got []string) {
	for _, f := range files {
		if f.Status == Renamed {
			f.Path = f.OldPath + ">" + f.Path
		}
		got = append(got, fmt.Sprint(f.Status, " ", f.Path))
	}
	return got
}

func TestWorkTree(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		files := map[string]string{".gitignore": "*.log\n", "empty": ""}
		for name := range strings.FieldsSeq("edited staged undone touched gone removed moved gitmoved uncached uncached2 中.py") {
			files[name] = strings.Repeat(name+"\n", 9)
		}
		r := committed(t, files, "--object-format="+format)
		for name := range strings.FieldsSeq("edited staged undone added intent uncached2 中.py dir/new a.log") {
			r.Write(name, "new "+name)
		}
		r.Git("add", "staged", "added", "undone")
		r.Git("add", "-N", "intent")
		r.Write("undone", files["undone"])
		r.touch("touched", -time.Hour)
		r.Must(os.Remove(r.At("gone")))
		r.Git("rm", "removed")
		r.Git("rm", "--cached", "uncached", "uncached2")
		r.Must(os.Rename(r.At("moved"), r.At("moved2")))
		r.Must(os.Rename(r.At("empty"), r.At("empty2")))
		r.Git("mv", "gitmoved", "gitmoved2")
		r.Write("gitmoved2", files["gitmoved"]+"more\n")
		index, err := os.ReadFile(r.At(".git/index"))
		r.Must(err)

		set := r.expect(Spec{}, "added added", "untracked dir/new", "modified edited", "deleted empty", "untracked empty2",
			"renamed gitmoved>gitmoved2", "deleted gone", "added intent", "renamed moved>moved2", "deleted removed",
			"modified staged", "modified uncached2", "modified 中.py")
		if set.Base != r.Git("rev-parse", "HEAD") || set.Target != "" {
			t.Errorf("pinned %q and %q", set.Base, set.Target)
		}
		want := File{Repo: set.Repos[0].Repo, Path: "staged", OldPath: "staged", Status: Modified}
		want.OldBlob = r.Git("rev-parse", "HEAD:staged")
		if !slices.Contains(set.Files, want) {
			t.Errorf("no %+v in %+v", want, set.Files)
		}
		if after, _ := os.ReadFile(r.At(".git/index")); !slices.Equal(index, after) {
			t.Error("the index was written")
		}
	}
}

func TestOddNames(t *testing.T) {
	gittest.NeedPOSIX(t)
	names := []string{" a b ", `"q\`, "*", "--force", ":(top)x", "cr\r", "line\nbreak"}
	files := map[string]string{}
	var untracked, modified []string
	for _, name := range names {
		files[name] = name
		untracked, modified = append(untracked, "untracked "+name), append(modified, "modified "+name)
	}
	r := tree{gittest.Plain(t, files)}
	r.Git("init")
	r.expect(Spec{}, untracked...)
	r.Commit("commit")
	for _, name := range names {
		r.touch(name, -time.Hour)
	}
	r.expect(Spec{})
	for _, name := range names {
		r.Write(name, "changed")
	}
	r.expect(Spec{}, modified...)
}

func TestNoCommitYet(t *testing.T) {
	r := tree{gittest.Plain(t, map[string]string{"a": "a", "b": "b"})}
	r.Git("init")
	r.Git("add", "a")
	if set := r.expect(Spec{Base: "HEAD"}, "added a", "untracked b"); set.Base != "" {
		t.Errorf("Base = %q", set.Base)
	}
}

func TestRefsAndConflicts(t *testing.T) {
	r := committed(t, map[string]string{"both": "0\n", "old": "same\n", "dropped": "d\n"})
	fork := r.Git("rev-parse", "HEAD")
	r.Git("tag", "-a", "v1", "-m", "tag")
	r.Git("switch", "-c", "topic")
	r.Write("both", "topic\n")
	r.Write("dropped", "edited\n")
	r.Git("mv", "old", "new")
	topic := r.Commit("commit")
	r.Git("switch", "main")
	r.Write("both", "main\n")
	r.Git("rm", "dropped")
	r.Commit("commit")

	r.expect(Spec{Base: "v1"}, "modified both", "deleted dropped")
	for _, spec := range []Spec{{"main", "topic"}, {"main..topic", ""}, {"..topic", ""}, {"", "topic"}} {
		r.expect(spec, "modified both", "added dropped", "renamed old>new")
	}
	set := r.expect(Spec{Base: "main...topic"}, "modified both", "modified dropped", "renamed old>new")
	if set.Base != fork || set.Target != topic || set.Files[0].NewBlob != r.Git("rev-parse", "topic:both") {
		t.Errorf("got %+v", set)
	}

	merge := exec.CommandContext(t.Context(), "git", "-C", r.Root, "-c", "user.name=t", "-c", "user.email=t@example.com", "merge", "topic")
	if out, _ := merge.CombinedOutput(); !strings.Contains(string(out), "CONFLICT") {
		t.Fatalf("merge: %s", out)
	}
	r.expect(Spec{}, "modified both", "added dropped", "renamed old>new")
}

func TestErrors(t *testing.T) {
	r := committed(t, map[string]string{"a": ""})
	for _, ref := range []string{"nope", "--output=x", "HEAD:a", "HEAD\nHEAD", "HEAD~9", "HEAD found", "main..nope"} {
		for _, spec := range []Spec{{Base: ref}, {Target: ref}} {
			if _, err := r.load(spec); !errors.Is(err, git.ErrUnknownRef) {
				t.Errorf("%+v: %v", spec, err)
			}
		}
	}
	fails := func(spec Spec, want string) {
		t.Helper()
		if _, err := r.load(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
	r.Git("switch", "--orphan", "island")
	r.Commit("commit")
	fails(Spec{Base: "main...island"}, "no common ancestor")
	fails(Spec{"main..island", "main"}, "already names the target")
	r.Git("config", "core.worktree", testenv.Tree(t, map[string]string{"outside": ""}))
	fails(Spec{}, "not inside")
	r.Must(os.RemoveAll(r.At(".git")))
	fails(Spec{}, git.ErrNotRepository.Error())
}

func TestRootBelowTheTop(t *testing.T) {
	main := committed(t, map[string]string{"in/a": "a", "in/same": "s", "in/leaves": "l", "enters": "e", "inner": "i", "same": "other"})
	linked := tree{gittest.Plain(t, nil).Sub("linked")}
	main.Git("worktree", "add", linked.Root)
	for _, r := range []tree{main, linked} {
		for _, name := range []string{"in/a", "in/new", "inner", "new"} {
			r.Write(name, "changed "+name)
		}
		r.touch("in/same", -time.Hour)
		r.Git("mv", "in/leaves", "leaves")
		r.Git("mv", "enters", "in/enters")
		r.sub("in").expect(Spec{}, "modified a", "added enters", "deleted leaves", "untracked new")
		r.Commit("commit")
		r.sub("in").expect(Spec{Base: "HEAD~..HEAD"}, "modified a", "added enters", "deleted leaves", "added new")
	}
}

func TestOnlyRegularFiles(t *testing.T) {
	gittest.NeedPOSIX(t)
	r := committed(t, map[string]string{"file": "f", "tolink": "t", "script": "s"})
	nest := func(dir string) {
		r.Write(dir+"/x", "x")
		r.sub(dir).Git("init")
		r.sub(dir).Commit("commit")
	}
	nest("module")
	r.Must(os.Symlink("file", r.At("fromlink")))
	r.Commit("commit")
	nest("nested")
	r.Write("module/x", "dirty")
	r.Must(os.Remove(r.At("fromlink")))
	r.Must(os.Remove(r.At("tolink")))
	r.Must(os.Chmod(r.At("script"), 0o755))
	for _, name := range []string{"fromlink", "b", "y"} {
		r.Write(name, name)
	}
	for name, target := range map[string]string{"a": "file", "c": "nowhere", "d": "nested", "tolink": "file", "z": "file"} {
		r.Must(os.Symlink(target, r.At(name)))
	}
	set := r.expect(Spec{},
		"untracked b", "added fromlink", "modified module/x", "modified script", "deleted tolink", "untracked y")
	links := describe(set.Links)
	want := []string{"untracked a", "untracked c", "untracked d", "deleted fromlink", "added tolink", "untracked z"}
	if !slices.Equal(links, want) {
		t.Errorf("Links = %q", links)
	}
	if set := r.expect(Spec{Base: "HEAD~.."}); !slices.Equal(set.Unopened, []string{"module"}) {
		t.Errorf("Unopened = %q", set.Unopened)
	}
}

func TestManySymlinksTakeFewProcesses(t *testing.T) {
	gittest.NeedPOSIX(t)
	r := committed(t, map[string]string{"a": ""})
	for i := range 300 {
		r.Must(os.Symlink("a", r.At(fmt.Sprint("link", i))))
	}
	live := r.Live()
	repo, err := git.Nearest(t.Context(), live, ".")
	r.Must(err)
	set, err := Workspace{Live: live, Source: live}.Load(t.Context(), []*git.Repo{repo}, Spec{}, nil)
	r.Must(err)
	if runs := live.Runs.Load(); len(set.Files) > 0 || len(set.Links) != 300 || runs > 8 {
		t.Errorf("%d files and %d links in %d runs of git", len(set.Files), len(set.Links), runs)
	}
}

func TestInnerRepositories(t *testing.T) {
	r := committed(t, map[string]string{"a": "a"})
	module := r.sub("module")
	module.Write("m", "1")
	module.Init()
	r.Commit("add the submodule")
	module.Write("m", "2")
	module.Commit("move on")
	r.expect(Spec{}, "modified module/m")
	r.Commit("move the submodule")
	r.expect(Spec{})
	r.expect(OfCommit("HEAD"), "modified module/m")

	r.Write("clone/c", "c")
	r.sub("clone").Init()
	r.Write("clone/c", "edited")
	r.Git("worktree", "add", "tree")
	r.Write("tree/a", "edited")
	r.Git("clone", "--bare", ".", "mirror.git")
	if set := r.expect(Spec{}, "modified clone/c"); !slices.Equal(set.Worktrees, []string{"tree"}) {
		t.Errorf("Worktrees = %q", set.Worktrees)
	}
	if set := r.expect(Spec{Base: "HEAD~"}, "modified module/m"); !slices.Equal(set.Unopened, []string{"clone"}) {
		t.Errorf("Unopened = %q", set.Unopened)
	}
}

func TestFirstCommitAndShallowClone(t *testing.T) {
	r := committed(t, map[string]string{"a": "1"})
	r.expect(OfCommit("HEAD"), "added a")
	r.Write("a", "2")
	r.Commit("second")
	_, err := tree{r.Clone("--depth=1")}.load(OfCommit("HEAD"))
	if err == nil || !strings.Contains(err.Error(), "--unshallow") {
		t.Errorf("got %v", err)
	}
}

func TestPartialCloneFindsExactRenamesOnly(t *testing.T) {
	origin := committed(t, map[string]string{"a": "same\n", "from": gittest.Lines("line", 9)})
	origin.Git("mv", "a", "b")
	origin.Git("mv", "from", "to")
	origin.Write("to", gittest.Lines("line", 10))
	origin.Commit("second")
	tree{origin.Clone("--filter=blob:none")}.expect(Spec{Base: "HEAD~.."}, "renamed a>b", "deleted from", "added to")
}

func TestUnreadableFileStaysChanged(t *testing.T) {
	gittest.NeedPOSIX(t)
	r := committed(t, map[string]string{"a": "a", "b": "b", "c": "c"})
	r.Write("b", "changed")
	r.Must(os.Chmod(r.At("b"), 0))
	r.touch("a", -time.Hour)
	r.touch("c", -time.Hour)
	r.expect(Spec{}, "modified b")
}

func TestAutoCRLF(t *testing.T) {
	r := committed(t, map[string]string{"lf": "a\nb\n", "crlf": "c\r\nd\r\n", "moved": "m\n"})
	r.Git("config", "core.autocrlf", "true")
	r.Git("config", "core.safecrlf", "true")
	r.Write("lf", "a\r\nb\r\n")
	r.touch("crlf", -time.Hour)
	r.Must(os.Remove(r.At("moved")))
	r.Write("there", "m\r\n")
	r.expect(Spec{}, "renamed moved>there")
}

func TestSettingsHaveNoEffect(t *testing.T) {
	gittest.NeedPOSIX(t)
	for _, tt := range []struct{ key, attributes string }{
		{"core.fsmonitor", "* -diff"},
		{"diff.external", ""},
		{"diff.x.command", "* diff=x"},
		{"diff.x.textconv", "* diff=x"},
		{"filter.x.clean", "* filter=x"},
		{"filter.x.smudge", "* filter=x"},
		{"filter.x.process", "* filter=x"},
		{"filter.A=b.c.clean", "* binary filter=A=b.c"},
	} {
		t.Run(tt.key, func(t *testing.T) {
			r := committed(t, map[string]string{"d/edited": "1\n", "d/racy": "2\n", "d/old": strings.Repeat("line\n", 9), "d/touched": "3\n"})
			// Git rereads a file that is not older than the index.
			r.touch("d/racy", time.Hour)
			r.Git("add", "d/racy")
			r.Git("mv", "d/old", "d/new")
			r.Write("d/new", strings.Repeat("line\n", 10))
			r.Write("d/edited", "4\n")
			r.touch("d/touched", -time.Hour)
			r.Write(".git/info/attributes", tt.attributes)
			marker := r.At(".git/marker")
			for key, value := range map[string]string{
				tt.key: "echo >'" + marker + "'; false", "diff.renames": "false", "diff.renameLimit": "1", "diff.noprefix": "true",
				"diff.orderFile": "nowhere", "color.ui": "always", "status.showUntrackedFiles": "no", "filter.x.required": "true",
			} {
				r.Git("config", key, value)
			}

			set := r.sub("d").expect(Spec{}, "modified edited", "renamed old>new")
			got, err := r.Repo().ReadBlob(t.Context(), set.Files[0].OldBlob, 100)
			if err != nil || string(got.Data) != "1\n" {
				t.Errorf("old side = %+v", got)
			}
			if _, err := os.Stat(marker); err == nil {
				t.Fatal("the program ran")
			}

			r.Git("config", "--unset", "diff.orderFile")
			r.Git("config", "--unset", "filter.x.required")
			for _, args := range [][]string{{"diff"}, {"cat-file", "--filters", "HEAD:d/edited"}} {
				_ = exec.CommandContext(t.Context(), "git", append([]string{"-C", r.Root}, args...)...).Run() // The program fails.
			}
			if _, err := os.Stat(marker); err != nil {
				t.Fatal("plain git does not run the program either, so the test shows nothing")
			}
		})
	}
}
