package dirfd

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// A portableDir is a Dir on the standard library alone, which Windows uses.
type portableDir struct{ root *os.Root }

func openPortable(path string) (Dir, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return portableDir{root}, nil
}

func (d portableDir) Close() { _ = d.root.Close() }

func (portableDir) Local() (int, bool) { return 0, false }

func (d portableDir) Entries(prefix string, _ *Buffer) ([]Entry, error) {
	f, err := d.root.Open(".")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readEntries(f, prefix)
}

func readEntries(dir *os.File, prefix string) ([]Entry, error) {
	list, err := dir.ReadDir(-1)
	entries := make([]Entry, len(list))
	for i, e := range list {
		entries[i] = Entry{prefix + e.Name(), kindOfMode(e.Type())}
	}
	return entries, err
}

func (d portableDir) Stat(name string) (Stat, error) {
	info, err := d.root.Lstat(name)
	if err != nil {
		return Stat{}, err
	}
	return statOfInfo(info), nil
}

// statOfInfo has neither an identity nor a change time, which fs.FileInfo does not offer.
func statOfInfo(info fs.FileInfo) Stat {
	modified := info.ModTime().UnixNano()
	return Stat{Kind: kindOfMode(info.Mode()), Size: info.Size(), Modified: modified, Changed: modified}
}

// os.Root follows links that stay inside it, so OpenDir and Read check that
// what they opened is the entry that they looked at.

func (d portableDir) OpenDir(name string) (Dir, error) {
	entry, err := d.lstat(name, Directory)
	if err != nil {
		return nil, err
	}
	root, err := d.root.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	opened, err := root.Stat(".")
	if err != nil || !os.SameFile(entry, opened) {
		_ = root.Close()
		return nil, ErrWrongKind
	}
	return portableDir{root}, nil
}

func (d portableDir) Open(name string) (*os.File, error) {
	f, err := d.open(name)
	// An editor's save renames a new file into place, perhaps just now.
	for tries := 0; errors.Is(err, errReplaced) && tries < 3; tries++ {
		f, err = d.open(name)
	}
	return f, err
}

func (d portableDir) Read(name string, buf *Buffer) ([]byte, error) {
	f, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readAll(portableFile{f}, buf)
}

var errReplaced = errors.New("replaced while it was being opened")

func (d portableDir) open(name string) (*os.File, error) {
	entry, err := d.lstat(name, Regular)
	if err != nil {
		return nil, err
	}
	f, err := d.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	opened, err := f.Stat()
	if err != nil || !os.SameFile(entry, opened) {
		_ = f.Close()
		return nil, errReplaced
	}
	return f, nil
}

func (d portableDir) lstat(name string, want Kind) (fs.FileInfo, error) {
	info, err := d.root.Lstat(name)
	if err == nil && kindOfMode(info.Mode()) != want {
		err = ErrWrongKind
	}
	return info, err
}

func kindOfMode(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return Regular
	case mode.IsDir():
		return Directory
	case mode&fs.ModeSymlink != 0:
		return Symlink
	}
	return Special
}

type portableFile struct{ *os.File }

func (f portableFile) fill(p []byte, offset int) (int, error) {
	n, err := f.ReadAt(p, int64(offset))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

func (f portableFile) size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
