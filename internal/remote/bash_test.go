//go:build unix

package remote

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
	"github.com/sigrep/sigrep/internal/workspaces"
)

func (b *box) bash(command string) string {
	return call(b, Bash, `"command": `+string(args.Encode(command)))
}

func TestBash(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	for command, want := range map[string]string{
		"echo a; echo b >&2; pwd": "a\nb\nHOME/app\n[box: exit status 0]",
		"exit 7":                  "failed: (no output)\n[box: exit status 7]",
		"printf a; exit 255":      "failed: a\n[box: exit status 255]",
		"cat; test -t 1 || echo $GIT_PAGER $GIT_TERMINAL_PROMPT": "cat 0\n[box: exit status 0]",
		"cat <<'E'\n'a' \"b\" $(echo c) \\ 中文\nE":                "'a' \"b\" $(echo c) \\ 中文\n[box: exit status 0]",
		`printf '\033[31mred\033[0m\r\n\033]0;title\a\377\000'`:  "red\n\\x1b]0;title\\x07\\xff\\x00\n[box: exit status 0]",
		"trap 'kill 0' EXIT; echo a":                             "failed: a\n[box: exit status 143]",
		"sh -c 'kill -INT $$; echo deaf'":                        "failed: (no output)\n[box: exit status 130]",
		"-x":                                                     "failed: …-x: …not found\n[box: exit status 127]",
		"echo '" + strings.Repeat("'''x", 25_000) + "' | wc -l":  "…1\n[box: exit status 0]",
		strings.Repeat("x", maxCommand+1):                        "error: …over the limit…",
	} {
		b.expect(b.bash(command), want)
	}
}

func TestChildThatIsLeftRunning(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	b.expect(b.bash("sleep 900 & echo $! >pid; echo hi"), "hi\n[…will die when it next prints…background…]\n[box: exit status 0]")
	b.expect(b.bash("sleep 900 >log 2>&1 & echo $! >>pids"), "(no output)\n[box: exit status 0]")
	// More than sshd's ten sessions, had each stayed open.
	for range 11 {
		b.expect(b.bash("sleep 900 & echo $! >>pids"), "…[box: exit status 0]")
	}
	b.expect(b.bash("ps -o args= -p $(cat pid); kill $(cat pid pids)"), "sleep 900\n[box: exit status 0]")
	if b.server.Logins() != 1 {
		t.Errorf("%d connections, want 1", b.server.Logins())
	}
}

func TestTimeoutEndsTheCommand(t *testing.T) {
	eachBox(t, func(_ *testing.T, b *box) {
		b.expect(call(b, Bash, `"command": "sleep 900", "timeout": 0.5`), "failed: (no output)\n[box: timed out after 0.5 s; …killed…")
		b.expect(b.bash("echo alive"), "alive\n[box: exit status 0]")
	})
}

func TestProgressLinesAreFolded(t *testing.T) {
	const note = "[lines that were redrawn show only their last state]\n"
	for printed, want := range map[string]string{
		"a\r\nb\n\n":                                     "a\nb\n\n",
		"\r1%\r50%\r100%, done.\nnext\n":                 "100%, done.\nnext\n" + note,
		"1%\x1b[K\r2%\x1b[K\r":                           "2%\n" + note,
		"busy\r    \r\x1b[2K\n":                          "busy\n",
		"start\n" + strings.Repeat("x\r", 1<<19) + "end": "start\nend\n" + note,
	} {
		for _, size := range []int{1, 3, len(printed)} {
			out := &output{}
			for piece := range slices.Chunk([]byte(printed), size) {
				_, _ = out.Write(piece)
			}
			if got := words(out.reply(t.Context(), false)) + "\n"; got != want {
				t.Errorf("%.40q in pieces of %d: got %.80q, want %q", printed, size, got, want)
			}
		}
	}
}

func TestEnvAndInit(t *testing.T) {
	t.Parallel()
	const value = "a 'b' \"c\" $HOME $(echo d) `echo e` \\ \n*"
	b := newBox(t, map[string]string{"activate": "greet() { echo hello; }\n", "sub/x": ""}, func(w *workspaces.Workspace) {
		w.Env, w.Init = map[string]string{"VALUE": value, "TERM": "mine", "UID": "7"}, ". ./activate"
	})
	b.expect(call(b, Bash, `"command": "greet; pwd; printf '%s\\n' \"$VALUE\" $TERM $LINENO", "cwd": "sub"`),
		"hello\nHOME/app/sub\n"+value+"\nmine\n1\n[box: exit status 0]")
	id := b.startJob(`greet; printf '%s\n' "$VALUE"`)
	b.expect(b.wait(id), "hello\n"+value+"\n[…exit status 0]")
	b.expect(b.bash("rm activate"), "…0]")
	b.expect(b.bash("touch ran"), "failed: …init failed with status 1, so the command was not run\n[box: exit status 1]")
	b.expect(b.file("ran"), "(missing)")
}

func TestProgressThenCancelOrCut(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	run := func(act func()) string {
		answer, err := Bash(ctx, b.Workspace, BashArgs{Command: "echo step; sleep 900"}, func(news Reply) {
			if strings.HasPrefix(words(news), "step\n[box: running for ") {
				act()
			}
		})
		return fmt.Sprint(words(answer), answer.Failed, err)
	}
	b.expect(run(b.server.Relay.Cut), "step\n[box: lost the connection to relayed…outcome is unknown and it was not repeated…]true <nil>")
	b.expect(run(cancel), "step\n[box: cancelled; the command's process group was killed]true <nil>")

	b.Target = sshd.Dead
	b.start(b.Workspace.Workspace)
	b.expect(b.bash("true"), "error: box: the command was not run: cannot connect to dead…")
}

func TestLongOutput(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	b.Redactor, _ = redact.New([]string{"swordfish"})
	savedIn := func(answer string) string {
		_, rest, _ := strings.Cut(answer, " is in ")
		path, _, _ := strings.Cut(rest, " on box ")
		return path
	}
	got := b.bash("echo swordfish; seq 2 3000")
	b.expect(got, numbers(1001, 3000)+"[this is the end of the output, 2000 of 3000 lines (13901 bytes in all); all of it is in …]\n[box: exit status 0]")
	first := savedIn(got)
	dir := filepath.Dir(first)
	if whole, _ := os.ReadFile(first); string(whole) != "[redacted]\n"+numbers(2, 3000) {
		t.Fatalf("saved %d bytes in %s", len(whole), first)
	}
	b.expect(call(b, Read, `"offset": 2, "limit": 1, "path": `+string(args.Encode(first))), "2\n…")
	b.expect(b.bash("ls -ld "+dir+" "+first), "drwx------…\n-rw-------…")

	b.Redactor = nil
	got = b.bash("yes 中 | tr -d '\\n' | head -c 12000000")
	b.expect(got, "…中\n[…1 of 1 line (12000000 bytes in all); its first 8 MiB is in …")
	for range 9 {
		b.bash("seq 2001")
	}
	if files, _ := filepath.Glob(dir + "/*"); len(files) != 10 || slices.Contains(files, first) {
		t.Errorf("kept %v", files)
	}

	for _, end := range []func(){b.server.Relay.Cut, func() { b.Host.Close() }} {
		b.bash("true") // this one may be the first to learn of a cut
		path := savedIn(b.bash("seq 2001"))
		b.expect(b.bash("wc -l <"+path), "…2001\n[box: exit status 0]")
		end()
		testenv.Await(t, "the saved output to end with its connection", func() bool {
			_, err := os.Stat(filepath.Dir(path))
			return err != nil
		})
	}
}

func TestEndlessOutputTakesBoundedMemory(t *testing.T) {
	out := &output{}
	for range 400 {
		_, _ = out.Write(make([]byte, 64<<10))
	}
	if len(out.head) > maxSaved || len(out.tail) > 2*tailBytes {
		t.Errorf("kept %d and %d bytes", len(out.head), len(out.tail))
	}
}
