//go:build !plainunix

package cache

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// inOwnMounts reports whether mounts are private to this process. If not, it runs
// the test again in a namespace where they are.
func inOwnMounts(t *testing.T) bool {
	const marker = "SIGREP_TEST_OWN_MOUNTS"
	if os.Getenv(marker) != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	out, err := cmd.CombinedOutput()
	switch {
	case cmd.ProcessState == nil || strings.Contains(string(out), "--- SKIP"):
		t.Skipf("this user cannot mount: %v\n%s", err, out)
	case err != nil:
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

func TestMounts(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	f := newFixture(t, Options{},
		map[string]string{"a/file": "first", "b/file": "first", "c/file": "first", "d/file": "first"})
	f.needWatches()
	mount := func(source, at, kind string, flags uintptr) {
		if err := syscall.Mount(source, f.root+at, kind, flags, ""); err != nil {
			t.Skip(err)
		}
		t.Cleanup(func() { _ = syscall.Unmount(f.root+at, syscall.MNT_DETACH) })
	}
	// expect writes to a file once the cache has seen the new mount.
	expect := func(dir, path, mode string) {
		t.Helper()
		f.find("first")
		testenv.Write(t, dir, path, "written to "+path)
		use := f.find("written")
		if use.Mode != mode {
			t.Errorf("%s: %+v", path, use)
		}
	}
	undo := func(at string) { must(t, syscall.Unmount(f.root+at, syscall.MNT_DETACH)) }

	watcher := f.cached.tree.watches.watcher
	must(t, os.Mkdir(f.root+"-beside", 0o755))
	mount("none", "-beside", "tmpfs", 0)
	expect(f.root, "a/other", Watch)
	if f.cached.tree.watches.watcher != watcher {
		t.Error("a mount elsewhere ended the watches")
	}

	mount("none", "/a", "tmpfs", 0)
	expect(f.root, "a/new", Watch)
	undo("/a")

	mount("none", "/a", "ramfs", 0) // not one that watches are trusted on
	expect(f.root, "a/new", Sweep)
	undo("/a")

	outside := testenv.Tree(t, map[string]string{"mounted": "second"})
	mount(outside+"/mounted", "/b/file", "", syscall.MS_BIND)
	expect(outside, "mounted", Sweep)
	undo("/b/file")

	mount(f.root+"/c", "/d", "", syscall.MS_BIND)
	expect(f.root, "c/file", Sweep)
	undo("/d")
	expect(f.root, "d/file", Watch)
}
