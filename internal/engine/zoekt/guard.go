package zoekt

import (
	"io/fs"
	"strings"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
)

// newGuard returns a guard that judges the index's paths by their names alone.
func newGuard(opts guard.Options) (*guard.Guard, error) {
	const root = "/index"
	opts.AllowOutside = false
	return guard.NewOn(noDisk{}, root, root, opts)
}

// noDisk is the disk of an index, which has no links and no home directory.
type noDisk struct{}

func (noDisk) UserHomeDir() (string, error)        { return "", fs.ErrNotExist }
func (noDisk) EvalSymlinks(string) (string, error) { return "", fs.ErrNotExist }
func (noDisk) Readlink(string) (string, error)     { return "", fs.ErrNotExist }
func (noDisk) Type(string) (fs.FileMode, error)    { return 0, fs.ErrNotExist }
func (noDisk) Open(string) (dirfd.Dir, error)      { return nil, fs.ErrNotExist }

// Guard returns the tree's guard. Only what needs no disk works on it.
func (t *Tree) Guard() *guard.Guard { return t.guard }

// check judges a file by its whole path and by its name in the repository, so
// that a protected pattern such as config/secrets.yml holds in every one.
func (t *Tree) check(f *file) error {
	if err := t.guard.Check(f.path(), false); err != nil {
		return err
	}
	return t.guard.Check(f.FileName, false)
}

// locate turns a path that a caller typed into its shown form. / is the root.
func (t *Tree) locate(name string) (string, error) {
	shown, err := t.guard.Locate(strings.TrimLeft(name, "/"))
	if err == nil && strings.HasPrefix(shown, "/") {
		err = &guard.RefusedError{Path: name, Why: message.IsOutsideIndex.Errorf(
			"is outside the index, whose paths begin with the repository")}
	}
	if err != nil {
		return "", err
	}
	return shown, t.guard.Check(shown, false)
}
