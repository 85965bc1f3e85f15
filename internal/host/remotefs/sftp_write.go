package remotefs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pkg/sftp"

	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

// Requests that do not depend on each other share a round trip:
//
//	   a write                        an update
//	1  locate, create the temporary   locate
//	2  mode, owner, rights, data      open the file; create the temporary
//	3  sync, measure                  read it; mode, owner, rights
//	4  rename                         data; open the file again
//	5                                 sync, measure; read it again
//	6                                 rename
//
// A write of a file that not everyone may read takes one more, to set the mode before any data is there.

const maxLinks = 40

// A replacement is one file being staged and renamed into its place.
type replacement struct {
	Written
	ctx    context.Context
	fs     FS
	client *sftp.Client
	old    fs.FileInfo // nil for a new file

	temp      string
	file      *sftp.File // open on temp; nil if createErr is set
	createErr error

	// step leaves staging once, by the last request or by a caller that gives up before it.
	step *atomic.Int32
}

// The values of a replacement's step.
const (
	staging = iota
	abandoned
	renaming
	overwriting
)

func (f FS) sftpWrite(ctx context.Context, name string, data []byte) (Written, error) {
	return f.replace(ctx, name, true, func(r *replacement) error {
		const everyoneReads = 0o044
		if r.old == nil || r.old.Mode()&(everyoneReads|setID) == everyoneReads && len(data) <= oneTrip {
			return r.install(data, r.prepare)
		}
		if err := r.prepare(); err != nil {
			return err
		}
		return r.install(data, func() error { return nil })
	})
}

func (f FS) sftpUpdate(ctx context.Context, name string, limit int64, change Change) (Written, error) {
	return f.replace(ctx, name, false, func(r *replacement) error {
		var old []byte
		var readErr error
		read := func() error {
			old, readErr = r.read(r.old.Size(), limit)
			return nil
		}
		prepareErr := together(read, func() error {
			r.create(path.Dir(r.Path))
			return r.prepare()
		})
		if readErr != nil {
			return readErr
		}
		data, err := change(old)
		if err != nil || prepareErr != nil {
			return cmp.Or(err, prepareErr)
		}
		return r.install(data, func() error { return r.checkUnchanged(old) })
	})
}

func (r *replacement) read(size, limit int64) ([]byte, error) {
	part, err := readRegular(r.ctx, r.client, r.Path, size, over(limit))
	return within(limit, r.Path, part, err)
}

// checkUnchanged compares bytes, since SFTP's times are whole seconds.
func (r *replacement) checkUnchanged(old []byte) error {
	size := int64(len(old))
	now, err := r.read(size, size)
	if errors.Is(err, ErrTooLarge) || errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(now, old) {
		return pathError("edit", r.Path, ErrChanged)
	}
	return err
}

// replace calls write when it is the file's turn. With mayCreate the file need
// not exist, and the temporary one has been made by then.
func (f FS) replace(ctx context.Context, name string, mayCreate bool, write func(*replacement) error) (Written, error) {
	var step atomic.Int32
	written, err := ssh.SFTP(ctx, f.host, func(c *sftp.Client) (Written, error) {
		r := &replacement{ctx: ctx, fs: f, client: c, step: &step}
		defer r.discard()
		if err := r.locate(name, mayCreate); err != nil {
			return Written{}, pathError("write", name, err)
		}
		unlock, err := f.lock(ctx, r.Path)
		if err != nil {
			return Written{}, err
		}
		defer unlock()
		err = write(r)
		return r.Written, err
	})
	if err == nil || step.CompareAndSwap(staging, abandoned) {
		return written, err
	}
	if step.Load() == overwriting {
		return written, message.AndSo.Errorf("%w, and %w", err, ErrPartlyWritten)
	}
	if cutOff(ctx, err) {
		return written, message.AndSo.Errorf("%w, and %w", err, ErrOutcomeUnknown)
	}
	return written, err
}

// locate follows links to the file that a write should replace.
func (r *replacement) locate(name string, mayCreate bool) error {
	for range maxLinks {
		dir, base := path.Split(name)
		if base == "" || base == "." || base == ".." {
			return ErrDirectory
		}
		r.discard()
		realDir, dirErr := r.look(dir, name, mayCreate)
		missing := errors.Is(dirErr, fs.ErrNotExist) || errors.Is(r.createErr, fs.ErrNotExist)
		if missing && mayCreate && r.old == nil {
			if err := r.client.MkdirAll(cmp.Or(strings.TrimRight(dir, "/"), "/")); err != nil {
				return err
			}
			r.discard()
			realDir, dirErr = r.look(dir, name, mayCreate)
		}
		r.Path, r.Created = path.Join(realDir, base), r.old == nil
		switch {
		case dirErr != nil, r.Created && mayCreate:
			return dirErr
		case r.Created:
			return fs.ErrNotExist
		case r.old.Mode()&fs.ModeSymlink == 0:
			return checkRegular(r.old)
		}
		link, err := r.client.ReadLink(name)
		if err != nil {
			return err
		}
		name = link
		if !path.IsAbs(link) {
			name = dir + link
		}
	}
	return message.TooManyLinks.Errorf("too many levels of symbolic links")
}

// look finds where dir really is and what is at name, in one round trip. Since
// name is seldom a link, the temporary file can be made in the same one.
func (r *replacement) look(dir, name string, create bool) (realDir string, err error) {
	findDir := func() (err error) {
		realDir, err = r.client.RealPath(dir)
		return err
	}
	findFile := func() (err error) {
		r.old, err = r.client.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	err = together(findDir, findFile, func() error {
		if create {
			r.create(dir)
		}
		return nil
	})
	return realDir, err
}

// together runs steps at once, so that they share their round trips, and
// returns the error of the first one listed that fails.
func together(steps ...func() error) error {
	errs := make([]error, len(steps))
	var all sync.WaitGroup
	for i, step := range steps {
		all.Go(func() { errs[i] = step() })
	}
	all.Wait()
	return cmp.Or(errs...)
}
