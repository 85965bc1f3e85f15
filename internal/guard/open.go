package guard

import (
	"path"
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
	dir, err = g.open(g.Parent(g.Abs(shown)))
	return dir, path.Base(shown), err
}

func (g *Guard) open(shown string) (dirfd.Dir, error) {
	// The root is opened anew each time, since it may have been replaced.
	top, rest := g.root, g.Shown(g.syntax.clean(g.Abs(shown)))
	if g.syntax.isAbs(rest) {
		top, rest = g.syntax.split(rest)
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
