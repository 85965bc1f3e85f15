//go:build unix

package shell_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/engine/shell"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

const maxFileSize = 20 << 10

// A machine is a directory here, with only some programs on its PATH.
type machine struct {
	filterLarge bool
	root, bin   string
	trips       atomic.Int32
}

var standard = strings.Fields("sh cat find grep head ls printf readlink stat")

func newMachine(t *testing.T, root string, extra ...string) *machine {
	m := &machine{root: root, bin: t.TempDir()}
	for _, program := range slices.Concat(standard, extra) {
		m.link(t, program, program)
	}
	return m
}

// link puts a program on the PATH under a name.
func (m *machine) link(t *testing.T, program, name string) {
	if err := os.Symlink(testenv.Need(t, program), filepath.Join(m.bin, name)); err != nil {
		t.Fatal(err)
	}
}

// replace puts a script in a program's place. $real is the program.
func (m *machine) replace(t *testing.T, program, script string) {
	path := filepath.Join(m.bin, program)
	script = fmt.Sprintf("#!/bin/sh\nreal=%s\n%s\n", testenv.Need(t, program), script)
	if err := errors.Join(os.Remove(path), os.WriteFile(path, []byte(script), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func (m *machine) Run(ctx context.Context, cmd host.Command) error {
	m.trips.Add(1)
	if cmd.Env = append(cmd.Env, "PATH="+m.bin); cmd.Name == "/bin/sh" {
		cmd.Name = filepath.Join(m.bin, "sh")
	}
	return host.Exec(ctx, m.root, cmd)
}

func (m *machine) open(t *testing.T) *shell.Host {
	t.Helper()
	h, err := shell.Open(t.Context(), m, shell.Options{MaxFileSize: maxFileSize, FilterLarge: m.filterLarge})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// eachHost runs a test with ripgrep, with grep, with a grep that has no -a, and
// with BusyBox for every standard program.
func eachHost(t *testing.T, root string, test func(*testing.T, *machine)) {
	t.Run("ripgrep", func(t *testing.T) { test(t, newMachine(t, root, "git", "rg")) })
	t.Run("grep", func(t *testing.T) { test(t, newMachine(t, root, "git")) })
	t.Run("plain grep", func(t *testing.T) {
		m := newMachine(t, root, "git")
		m.replace(t, "grep", `case " $* " in *" -a "*) exit 2; esac; exec $real "$@"`)
		test(t, m)
	})
	t.Run("busybox", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("BusyBox is for Linux")
		}
		m := &machine{root: root, bin: t.TempDir()}
		for _, name := range standard {
			m.link(t, "busybox", name)
		}
		m.link(t, "git", "git")
		test(t, m)
	})
}

func local(t *testing.T, root string) (*guard.Guard, *native.Engine) {
	g, w := enginetest.Walker(t, root)
	return g, native.New(w, maxFileSize)
}

func agree(t *testing.T, what string, here, there search.Engine, q search.Query) (rows []string) {
	t.Helper()
	want, wantSeen := enginetest.Search(t, here, q)
	got, seen := enginetest.Search(t, there, q)
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
	if got, want := enginetest.Account(seen), enginetest.Account(wantSeen); got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
	return want
}

func utf16(bom bool, text string) string {
	var out []byte
	if bom {
		text = "\uFEFF" + text
	}
	for _, r := range text {
		out = append(out, byte(r), byte(r>>8))
	}
	return string(out)
}

func awkwardTree(t *testing.T) string {
	home := testenv.Isolate(t)
	testenv.Write(t, home, ".config/git/ignore", "*.global\n")
	files := map[string]string{
		".gitignore": "*.log\nbuild/\n", "a/b/c/d/.ignore": "deep*\n",
		"crlf.txt": "needle\r\nend\r\n", "upper.txt": "NEEDLE ÉTÉ \u212Aelvin\n", "bom.txt": "\uFEFFneedle first\n",
		"wide.txt": utf16(true, "a needle\n"), "wide-cjk.txt": utf16(true, "中文"), "unmarked.txt": utf16(false, "needle\n"),
		"gbk.txt": "needle \xd6\xd0\xce\xc4\n", "latin1.txt": "caf\xe9 au lait\n", "cr.txt": "one\rtwo\n", "empty": "",
		"early.bin": "\x00needle", "later.bin": strings.Repeat("x", 4000) + "\x00needle", "late-nul.txt": strings.Repeat("x\n", 5000) + "\x00 needle\n",
		"large.txt": strings.Repeat("needle\n", 4000), "large.bin": strings.Repeat("\x00", maxFileSize+1), "exact.txt": strings.Repeat("e", maxFileSize),
	}
	for _, name := range []string{
		"tracked.log", "loose.log", "x.global", "x.excluded", "build/kept/one/two/three.txt", "build/loose.txt", "a/b/c/d/e/f.txt", "a/b/c/d/deep.txt",
		"node_modules/m/i.js", "a/b/c/d/node_modules/kept/i.js", "nested/n.log", ".env", ".ssh/config", ".hidden/h.txt",
		"-e", "it's $(touch ran) `touch ran`.txt", "line\nbreak/in\nside.txt", `back\slash *.txt`, "中文/文件.txt", "a: b.txt",
	} {
		files[name] = "a needle\n"
	}
	root := testenv.Tree(t, files)
	testenv.Git(t, root, "init")
	testenv.Git(t, filepath.Join(root, "nested"), "init")
	testenv.Write(t, root, ".git/info/exclude", "*.excluded\n")
	testenv.Git(t, root, "add", "-f", "tracked.log", "build/kept", "a/b/c/d/node_modules")
	outside := testenv.Tree(t, map[string]string{"secret.txt": "needle\n"})
	for name, target := range map[string]string{"out": outside, "in": "a/b", "env": ".env", "loop": "loop", "nowhere": "gone", "a/up": "../crlf.txt"} {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Mkfifo(filepath.Join(root, "fifo"), 0o644); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestSearchAgreesWithNative(t *testing.T) {
	root := awkwardTree(t)
	_, here := local(t, root)
	insensitive := match.Options{Case: match.Insensitive}
	eachHost(t, root, func(t *testing.T, m *machine) {
		tree := m.open(t).Tree()
		for _, c := range []struct {
			pattern  string
			opts     match.Options
			encoding string
			scope    search.Scope
			binary   bool
		}{
			{pattern: "needle"}, {pattern: "^needle$"}, {pattern: "^needle first"}, {pattern: "中文"}, {pattern: `^\w{3}$`}, {pattern: `(?<=a )needle`},
			{pattern: "été", opts: insensitive}, {pattern: "kelvin", opts: insensitive}, {pattern: `needle\nend`, opts: match.Options{Multiline: true}},
			{pattern: "needle 中文", encoding: "gbk"}, {pattern: "中文", encoding: "gbk"}, {pattern: "needle", encoding: "utf-16le"},
			{pattern: "caf. au"}, {pattern: `^\w{3}. \w\w `}, {pattern: `one\stwo`}, {pattern: "one.two", encoding: "gbk"},
			{pattern: "needle", binary: true},
			{pattern: "needle", scope: search.Scope{Ignored: true}},
			{pattern: "needle", scope: search.Scope{Globs: []string{"*.txt"}, Excludes: []string{"build"}, SkipHidden: true}},
			{pattern: "needle", scope: search.Scope{Targets: []guard.Target{{Path: "node_modules", IsDir: true}, {Path: "a/b/c/d", IsDir: true}, {Path: "early.bin"}, {Path: "large.txt"}}}},
		} {
			q := enginetest.Query(t, c.pattern, c.opts)
			q.Scope, q.Encoding, q.Binary = c.scope, enginetest.Encoding(t, c.encoding), c.binary
			if len(agree(t, fmt.Sprintf("%+v", c), here, tree, q)) == 0 {
				t.Errorf("%+v finds nothing, and so tests little", c)
			}
		}
	})
	if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
		t.Error("a file's name was run as a command")
	}
}

func TestALargeFileWithoutAMatchIsNoLoss(t *testing.T) {
	hay := strings.Repeat("hay\n", maxFileSize)
	root := testenv.Tree(t, map[string]string{
		"hay.txt": hay, "needle.txt": hay + "needle\n", "wide.txt": utf16(true, hay+"needle\n"), "large.bin": "\x00" + hay,
	})
	eachHost(t, root, func(t *testing.T, m *machine) {
		m.filterLarge = true
		_, seen := enginetest.Search(t, m.open(t).Tree(), enginetest.Query(t, "needle", match.Options{}))
		want := []search.Miss{{Path: "needle.txt"}, {Path: "wide.txt"}}
		if !slices.Equal(seen.Missed[search.TooLarge], want) || seen.Scanned != 1 || seen.Skipped[search.Binary] != 1 {
			t.Errorf("coverage %+v", seen)
		}
	})
}

func TestRandomPatternsAgree(t *testing.T) {
	testenv.Isolate(t)
	rng := rand.New(rand.NewPCG(7, 7))
	some := func(n int, from ...string) (s string) {
		for range n {
			s += from[rng.IntN(len(from))]
		}
		return s
	}
	files := map[string]string{}
	for i := range 12 {
		files[fmt.Sprint(i)] = some(12, "ab", "AB", "k", "\u212A", "ſ", "é", "É", "-", " ", "\n", "\r\n", "\r", "\xe9", "*")
	}
	root := testenv.Tree(t, files)
	_, here := local(t, root)
	there := map[string]search.Engine{"grep": newMachine(t, root).open(t).Tree(), "ripgrep": newMachine(t, root, "rg").open(t).Tree()}
	for range 60 {
		pattern := some(1+rng.IntN(3), "ab", "K", "s", "é", "-", `\*`, "(ab|É)", "k?", `\b`, ".", `\s`, "[ké]", "$")
		opts := match.Options{Case: match.Case(rng.IntN(3)), Multiline: rng.IntN(2) == 0}
		for name, tree := range there {
			agree(t, fmt.Sprintf("%s: %q %+v", name, pattern, opts), here, tree, enginetest.Query(t, pattern, opts))
		}
	}
}

func TestListResolveAndReadAgree(t *testing.T) {
	root := awkwardTree(t)
	eachHost(t, root, func(t *testing.T, m *machine) { listResolveAndRead(t, root, m.open(t).Tree()) })
}

func listResolveAndRead(t *testing.T, root string, tree *shell.Tree) {
	g, here := local(t, root)
	want, _ := enginetest.List(t, here, search.Listing{Stat: true})
	got, _ := enginetest.List(t, tree, search.Listing{Stat: true})
	for path, f := range want {
		if f.Version = 0; got[path] != f || len(got) != len(want) {
			t.Errorf("listed %+v among %d, want %+v among %d", got[path], len(got), f, len(want))
		}
	}
	source := host.Local{Guard: g, MaxFileSize: maxFileSize}
	for _, name := range []string{
		".", "a/b", "in", "in/c/d/e/f.txt", "a/up", "out", "out/secret.txt", "out/missing", "env", ".env", ".git/config", "loop", "nowhere", "fifo", "..",
		"/etc/passwd", "~/x", root + "/crlf.txt", "crlf.txt/x", "clrf.txt", "a/b/c/d/e/g.txt", "-e", "line\nbreak/in\nside.txt", "large.txt", "exact.txt",
	} {
		if got, want := fmt.Sprint(tree.Resolve(t.Context(), name)), fmt.Sprint(g.Resolve(name)); got != want {
			t.Errorf("Resolve(%q) = %s, want %s", name, got, want)
		}
		got, err := tree.ReadFile(t.Context(), name)
		want, wantErr := source.ReadFile(t.Context(), name)
		if (err == nil) != (wantErr == nil) && name != "fifo" || err == nil && string(got) != string(want) {
			t.Errorf("ReadFile(%q) = %.20q, %v; want %.20q, %v", name, got, err, want, wantErr)
		}
	}
}

func TestRoundTripsDoNotGrowWithFiles(t *testing.T) {
	testenv.Isolate(t)
	files := map[string]string{".gitignore": "*.log\n", "a.log": "", "image": "\x00"}
	for i := range 1500 {
		files[fmt.Sprintf("d%d/e/f/g/%s%d.txt", i%30, strings.Repeat("long", 30), i)] = []string{"needle\n", "hay\n", "hay\n", "hay\n", "hay\n"}[i%5]
	}
	root := testenv.Tree(t, files)
	testenv.Git(t, root, "init")
	_, here := local(t, root)
	m := newMachine(t, root, "git")
	host := m.open(t)
	for _, most := range []int32{7, 5} { // the second search knows what to ask
		m.trips.Store(0)
		if agree(t, "needle", here, host.Tree(), enginetest.Query(t, "needle", match.Options{})); m.trips.Load() > most {
			t.Errorf("%d round trips, want at most %d", m.trips.Load(), most)
		}
	}

	_, err := host.Tree().Search(t.Context(), enginetest.Query(t, `\w{9}`, match.Options{}), nil)
	if beyond, ok := errors.AsType[*shell.BeyondError](err); !ok || !beyond.RipgrepHelps {
		t.Errorf("a pattern with no literal: got %v, want an error that ripgrep would mend", err)
	}
}

func TestFailingProgramsNeverMeanNothing(t *testing.T) {
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{"a.txt": "needle\n"})
	q := enginetest.Query(t, "needle", match.Options{})
	for _, failure := range []string{"exit 2", "echo a.txt", "echo grep: out of memory >&2; exit 2", "kill -KILL $$", "echo 'grep: ./a.txt: Input/output error' >&2; exit 2"} {
		m := newMachine(t, root)
		m.replace(t, "grep", failure)
		if rows, _ := enginetest.Search(t, m.open(t).Tree(), q); len(rows) != 1 {
			t.Errorf("grep does %q: got %q", failure, rows)
		}
	}
	for _, program := range []string{"find", "head"} {
		m := newMachine(t, root)
		m.replace(t, program, "exit 1")
		if _, seen := enginetest.Search(t, m.open(t).Tree(), q); seen.Complete() {
			t.Errorf("%s fails, and the search is complete", program)
		}
	}
}

func TestHiddenFilesAreNeverGivenToAProgram(t *testing.T) {
	root := awkwardTree(t)
	m, log := newMachine(t, root, "rg"), filepath.Join(t.TempDir(), "log")
	for _, program := range []string{"rg", "grep", "head"} {
		m.replace(t, program, `printf '%s\n' "$@" >>`+log+`; exec $real "$@"`)
	}
	// Without git, nothing is known to be tracked.
	_, seen := enginetest.Search(t, m.open(t).Tree(), enginetest.Query(t, "needle", match.Options{}))
	if len(seen.Notes) != 1 || !strings.Contains(fmt.Sprint(seen.Notes[0]), "git is not installed") {
		t.Errorf("notes: %q", seen.Notes)
	}
	given, _ := os.ReadFile(log)
	for name, want := range map[string]bool{"crlf.txt": true, ".env": false, ".ssh": false, "secret.txt": false, "loose.log": false, "x.excluded": false} {
		if strings.Contains(string(given), name) != want {
			t.Errorf("%s was given to a program: %v", name, !want)
		}
	}
}

func TestUnreadableIsPartial(t *testing.T) {
	if !testenv.Unprivileged(t) {
		return
	}
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{"a.txt": "needle", "shut.txt": "needle", "shut/a.txt": "needle", "a/b/c/d/shut/a.txt": "needle"})
	for _, name := range []string{"shut.txt", "shut", "a/b/c/d/shut"} {
		if err := os.Chmod(filepath.Join(root, name), 0); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Chmod(filepath.Join(root, name), 0o755) })
	}
	_, here := local(t, root)
	eachHost(t, root, func(t *testing.T, m *machine) {
		agree(t, "needle", here, m.open(t).Tree(), enginetest.Query(t, "needle", match.Options{}))
	})
}

func TestMemoryLastsOneCall(t *testing.T) {
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{".env": "secret"})
	m := newMachine(t, root)
	there, q := m.open(t), enginetest.Query(t, "needle", match.Options{})
	for round := range 2 {
		want := map[string]string{"a.txt": fmt.Sprint("needle", round), "b.txt": fmt.Sprint("hay", round), "c.txt": "straw", fmt.Sprint("new", round): "needle"}
		for name, text := range want {
			testenv.Write(t, root, name, text)
		}
		ctx, tree := t.Context(), there.Tree()
		if seen, err := tree.Search(ctx, q, func(*search.Hit) error { return nil }); err != nil || seen.Matched != 2+round {
			t.Fatalf("got %+v, %v", seen, err)
		}
		m.trips.Store(0)
		host.ReadAhead(ctx, tree, []string{"b.txt", "c.txt", ".env"})
		want[".env"], want["missing.json"] = "", ""
		for name, text := range want {
			if data, _ := tree.ReadFile(ctx, name); string(data) != text {
				t.Errorf("%s is %q, want %q", name, data, text)
			}
		}
		if m.trips.Load() != 1 {
			t.Errorf("reading took %d round trips", m.trips.Load())
		}
	}
}

func TestDeadlineIsPartial(t *testing.T) {
	testenv.Isolate(t)
	tree := newMachine(t, testenv.Tree(t, map[string]string{"a.txt": "needle\n"})).open(t).Tree()
	ctx, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	seen, err := tree.Search(ctx, enginetest.Query(t, "needle", match.Options{}), nil)
	if err != nil || !seen.TimedOut || seen.Skipped[search.Unreadable] > 0 {
		t.Errorf("got %+v, %v", seen, err)
	}
}
