package guard

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/message"
)

// A Disk is all that a guard asks of the machine that holds its root. Paths are
// absolute, and each method does what the function of its name does here.
type Disk interface {
	UserHomeDir() (string, error)
	EvalSymlinks(path string) (string, error)
	Readlink(path string) (string, error)
	// Type returns the type bits of an entry itself, not of what it links to.
	Type(path string) (fs.FileMode, error)
	Open(path string) (dirfd.Dir, error)
}

// NewOn returns the guard of a directory on another machine, given its path as the
// user wrote it and as it is without symlinks. Paths there are POSIX paths, even
// when this machine runs Windows.
func NewOn(disk Disk, alias, resolved string, opts Options) (*Guard, error) {
	return newGuard(disk, posix, alias, resolved, opts)
}

func newGuard(disk Disk, syntax pathSyntax, alias, resolved string, opts Options) (*Guard, error) {
	g := &Guard{disk: disk, syntax: syntax, alias: syntax.slashed(alias), allowOutside: opts.AllowOutside}
	g.root = g.listed(syntax.slashed(resolved))
	if err := g.setPolicy(opts); err != nil {
		return nil, err
	}
	why := g.refusedAsRoot(g.root)
	if why != nil {
		return nil, message.RootRefused.Errorf(
			"%s cannot be the root: it is %w; choose a project directory", alias, why)
	}
	return g, nil
}

// Disk returns the disk that g looks at.
func (g *Guard) Disk() Disk { return g.disk }

// On returns a guard like g that looks at another view of the same disk.
func (g *Guard) On(disk Disk) *Guard {
	moved := *g
	moved.disk = disk
	return &moved
}

type localDisk struct{}

func (localDisk) UserHomeDir() (string, error)             { return os.UserHomeDir() }
func (localDisk) EvalSymlinks(path string) (string, error) { return filepath.EvalSymlinks(path) }
func (localDisk) Readlink(path string) (string, error)     { return os.Readlink(path) }
func (localDisk) Open(path string) (dirfd.Dir, error)      { return dirfd.Open(path) }

func (localDisk) Type(path string) (fs.FileMode, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, err
	}
	return info.Mode().Type(), nil
}
