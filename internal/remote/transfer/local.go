package transfer

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/message"
)

// Local is the files under the root on this machine. Its paths are as a caller
// types them. The guard judges each, and an [os.Root] keeps every operation
// inside the root even if a link is swapped in meanwhile.
type Local struct {
	guard *guard.Guard
	root  *os.Root
}

// OpenLocal opens g's root. No setting lets a copy leave it.
func OpenLocal(g *guard.Guard) (*Local, error) {
	root, err := os.OpenRoot(filepath.FromSlash(g.Root()))
	if err != nil {
		return nil, err
	}
	return &Local{guard: g.Confined(), root: root}, nil
}

// Close releases the root.
func (l *Local) Close() error { return l.root.Close() }

// resolve follows a path from the root. The prefix keeps a name such as ~ from meaning anything else.
func (l *Local) resolve(shown string) (guard.Target, error) {
	if filepath.IsAbs(shown) {
		return l.guard.Resolve(shown)
	}
	return l.guard.Resolve("./" + shown)
}

// Open implements [Files].
func (l *Local) Open(_ context.Context, name string) (*remotefs.File, error) {
	target, err := l.resolve(name)
	if err != nil {
		return nil, err
	}
	if target.IsDir {
		return nil, remotefs.ErrDirectory
	}
	info, err := l.root.Lstat(target.Path)
	if err != nil {
		return nil, err
	}
	return l.open(target.Path, info)
}

// open opens the very file that was checked.
func (l *Local) open(name string, checked fs.FileInfo) (*remotefs.File, error) {
	file, err := l.root.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && (!checked.Mode().IsRegular() || !os.SameFile(checked, info)) {
		err = &fs.PathError{Op: "read", Path: name, Err: message.ReplacedMeanwhile.Errorf("it was replaced meanwhile")}
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &remotefs.File{Reader: file, Closer: file, Size: info.Size(), Mode: modeOf(info)}, nil
}

func modeOf(info fs.FileInfo) fs.FileMode {
	mode := info.Mode() & (fs.ModeType | fs.ModePerm)
	if runtime.GOOS == "windows" {
		mode &^= 0o022 // where every file seems to be writable by all
	}
	return mode
}

// ReadTree implements [Files]. It leaves out what the guard hides.
func (l *Local) ReadTree(_ context.Context, dir string) remotefs.Tree {
	return l.walk(dir, func() {})
}

// walk is ReadTree, and calls hidden for each entry that it leaves out.
func (l *Local) walk(dir string, hidden func()) remotefs.Tree {
	return func(visit func(remotefs.Entry) error) error {
		top, err := l.resolve(dir)
		if err != nil {
			return err
		}
		w := walker{Local: l, top: top.Path, visit: visit, hidden: hidden}
		return w.enter(".")
	}
}

type walker struct {
	*Local
	top    string
	visit  func(remotefs.Entry) error
	hidden func()
}

func (w walker) enter(name string) error {
	shown := path.Join(w.top, name)
	info, err := w.root.Lstat(shown)
	if err != nil {
		return err
	}
	if w.guard.Check(shown, info.IsDir()) != nil {
		w.hidden()
		return nil
	}
	e := remotefs.Entry{Path: name, Mode: modeOf(info)}
	switch {
	case info.IsDir():
		return w.enterDir(e, shown)
	case info.Mode().IsRegular():
		file, err := w.open(shown, info)
		if err != nil {
			return err
		}
		defer file.Close()
		e.Size, e.Body = file.Size, file
	case info.Mode()&fs.ModeSymlink != 0:
		link, err := w.root.Readlink(shown)
		if err != nil {
			return err
		}
		e.Link = filepath.ToSlash(link)
	}
	return w.visit(e)
}

func (w walker) enterDir(e remotefs.Entry, shown string) error {
	dir, err := w.root.Open(shown)
	if err != nil {
		return err
	}
	names, err := dir.Readdirnames(0)
	dir.Close()
	if err != nil {
		return err
	}
	if err := w.visit(e); err != nil {
		return err
	}
	slices.Sort(names)
	for _, name := range names {
		if err := w.enter(path.Join(e.Path, name)); err != nil {
			return err
		}
	}
	return nil
}
