//go:build linux && (amd64 || arm64)

package dirfd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// System calls are most of a scan, so on Linux a small file costs three of
// them (openat, pread, close) and no allocation.

const openFlags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY

type linuxDir struct {
	fd int
	// On a local disk a short read is the end of the file, which saves the read
	// that returns nothing, and no call blocks for long, which saves telling the
	// scheduler about each one.
	local bool
}

// Open opens the directory at path.
func Open(path string) (Dir, error) {
	fd, err := unix.Open(path, openFlags|unix.O_DIRECTORY, 0)
	for errors.Is(err, unix.EINTR) {
		fd, err = unix.Open(path, openFlags|unix.O_DIRECTORY, 0)
	}
	if err != nil {
		return nil, err
	}
	return newLinuxDir(fd), nil
}

func newLinuxDir(fd int) *linuxDir {
	d := &linuxDir{fd: fd}
	var fs unix.Statfs_t
	if unix.Fstatfs(fd, &fs) == nil {
		const zfsMagic = 0x2fc12fc1
		switch fs.Type {
		case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
			unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
			d.local = true
		}
	}
	return d
}

func (d *linuxDir) Close() { closeFD(d.fd) }

func (d *linuxDir) Local() (int, bool) { return d.fd, d.local }

func (d *linuxDir) OpenDir(name string) (Dir, error) {
	fd, err := d.open(name, openFlags|unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	return newLinuxDir(fd), nil
}

func (d *linuxDir) Read(name string, buf *Buffer) ([]byte, error) {
	fd, err := d.open(name, openFlags)
	if err != nil {
		return nil, err
	}
	data, err := readAll(linuxFile{fd, d.local}, buf)
	closeFD(fd)
	return data, err
}

func (d *linuxDir) Stat(name string) (Stat, error) {
	var st unix.Stat_t
	var room cName
	_, err := call(d.local, unix.SYS_NEWFSTATAT, d.fd, room.of(name), unsafe.Pointer(&st), 0, unix.AT_SYMLINK_NOFOLLOW)
	if err != nil {
		return Stat{}, err
	}
	return Stat{
		ID: ID{st.Dev, st.Ino}, Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(),
		Kind: kindOfType(byte(st.Mode >> 12)), Linked: st.Nlink > 1,
	}, nil
}

func (d *linuxDir) Entries(prefix string, buf *Buffer) ([]Entry, error) {
	var entries []Entry
	for {
		records := buf.scratch()
		n, err := call(d.local, unix.SYS_GETDENTS64, d.fd, unsafe.Pointer(&records[0]), nil, uintptr(len(records)), 0)
		if n == 0 {
			return entries, err
		}
		entries = d.appendEntries(entries, prefix, records[:n])
	}
}

// appendEntries decodes linux_dirent64 records. Their paths share one allocation.
func (d *linuxDir) appendEntries(entries []Entry, prefix string, records []byte) []Entry {
	const lengthAt, typeAt, nameAt = 16, 18, 19
	count := 0
	for at := 0; at < len(records); count++ {
		at += int(binary.NativeEndian.Uint16(records[at+lengthAt:]))
	}
	entries = slices.Grow(entries, count)
	var paths strings.Builder
	paths.Grow(len(records) + count*(len(prefix)-nameAt))
	for len(records) > 0 {
		record := records[:binary.NativeEndian.Uint16(records[lengthAt:])]
		records = records[len(record):]
		name, _, _ := bytes.Cut(record[nameAt:], []byte{0})
		if string(name) == "." || string(name) == ".." {
			continue
		}
		start := paths.Len()
		paths.WriteString(prefix)
		paths.Write(name)
		entry := Entry{paths.String()[start:], kindOfType(record[typeAt])}
		if record[typeAt] == unix.DT_UNKNOWN {
			// If this fails too, the read that follows reports why.
			entry.Kind = Regular
			if st, err := d.Stat(string(name)); err == nil {
				entry.Kind = st.Kind
			}
		}
		entries = append(entries, entry)
	}
	return entries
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

type linuxFile struct {
	fd    int
	local bool
}

// fill uses pread, which fails on a FIFO that took a file's place.
func (f linuxFile) fill(p []byte, offset int) (int, error) {
	total := 0
	for total < len(p) {
		// The kernel cuts a read at just under 2 GiB, which would look like the end.
		want := min(len(p)-total, 1<<30)
		n, err := call(f.local, unix.SYS_PREAD64, f.fd, unsafe.Pointer(&p[total]), nil, uintptr(want), uintptr(offset+total))
		total += n
		if n == 0 || f.local && n < want {
			return total, err
		}
	}
	return total, nil
}

func (f linuxFile) size() (int64, error) {
	var st unix.Stat_t
	if err := unix.Fstat(f.fd, &st); err != nil {
		return 0, err
	}
	if kindOfType(byte(st.Mode>>12)) != Regular {
		return 0, ErrWrongKind
	}
	return st.Size, nil
}

func (d *linuxDir) open(name string, flags uintptr) (fd int, err error) {
	var room cName
	return call(d.local, unix.SYS_OPENAT, d.fd, room.of(name), nil, flags, 0)
}

// A cName is room on the stack for a name and its terminating NUL.
type cName [unix.NAME_MAX + 1]byte

func (room *cName) of(name string) unsafe.Pointer {
	terminated := room[:]
	if len(name) >= len(room) { // some network file systems count characters
		terminated = make([]byte, len(name)+1)
	}
	copy(terminated, name)
	return unsafe.Pointer(&terminated[0])
}

func closeFD(fd int) {
	_, _, _ = unix.RawSyscall(unix.SYS_CLOSE, uintptr(fd), 0, 0)
}

// call makes a system call of the form trap(fd, p, q or a, b). Pointers stay
// pointers until the call itself, as the stack may move before then.
func call(quick bool, trap uintptr, fd int, p, q unsafe.Pointer, a, b uintptr) (int, error) {
	for {
		var n uintptr
		var errno unix.Errno
		if quick {
			n, _, errno = syscall.RawSyscall6(trap, uintptr(fd), uintptr(p), uintptr(q)|a, b, 0, 0)
		} else {
			n, _, errno = syscall.Syscall6(trap, uintptr(fd), uintptr(p), uintptr(q)|a, b, 0, 0)
		}
		switch errno {
		case 0:
			return int(n), nil
		case unix.EINTR:
		case unix.ELOOP, unix.ENOTDIR, unix.EISDIR, unix.ESPIPE, unix.ENXIO:
			return 0, ErrWrongKind
		default:
			return 0, errno
		}
	}
}
