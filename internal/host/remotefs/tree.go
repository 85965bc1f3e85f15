package remotefs

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

// An Entry is one item of a tree.
type Entry struct {
	Path string      // slash-separated, from the top, which is "."
	Mode fs.FileMode // its type and permissions
	Size int64
	Body io.Reader // of a regular file, valid during the visit
	Link string    // where a symbolic link points
	Same string    // for a further name of a regular file, the Path of the first
}

// A Tree visits its entries, each directory before what it holds, and stops at the first error.
type Tree func(visit func(Entry) error) error

// ReadTree returns the tree under dir. It follows no link below dir. The
// entries are as the machine names them, which may be anything.
func (f FS) ReadTree(ctx context.Context, dir string) Tree {
	return func(visit func(Entry) error) error {
		output := f.start(ctx, func(err error) error { return treeFailure("read", dir, err) }, "send_tree", dir)
		defer output.Close()
		in := bufio.NewReaderSize(output, 64<<10)
		archive := tar.NewReader(in)
		for {
			header, err := archive.Next()
			if isEnd(err) {
				// Only its status says whether tar could read everything.
				_, err = io.Copy(io.Discard, in)
				return err
			}
			if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
				return err
			}
			if err := visit(entryOf(header, archive)); err != nil {
				return err
			}
		}
	}
}

func entryOf(header *tar.Header, body io.Reader) Entry {
	name := func(inArchive string) string { return strings.TrimPrefix(strings.TrimSuffix(inArchive, "/"), "./") }
	e := Entry{Path: name(header.Name), Mode: fs.FileMode(header.Mode).Perm()}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse:
		e.Size, e.Body = header.Size, body
	case tar.TypeLink:
		e.Same = name(header.Linkname)
	case tar.TypeDir:
		e.Mode |= fs.ModeDir
	case tar.TypeSymlink:
		e.Mode |= fs.ModeSymlink
		e.Link = header.Linkname
	default:
		e.Mode |= fs.ModeIrregular
	}
	return e
}

// ErrPartlyMoved reports a tree that failed once all of it had been sent.
var ErrPartlyMoved = message.PartlyMoved.Errorf("some files may have been replaced; each is whole")

// WriteTree adds a tree's entries to dir, which it creates if need be. The whole
// tree is staged first, so nothing has changed after an error that does not wrap
// ErrPartlyMoved. The caller answers for the names: each must be a valid path
// in a directory that came before it.
func (f FS) WriteTree(ctx context.Context, dir string, tree Tree) error {
	r, w := io.Pipe()
	var sent atomic.Bool
	packed := make(chan error, 1)
	go func() {
		err := pack(w, tree, &sent)
		w.CloseWithError(err)
		packed <- err
	}()
	stage := temporaryIn(dir)
	var printed strings.Builder
	err := f.run(ctx, r, &printed, "receive_tree", dir, stage)
	r.Close()
	packErr := <-packed
	if err == nil {
		return nil
	}
	f.host.Discard(stage) // a script that is killed cannot
	if packErr != nil && !errors.Is(packErr, io.ErrClosedPipe) {
		return packErr
	}
	if printed.Len() > 0 || sent.Load() && cutOff(ctx, err) {
		return message.AndAfterwards.Errorf("%w; %w", treeFailure("write", dir, err), ErrPartlyMoved)
	}
	return treeFailure("write", dir, err)
}

// pack writes the archive that receive_tree takes, and sets sent before it completes it.
func pack(w io.Writer, tree Tree, sent *atomic.Bool) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	archive := tar.NewWriter(buffered)
	buf := make([]byte, 64<<10)
	err := tree(func(e Entry) error {
		if err := archive.WriteHeader(headerOf(e)); err != nil || e.Body == nil {
			return err
		}
		_, err := io.CopyBuffer(archive, e.Body, buf)
		return err
	})
	if err != nil {
		return err
	}
	sent.Store(true)
	last := headerOf(Entry{Mode: 0o600})
	last.Name = "complete"
	return errors.Join(archive.WriteHeader(last), archive.Close(), buffered.Flush())
}

func headerOf(e Entry) *tar.Header {
	header := &tar.Header{
		Format: tar.FormatGNU, Typeflag: tar.TypeReg, ModTime: time.Now(),
		Name: path.Join("files", e.Path), Mode: int64(e.Mode.Perm()), Size: e.Size,
	}
	switch {
	case e.Mode.IsDir():
		header.Typeflag = tar.TypeDir
	case e.Mode&fs.ModeSymlink != 0:
		header.Typeflag, header.Linkname = tar.TypeSymlink, e.Link
	case e.Same != "":
		header.Typeflag, header.Linkname = tar.TypeLink, path.Join("files", e.Same)
	}
	return header
}

// treeFailure keeps the first complaint whole, since it names the file.
func treeFailure(op, dir string, err error) error {
	exit, ok := errors.AsType[*host.ExitError](err)
	if !ok || exit.Stderr == "" {
		return err
	}
	first, _, _ := strings.Cut(exit.Stderr, "\n")
	return pathError(op, dir, errors.New(strings.TrimPrefix(first, ": ")))
}
