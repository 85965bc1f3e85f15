package sshd

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// A Container is a root directory whose only program is BusyBox. It has no sshd, SFTP or bash.
type Container struct {
	Root string   // as seen from outside
	Exec []string // the command prefix that enters it
}

// enter runs in a mount namespace of its own, so the mounts are never seen outside.
const enter = `mount --bind /dev/null "$0/dev/null" && mount --rbind /proc "$0/proc" && ` +
	`exec env -i PATH=/bin HOME=/home "$(command -v chroot)" "$0" "$@"`

// NewContainer makes a Container that lasts as long as the test. Its /app is empty.
func NewContainer(t testing.TB) Container {
	t.Helper()
	namespace := MountNamespace(t)
	busybox := testenv.Need(t, "busybox")
	root := testenv.Tree(t, map[string]string{"dev/null": ""})
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, dir := range []string{"app", "bin", "home", "proc", "tmp"} {
		check(os.Mkdir(filepath.Join(root, dir), 0o755))
	}
	install := func(from, to string) {
		t.Helper()
		data, err := os.ReadFile(from)
		check(err)
		check(os.MkdirAll(filepath.Dir(root+to), 0o755))
		check(os.WriteFile(root+to, data, 0o755))
	}
	install(busybox, "/bin/busybox")
	libraries, _ := exec.CommandContext(t.Context(), "ldd", busybox).Output() // a static one has none
	for word := range strings.FieldsSeq(string(libraries)) {
		if strings.HasPrefix(word, "/") {
			install(word, word)
		}
	}
	applets, err := exec.CommandContext(t.Context(), busybox, "--list").Output()
	check(err)
	for applet := range strings.FieldsSeq(string(applets)) {
		if applet != "busybox" {
			check(os.Symlink("busybox", root+"/bin/"+applet))
		}
	}
	return Container{Root: root, Exec: append(namespace, "/bin/sh", "-c", "PATH=$PATH:/usr/sbin; "+enter, root)}
}

// MountNamespace returns the command prefix that lets a program mount things for itself alone.
func MountNamespace(t testing.TB) []string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("mount namespaces are Linux's")
	}
	prefix := []string{testenv.Need(t, "unshare"), "--mount"}
	if os.Geteuid() != 0 {
		prefix = append(prefix, "--map-root-user")
	}
	out, err := exec.CommandContext(t.Context(), prefix[0], append(prefix[1:], "true")...).CombinedOutput()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("a mount namespace is required in CI: %s", out)
	} else if err != nil {
		t.Skipf("this user cannot make a mount namespace: %s", out)
	}
	return prefix
}
