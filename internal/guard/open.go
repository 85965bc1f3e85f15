package guard

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/sigrep/sigrep/internal/dirfd"
)

// OpenDir opens the directory at a shown path. It goes down from the root one
// name at a time and follows no symlink, so what it opens is what was checked.
func (g *Guard) OpenDir(shown string) (dirfd.Dir, error) {
	if err := g.Check(shown, true); err != nil {
		return nil, err
	}
	return g.open(shown)
}

// OpenParent opens the directory that holds the file at a shown path.
func (g *Guard) OpenParent(shown string) (dir dirfd.Dir, name string, err error) {
	if err := g.Check(shown, false); err != nil {
		return nil, "", err
	}
	dir, err = g.open(path.Dir(shown))
	return dir, path.Base(shown), err
}

func (g *Guard) open(shown string) (dirfd.Dir, error) {
	// The root is opened anew each time, since it may have been replaced.
	top, rest := g.root, g.Shown(path.Clean(g.Abs(shown)))
	if filepath.IsAbs(rest) {
		top = filepath.VolumeName(rest) + "/"
		rest = rest[len(top):]
	}
	dir, err := g.disk.Open(top)
	for name := range strings.SplitSeq(rest, "/") {
		if err != nil || name == "." || name == "" {
			break
		}
		parent := dir
		dir, err = parent.OpenDir(name)
		parent.Close()
	}
	return dir, err
}
