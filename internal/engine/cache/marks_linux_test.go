//go:build !plainunix

package cache

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/sigrep/sigrep/internal/testenv"
)

const hasWatches = true

// needMarks skips a test where the kernel, a container or the file system refuses them.
func (f *fixture) needMarks() {
	f.t.Helper()
	filter, _ := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0)
	if filter > 0 {
		f.t.Skip("this process has a seccomp filter")
	}
	_, limitErr := os.Stat("/proc/sys/fs/fanotify/max_user_marks")
	_, _, handleErr := unix.NameToHandleAt(unix.AT_FDCWD, f.root, 0)
	if err := errors.Join(limitErr, handleErr); err != nil {
		f.t.Skip(err)
	}
}

func TestANewDirectoryCostsNoSweep(t *testing.T) {
	f := newWarm(t, Options{})
	f.needMarks()
	testenv.Write(t, f.root, "d5/made/file", "on no other branch")
	f.costs("a directory made", work{choices: 3, listings: 2, stats: 1})
	must(t, os.Rename(f.root+"/d5/e50", f.root+"/d6/moved"))
	f.costs("a directory moved", work{choices: 4, listings: 3, stats: wideFiles})
	testenv.Git(t, f.root, "checkout", "-q", "other")
	f.costs("a branch switch", work{choices: 6, listings: 2, stats: 5})
}
