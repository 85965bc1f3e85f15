package transfer

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/message"
)

// destination returns the path without links that a write to name would reach,
// if the guard allows both. Its last names need not exist.
func (l *Local) destination(name string, isDir bool) (string, error) {
	existing, missing := path.Clean(name), ""
	for {
		target, err := l.resolve(existing)
		_, absent := errors.AsType[*guard.NotFoundError](err)
		if absent && existing != path.Dir(existing) {
			existing, missing = path.Dir(existing), path.Join(path.Base(existing), missing)
			continue
		}
		if err != nil {
			return "", err
		}
		if missing == "" && target.IsDir && !isDir {
			return "", &fs.PathError{Op: "write", Path: name, Err: remotefs.ErrDirectory}
		}
		reached := path.Join(target.Path, missing)
		return reached, cmp.Or(l.guard.Check(path.Clean(name), isDir), l.guard.Check(reached, isDir))
	}
}

// refuses judges an entry that is to land under the directory top.
func (l *Local) refuses(top string, e remotefs.Entry) (Reason, bool) {
	// Windows gives a meaning to more characters than the slash.
	if !filepath.IsLocal(e.Path) || filepath.ToSlash(e.Path+e.Link) != e.Path+e.Link || filepath.IsAbs(e.Link) {
		return UnusableName, true
	}
	shown := path.Join(top, e.Path)
	if l.guard.Check(shown, e.Mode.IsDir()) != nil {
		return Guarded, true
	}
	if e.Link != "" {
		// Other tools would follow it, so where it leads counts too, through any links that are here.
		_, err := l.resolve(path.Join(path.Dir(shown), e.Link))
		_, refused := errors.AsType[*guard.RefusedError](err)
		if refused {
			return Guarded, true
		}
	}
	info, err := l.root.Lstat(shown)
	switch {
	case err != nil:
		return 0, false
	case info.Mode()&fs.ModeSymlink != 0:
		return BehindLink, e.Mode.IsDir()
	}
	// The disk may take this name for another, which the guard knows by its true spelling.
	_, err = l.resolve(shown)
	return Guarded, err != nil
}

// Create implements [Files].
func (l *Local) Create(
	_ context.Context, name string, body io.Reader, _ int64, mode fs.FileMode,
) (remotefs.Written, error) {
	target, err := l.destination(name, false)
	if err != nil {
		return remotefs.Written{}, err
	}
	_, err = l.root.Lstat(target)
	written := remotefs.Written{Path: target, Created: err != nil}
	s := l.newStaging()
	defer s.discard()
	if err := s.makeDirs(path.Dir(target)); err != nil {
		return written, err
	}
	if err := s.add(target, remotefs.Entry{Mode: mode, Body: body}); err != nil {
		return written, err
	}
	return written, s.commit()
}

// WriteTree implements [Files]. Every entry must have passed refuses.
func (l *Local) WriteTree(_ context.Context, dir string, tree remotefs.Tree) error {
	top, err := l.destination(dir, true)
	if err != nil {
		return err
	}
	s := l.newStaging()
	defer s.discard()
	if err := s.makeDirs(path.Dir(top)); err != nil {
		return err
	}
	err = tree(func(e remotefs.Entry) error {
		if e.Same != "" {
			e.Same = path.Join(top, e.Same)
		}
		return s.add(path.Join(top, e.Path), e)
	})
	if err != nil {
		return err
	}
	return s.commit()
}

// A staging is files that wait under temporary names, each beside its place.
type staging struct {
	root      *os.Root
	temporary map[string]string // by final path
	madeDirs  []string
	buf       []byte
}

func (l *Local) newStaging() *staging {
	return &staging{root: l.root, temporary: map[string]string{}, buf: make([]byte, 256<<10)}
}

func (s *staging) makeDirs(dir string) error {
	reached := ""
	for name := range strings.SplitSeq(dir, "/") {
		reached = path.Join(reached, name)
		if _, err := s.makeDir(reached); err != nil {
			return err
		}
	}
	return nil
}

// makeDir makes sure of a true directory, which a link to one is not.
func (s *staging) makeDir(dir string) (made bool, err error) {
	info, err := s.root.Lstat(dir)
	if err == nil && !info.IsDir() {
		return false, &fs.PathError{Op: "write", Path: dir, Err: message.IsNotDirectory.Errorf("is not a directory")}
	}
	if err == nil {
		return false, nil
	}
	s.madeDirs = append(s.madeDirs, dir)
	return true, s.root.Mkdir(dir, 0o777)
}

func (s *staging) add(name string, e remotefs.Entry) error {
	if e.Mode.IsDir() {
		made, err := s.makeDir(name)
		if err != nil || !made {
			return err
		}
		return s.root.Chmod(name, e.Mode.Perm())
	}
	info, err := s.root.Lstat(name)
	if err == nil && info.IsDir() {
		return &fs.PathError{Op: "write", Path: name, Err: message.DirectoryInTheWay.Errorf(
			"a directory is in the way")}
	}
	temp := path.Join(path.Dir(name), ".sigrep-"+rand.Text()[:12]+".tmp")
	s.temporary[name] = temp
	switch {
	case e.Link != "":
		return s.root.Symlink(filepath.FromSlash(e.Link), temp)
	case e.Same != "":
		return s.root.Link(s.temporary[e.Same], temp)
	}
	file, err := s.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	// Hiding the file's ReadFrom makes the copy use the larger buffer.
	_, err = io.CopyBuffer(struct{ io.Writer }{file}, e.Body, s.buf)
	return cmp.Or(err, file.Chmod(e.Mode.Perm()), file.Close())
}

func (s *staging) commit() error {
	moved := 0
	for name, temp := range s.temporary {
		err := s.root.Rename(temp, name)
		if err != nil && moved > 0 {
			err = message.AndAfterwards.Errorf("%w; %w", err, remotefs.ErrPartlyMoved)
		}
		if err != nil {
			return err
		}
		delete(s.temporary, name)
		moved++
	}
	s.madeDirs = nil
	return nil
}

// discard removes whatever was not committed.
func (s *staging) discard() {
	for _, temp := range s.temporary {
		_ = s.root.Remove(temp) // it may never have been made
	}
	for _, dir := range slices.Backward(s.madeDirs) {
		_ = s.root.Remove(dir) // it may hold a file that was committed
	}
}
