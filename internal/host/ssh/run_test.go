//go:build unix

package ssh

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

// odd is harmless even if a shell did expand it.
const odd = "a b 'c' \"d\" $(echo e) `echo f` \\ %s * ! 中文\n-g"

func dial(t *testing.T, server *sshd.Server, target string) *Host {
	t.Helper()
	h := New(Config{Target: target, ConfigFile: server.ConfigFile})
	t.Cleanup(func() { h.Close() })
	return h
}

func sh(script string) host.Command {
	return host.Command{Name: "sh", Args: []string{"-c", script}}
}

func output(t *testing.T, h *Host, cmd host.Command) string {
	t.Helper()
	var out strings.Builder
	cmd.Stdout = &out
	if err := h.Run(t.Context(), cmd); err != nil {
		t.Errorf("%s %q: %v", cmd.Name, cmd.Args, err)
	}
	return out.String()
}

func TestRunAgreesWithLocal(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	testenv.Write(t, server.Home, odd+"/file", "")
	h := dial(t, server, sshd.Direct)
	binary := strings.Repeat("\x00\x1e\xff\n", 300_000) + "\x1e"
	for _, cmd := range []host.Command{
		{Name: "printf", Args: []string{"[%s]", odd, "", "~"}},
		{Name: "ls", Dir: odd},
		{Name: "sh", Args: []string{"-c", `echo "$A" "${HOME-unset}"`}, Env: []string{"A=" + odd, "HOME"}},
		{Name: "cat"},
		{Name: "cat", Args: []string{"-"}},
		{Name: "no-such-program"},
		sh("echo a; echo b >&2"),
		sh("echo a; echo b >&2; exit 255"),
		sh("exit 127"),
		sh("kill -9 $$"),
	} {
		run := func(run func(host.Command) error) (string, error) {
			var out strings.Builder
			if cmd.Stdout = &out; len(cmd.Args) == 1 {
				cmd.Stdin = strings.NewReader(binary)
			}
			err := run(cmd)
			return out.String(), err
		}
		want, wantErr := run(func(c host.Command) error { return host.Exec(t.Context(), server.Home, c) })
		got, err := run(func(c host.Command) error { return h.Run(t.Context(), c) })
		if got != want || fmt.Sprintf("%T %[1]v", err) != fmt.Sprintf("%T %[1]v", wantErr) {
			t.Errorf("%s %q: got %.80q, %v; want %.80q, %v", cmd.Name, cmd.Args, got, err, want, wantErr)
		}
	}
	if err := h.Run(t.Context(), host.Command{Name: "ls", Dir: "missing"}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("in a missing directory: %v", err)
	}
	if err := h.Run(t.Context(), sh("echo \x00")); err == nil {
		t.Error("a NUL passed")
	}
	failure := errors.New("no more input")
	if err := h.Run(t.Context(), host.Command{Name: "cat", Stdin: iotest.ErrReader(failure)}); !errors.Is(err, failure) {
		t.Errorf("with failing input: %v", err)
	}
	r, w := io.Pipe()
	r.CloseWithError(failure)
	if err := h.Run(t.Context(), host.Command{Name: "yes", Stdout: w}); !errors.Is(err, failure) {
		t.Errorf("with failing output: %v", err)
	}
	if server.Logins() != 1 {
		t.Errorf("%d connections, want 1", server.Logins())
	}
}

func TestMoreSessionsThanTheServerAllows(t *testing.T) {
	t.Parallel()
	h := dial(t, sshd.New(t, sshd.Options{Config: []string{"MaxSessions 3"}}), sshd.Direct)
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			if got := output(t, h, sh(fmt.Sprint("sleep 0.3; echo ", i))); got != fmt.Sprintln(i) {
				t.Errorf("run %d printed %q", i, got)
			}
		})
	}
	all.Wait()
}

// A beacon is a remote process that ignores polite signals, and holds a pipe
// open for as long as it lives.
type beacon struct {
	script  string
	up, out chan struct{}
}

func newBeacon(t *testing.T, h *Host) beacon {
	t.Helper()
	pipe := filepath.Join(t.TempDir(), "pipe")
	output(t, h, host.Command{Name: "mkfifo", Args: []string{pipe}})
	script := "(trap '' HUP TERM; echo before; exec sleep 900 >" + display.ShellWord(pipe) + ") & wait"
	b := beacon{script, make(chan struct{}), make(chan struct{})}
	go func() {
		if f, err := os.Open(pipe); err == nil {
			close(b.up)
			_, _ = io.Copy(io.Discard, f)
			f.Close()
			close(b.out)
		}
	}()
	return b
}

func (b beacon) expectDead(t *testing.T) {
	t.Helper()
	testenv.Await(t, "the remote process to end", func() bool {
		select {
		case <-b.out:
			return true
		default:
			return false
		}
	})
}

// timeout(1) puts itself in a process group of its own.
func TestCancelLetsACommandTidyUpAndEndsItsOtherGroups(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "pkill")
	testenv.Need(t, "timeout")
	server := sshd.New(t, sshd.Options{})
	h := dial(t, server, sshd.Direct)
	b := newBeacon(t, h)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { <-b.up; cancel() }()
	line := "trap 'true >tidied' TERM; timeout 900 sh -c " + display.ShellWord(b.script) + " & wait"
	if _, err := h.Shell(ctx, Line{Text: line}, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	b.expectDead(t)
	if _, err := os.Stat(server.Home + "/tidied"); err != nil {
		t.Error(err)
	}
}

func TestEveryEndKillsTheProcessGroup(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"cancel", "cancel with input", "cancel shell", "cut", "close"} {
		t.Run(end, func(t *testing.T) {
			t.Parallel()
			server := sshd.New(t, sshd.Options{})
			h := dial(t, server, sshd.Relayed)
			b := newBeacon(t, h)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			act, want := cancel, context.Canceled
			switch end {
			case "cut":
				act = server.Relay.Cut
			case "close":
				act, want = func() { h.Close() }, ErrClosed
			}
			go func() { <-b.up; act() }()
			cmd := sh(b.script)
			if end == "cancel with input" {
				cmd.Stdin = strings.NewReader("x")
			}
			var err error
			if end == "cancel shell" {
				var out bytes.Buffer
				_, err = h.Shell(ctx, Line{Text: b.script}, &out)
				if stop, ok := errors.AsType[*InterruptedError](err); !ok || !stop.Killed || out.String() != "before\n" {
					t.Errorf("got %q, %#v", &out, err)
				}
			} else {
				err = h.Run(ctx, cmd)
			}
			if end == "cut" && !IsLost(err) || end != "cut" && !errors.Is(err, want) {
				t.Errorf("got %v", err)
			}
			b.expectDead(t)
		})
	}
}

func TestProcess(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	h := dial(t, server, sshd.Relayed)
	if _, err := h.Start(t.Context(), host.Command{Name: "no-such-program"}); !errors.Is(err, host.ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
	start := func(script string) *Process {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		p, err := h.Start(ctx, sh(script))
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	first := start("cat")
	lines := bufio.NewReader(first)
	for i := range 3 {
		fmt.Fprintln(first, i)
		if line, err := lines.ReadString('\n'); line != fmt.Sprintln(i) {
			t.Fatalf("got %q, %v", line, err)
		}
	}
	server.Relay.Cut()
	if err := first.Wait(); !IsLost(err) {
		t.Errorf("after a cut: %v", err)
	}
	b := newBeacon(t, h)
	second := start(b.script)
	<-b.up
	second.Close()
	b.expectDead(t)
}
