package remotefs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/pkg/sftp"

	"github.com/sigrep/sigrep/internal/message"
)

const (
	// setID are the bits that a change of owner or content clears.
	setID = fs.ModeSetuid | fs.ModeSetgid
	// writeChunk is how much is sent between looks at the context.
	writeChunk = 4 << 20
)

func (r *replacement) explain(err error) error {
	if err == nil {
		return nil
	}
	return pathError("write", r.Path, err)
}

// create makes the temporary file. A failure waits in createErr until that file is needed.
func (r *replacement) create(dir string) {
	r.temp = temporaryIn(dir)
	r.file, r.createErr = r.client.OpenFile(r.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
}

// discard removes the temporary file, if there is one, now or on the next connection.
func (r *replacement) discard() {
	if r.file != nil {
		go r.file.Close()
	}
	_, refused := errors.AsType[*sftp.StatusError](r.createErr)
	refused = refused || errors.Is(r.createErr, fs.ErrNotExist) || errors.Is(r.createErr, fs.ErrPermission)
	if r.temp != "" && !refused && r.client.Remove(r.temp) != nil {
		r.fs.host.Discard(r.temp)
	}
	r.temp, r.file, r.createErr = "", nil, nil
}

// prepare gives the temporary file the old one's mode and owner.
func (r *replacement) prepare() error {
	switch {
	case r.old == nil:
		return nil
	case r.file == nil:
		return r.explain(r.checkWritable())
	}
	setMode := func() error { return r.file.Chmod(r.old.Mode() &^ setID) }
	return r.explain(together(r.checkWritable, setMode, r.keepOwner))
}

// checkWritable respects the old file's permissions, as a rename would not.
func (r *replacement) checkWritable() error {
	file, err := r.client.OpenFile(r.Path, os.O_WRONLY)
	if err == nil {
		go file.Close()
	} else if errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

func (r *replacement) keepOwner() error {
	owner, ok := r.old.Sys().(*sftp.FileStat)
	if ok && r.file.Chown(int(owner.UID), int(owner.GID)) != nil {
		r.NewOwner = true
		_ = r.file.Chown(-1, int(owner.GID)) // a member may still keep the group
	}
	return nil
}

// install puts data in the file's place, unless last fails. That runs as late
// as it can without a round trip of its own.
func (r *replacement) install(data []byte, last func() error) error {
	if r.createErr != nil && r.isMountPoint() {
		if err := last(); err != nil {
			return err
		}
		return r.overwrite(data, staging)
	}
	if r.createErr != nil {
		return pathError("create a file in", path.Dir(r.Path), r.createErr)
	}
	early := max(len(data)-oneTrip, 0)
	if err := r.send(r.file, data[:early], 0); err != nil {
		return r.explain(err)
	}
	finish := func() error { return r.explain(r.finish(data, early)) }
	if err := together(last, finish); err != nil {
		return err
	}
	if r.ctx.Err() != nil || !r.step.CompareAndSwap(staging, renaming) {
		return r.ctx.Err()
	}
	rename := r.client.PosixRename
	if _, ok := r.client.HasExtension("posix-rename@openssh.com"); !ok {
		rename = r.client.Rename
	}
	err := rename(r.temp, r.Path)
	switch {
	case err == nil:
		r.temp = ""
		return nil
	case r.isMountPoint():
		r.discard() // which frees as much room as the write needs
		return r.overwrite(data, renaming)
	}
	return pathError("replace", r.Path, err)
}

func (r *replacement) send(file *sftp.File, data []byte, offset int) error {
	for at := offset; at < len(data); at += writeChunk {
		_, err := file.WriteAt(data[at:min(at+writeChunk, len(data))], int64(at))
		if err != nil || r.ctx.Err() != nil {
			return cmp.Or(err, r.ctx.Err())
		}
	}
	return nil
}

// finish sends the rest of the data, and makes sure that all of it is on the disk.
func (r *replacement) finish(data []byte, sent int) error {
	if err := r.send(r.file, data, sent); err != nil {
		return err
	}
	measure := func() error {
		info, err := r.client.Stat(r.temp)
		if err == nil && info.Size() != int64(len(data)) {
			return message.BytesArrived.Errorf("%d of %d bytes arrived", info.Size(), len(data))
		}
		return err
	}
	restoreSetID := func() error {
		if r.old == nil || r.old.Mode()&setID == 0 || r.NewOwner {
			return nil
		}
		return r.client.Chmod(r.temp, r.old.Mode())
	}
	return together(func() error { return r.flush(r.file) }, measure, restoreSetID)
}

// flush reports any failure that the server's system has put off.
func (r *replacement) flush(file *sftp.File) error {
	if _, ok := r.client.HasExtension("fsync@openssh.com"); ok {
		return file.Sync()
	}
	return file.Close()
}

// isMountPoint asks Linux, since SFTP gives no reason for a rename that fails.
func (r *replacement) isMountPoint() bool {
	if r.old == nil {
		return false
	}
	table, err := readRegular(r.ctx, r.client, "/proc/self/mountinfo", 0, over(16<<20))
	if err != nil {
		return false
	}
	escaped := strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`).Replace(r.Path)
	for line := range strings.Lines(string(table.Data)) {
		const mountPoint = 4
		fields := strings.Split(line, " ")
		if len(fields) > mountPoint && fields[mountPoint] == escaped {
			return true
		}
	}
	return false
}

// overwrite writes the file itself, unless the caller has given up since step from.
func (r *replacement) overwrite(data []byte, from int32) error {
	file, err := r.client.OpenFile(r.Path, os.O_WRONLY)
	if err != nil {
		return r.explain(err)
	}
	defer file.Close()
	if r.ctx.Err() != nil || !r.step.CompareAndSwap(from, overwriting) {
		return r.ctx.Err()
	}
	r.InPlace, r.NewOwner = true, false
	if err := r.send(file, data, 0); err != nil {
		return r.explain(err)
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return r.explain(err)
	}
	return r.explain(r.flush(file))
}
