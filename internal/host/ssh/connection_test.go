//go:build unix

package ssh

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pkg/sftp"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

func TestLoginShellsWithNoisyStartUpFiles(t *testing.T) {
	t.Parallel()
	const noise = "echo welcome; printf 'no newline'; echo warning >&2\n"
	const profile = noise + "export PATH=$HOME/login-bin:$PATH\n"
	for shell, files := range map[string]map[string]string{
		"bash": {".bashrc": noise, ".bash_profile": profile},
		"dash": {".profile": profile},
		"zsh":  {".zshenv": noise, ".zprofile": profile},
		"fish": {".config/fish/config.fish": noise + "if status is-login; set -x PATH $HOME/login-bin $PATH; end\n"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			server := sshd.New(t, sshd.Options{Shell: shell})
			for path, content := range files {
				testenv.Write(t, server.Home, path, content)
			}
			// Without this, fish starts a program in the background to fill it.
			testenv.Write(t, server.Home, ".local/share/fish/generated_completions/none", "")
			testenv.Write(t, server.Home, odd+"/file", "text")
			if err := os.Symlink(odd, filepath.Join(server.Home, "link")); err != nil {
				t.Fatal(err)
			}
			h := New(Config{Target: sshd.Direct, ConfigFile: server.ConfigFile, Cwd: "~/link"})
			defer h.Close()
			info, err := h.Connect(t.Context())
			if err != nil || info.Cwd != server.Home+"/"+odd || info.Home != server.Home {
				t.Fatalf("got %+v, %v", info, err)
			}
			env, err := h.Environment(t.Context())
			if err != nil || !strings.HasPrefix(env.Path, server.Home+"/login-bin:") {
				t.Fatalf("got %+v, %v", env, err)
			}
			var out strings.Builder
			exit, err := h.Shell(t.Context(), Line{Text: `cat file; echo "$PATH" >&2; printf %s ` + display.ShellWord(odd) + "; exit 7"}, &out)
			if exit.Status != 7 || err != nil || out.String() != "text"+env.Path+"\n"+odd {
				t.Errorf("got %q, %+v, %v", &out, exit, err)
			}
			if err := h.Run(t.Context(), sh("echo mine >&2; exit 1")); err == nil || err.Error() != "sh exited with status 1: mine" {
				t.Errorf("got %v", err)
			}
			if err := stat(t, h, info.Cwd+"/file"); err != nil {
				t.Errorf("through SFTP: %v", err)
			}
		})
	}
}

func TestConnectionFailures(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{NoSFTP: true})
	h := dial(t, server, sshd.Jumped)
	if server.Logins() != 0 {
		t.Error("connected before the first use")
	}
	if err := stat(t, h, "/"); !errors.Is(err, ErrNoSFTP) {
		t.Errorf("without SFTP: %v", err)
	}
	for target, want := range map[string]string{sshd.Dead: "cannot connect to dead: ", "-V": "cannot connect to -V: "} {
		err := dial(t, server, target).Run(t.Context(), sh("true"))
		if failure, ok := errors.AsType[*TransportError](err); !ok || failure.Lost || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "OpenSSH_") {
			t.Errorf("%s: %v", target, err)
		}
	}
	lost := New(Config{Target: sshd.Direct, ConfigFile: server.ConfigFile, Cwd: "missing"})
	defer lost.Close()
	if _, err := lost.Connect(t.Context()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with a missing cwd: %v", err)
	}
	testenv.Write(t, filepath.Dir(server.ConfigFile), "known_hosts", "")
	if _, err := dial(t, server, sshd.Direct).Connect(t.Context()); err == nil || !strings.Contains(err.Error(), "Host key verification failed") {
		t.Errorf("with an unknown host key: %v", err)
	}
	if got := output(t, h, sh("echo alive")); got != "alive\n" {
		t.Errorf("through the jump host: %q", got)
	}
}

func TestHalfDeadLink(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	h := dial(t, server, sshd.Relayed)
	output(t, h, sh("true"))
	server.Relay.Freeze()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sent := server.Relay.Sent()
	go func() {
		testenv.Await(t, "the command to be sent", func() bool { return server.Relay.Sent() > sent })
		cancel()
	}()
	_, err := h.Shell(ctx, Line{Text: "echo first >>log"}, io.Discard)
	if stop, ok := errors.AsType[*InterruptedError](err); !ok || stop.Killed {
		t.Errorf("got %#v, want an unconfirmed interruption", err)
	}
	if got := output(t, h, sh("echo second >>log; cat log")); got != "second\n" {
		t.Errorf("the next call printed %q", got)
	}
}

func TestCommandIsNotRepeatedAfterACut(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	testenv.Write(t, server.Home, ".profile", "echo login >>$HOME/log")
	h := dial(t, server, sshd.Relayed)
	b := newBeacon(t, h)
	go func() { <-b.up; server.Relay.Cut() }()
	if err := h.Run(t.Context(), sh("echo ran >>log; "+b.script)); !IsLost(err) {
		t.Errorf("got %v", err)
	}
	if got := output(t, h, sh("cat log")); got != "login\nran\n" {
		t.Errorf("discovery and the command should each run once; the log is %q", got)
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	server := sshd.New(t, sshd.Options{})
	long := filepath.Join(t.TempDir(), strings.Repeat("d", 100))
	testenv.Write(t, long, "file", "")
	t.Setenv("TMPDIR", long)
	h := dial(t, server, sshd.Jumped)
	if err := stat(t, h, long+"/file"); err != nil {
		t.Fatal(err)
	}
	p, err := h.Start(t.Context(), sh("cat"))
	if err != nil {
		t.Fatal(err)
	}
	socket := h.conn.route.socket
	if _, err := os.Stat(socket); err != nil || len(socket)+17 >= 104 || server.Logins() != 1 {
		t.Errorf("socket %s (%v) after %d logins", socket, err, server.Logins())
	}
	h.Close()
	<-p.Done()
	if _, err := os.Stat(filepath.Dir(socket)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket's directory: %v", err)
	}
	if _, err := h.Connect(t.Context()); !errors.Is(err, ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
	testenv.Await(t, "every ssh to end", func() bool {
		all, err := exec.CommandContext(t.Context(), testenv.Need(t, "ps"), "-A", "-ww", "-o", "args").Output()
		return err == nil && !strings.Contains(string(all), server.ConfigFile)
	})
}

func stat(t *testing.T, h *Host, path string) error {
	_, err := SFTP(t.Context(), h, func(c *sftp.Client) (fs.FileInfo, error) { return c.Stat(path) })
	return err
}

func TestStreamFindsMessagesHoweverItIsSplit(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	mark := string(newStream(nil).mark)
	for i := range 500 {
		data := func() (s string) {
			for range r.IntN(5) {
				s += mark[:r.IntN(len(mark))] + "\x00\n"[:r.IntN(3)]
			}
			return s
		}
		before, after := data(), data()
		var in io.Reader = strings.NewReader(before + mark + "exit 3\x00" + after)
		if i%2 == 0 {
			in = iotest.OneByteReader(in)
		}
		s := newStream(in)
		s.mark = []byte(mark)
		var first, second strings.Builder
		message, err := s.next(&first)
		_, end := s.next(&second)
		if message != "exit 3" || err != nil || !errors.Is(end, io.EOF) || first.String() != before || second.String() != after {
			t.Fatalf("%q, %q: got %q, %q, %q, %v, %v", before, after, &first, message, &second, err, end)
		}
	}
}
