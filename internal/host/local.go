package host

import (
	"bytes"
	"context"
	"os"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
)

// Local is the Source for a tree on this machine.
type Local struct {
	Guard       *guard.Guard
	MaxFileSize int64
}

// Resolve finds the file or directory that a caller's path names.
func (l Local) Resolve(_ context.Context, name string) (guard.Target, error) {
	return l.Guard.Resolve(name)
}

// ReadFile implements [Source].
func (l Local) ReadFile(ctx context.Context, path string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	dir, name, err := l.Guard.OpenParent(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	buf := buffers.Get().(*dirfd.Buffer)
	defer buffers.Put(buf)
	buf.Limit = l.MaxFileSize
	data, err := dir.Read(name, buf)
	return bytes.Clone(data), err
}

// Open opens a file that is too large for ReadFile. The Stat is from just after.
func (l Local) Open(path string) (*os.File, dirfd.Stat, error) {
	dir, name, err := l.Guard.OpenParent(path)
	if err != nil {
		return nil, dirfd.Stat{}, err
	}
	defer dir.Close()
	file, err := dir.Open(name)
	if err != nil {
		return nil, dirfd.Stat{}, err
	}
	stat, err := dir.Stat(name)
	if err != nil {
		_ = file.Close()
		return nil, stat, err
	}
	return file, stat, nil
}

var buffers = sync.Pool{New: func() any { return new(dirfd.Buffer) }}

// Run implements [Source].
func (l Local) Run(ctx context.Context, cmd Command) error {
	return Exec(ctx, l.Guard.Root(), cmd)
}

// SameFile reports whether two paths on this machine lead to one file or directory.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
