package remotefs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/pkg/sftp"

	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

// oneTrip is how many bytes are surely read or written in one round trip.
const oneTrip = 512 << 10

// checkSFTP makes sure that SFTP sees the same files as commands do.
func (f FS) checkSFTP(ctx context.Context) error {
	info, err := f.host.Connect(ctx)
	if err != nil {
		return err
	}
	_, err = ssh.SFTP(ctx, f.host, func(c *sftp.Client) (fs.FileInfo, error) { return c.Stat(info.Cwd) })
	if errors.Is(err, fs.ErrNotExist) {
		return message.SFTPConfined.Errorf("SFTP does not see %s; is it confined to another root?", info.Cwd)
	}
	return err
}

// sftpPrefix takes three round trips for a small file.
func (f FS) sftpPrefix(ctx context.Context, path string, enough func(Part) bool) (Part, error) {
	return ssh.SFTP(ctx, f.host, func(c *sftp.Client) (Part, error) {
		size, err := regularSize(c, path)
		if err != nil {
			return Part{}, err
		}
		return readRegular(ctx, c, path, size, enough)
	})
}

func (f FS) sftpSuffix(ctx context.Context, path string, n int64) (Part, error) {
	return ssh.SFTP(ctx, f.host, func(c *sftp.Client) (Part, error) {
		size, err := regularSize(c, path)
		if err != nil {
			return Part{}, err
		}
		if size <= n {
			return readRegular(ctx, c, path, size, over(2*n))
		}
		file, err := c.Open(path)
		if err != nil {
			return Part{}, pathError("read", path, err)
		}
		defer func() { go file.Close() }() // not worth a round trip
		data := make([]byte, n)
		got, err := file.ReadAt(data, size-n)
		if err != nil && !isEnd(err) {
			return Part{}, pathError("read", path, err)
		}
		return Part{Data: data[:got], Size: size}, nil
	})
}

// regularSize must come before a file is opened, as opening a pipe would stall the server.
func regularSize(c *sftp.Client, path string) (int64, error) {
	info, err := c.Stat(path)
	if err == nil {
		err = checkRegular(info)
	}
	if err != nil {
		return 0, pathError("read", path, err)
	}
	return info.Size(), nil
}

// readRegular reads a regular file that lately had the given size.
func readRegular(ctx context.Context, c *sftp.Client, path string, size int64, enough func(Part) bool) (Part, error) {
	p := Part{Size: size}
	if enough(p) {
		return p, nil
	}
	file, err := c.Open(path)
	if err != nil {
		return Part{}, pathError("read", path, err)
	}
	defer func() { go file.Close() }() // not worth a round trip

	// Asking for the size alongside the bytes saves the read that finds the end.
	// Files that lie about their size, as in /proc, say 0.
	unchanged := make(chan bool, 1)
	go func() {
		now, err := file.Stat()
		unchanged <- err == nil && now.Size() == size && size > 0
	}()
	for !p.Whole {
		have := len(p.Data)
		want := max(have, oneTrip)
		left := size - int64(have)
		if left > 0 {
			want = int(min(int64(want), left))
		} else if have < oneTrip {
			want = 32 << 10
		}
		p.Data = slices.Grow(p.Data, want)
		n, err := file.ReadAt(p.Data[have:have+want], int64(have))
		if err != nil && !isEnd(err) {
			return Part{}, pathError("read", path, err)
		}
		p.Data = p.Data[:have+n]
		p.Whole = err != nil || int64(len(p.Data)) == size && <-unchanged
		if p.Whole || int64(len(p.Data)) > p.Size {
			p.Size = int64(len(p.Data))
		}
		if ctx.Err() != nil || enough(p) {
			break
		}
	}
	return p, ctx.Err()
}

func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // A wrapped EOF is the end of the link, not of the file.
}

// pathError names the file in an error, in plain words.
func pathError(op, path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	status, ok := errors.AsType[*sftp.StatusError](err)
	if ok && status.FxCode() == sftp.ErrSSHFxFailure {
		err = message.NoReasonGiven.Errorf("the server gave no reason (is the disk full or read-only?)")
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
