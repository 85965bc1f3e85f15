package setup_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"

	"github.com/sigrep/sigrep/internal/cli"
	"github.com/sigrep/sigrep/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sigrep": func() { os.Exit(cli.Main()) }})
}

const insideVariable = "TEST_IN_SANDBOX"

// inSandbox reports whether this process may run a real agent: it has no network
// but its own loopback, an empty home, and none of the user's variables. If not,
// it runs the top-level test t again in such a process, and the caller should return.
func inSandbox(t *testing.T) bool {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		startLoopback(t)
		return true
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	path := []string{
		installed(t, "@anthropic-ai/claude-code-linux-*/claude"),
		installed(t, "@openai/codex-linux-*/vendor/*/bin/codex"),
		filepath.Dir(testenv.Need(t, "git")), "/usr/bin", "/bin",
	}
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.timeout=10m", "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{
		insideVariable + "=1", "HOME=" + testenv.Tree(t, nil), "TMPDIR=" + t.TempDir(),
		"PATH=" + strings.Join(path, ":"), "GORACE=atexit_sleep_ms=0",
	}
	// With process ids of its own, whatever an agent leaves running ends with the test.
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS, Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWPID}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	out, err := cmd.CombinedOutput()
	if cmd.Process == nil {
		testenv.Lacks(t, "a network namespace", err.Error())
	}
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Errorf("in the sandbox: %v\n%s", err, out)
	}
	return false
}

// installed returns the directory of an agent's program.
func installed(t *testing.T, pattern string) string {
	t.Helper()
	modules, _ := filepath.Abs("testdata/clients/node_modules")
	found, _ := filepath.Glob(filepath.Join(modules, pattern))
	if len(found) == 0 {
		testenv.Lacks(t, filepath.Base(pattern), "run npm ci --ignore-scripts in internal/setup/testdata/clients")
	}
	return filepath.Dir(found[0])
}

// startLoopback prepares the sandbox, once it is sure to be in one.
func startLoopback(t *testing.T) {
	t.Helper()
	interfaces, err := net.Interfaces()
	if err != nil || os.Getpid() != 1 {
		t.Fatalf("this is not a sandbox: %v", err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			t.Fatalf("this is not a sandbox: %s is up", i.Name)
		}
	}
	// Programs look themselves up in /proc, which must show the new process ids.
	if err := unix.Mount("proc", "/proc", "proc", 0, ""); err != nil {
		t.Fatal(err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(socket)
	request, _ := unix.NewIfreq("lo")
	request.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		t.Fatal(err)
	}
}
