package guard

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/message"
)

const (
	maxPathBytes = 4096
	maxLinks     = 255 // as in filepath.EvalSymlinks
)

// A Target is a file or directory that exists and has passed the guard.
type Target struct {
	Path  string // as shown, with symlinks resolved
	IsDir bool
}

// A NotFoundError is a named path that does not exist.
type NotFoundError struct {
	Path    string
	Nearest string // an existing path that was probably meant, or empty
}

func (e *NotFoundError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *NotFoundError) Coded() error {
	if e.Nearest == "" {
		return message.PathNotFound.Errorf("path %q does not exist", e.Path)
	}
	return message.PathNotFoundNear.Errorf("path %q does not exist; the nearest that does is %q", e.Path, e.Nearest)
}

func (e *NotFoundError) Unwrap() error { return fs.ErrNotExist }

// Locate turns a path that a caller typed into its shown form. The path need not
// exist, and no symlink in it is followed.
func (g *Guard) Locate(name string) (string, error) {
	shown, err := g.locate(name)
	// The spelling of a refused path would say whether it exists.
	if err != nil || g.Check(shown, false) != nil {
		return shown, err
	}
	return g.Shown(g.listed(g.Abs(shown))), nil
}

// locate is Locate with the names as they were typed. It undoes the quotes that
// replies put around an unusual name.
func (g *Guard) locate(name string) (string, error) {
	if len(name) > maxPathBytes {
		return "", message.PathTooLong.Errorf("a path of %d bytes is over the limit of %d", len(name), maxPathBytes)
	}
	name = string(display.ParsePath(name))
	if strings.ContainsRune(name, 0) {
		return "", message.PathHasNUL.Errorf("path %q holds a NUL byte", name)
	}
	if home, err := g.disk.UserHomeDir(); err == nil && strings.HasPrefix(g.syntax.slashed(name), "~/") {
		name = home + name[1:]
	}
	abs, err := g.syntax.absolute(g.root, name)
	if err != nil {
		return "", err
	}
	return g.show(abs), nil
}

// Resolve follows a path that a caller typed to what it names. Both the name
// and its target must pass the guard.
func (g *Guard) Resolve(name string) (Target, error) {
	shown, err := g.locate(name)
	if err != nil {
		return Target{}, err
	}
	// Before the disk is touched, so that no error says what exists out there.
	if err := g.checkAs(name, shown, false); err != nil {
		return Target{}, err
	}
	// Likewise for where its links lead, whether or not anything is there.
	if err := g.checkTarget(name, shown, Target{Path: g.show(g.destination(g.Abs(shown)))}); err != nil {
		return Target{}, err
	}
	resolved, err := g.disk.EvalSymlinks(g.Abs(shown))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		nearest, sameName := g.nearest(shown)
		if !sameName {
			return Target{}, &NotFoundError{name, nearest}
		}
		resolved, err = g.disk.EvalSymlinks(g.Abs(nearest))
	}
	var kind fs.FileMode
	if err == nil {
		kind, err = g.disk.Type(resolved)
	}
	if err != nil {
		return Target{}, message.PathUnreadable.Errorf("path %q cannot be read: %s", name, Cause(err))
	}
	target := Target{g.Shown(g.listed(g.syntax.slashed(resolved))), kind.IsDir()}
	if err := g.checkTarget(name, shown, target); err != nil {
		return Target{}, err
	}
	if !kind.IsDir() && !kind.IsRegular() {
		return Target{}, message.PathIsSpecial.Errorf(
			"path %q is a FIFO, socket or device; only regular files and directories are searched", name)
	}
	return target, nil
}

// show is Shown for a path that may spell the root in another way, as a link can.
func (g *Guard) show(abs string) string {
	if rel, ok := g.belowRoot(abs); ok {
		return rel
	}
	return abs
}

// checkTarget judges what the shown path leads to.
func (g *Guard) checkTarget(name, shown string, target Target) error {
	if g.IsAbs(target.Path) && !g.IsAbs(shown) {
		// Even where outside paths are allowed, they have to be asked for as such.
		return &RefusedError{name, message.LeadsOutsideRoot.Errorf(
			"is a symlink that leads outside the root %s", g.root)}
	}
	if err := g.checkAs(name, target.Path, target.IsDir); err != nil {
		return err
	}
	return g.checkOutsideBare(name, g.Abs(target.Path))
}

// destination follows the symlinks in abs as far as they can be followed, and
// reads the rest by its text.
func (g *Guard) destination(abs string) string {
	done, rest := g.syntax.split(abs)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		link, err := g.disk.Readlink(g.syntax.join(done, name))
		if err != nil || links == maxLinks {
			done = g.syntax.join(done, name)
			continue
		}
		links++
		link = g.syntax.slashed(link)
		if g.syntax.isAbs(link) {
			done, link = g.syntax.split(link)
		}
		rest = link + "/" + rest
	}
	return done
}

// checkAs is Check with an error that speaks of the name the caller used.
func (g *Guard) checkAs(name, shown string, isDir bool) error {
	err := g.Check(shown, isDir)
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		refused.Path = name
	}
	return err
}

// nearest mends a missing path one name at a time. sameName reports that the
// result differs only in Unicode normal form, so that it is the path meant.
func (g *Guard) nearest(shown string) (found string, sameName bool) {
	if g.IsAbs(shown) {
		return "", false
	}
	sameName = true
	for name := range strings.SplitSeq(shown, "/") {
		names := g.visibleNames(found)
		i := slices.Index(names, name)
		if i < 0 {
			i = slices.IndexFunc(names, func(n string) bool { return norm.NFC.String(n) == norm.NFC.String(name) })
		}
		if i >= 0 {
			found = path.Join(found, names[i])
			continue
		}
		near, ok := fuzzy.Nearest(name, names)
		if !ok {
			return found, false
		}
		found, sameName = path.Join(found, near), false
	}
	// With nothing mended, the last name is a symlink to nowhere.
	if found == shown {
		return "", false
	}
	return found, sameName
}

func (g *Guard) visibleNames(dir string) (names []string) {
	d, err := g.OpenDir(path.Clean(dir))
	if err != nil {
		return nil
	}
	defer d.Close()
	entries, _ := d.Entries(g.Abs(dir)+"/", new(dirfd.Buffer))
	for _, e := range entries {
		if !g.Hides(e.Path, e.Kind == dirfd.Directory) {
			names = append(names, path.Base(e.Path))
		}
	}
	slices.Sort(names)
	return names
}

// Cause returns why a file operation failed, without the operation and the
// absolute path that the os package puts first.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return strings.TrimPrefix(err.Error(), "EvalSymlinks: ")
}
