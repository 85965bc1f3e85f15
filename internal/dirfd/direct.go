//go:build linux && (amd64 || arm64) && !plainunix

package dirfd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A directDir is a unixDir with less overhead. System calls are most of a scan,
// so it makes them itself, and allocates nothing for a file.
type directDir struct {
	fd int
	// On a local disk a short read is the end of the file, which saves the read
	// that returns nothing, and no call blocks for long, which saves telling the
	// scheduler about each one.
	local bool
}

// Open opens the directory at path.
func Open(path string) (Dir, error) {
	outside := directDir{fd: unix.AT_FDCWD}
	return outside.OpenDir(path)
}

func (d *directDir) Close() { d.close(d.fd) }

func (d *directDir) Local() (int, bool) { return d.fd, d.local }

func (d *directDir) OpenDir(name string) (Dir, error) {
	fd, err := d.open(name, openFlags|unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	return &directDir{fd, isLocal(fd)}, nil
}

// cannotLeap is set once the kernel, or a sandbox, has refused the call itself.
var cannotLeap atomic.Bool

func (d *directDir) leap(path string) (Dir, bool) {
	if !d.local || cannotLeap.Load() {
		return nil, false
	}
	how := unix.OpenHow{
		Flags:   openFlags | unix.O_DIRECTORY,
		Resolve: unix.RESOLVE_NO_SYMLINKS | unix.RESOLVE_NO_XDEV | unix.RESOLVE_BENEATH,
	}
	var room cName
	fd, err := call(true, unix.SYS_OPENAT2, d.fd, room.of(path), unsafe.Pointer(&how), 0, unix.SizeofOpenHow)
	if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) {
		cannotLeap.Store(true)
	}
	return &directDir{fd, true}, err == nil
}

func (d *directDir) Read(name string, buf *Buffer) ([]byte, error) {
	fd, err := d.open(name, openFlags)
	if err != nil {
		return nil, err
	}
	data, err := readAll(directFile{unixFile{fd, d.local}}, buf)
	d.close(fd)
	return data, err
}

func (d *directDir) Open(name string) (*os.File, error) { return (&unixDir{fd: d.fd}).Open(name) }

func (d *directDir) Stat(name string) (Stat, error) {
	var st unix.Stat_t
	var room cName
	_, err := call(d.local, unix.SYS_NEWFSTATAT, d.fd, room.of(name), unsafe.Pointer(&st), 0, unix.AT_SYMLINK_NOFOLLOW)
	if err != nil {
		return Stat{}, err
	}
	return statOf(&st), nil
}

func (d *directDir) Entries(prefix string, buf *Buffer) ([]Entry, error) {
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
func (d *directDir) appendEntries(entries []Entry, prefix string, records []byte) []Entry {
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

// A directFile is a unixFile that reads as a directDir does.
type directFile struct{ unixFile }

func (f directFile) fill(p []byte, offset int) (int, error) {
	total := 0
	for total < len(p) {
		want := min(len(p)-total, maxRead)
		n, err := call(f.local, unix.SYS_PREAD64, f.fd, unsafe.Pointer(&p[total]), nil, uintptr(want), uintptr(offset+total))
		total += n
		if n == 0 || f.local && n < want {
			return total, err
		}
	}
	return total, nil
}

func (d *directDir) open(name string, flags uintptr) (fd int, err error) {
	var room cName
	return call(d.local, unix.SYS_OPENAT, d.fd, room.of(name), nil, flags, 0)
}

// A cName is room on the stack for a name and its terminating NUL.
type cName [unix.NAME_MAX + 1]byte

func (room *cName) of(name string) unsafe.Pointer {
	terminated := room[:]
	if len(name) >= len(room) { // a whole path, or a name on a file system that counts characters
		terminated = make([]byte, len(name)+1)
	}
	copy(terminated, name)
	return unsafe.Pointer(&terminated[0])
}

func (d *directDir) close(fd int) {
	if !d.local {
		_ = unix.Close(fd) // it may wait for a server
		return
	}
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
		default:
			return 0, translate(errno)
		}
	}
}
