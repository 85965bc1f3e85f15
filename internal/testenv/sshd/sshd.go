// Package sshd gives tests and benchmarks a real OpenSSH server on 127.0.0.1,
// with throwaway keys, a home directory and a client config of its own. Nothing
// in the user's ~/.ssh is read or written. A Relay makes the link slow or cuts
// it, and a Container is a machine with nothing but BusyBox.
package sshd

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// The targets that a Server's client config defines.
const (
	Direct  = "direct"
	Relayed = "relayed" // through the Server's Relay
	Jumped  = "jumped"  // through a jump host
	Dead    = "dead"    // a port that hangs up at once
)

// Options change a Server from the default.
type Options struct {
	Shell  string   // the login shell; the default is /bin/sh
	NoSFTP bool     // offer no SFTP subsystem
	Config []string // further lines of sshd_config
}

// A Server is a listening sshd. Sessions run as the current user.
type Server struct {
	ConfigFile string // for ssh -F
	Home       string // $HOME in a session, and where it starts
	TempDir    string // $TMPDIR in a session
	Relay      *Relay

	dir       string
	program   string
	logins    atomic.Int64
	listeners []net.Listener
	stopping  chan struct{}
	running   sync.WaitGroup
}

// New starts a Server that lasts as long as the test.
func New(t testing.TB, opts Options) *Server {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the test server needs a Unix sshd")
	}
	testenv.Need(t, "ssh")
	testenv.Need(t, program())
	if opts.Shell != "" {
		opts.Shell = testenv.Need(t, opts.Shell)
	}
	s, err := Start(testenv.Tree(t, nil), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.Close()
		if t.Failed() {
			log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
			t.Logf("sshd's log ends:\n%s", log[max(len(log)-2000, 0):])
		}
	})
	return s
}

// program finds sshd, which is seldom on an ordinary user's PATH.
func program() string {
	path, _ := exec.LookPath("sshd")
	return cmp.Or(path, "/usr/sbin/sshd")
}

// Start starts a Server that keeps its files in dir, an absolute path.
func Start(dir string, opts Options) (_ *Server, err error) {
	s := &Server{
		ConfigFile: filepath.Join(dir, "ssh_config"),
		Home:       filepath.Join(dir, "home"),
		TempDir:    filepath.Join(dir, "tmp"),
		dir:        dir,
		program:    program(),
		stopping:   make(chan struct{}),
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if err := errors.Join(os.MkdirAll(s.Home, 0o755), os.MkdirAll(s.TempDir, 0o755)); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 && runtime.GOOS == "linux" {
		// As root, sshd insists on the empty directory that its service would make.
		if err := os.MkdirAll("/run/sshd", 0o755); err != nil {
			return nil, err
		}
	}
	for _, key := range []string{"host_key", "user_key"} {
		out, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f",
			filepath.Join(dir, key)).CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("ssh-keygen: %w: %s", err, out)
		}
	}
	direct, errDirect := s.listen(func(c *net.TCPConn) { s.logins.Add(1); s.serve(c) })
	jump, errJump := s.listen(s.serve)
	dead, errDead := s.listen(func(*net.TCPConn) {})
	s.Relay = &Relay{to: fmt.Sprintf("127.0.0.1:%d", direct), links: map[*link]bool{}}
	relayed, errRelayed := s.listen(func(c *net.TCPConn) { s.Relay.serve(c, s.stopping) })
	if err := errors.Join(errDirect, errJump, errDead, errRelayed); err != nil {
		return nil, err
	}
	hostKey, err := os.ReadFile(filepath.Join(dir, "host_key.pub"))
	if err != nil {
		return nil, err
	}
	return s, errors.Join(
		os.WriteFile(filepath.Join(dir, "known_hosts"), append([]byte("test-server "), hostKey...), 0o600),
		os.WriteFile(filepath.Join(dir, "sshd_config"), []byte(s.serverConfig(opts)), 0o600),
		os.WriteFile(s.ConfigFile, fmt.Appendf(nil, clientConfig, dir, direct, relayed, jump, dead), 0o600),
	)
}

const clientConfig = `Host direct
  Port %[2]d
Host relayed
  Port %[3]d
Host jumped
  Port %[2]d
  ProxyJump jump
Host jump
  Port %[4]d
Host *
  Port %[5]d
  HostName 127.0.0.1
  HostKeyAlias test-server
  UserKnownHostsFile "%[1]s/known_hosts"
  GlobalKnownHostsFile /dev/null
  StrictHostKeyChecking yes
  UpdateHostKeys no
  IdentityFile "%[1]s/user_key"
  IdentitiesOnly yes
  IdentityAgent none
  KexAlgorithms curve25519-sha256
  Ciphers aes128-gcm@openssh.com
`

func (s *Server) serverConfig(opts Options) string {
	shell := cmp.Or(opts.Shell, "/bin/sh")
	lines := append([]string{
		fmt.Sprintf(`HostKey "%s/host_key"`, s.dir),
		fmt.Sprintf(`AuthorizedKeysFile "%s/user_key.pub"`, s.dir),
		fmt.Sprintf(`SetEnv "HOME=%s" "SHELL=%s" "TMPDIR=%s"`, s.Home, shell, s.TempDir),
		// This stands in for an account with that home and that login shell.
		fmt.Sprintf(`ForceCommand cd && exec '%s' -c "$SSH_ORIGINAL_COMMAND"`, shell),
		"AuthenticationMethods publickey", "StrictModes no", "PermitUserRC no", "PermitOpen 127.0.0.1:* localhost:*",
	}, opts.Config...)
	for _, server := range []string{
		"/usr/lib/openssh/sftp-server", "/usr/libexec/sftp-server", "/usr/libexec/openssh/sftp-server",
		"/usr/lib/ssh/sftp-server",
	} {
		if _, err := os.Stat(server); err == nil && !opts.NoSFTP {
			lines = append(lines, "Subsystem sftp "+server)
			break
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// listen hands each connection to a new port on loopback to handle.
func (s *Server) listen(handle func(*net.TCPConn)) (port int, err error) {
	l, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	s.listeners = append(s.listeners, l)
	s.running.Go(func() {
		for {
			c, err := l.AcceptTCP()
			if err != nil {
				return
			}
			s.running.Go(func() {
				defer c.Close()
				handle(c)
			})
		}
	})
	return l.Addr().(*net.TCPAddr).Port, nil
}

// serve runs one sshd for one connection, as inetd would. That leaves no race
// for a free port, and no daemon to outlive a test that crashes.
func (s *Server) serve(c *net.TCPConn) {
	socket, err := c.File()
	if err != nil {
		return
	}
	defer socket.Close()
	cmd := exec.Command(s.program, "-i", "-f", filepath.Join(s.dir, "sshd_config"), "-E", filepath.Join(s.dir, "log"))
	cmd.Stdin, cmd.Stdout = socket, socket
	done := make(chan struct{})
	defer close(done)
	go func() {
		select {
		case <-s.stopping:
			_ = c.CloseRead() // sshd takes it for a client that left
		case <-done:
		}
	}()
	_ = cmd.Run() // the client reports any failure, and the log has the cause
}

// Prepend puts lines at the top of the client config, where they win over the rest.
func (s *Server) Prepend(t testing.TB, lines ...string) {
	t.Helper()
	config, err := os.ReadFile(s.ConfigFile)
	if err == nil {
		err = os.WriteFile(s.ConfigFile, append([]byte(strings.Join(lines, "\n")+"\n"), config...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Logins counts the connections that have reached the server, by any route.
func (s *Server) Logins() int { return int(s.logins.Load()) }

// Close hangs up on every client, and waits for each sshd to exit.
func (s *Server) Close() {
	close(s.stopping)
	for _, l := range s.listeners {
		l.Close()
	}
	s.running.Wait()
}
