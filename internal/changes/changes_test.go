package changes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/testenv"
)

// A tree is a Source on a test directory.
type tree struct {
	*testing.T
	root string
}

func (r tree) ReadFile(_ context.Context, path string) ([]byte, error) {
	return os.ReadFile(r.at(path))
}

func (r tree) Run(ctx context.Context, cmd host.Command) error {
	return host.Exec(ctx, r.root, cmd)
}

// committed makes a repository with one commit that holds files.
func committed(t *testing.T, files map[string]string, initOptions ...string) tree {
	testenv.Isolate(t)
	r := tree{t, testenv.Tree(t, files)}
	r.git(append([]string{"init"}, initOptions...)...)
	r.commit()
	return r
}

func (r tree) at(path string) string      { return filepath.Join(r.root, path) }
func (r tree) sub(dir string) tree        { return tree{r.T, r.at(dir)} }
func (r tree) write(path, content string) { testenv.Write(r.T, r.root, path, content) }

func (r tree) git(args ...string) string {
	r.Helper()
	return strings.TrimSpace(testenv.Git(r.T, r.root, args...))
}

func (r tree) commit() string {
	r.git("add", "-A")
	r.git("commit", "--allow-empty", "-m", "commit")
	return r.git("rev-parse", "HEAD")
}

func (r tree) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r tree) touch(path string, when time.Duration) {
	r.must(os.Chtimes(r.at(path), time.Time{}, time.Now().Add(when)))
}

// expect checks the files of a set, each as "status path" or "renamed old>new".
func (r tree) expect(spec Spec, want ...string) *Set {
	r.Helper()
	set, err := Load(r.Context(), r, spec)
	r.must(err)
	var got []string
	for _, f := range set.Files {
		if f.Status == Renamed {
			f.Path = f.OldPath + ">" + f.Path
		}
		got = append(got, fmt.Sprint(f.Status, " ", f.Path))
	}
	if !slices.Equal(got, want) {
		r.Fatalf("%+v:\n got %q\nwant %q", spec, got, want)
	}
	return set
}

func needPOSIX(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX file names, modes and symlinks")
	}
}

func TestWorkTree(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		files := map[string]string{".gitignore": "*.log\n", "empty": ""}
		for name := range strings.FieldsSeq("edited staged undone touched gone removed moved gitmoved uncached uncached2 中.py") {
			files[name] = strings.Repeat(name+"\n", 9)
		}
		r := committed(t, files, "--object-format="+format)
		for name := range strings.FieldsSeq("edited staged undone added intent uncached2 中.py dir/new a.log") {
			r.write(name, "new "+name)
		}
		r.git("add", "staged", "added", "undone")
		r.git("add", "-N", "intent")
		r.write("undone", files["undone"])
		r.touch("touched", -time.Hour)
		r.must(os.Remove(r.at("gone")))
		r.git("rm", "removed")
		r.git("rm", "--cached", "uncached", "uncached2")
		r.must(os.Rename(r.at("moved"), r.at("moved2")))
		r.must(os.Rename(r.at("empty"), r.at("empty2")))
		r.git("mv", "gitmoved", "gitmoved2")
		r.write("gitmoved2", files["gitmoved"]+"more\n")
		index, err := os.ReadFile(r.at(".git/index"))
		r.must(err)

		set := r.expect(Spec{}, "added added", "untracked dir/new", "modified edited", "deleted empty", "untracked empty2",
			"renamed gitmoved>gitmoved2", "deleted gone", "added intent", "renamed moved>moved2", "deleted removed",
			"modified staged", "modified uncached2", "modified 中.py")
		if set.Base != r.git("rev-parse", "HEAD") || set.Target != "" {
			t.Errorf("pinned %q and %q", set.Base, set.Target)
		}
		if want := (File{"staged", "staged", Modified, r.git("rev-parse", "HEAD:staged"), ""}); !slices.Contains(set.Files, want) {
			t.Errorf("no %+v in %+v", want, set.Files)
		}
		if after, _ := os.ReadFile(r.at(".git/index")); !slices.Equal(index, after) {
			t.Error("the index was written")
		}
	}
}

func TestOddNames(t *testing.T) {
	needPOSIX(t)
	names := []string{" a b ", `"q\`, "*", "--force", ":(top)x", "cr\r", "line\nbreak"}
	files := map[string]string{}
	var untracked, modified []string
	for _, name := range names {
		files[name] = name
		untracked, modified = append(untracked, "untracked "+name), append(modified, "modified "+name)
	}
	r := tree{t, testenv.Tree(t, files)}
	testenv.Isolate(t)
	r.git("init")
	r.expect(Spec{}, untracked...)
	r.commit()
	for _, name := range names {
		r.touch(name, -time.Hour)
	}
	r.expect(Spec{})
	for _, name := range names {
		r.write(name, "changed")
	}
	r.expect(Spec{}, modified...)
}

func TestNoCommitYet(t *testing.T) {
	testenv.Isolate(t)
	r := tree{t, testenv.Tree(t, map[string]string{"a": "a", "b": "b"})}
	r.git("init")
	r.git("add", "a")
	if set := r.expect(Spec{Base: "HEAD"}, "added a", "untracked b"); set.Base != "" {
		t.Errorf("Base = %q", set.Base)
	}
}

func TestRefsAndConflicts(t *testing.T) {
	r := committed(t, map[string]string{"both": "0\n", "old": "same\n", "dropped": "d\n"})
	fork := r.git("rev-parse", "HEAD")
	r.git("tag", "-a", "v1", "-m", "tag")
	r.git("switch", "-c", "topic")
	r.write("both", "topic\n")
	r.write("dropped", "edited\n")
	r.git("mv", "old", "new")
	topic := r.commit()
	r.git("switch", "main")
	r.write("both", "main\n")
	r.git("rm", "dropped")
	r.commit()

	r.expect(Spec{Base: "v1"}, "modified both", "deleted dropped")
	for _, spec := range []Spec{{"main", "topic"}, {"main..topic", ""}, {"..topic", ""}, {"", "topic"}} {
		r.expect(spec, "modified both", "added dropped", "renamed old>new")
	}
	set := r.expect(Spec{Base: "main...topic"}, "modified both", "modified dropped", "renamed old>new")
	if set.Base != fork || set.Target != topic || set.Files[0].NewBlob != r.git("rev-parse", "topic:both") {
		t.Errorf("got %+v", set)
	}

	merge := exec.CommandContext(t.Context(), "git", "-C", r.root, "-c", "user.name=t", "-c", "user.email=t@example.com", "merge", "topic")
	if out, _ := merge.CombinedOutput(); !strings.Contains(string(out), "CONFLICT") {
		t.Fatalf("merge: %s", out)
	}
	r.expect(Spec{}, "modified both", "added dropped", "renamed old>new")
}

func TestErrors(t *testing.T) {
	r := committed(t, map[string]string{"a": ""})
	for _, ref := range []string{"nope", "--output=x", "HEAD:a", "HEAD\nHEAD", "HEAD~9", "HEAD found", "main..nope"} {
		for _, spec := range []Spec{{Base: ref}, {Target: ref}} {
			if _, err := Load(t.Context(), r, spec); !errors.Is(err, ErrUnknownRef) {
				t.Errorf("%+v: %v", spec, err)
			}
		}
	}
	fails := func(spec Spec, want string) {
		t.Helper()
		if _, err := Load(t.Context(), r, spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
	r.git("switch", "--orphan", "island")
	r.commit()
	fails(Spec{Base: "main...island"}, "no common ancestor")
	fails(Spec{"main..island", "main"}, "already names the target")
	r.git("config", "core.worktree", testenv.Tree(t, map[string]string{"outside": ""}))
	fails(Spec{}, "not inside")
	r.must(os.RemoveAll(r.at(".git")))
	fails(Spec{}, git.ErrNotRepository.Error())
}

func TestRootBelowTheTop(t *testing.T) {
	main := committed(t, map[string]string{"in/a": "a", "in/same": "s", "in/leaves": "l", "enters": "e", "inner": "i", "same": "other"})
	linked := tree{t, filepath.Join(testenv.Tree(t, nil), "linked")}
	main.git("worktree", "add", linked.root)
	for _, r := range []tree{main, linked} {
		for _, name := range []string{"in/a", "in/new", "inner", "new"} {
			r.write(name, "changed "+name)
		}
		r.touch("in/same", -time.Hour)
		r.git("mv", "in/leaves", "leaves")
		r.git("mv", "enters", "in/enters")
		r.sub("in").expect(Spec{}, "modified a", "added enters", "deleted leaves", "untracked new")
		r.commit()
		r.sub("in").expect(Spec{Base: "HEAD~..HEAD"}, "modified a", "added enters", "deleted leaves", "added new")
	}
}

func TestOnlyRegularFiles(t *testing.T) {
	needPOSIX(t)
	r := committed(t, map[string]string{"file": "f", "tolink": "t", "script": "s"})
	nest := func(dir string) {
		r.write(dir+"/x", "x")
		r.sub(dir).git("init")
		r.sub(dir).commit()
	}
	nest("module")
	r.must(os.Symlink("file", r.at("fromlink")))
	r.commit()
	nest("nested")
	r.write("module/x", "dirty")
	r.must(os.Remove(r.at("fromlink")))
	r.must(os.Remove(r.at("tolink")))
	r.must(os.Chmod(r.at("script"), 0o755))
	for _, name := range []string{"fromlink", "b", "y"} {
		r.write(name, name)
	}
	for name, target := range map[string]string{"a": "file", "c": "nowhere", "d": "nested", "tolink": "file", "z": "file"} {
		r.must(os.Symlink(target, r.at(name)))
	}
	set := r.expect(Spec{}, "untracked b", "added fromlink", "modified script", "deleted tolink", "untracked y")
	if want := []string{"module", "nested"}; !slices.Equal(set.Submodules, want) {
		t.Errorf("Submodules = %q", set.Submodules)
	}
	if set := r.expect(Spec{Base: "HEAD~.."}); !slices.Equal(set.Submodules, []string{"module"}) {
		t.Errorf("Submodules = %q", set.Submodules)
	}
}

func TestUnreadableFileStaysChanged(t *testing.T) {
	needPOSIX(t)
	r := committed(t, map[string]string{"a": "a", "b": "b", "c": "c"})
	r.write("b", "changed")
	r.must(os.Chmod(r.at("b"), 0))
	r.touch("a", -time.Hour)
	r.touch("c", -time.Hour)
	r.expect(Spec{}, "modified b")
}

func TestAutoCRLF(t *testing.T) {
	r := committed(t, map[string]string{"lf": "a\nb\n", "crlf": "c\r\nd\r\n", "moved": "m\n"})
	r.git("config", "core.autocrlf", "true")
	r.git("config", "core.safecrlf", "true")
	r.write("lf", "a\r\nb\r\n")
	r.touch("crlf", -time.Hour)
	r.must(os.Remove(r.at("moved")))
	r.write("there", "m\r\n")
	r.expect(Spec{}, "renamed moved>there")
}

func TestSettingsHaveNoEffect(t *testing.T) {
	needPOSIX(t)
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
			r.git("add", "d/racy")
			r.git("mv", "d/old", "d/new")
			r.write("d/new", strings.Repeat("line\n", 10))
			r.write("d/edited", "4\n")
			r.touch("d/touched", -time.Hour)
			r.write(".git/info/attributes", tt.attributes)
			marker := r.at(".git/marker")
			for key, value := range map[string]string{
				tt.key: "echo >'" + marker + "'; false", "diff.renames": "false", "diff.renameLimit": "1", "diff.noprefix": "true",
				"diff.orderFile": "nowhere", "color.ui": "always", "status.showUntrackedFiles": "no", "filter.x.required": "true",
			} {
				r.git("config", key, value)
			}

			set := r.sub("d").expect(Spec{}, "modified edited", "renamed old>new")
			if got := readAll(r, 100, set.Files[0].OldBlob); string(got[0].Data) != "1\n" {
				t.Errorf("old side = %+v", got)
			}
			if _, err := os.Stat(marker); err == nil {
				t.Fatal("the program ran")
			}

			r.git("config", "--unset", "diff.orderFile")
			r.git("config", "--unset", "filter.x.required")
			for _, args := range [][]string{{"diff"}, {"cat-file", "--filters", "HEAD:d/edited"}} {
				_ = exec.CommandContext(t.Context(), "git", append([]string{"-C", r.root}, args...)...).Run() // The program fails.
			}
			if _, err := os.Stat(marker); err != nil {
				t.Fatal("plain git does not run the program either, so the test shows nothing")
			}
		})
	}
}
