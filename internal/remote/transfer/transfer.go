// Package transfer copies a file or a directory from one workspace to another.
//
// An end is a workspace's files and a path there. Bytes stream from one end to
// the other through this process, in bounded memory. Each end stages what it
// receives and then renames it, so no file is ever seen half written.
//
// The source is not trusted with names. Whatever it offers, nothing lands outside
// the destination, nothing is written through a link that it sent, and the local
// end neither sends nor receives what the guard hides.
package transfer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/message"
)

// Files are what a copy needs of a workspace. Each method is as in [remotefs.FS].
type Files interface {
	Open(ctx context.Context, path string) (*remotefs.File, error)
	Create(ctx context.Context, path string, body io.Reader, size int64, mode fs.FileMode) (remotefs.Written, error)
	ReadTree(ctx context.Context, dir string) remotefs.Tree
	WriteTree(ctx context.Context, dir string, tree remotefs.Tree) error
}

// An End is one side of a copy.
type End struct {
	Files Files
	Path  string
	// Within says that what is meant is not Path, but the inside of that directory.
	Within bool
}

// A Result says what was copied.
type Result struct {
	Path    string // of the copy
	IsDir   bool
	Files   int // with links
	Bytes   int64
	Written remotefs.Written // for a single file
	Skipped []Skip
}

// A Skip is an entry that was left out, with all that it holds.
type Skip struct {
	Path   string // from the top; empty if the guard hides even that
	Reason Reason
}

// A Reason says why an entry was left out.
type Reason int

// The reasons.
const (
	Guarded      Reason = iota // the guard hides its local path
	LinkLeaves                 // it is a link that could lead outside the copy
	BehindLink                 // its place in the local tree is a link to another directory
	Special                    // it is a device, a pipe or a socket
	UnusableName               // its name is not one inside the destination
)

// maxUnsized is how much is taken of a file that says it is empty, as those in /proc do.
const maxUnsized = 16 << 20

// Copy copies a file, or a directory with all that it holds. The copy is named
// to.Path, unless to.Within is set or a file is copied to a directory. moved
// counts the bytes as they pass.
func Copy(ctx context.Context, from, to End, moved *atomic.Int64) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	file, err := from.Files.Open(ctx, from.Path)
	isDir := errors.Is(err, remotefs.ErrDirectory)
	if err != nil && !isDir {
		return Result{}, err
	}
	if to.Within && (!isDir || !from.Within) {
		to.Path = path.Join(to.Path, path.Base(from.Path))
	}
	if isDir {
		return copyTree(ctx, from, to, moved)
	}
	defer file.Close()

	body, size := io.Reader(file), file.Size
	if size == 0 {
		data, err := io.ReadAll(io.LimitReader(file, maxUnsized+1))
		if err == nil && len(data) > maxUnsized {
			err = message.SourceEndless.Errorf("%s has no size, and does not end", from.Path)
		}
		if err != nil {
			return Result{}, err
		}
		body, size = bytes.NewReader(data), int64(len(data))
	}
	body = &exactReader{ctx: ctx, path: from.Path, in: body, left: size, moved: moved}
	written, err := to.Files.Create(ctx, to.Path, body, size, file.Mode)
	if errors.Is(err, remotefs.ErrDirectory) && !to.Within {
		to.Path = path.Join(to.Path, path.Base(from.Path))
		written, err = to.Files.Create(ctx, to.Path, body, size, file.Mode)
	}
	return Result{Path: to.Path, Files: 1, Bytes: size, Written: written}, err
}

func copyTree(ctx context.Context, from, to End, moved *atomic.Int64) (Result, error) {
	if from.Files == to.Files && isWithin(to.Path, from.Path) {
		return Result{}, message.CopyIntoItself.Errorf("%s cannot be copied into itself", from.Path)
	}
	result := Result{Path: to.Path, IsDir: true}
	s := &filter{result: &result, kept: map[string]fs.FileMode{}, skipped: map[string]Reason{}}
	tree := from.Files.ReadTree(ctx, from.Path)
	if local, ok := from.Files.(*Local); ok {
		tree = local.walk(from.Path, func() { result.Skipped = append(result.Skipped, Skip{Reason: Guarded}) })
	}
	if local, ok := to.Files.(*Local); ok {
		top, err := local.destination(to.Path, true)
		if err != nil {
			return Result{}, err
		}
		s.refuses = func(e remotefs.Entry) (Reason, bool) { return local.refuses(top, e) }
	}
	err := to.Files.WriteTree(ctx, to.Path, func(visit func(remotefs.Entry) error) error {
		return tree(func(e remotefs.Entry) error {
			if !s.admit(e) {
				return ctx.Err()
			}
			if e.Body != nil {
				e.Body = &exactReader{ctx: ctx, path: e.Path, in: e.Body, left: e.Size, moved: moved}
			}
			if e.Mode.IsDir() {
				e.Mode |= 0o700 // or it could not be filled
			}
			return visit(e)
		})
	})
	return result, err
}

func isWithin(name, dir string) bool {
	for name = path.Clean(name); name != path.Clean(dir); name = path.Dir(name) {
		if name == path.Dir(name) {
			return false
		}
	}
	return true
}

// An exactReader gives as many bytes as a file had when it was opened, or fails.
type exactReader struct {
	ctx   context.Context
	path  string
	in    io.Reader
	left  int64
	moved *atomic.Int64
}

func (r *exactReader) Read(p []byte) (int, error) {
	if r.left == 0 {
		return 0, io.EOF
	}
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.in.Read(p[:min(int64(len(p)), r.left)])
	r.left -= int64(n)
	r.moved.Add(int64(n))
	if err == io.EOF && r.left > 0 { //nolint:errorlint // A wrapped EOF is the end of the link, not of the file.
		err = message.SourceShrank.Errorf("%s became shorter while it was read", r.path)
	}
	return n, err
}
