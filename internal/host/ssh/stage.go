package ssh

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/pkg/sftp"
)

// setID are the bits that a change of owner or content clears.
const setID = fs.ModeSetuid | fs.ModeSetgid

// inspect looks at the file that is there now.
func (r *replacement) inspect() (err error) {
	r.old, err = r.client.Stat(r.Path)
	if r.Created = errors.Is(err, fs.ErrNotExist); r.Created {
		return nil
	} else if err == nil {
		r.mode, err = cmp.Or(r.mode, r.old.Mode()), checkRegular(r.old)
	}
	return r.explain(err)
}

func (r *replacement) explain(err error) error {
	if err == nil {
		return nil
	}
	return pathError("write", r.Path, err)
}

// stage writes the whole new file under another name, and ends with check.
func (r *replacement) stage(temp string, data []byte, check func() error) error {
	f, err := r.client.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return pathError("create a file in", path.Dir(temp), err)
	}
	if err := r.fill(f, data); err != nil {
		f.Close()
		return r.explain(err)
	}
	finish := func() (err error) {
		if _, ok := r.client.HasExtension("fsync@openssh.com"); ok {
			err = f.Sync()
		}
		return r.explain(cmp.Or(err, f.Close()))
	}
	measure := func() error {
		info, err := r.client.Stat(temp)
		if err == nil && info.Size() != int64(len(data)) {
			err = fmt.Errorf("%d of %d bytes arrived", info.Size(), len(data))
		}
		return r.explain(err)
	}
	return together(finish, measure, check)
}

func (r *replacement) fill(f *sftp.File, data []byte) error {
	// The mode comes before the data, which may be private.
	setMode := func() error { return f.Chmod(r.mode &^ setID) }
	var err error
	if r.old != nil {
		err = together(r.checkWritable, setMode, func() error { r.keepOwner(f); return nil })
	} else if r.mode != 0 {
		err = setMode()
	}
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(data, writeChunk) {
		if _, err := f.Write(chunk); err != nil || r.ctx.Err() != nil {
			return cmp.Or(err, r.ctx.Err())
		}
	}
	if r.mode&setID != 0 && !r.NewOwner {
		return f.Chmod(r.mode)
	}
	return nil
}

// checkWritable respects the old file's permissions, as a rename would not.
func (r *replacement) checkWritable() error {
	f, err := r.client.OpenFile(r.Path, os.O_WRONLY)
	if err == nil {
		go f.Close()
	} else if errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

func (r *replacement) keepOwner(f *sftp.File) {
	if owner, ok := r.old.Sys().(*sftp.FileStat); ok && f.Chown(int(owner.UID), int(owner.GID)) != nil {
		r.NewOwner = true
		_ = f.Chown(-1, int(owner.GID)) // a member may still keep the group
	}
}
