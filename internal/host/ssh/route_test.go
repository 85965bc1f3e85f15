//go:build unix

package ssh

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

// openMaster logs in as a user would, and then takes away the key, as a second factor does.
func openMaster(t *testing.T, server *sshd.Server) (isOpen func() bool) {
	dir, err := os.MkdirTemp(socketParent(), "master")
	if err != nil {
		t.Fatal(err)
	}
	server.Prepend(t, "ControlMaster auto", "ControlPath "+dir+"/%p")
	master := exec.CommandContext(t.Context(), "ssh", "-F", server.ConfigFile, "-N", sshd.Direct)
	if err := master.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = master.Wait() // it is killed
		os.RemoveAll(dir)
	})
	isOpen = func() bool {
		return exec.CommandContext(t.Context(), "ssh", "-F", server.ConfigFile, "-O", "check", sshd.Direct).Run() == nil
	}
	testenv.Await(t, "the master", isOpen)
	testenv.Write(t, filepath.Dir(server.ConfigFile), "user_key.pub", "")
	return isOpen
}

func TestUsersMasterIsUsedAndLeftOpen(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	isOpen := openMaster(t, server)
	port := Port{Local: freePort(t), Remote: greeter(t)}
	h := New(Config{Target: sshd.Direct, ConfigFile: server.ConfigFile, Ports: []Port{port}})
	defer h.Close()
	if got := output(t, h, sh("echo in")); got != "in\n" {
		t.Errorf("got %q", got)
	}
	if err := stat(t, h, "/"); err != nil {
		t.Errorf("SFTP: %v", err)
	}
	expectGreeting(t, port.Local)
	info, _ := h.Connect(t.Context())
	h.Close()
	if !info.Borrowed || !isOpen() || server.Logins() != 1 {
		t.Errorf("borrowed: %v; still open: %v; %d logins", info.Borrowed, isOpen(), server.Logins())
	}
	// The same account on another port has no master.
	_, err := dial(t, server, sshd.Relayed).Connect(t.Context())
	if err == nil || !strings.Contains(err.Error(), "logged in already with ControlMaster") {
		t.Errorf("without a master: %v", err)
	}
}

func TestAliasWithARemoteCommandIsRefused(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	server.Prepend(t, "RemoteCommand docker exec -it app bash -l", "RequestTTY yes", "StdinNull yes")
	_, err := dial(t, server, sshd.Direct).Connect(t.Context())
	if err == nil || !strings.Contains(err.Error(), `"exec": ["docker","exec","-i","app"]`) || server.Logins() != 0 {
		t.Errorf("got %v after %d logins", err, server.Logins())
	}
	h := New(Config{Target: sshd.Direct, ConfigFile: server.ConfigFile, Exec: []string{"env", "A=" + strings.ReplaceAll(odd, "\n", "")}})
	defer h.Close()
	if got := output(t, h, sh(`printf %s "$A"`)); got != strings.ReplaceAll(odd, "\n", "") {
		t.Errorf("with exec: %q", got)
	}
	for command, want := range map[string][]string{
		"kubectl exec -i -t pod -- /bin/sh": {"kubectl", "exec", "-i", "pod", "--"},
		"tmux new -A":                       nil,
		"cd /srv && exec bash":              nil,
	} {
		if got := prefixOf(command); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestPrefixThatFails(t *testing.T) {
	t.Parallel()
	for want, prefix := range map[string][]string{
		"starting no-such-program": {"no-such-program"},
		"(sh): no such container":  {"sh", "-c", "echo no such container >&2", "secret"},
		"as `docker exec -i` does": {"sh", "-c", `exec "$0" </dev/null`},
	} {
		h := New(Config{Exec: prefix})
		_, err := h.Connect(t.Context())
		h.Close()
		_, isTransport := errors.AsType[*TransportError](err)
		if !isTransport || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", prefix, err)
		}
	}
}

func listen(t *testing.T) (*net.TCPListener, int) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener, listener.Addr().(*net.TCPAddr).Port
}

func freePort(t *testing.T) int {
	listener, port := listen(t)
	listener.Close()
	return port
}

// greeter returns the port of a server that answers once its caller has finished.
func greeter(t *testing.T) int {
	listener, port := listen(t)
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			name, _ := io.ReadAll(caller)
			fmt.Fprintf(caller, "hello %s", name)
			caller.Close()
		}
	}()
	return port
}

func expectGreeting(t *testing.T, port int) {
	t.Helper()
	conn, err := net.DialTCP("tcp4", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "you")
	_ = conn.CloseWrite() // a failure shows in the answer
	if got, err := io.ReadAll(conn); string(got) != "hello you" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPorts(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	remote := greeter(t)
	works, inUse := Port{Local: freePort(t), Remote: remote}, Port{Local: remote, Remote: remote}
	h := New(Config{Target: sshd.Relayed, ConfigFile: server.ConfigFile, Ports: []Port{inUse, works}})
	defer h.Close()
	output(t, h, sh("true"))
	expectGreeting(t, works.Local)
	if failures := h.PortFailures(); len(failures) != 1 || failures[0].Port != inUse {
		t.Errorf("got %v", failures)
	}

	first, err := h.connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	server.Relay.Cut()
	<-first.life.Done()
	expectGreeting(t, works.Local)

	h.Close()
	again, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: works.Local})
	if err != nil {
		t.Fatalf("after Close: %v", err)
	}
	again.Close()
}
