// Package remotefs reads and writes files on a machine that an [ssh.Host] reaches.
//
// It has two means. SFTP answers soonest, and serves single files where the
// machine offers it. A shell script serves them everywhere else, as inside a
// container, and carries all streams and trees, which it does fastest.
//
// By either means a file is staged, which is to be written whole under a
// temporary name beside its place, and then renamed. So a reader sees the old
// file or the new, whenever the link breaks. The one exception is a mount point,
// which cannot be renamed over: see [Written.InPlace].
//
// Paths are absolute POSIX paths. A failure of the file system is an *fs.PathError.
package remotefs

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"strings"

	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

// These are the reasons why a file that exists is not read or written.
var (
	ErrDirectory  = errors.New("is a directory")
	ErrNotRegular = errors.New("is not a regular file")
	ErrTooLarge   = message.IsTooLarge.Errorf("is too large")
	// ErrChanged reports a file that someone else changed during an Update.
	ErrChanged = message.ChangedWhileEdited.Errorf("changed while it was being edited")
)

// After a failed write the file is the old one, unless the error wraps one of these.
var (
	// ErrOutcomeUnknown reports a write that was cut off at its last step. The
	// file is whole, but may be the old one or the new.
	ErrOutcomeUnknown = message.OutcomeUnknown.Errorf("the outcome is unknown")
	// ErrPartlyWritten reports a write in place that did not finish.
	ErrPartlyWritten = message.PartlyWritten.Errorf(
		"the file is a mount point, which is written in place, so it may be incomplete")
)

// An FS is the files of one machine. It is safe for concurrent use.
type FS struct{ host *ssh.Host }

// On returns the files that h reaches.
func On(h *ssh.Host) FS { return FS{h} }

// A Part is the start or the end of a file, or all of it.
type Part struct {
	Data  []byte
	Whole bool
	Size  int64 // of the file
}

// Written describes a file that was replaced.
type Written struct {
	Path     string // with links resolved
	Created  bool
	NewOwner bool // the old owner or group could not be kept
	InPlace  bool // it is a mount point, so the write was not atomic
}

// UsesSFTP reports which of the two means serves single files.
func (f FS) UsesSFTP(ctx context.Context) (bool, error) {
	err := f.checkSFTP(ctx)
	if errors.Is(err, ssh.ErrNoSFTP) {
		return false, nil
	}
	return true, err
}

// ReadFile returns the bytes of a regular file, following links. Past limit the error wraps ErrTooLarge.
func (f FS) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	part, err := f.ReadPrefix(ctx, path, over(limit))
	return within(limit, path, part, err)
}

func over(limit int64) func(Part) bool {
	return func(p Part) bool { return p.Size > limit }
}

// within returns the outcome of a read that stopped if it went over limit.
func within(limit int64, path string, part Part, err error) ([]byte, error) {
	if err == nil && part.Size > limit {
		return nil, pathError("read", path, ErrTooLarge)
	}
	return part.Data, err
}

// ReadPrefix reads ever more of a file until it ends or enough says so.
func (f FS) ReadPrefix(ctx context.Context, path string, enough func(Part) bool) (Part, error) {
	return retry(func() (Part, error) {
		part, err := f.sftpPrefix(ctx, path, enough)
		if errors.Is(err, ssh.ErrNoSFTP) {
			return f.shellPrefix(ctx, path, enough)
		}
		return part, err
	})
}

// ReadSuffix reads the last n bytes of a file, or all of a shorter one.
func (f FS) ReadSuffix(ctx context.Context, path string, n int64) (Part, error) {
	return retry(func() (Part, error) {
		part, err := f.sftpSuffix(ctx, path, n)
		if errors.Is(err, ssh.ErrNoSFTP) {
			return f.shellSuffix(ctx, path, n)
		}
		return part, err
	})
}

// retry gives a read a second connection if it loses the first.
func retry(read func() (Part, error)) (Part, error) {
	part, err := read()
	if ssh.IsLost(err) {
		return read()
	}
	return part, err
}

// WriteFile replaces or creates a file in one step, with any missing directories.
// A link stays, and its target is written. The old file's mode and owner are kept.
func (f FS) WriteFile(ctx context.Context, path string, data []byte) (Written, error) {
	written, err := f.sftpWrite(ctx, path, data)
	if errors.Is(err, ssh.ErrNoSFTP) {
		return f.shellWrite(ctx, path, data)
	}
	return written, err
}

// A Change makes a file's new bytes from its old ones.
type Change func(old []byte) ([]byte, error)

// Update replaces a file of at most limit bytes with what change makes of it.
// Updates and writes of one file take turns.
func (f FS) Update(ctx context.Context, path string, limit int64, change Change) (Written, error) {
	written, err := f.sftpUpdate(ctx, path, limit, change)
	if errors.Is(err, ssh.ErrNoSFTP) {
		return f.shellUpdate(ctx, path, limit, change)
	}
	return written, err
}

// temporaryIn returns a new name for staging in dir.
func temporaryIn(dir string) string {
	return strings.TrimSuffix(dir, "/") + "/.sigrep-" + rand.Text()[:12] + ".tmp"
}

// cutOff reports whether err ended the wait for the machine, and not the work there.
func cutOff(ctx context.Context, err error) bool {
	return ssh.IsLost(err) || errors.Is(err, ssh.ErrClosed) || ctx.Err() != nil && errors.Is(err, ctx.Err())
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
