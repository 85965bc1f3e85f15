//go:build linux

package native

import (
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

func TestSpecialFilesAndLinksAreNotOpened(t *testing.T) {
	root, e, q := setup(t, map[string]string{"d/a": "needle", ".env": "needle"})
	outside := testenv.Tree(t, map[string]string{"a": "needle"})
	if err := errors.Join(
		syscall.Mkfifo(root+"/fifo", 0o600), syscall.Mkfifo(root+"/.gitignore", 0o600),
		syscall.Mkfifo(root+"/d/.git", 0o600),
		syscall.Mknod(root+"/socket", syscall.S_IFSOCK|0o600, 0),
		os.Symlink("..", root+"/d/up"), os.Symlink("loop", root+"/loop"), os.Symlink(".env", root+"/env"),
		os.Symlink(outside, root+"/out"),
	); err != nil {
		t.Fatal(err)
	}
	// Device 0:0 has no driver, and only some users may make it.
	if err := syscall.Mknod(root+"/device", syscall.S_IFCHR|0o600, 0); err != nil && !errors.Is(err, syscall.EPERM) {
		t.Fatal(err)
	}
	seen := expect(t, e, q, "d/a:1:needle")
	if !seen.Complete() || seen.Skipped[search.Symlink] != 4 {
		t.Error(enginetest.Account(seen))
	}
	// As if each had been a regular file when it was resolved.
	q.Targets = []guard.Target{
		{Path: "fifo"}, {Path: "socket"}, {Path: "device"}, {Path: "env"}, {Path: "out/a"}, {Path: ".env"},
	}
	expect(t, e, q)
}

func TestADirectorySwappedForALinkDuringTheWalk(t *testing.T) {
	root, e, q := setup(t, manyFiles())
	files := manyFiles()
	for path := range files {
		files[path] = "needle outside"
	}
	outside := testenv.Tree(t, files)
	swap := sync.OnceValue(func() (err error) {
		for _, dir := range []string{"/d0", "/d1", "/d2", "/d3", "/d4"} {
			err = errors.Join(err, os.Rename(root+dir, outside+dir+".old"), os.Symlink(outside+dir, root+dir))
		}
		return err
	})
	_, err := e.Search(t.Context(), q, func(h *search.Hit) error {
		if string(h.Text) != "needle" {
			t.Errorf("%s was read through the link", h.Path)
		}
		return swap()
	})
	if err != nil {
		t.Error(err)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	if !testenv.Unprivileged(t) {
		return
	}
	root, e, q := setup(t, map[string]string{"ok/a.txt": "needle", "no/a.txt": "needle", "locked": "needle"})
	if err := errors.Join(os.Chmod(root+"/no", 0), os.Chmod(root+"/locked", 0)); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(root+"/no", 0o700) //nolint:errcheck // Removing the tree reports it.
	seen := expect(t, e, q, "ok/a.txt:1:needle")
	want := []search.Miss{{Path: "locked", Why: "permission denied"}, {Path: "no/", Why: "permission denied"}}
	if seen.Complete() || !slices.Equal(seen.Missed[search.Unreadable], want) {
		t.Error(enginetest.Account(seen))
	}
}

func TestNoDescriptorLeaks(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a finalizer would hide one
	_, e, q := setup(t, manyFiles())
	q.Targets = []guard.Target{{Path: ".", IsDir: true}, {Path: "d0/e0", IsDir: true}, {Path: "d1/e1/f1"}}
	open := func() (n int) {
		for fd := range 1024 {
			if syscall.Fstat(fd, new(syscall.Stat_t)) == nil {
				n++
			}
		}
		return n
	}
	before := open()
	for i, found := range []func(*search.Hit) error{
		func(*search.Hit) error { return nil },
		func(*search.Hit) error { return errors.New("stop") },
		func(*search.Hit) error { panic("bug") },
	} {
		if _, err := e.Search(t.Context(), q, found); (err != nil) != (i > 0) || open() != before {
			t.Errorf("case %d: %d descriptors, then %d; error %v", i, before, open(), err)
		}
	}
}
