package remote

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

func (b *box) bash(command string) string {
	return call(b, Bash, `"timeout": 30, "command": `+string(args.Encode(command)))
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

func TestBackgroundChildNeitherHoldsTheCallNorDies(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	b.expect(b.bash("sleep 40 & echo $! >pid; echo hi"), "hi\n[box: exit status 0]")
	b.expect(b.bash("sleep 1; ps -o args= -p $(cat pid); kill $(cat pid)"), "sleep 40\n[box: exit status 0]")
	// More than sshd's ten sessions, had each stayed open.
	for range 12 {
		b.expect(b.bash("sleep 20 & echo $! >>pids"), "…[box: exit status 0]")
	}
	if b.bash("kill $(cat pids)"); b.server.Logins() != 1 {
		t.Errorf("%d connections, want 1", b.server.Logins())
	}
}

func TestTimeoutEndsTheCommand(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	b.expect(b.bash("true"), "…0]")
	b.expect(call(b, Bash, `"command": "trap 'touch tidied' TERM; echo so far; (trap '' TERM; sleep 4; touch marker) & wait", "timeout": 2`),
		"failed: so far\n[box: timed out after 2 s; the command's process group was killed]")
	b.expect(b.bash("sleep 3; ls"), "tidied\n[box: exit status 0]")
}

func TestProgressThenCancelOrCut(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	run := func(act func()) string {
		answer, err := Bash(ctx, b.Workspace, BashArgs{Command: "echo step; sleep 40", Timeout: 30}, func(message string) {
			if strings.HasPrefix(message, "step\n[box: running for ") {
				act()
			}
		})
		return fmt.Sprint(answer.Text, answer.Failed, err)
	}
	b.expect(run(b.server.Relay.Cut), "step\n[box: lost the connection to relayed…outcome is unknown and it was not repeated…]true <nil>")
	b.expect(run(cancel), "step\n[box: cancelled; the command's process group was killed]true <nil>")

	b.Target = sshd.Dead
	b.Host.Close()
	b.Host = NewHost(b.Workspace.Workspace)
	b.expect(b.bash("true"), "error: box: the command was not run: cannot connect to dead…")
}

func TestLongOutput(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", testenv.Isolate(t))
	saved := func() []string {
		cache, _ := os.UserCacheDir()
		files, _ := filepath.Glob(filepath.Join(cache, "sigrep", "output", "*"))
		return files
	}
	b := newBox(t, nil)
	got := b.bash("seq 3000")
	b.expect(got, numbers(1001, 3000)+"[this is the end of the output, 2000 of 3000 lines (13893 bytes in all); all of it is in "+saved()[0]+" on the local machine]\n[box: exit status 0]")
	if whole, _ := os.ReadFile(saved()[0]); string(whole) != numbers(1, 3000) {
		t.Errorf("saved %d bytes", len(whole))
	}
	got = b.bash("yes 中 | tr -d '\\n' | head -c 12000000")
	if b.expect(got, "…中\n[…1 of 1 line (12000000 bytes in all); its first 8 MiB is in …"); len(got) > maxBytes+500 {
		t.Errorf("%d bytes", len(got))
	}

	out := &output{}
	for range 400 {
		_, _ = out.Write(make([]byte, 64<<10))
	}
	for range 2 * savedFiles {
		if _, err := save("x"); err != nil {
			t.Fatal(err)
		}
	}
	if len(out.head) > maxSaved || len(out.tail) > 2*tailBytes || len(saved()) != savedFiles {
		t.Errorf("kept %d and %d bytes, and %d files", len(out.head), len(out.tail), len(saved()))
	}
}
