// Package foldfs gives tests a file system that folds names, as APFS does: a file
// keeps the spelling that it was made with, and opens under any case or Unicode
// normal form. On Linux it is a FUSE mount; on macOS, the temporary directory.
package foldfs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// View returns a path at which dir is seen with its names folded. Write to dir
// itself: the view may be read-only.
func View(t *testing.T, dir string) string {
	t.Helper()
	if Folds(t, dir) {
		return dir
	}
	return mount(t, dir)
}

// Folds reports whether the file system of dir ignores case.
func Folds(t *testing.T, dir string) bool {
	t.Helper()
	testenv.Write(t, dir, "probe", "")
	defer os.Remove(filepath.Join(dir, "probe"))
	_, err := os.Stat(filepath.Join(dir, "PROBE"))
	return err == nil
}
