// Package dirfd lists directories and reads files by name within an open
// directory, never following a symlink. A path that is swapped for a link
// during a search therefore fails to open and cannot lead anywhere else.
//
// There are three implementations of [Dir], and the tests run them all on Linux:
//
//	directDir    Linux on amd64 and arm64: system calls made directly
//	unixDir      macOS, the BSDs and any other Linux: openat and fstatat
//	portableDir  Windows and the rest: os.Root
//
// The build tag plainunix makes Linux compile what macOS does, here and in the cache.
package dirfd

import (
	"errors"
	"io/fs"
	"os"
)

// A Dir is an open directory. It is safe for concurrent use, except that
// Entries may be called only once.
type Dir interface {
	// Entries lists the directory in no particular order. Each Path is prefix
	// followed by the name.
	Entries(prefix string, buf *Buffer) ([]Entry, error)
	// OpenDir opens a subdirectory.
	OpenDir(name string) (Dir, error)
	// Read returns a regular file's bytes, valid until buf is used again. With
	// ErrTooLarge it returns the start of the file.
	Read(name string, buf *Buffer) ([]byte, error)
	// Open opens a regular file that is to be read in parts.
	Open(name string) (*os.File, error)
	// Stat describes an entry itself, not what it links to.
	Stat(name string) (Stat, error)
	// Local returns the descriptor of a directory on one of the system's own disk
	// or memory file systems. There every change passes through this kernel, and
	// a directory's Stat changes whenever its entries do.
	Local() (fd int, ok bool)
	Close()
}

// A Kind is the type of a directory entry.
type Kind uint8

// The kinds of entry. Special is a FIFO, a socket or a device.
const (
	Special Kind = iota
	Regular
	Directory
	Symlink
)

// An Entry is one item of a directory.
type Entry struct {
	Path string
	Kind Kind
}

var (
	// ErrTooLarge is a file over its Buffer's Limit.
	ErrTooLarge = errors.New("over the size limit")
	// ErrWrongKind is an entry that is not the regular file, or the directory,
	// that the caller took it for.
	ErrWrongKind = errors.New("not a regular file or directory")
)

// Gone reports whether err means that an entry was removed or replaced since
// it was listed, so that there is nothing to have missed.
func Gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrWrongKind)
}
