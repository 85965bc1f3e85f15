package ssh

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/pkg/sftp"
)

// These are the reasons why a file that exists is not read or written.
var (
	ErrDirectory  = errors.New("is a directory")
	ErrNotRegular = errors.New("is not a regular file")
	ErrTooLarge   = errors.New("is too large")
)

// firstRead is how much of a file is fetched before asking whether that is enough.
const firstRead = 512 << 10

// A Prefix is the start of a file, or all of it.
type Prefix struct {
	Data  []byte
	Whole bool
	Size  int64 // of the file
}

// ReadFile returns the bytes of the regular file at an absolute path, following
// links. A small file takes three round trips. A failure of the file system is
// an *fs.PathError; past limit it wraps ErrTooLarge.
func (h *Host) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	return retry(ctx, h, func(c *sftp.Client) ([]byte, error) { return readFile(ctx, c, path, limit) })
}

// ReadPrefix reads ever more of a file until it ends or enough says so.
func (h *Host) ReadPrefix(ctx context.Context, path string, enough func(Prefix) bool) (Prefix, error) {
	return retry(ctx, h, func(c *sftp.Client) (Prefix, error) { return readPrefix(ctx, c, path, enough) })
}

// retry gives f, which must change nothing, a second connection if it loses the first.
func retry[T any](ctx context.Context, h *Host, f func(*sftp.Client) (T, error)) (T, error) {
	value, err := SFTP(ctx, h, f)
	if isLost(err) {
		return SFTP(ctx, h, f)
	}
	return value, err
}

func isLost(err error) bool {
	transport, ok := errors.AsType[*TransportError](err)
	return ok && transport.Lost
}

func readFile(ctx context.Context, c *sftp.Client, path string, limit int64) ([]byte, error) {
	tooLarge := func(p Prefix) bool { return p.Size > limit }
	p, err := readPrefix(ctx, c, path, tooLarge)
	if err == nil && tooLarge(p) {
		return nil, pathError("read", path, ErrTooLarge)
	}
	return p.Data, err
}

func readPrefix(ctx context.Context, c *sftp.Client, path string, enough func(Prefix) bool) (Prefix, error) {
	// Opening a pipe would stall the server, so the type is checked first.
	info, err := c.Stat(path)
	if err == nil {
		err = checkRegular(info)
	}
	if err != nil {
		return Prefix{}, pathError("read", path, err)
	}
	p := Prefix{Size: info.Size()}
	if enough(p) {
		return p, nil
	}
	f, err := c.Open(path)
	if err != nil {
		return Prefix{}, pathError("read", path, err)
	}
	defer func() { go f.Close() }() // not worth a round trip

	// Asking for the size alongside the bytes saves the read that finds the end.
	// Files that lie about their size, as in /proc, say 0.
	unchanged := make(chan bool, 1)
	go func() {
		now, err := f.Stat()
		unchanged <- err == nil && now.Size() == info.Size() && now.Size() > 0
	}()
	for !p.Whole {
		have := len(p.Data)
		want := max(have, firstRead)
		if left := info.Size() - int64(have); left > 0 {
			want = int(min(int64(want), left))
		} else if have < firstRead {
			want = 32 << 10
		}
		p.Data = slices.Grow(p.Data, want)
		n, err := f.ReadAt(p.Data[have:have+want], int64(have))
		if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is the end of the link, not of the file.
			return Prefix{}, pathError("read", path, err)
		}
		p.Data = p.Data[:have+n]
		p.Whole = err != nil || int64(len(p.Data)) == info.Size() && <-unchanged
		if p.Whole || int64(len(p.Data)) > p.Size {
			p.Size = int64(len(p.Data))
		}
		if ctx.Err() != nil || enough(p) {
			break
		}
	}
	return p, ctx.Err()
}

func checkRegular(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return ErrDirectory
	case !info.Mode().IsRegular():
		return ErrNotRegular
	}
	return nil
}
