//go:build linux || darwin || freebsd || netbsd || openbsd

package dirfd

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const openFlags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY

// A unixDir is the Dir of macOS and the BSDs. It uses only what POSIX offers, so
// Linux can run it too. A small file costs three system calls (openat, pread,
// close), and a listing takes no stat.
type unixDir struct {
	fd     int
	device uint64
	local  bool
}

func openUnix(path string) (Dir, error) {
	// No real device has this number, so the file system is looked up.
	outside := unixDir{fd: unix.AT_FDCWD, device: ^uint64(0)}
	return outside.OpenDir(path)
}

func (d *unixDir) Close() { _ = unix.Close(d.fd) }

func (d *unixDir) Local() (int, bool) { return d.fd, d.local }

func (d *unixDir) OpenDir(name string) (Dir, error) {
	fd, err := d.open(name, openFlags|unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	opened := &unixDir{fd: fd, device: statOf(&st).ID.Device, local: d.local}
	if opened.device != d.device {
		opened.local = isLocal(fd)
	}
	return opened, nil
}

func (d *unixDir) Read(name string, buf *Buffer) ([]byte, error) {
	fd, err := d.open(name, openFlags)
	if err != nil {
		return nil, err
	}
	data, err := readAll(unixFile{fd, d.local}, buf)
	_ = unix.Close(fd)
	return data, err
}

func (d *unixDir) Open(name string) (*os.File, error) {
	fd, err := d.open(name, openFlags)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), name)
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, cmp.Or(err, ErrWrongKind)
	}
	return file, nil
}

func (d *unixDir) Stat(name string) (Stat, error) {
	return statAt(d.fd, name, unix.AT_SYMLINK_NOFOLLOW)
}

// Entries leaves the system's record format to package os, which reads each
// entry's type from the listing. That needs a descriptor for it to own, and one
// that blocks, so that it does not ask the poller about it.
func (d *unixDir) Entries(prefix string, _ *Buffer) ([]Entry, error) {
	fd, err := d.open(".", unix.O_RDONLY|unix.O_CLOEXEC|unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	listing := os.NewFile(uintptr(fd), prefix)
	defer listing.Close()
	return readEntries(listing, prefix)
}

func (d *unixDir) open(name string, flags int) (int, error) {
	for {
		fd, err := unix.Openat(d.fd, name, flags, 0)
		if !errors.Is(err, unix.EINTR) {
			return fd, translate(err)
		}
	}
}

// StatPath describes what a path leads to.
func StatPath(path string) (Stat, error) {
	stat, err := statAt(unix.AT_FDCWD, path, 0)
	if err != nil {
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return stat, nil
}

func statAt(fd int, name string, flags int) (Stat, error) {
	var st unix.Stat_t
	for {
		err := unix.Fstatat(fd, name, &st, flags)
		if err == nil {
			return statOf(&st), nil
		}
		if !errors.Is(err, unix.EINTR) {
			return Stat{}, err
		}
	}
}

//nolint:unconvert // The widths of these fields depend on the system.
func statOf(st *unix.Stat_t) Stat {
	return Stat{
		ID:       ID{uint64(st.Dev), uint64(st.Ino)},
		Size:     st.Size,
		Modified: st.Mtim.Nano(),
		Changed:  st.Ctim.Nano(),
		Kind:     kindOfType(byte(st.Mode >> 12)),
		Linked:   st.Nlink > 1,
	}
}

// kindOfType reads a d_type, which is also the top four bits of a mode.
func kindOfType(t byte) Kind {
	switch t {
	case unix.DT_REG:
		return Regular
	case unix.DT_DIR:
		return Directory
	case unix.DT_LNK:
		return Symlink
	}
	return Special
}

// translate turns each system's way to say "not that kind of entry" into ErrWrongKind.
func translate(err error) error {
	number, _ := err.(unix.Errno) //nolint:errorlint // Package unix returns the number itself.
	switch number {
	case errIsSymlink, unix.ENOTDIR, unix.EISDIR, unix.ESPIPE, unix.ENXIO, unix.EOPNOTSUPP:
		return ErrWrongKind
	}
	return err
}

type unixFile struct {
	fd int
	// On a local disk a short read is the end of the file, which saves the read
	// that returns nothing.
	local bool
}

// maxRead is below the 2 GiB at which Linux cuts a read and macOS refuses one.
const maxRead = 1 << 30

// fill uses pread, which fails on a FIFO that took a file's place.
func (f unixFile) fill(p []byte, offset int) (int, error) {
	total := 0
	for total < len(p) {
		want := min(len(p)-total, maxRead)
		n, err := unix.Pread(f.fd, p[total:total+want], int64(offset+total))
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return total, translate(err)
		}
		total += n
		if n == 0 || f.local && n < want {
			break
		}
	}
	return total, nil
}

func (f unixFile) size() (int64, error) {
	var st unix.Stat_t
	if err := unix.Fstat(f.fd, &st); err != nil {
		return 0, err
	}
	if statOf(&st).Kind != Regular {
		return 0, ErrWrongKind
	}
	return st.Size, nil
}
