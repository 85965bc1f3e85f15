package ssh

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pkg/sftp"
)

var (
	// ErrChanged reports a file that someone else changed during an Update.
	ErrChanged = errors.New("changed while it was being edited")
	// ErrOutcomeUnknown reports a write that was cut off at its last step. The
	// file is whole, but may be the old one or the new. After any other error
	// it is the old one.
	ErrOutcomeUnknown = errors.New("the outcome is unknown")
)

const (
	maxLinks   = 40
	writeChunk = 4 << 20
)

// Written describes a file that was replaced.
type Written struct {
	Path     string // with links resolved
	Created  bool
	NewOwner bool // the old owner or group could not be kept
}

// WriteFile replaces or creates the file at an absolute path in one step, with
// any missing directories. A link stays, and its target is written. A mode of
// 0 keeps the old file's, or leaves a new file's to the umask.
func (h *Host) WriteFile(ctx context.Context, path string, data []byte, mode fs.FileMode) (Written, error) {
	return h.replace(ctx, path, func(r *replacement) error {
		r.mode = mode
		if err := r.inspect(); err != nil {
			return err
		}
		return r.install(data, func() error { return nil })
	}, true)
}

// Update replaces a file of at most limit bytes with what change makes of it.
// Updates and writes of one file take turns.
func (h *Host) Update(ctx context.Context, path string, limit int64, change func(old []byte) ([]byte, error)) (Written, error) {
	return h.replace(ctx, path, func(r *replacement) error {
		var old []byte
		read := func() (err error) {
			old, err = readFile(ctx, r.client, r.Path, limit)
			return err
		}
		if err := together(read, r.inspect); err != nil {
			return err
		}
		data, err := change(old)
		if err != nil {
			return err
		}
		// SFTP's times are whole seconds, so only the bytes can tell.
		return r.install(data, func() error {
			now, err := readFile(ctx, r.client, r.Path, int64(len(old)))
			if errors.Is(err, ErrTooLarge) || errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(now, old) {
				return pathError("edit", r.Path, ErrChanged)
			}
			return err
		})
	}, false)
}

// A replacement is one file being written beside its place and renamed into it.
type replacement struct {
	Written
	ctx    context.Context
	host   *Host
	client *sftp.Client
	old    fs.FileInfo // nil for a new file
	mode   fs.FileMode
	// decided is claimed by the rename, or by a caller that gives up before it.
	decided *atomic.Bool
}

func (h *Host) replace(ctx context.Context, name string, write func(*replacement) error, makeDirs bool) (Written, error) {
	var decided atomic.Bool
	written, err := SFTP(ctx, h, func(c *sftp.Client) (Written, error) {
		target, err := resolve(c, name, makeDirs)
		if err != nil {
			return Written{}, pathError("write", name, err)
		}
		unlock, err := fileLocks.lock(ctx, lockKey{h.config.ConfigFile, h.config.Target, target})
		if err != nil {
			return Written{}, err
		}
		defer unlock()
		r := &replacement{Written: Written{Path: target}, ctx: ctx, host: h, client: c, decided: &decided}
		err = write(r)
		return r.Written, err
	})
	cutOff := isLost(err) || errors.Is(err, ErrClosed) || ctx.Err() != nil && errors.Is(err, ctx.Err())
	if cutOff && decided.Swap(true) {
		err = fmt.Errorf("%w, and %w", err, ErrOutcomeUnknown)
	}
	return written, err
}

// resolve follows links to the file that a write should replace, which need not exist.
func resolve(c *sftp.Client, name string, makeDirs bool) (string, error) {
	for range maxLinks {
		dir, base := path.Split(name)
		if base == "" || base == "." || base == ".." {
			return "", ErrDirectory
		}
		var realDir string
		var info fs.FileInfo
		var err error
		findDir := func() (err error) {
			realDir, err = c.RealPath(dir)
			return err
		}
		dirErr := together(findDir, func() error {
			info, err = c.Lstat(name)
			return nil
		})
		if errors.Is(err, fs.ErrNotExist) && makeDirs {
			if err = c.MkdirAll(cmp.Or(strings.TrimRight(dir, "/"), "/")); err == nil {
				dirErr = findDir()
			}
		}
		if err != nil {
			return "", err
		}
		if info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path.Join(realDir, base), dirErr
		}
		if name, err = c.ReadLink(name); err != nil {
			return "", err
		}
		if !strings.HasPrefix(name, "/") {
			name = dir + name
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// install puts data in the file's place, if check still agrees.
func (r *replacement) install(data []byte, check func() error) (err error) {
	temp := path.Join(path.Dir(r.Path), ".sigrep-"+rand.Text()[:12]+".tmp")
	defer func() {
		if err != nil {
			r.host.discard(r.client, temp)
		}
	}()
	if err := r.stage(temp, data, check); err != nil {
		return err
	}
	if r.ctx.Err() != nil || r.decided.Swap(true) {
		return r.ctx.Err()
	}
	rename := r.client.PosixRename
	if _, ok := r.client.HasExtension("posix-rename@openssh.com"); !ok {
		rename = r.client.Rename
	}
	if err := rename(temp, r.Path); err != nil {
		return pathError("replace", r.Path, err)
	}
	return nil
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

// discard removes a temporary file, now or on the next connection.
func (h *Host) discard(c *sftp.Client, temp string) {
	if _, err := c.Lstat(temp); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || c.Remove(temp) == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.orphans = append(h.orphans, temp)
}

func (h *Host) removeOrphans(c *sftp.Client) {
	h.mu.Lock()
	orphans := h.orphans
	h.orphans = nil
	h.mu.Unlock()
	for _, temp := range orphans {
		go h.discard(c, temp)
	}
}
