// Package guard decides which paths a search may show, and opens them safely.
//
// A path is shown in one form: slash-separated, relative to the root, and "."
// for the root itself. A path outside the root, where that is allowed, is absolute.
// Its names are spelled as their directories list them, whatever was typed.
//
// [Guard.Check] judges a shown path by its text. [Guard.Resolve] takes a typed path
// to a shown one that exists and has passed, and the Open methods follow no
// symlink, so what is opened is what was judged.
package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/message"
)

// Options loosen or tighten a Guard.
type Options struct {
	Protect      []string // patterns to protect besides the defaults
	Unprotect    []string // patterns to show although Protect or a default names them
	AllowOutside bool
}

// A Guard confines searches to one root. It is safe for concurrent use.
type Guard struct {
	root         string // absolute, free of symlinks, slash-separated
	alias        string // the root as it was given, which may pass through a symlink
	allowOutside bool
	disk         Disk
	syntax       pathSyntax
	policy
}

// New returns the guard of the directory root.
func New(root string, opts Options) (*Guard, error) {
	alias, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(alias)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, message.RootNotFound.Errorf("the root %s does not exist", alias)
	} else if err != nil {
		return nil, message.RootUnusable.Errorf("the root %s cannot be used: %w", alias, err)
	}
	info, err := os.Stat(resolved)
	if err != nil || !info.IsDir() {
		return nil, message.RootNotDirectory.Errorf("the root %s is not a directory", alias)
	}
	return newGuard(localDisk{}, localSyntax(), alias, resolved, opts)
}

// Root returns the root's absolute path, free of symlinks and slash-separated.
func (g *Guard) Root() string { return g.root }

// Confined returns a guard like g that never leaves the root.
func (g *Guard) Confined() *Guard {
	confined := *g
	confined.allowOutside = false
	return &confined
}

// IsAbs reports whether a path is absolute on the machine that holds the root.
// A shown path is absolute when it lies outside the root.
func (g *Guard) IsAbs(name string) bool { return g.syntax.isAbs(g.syntax.slashed(name)) }

// Abs returns the absolute path of a shown path.
func (g *Guard) Abs(shown string) string {
	if g.syntax.isAbs(shown) {
		return shown
	}
	return g.syntax.join(g.root, shown)
}

// Parent returns the directory that holds an absolute path. The top of a file
// system, or of a drive, is its own parent.
func (g *Guard) Parent(abs string) string { return g.syntax.parent(abs) }

// Shown returns the form in which a clean absolute path is shown.
func (g *Guard) Shown(abs string) string {
	if rel, ok := relative(g.root, abs); ok {
		return rel
	}
	return abs
}

// CheckRoot returns an error if the root's own path is protected. It is for a
// root that was not configured, but taken from a path to search.
func (g *Guard) CheckRoot() error {
	if g.covers(g.root, true) {
		return &RefusedError{g.root, errProtected}
	}
	return nil
}

var errProtected = message.IsProtected.Errorf(
	"is protected, as it may hold secrets; the user can allow it with --unprotect")

// Check returns an error unless the shown path may be shown. It does not touch
// the disk, so it also serves for paths from git history or another engine.
func (g *Guard) Check(shown string, isDir bool) error {
	abs := g.syntax.clean(g.Abs(shown))
	_, inside := relative(g.root, abs)
	if !inside && !g.allowOutside {
		return g.outside(shown)
	}
	why := g.refused(abs)
	if why == nil && !inside && isDir {
		why = g.refusedAsRoot(abs)
	}
	if why != nil {
		return &RefusedError{shown, message.IsNeverSearched.Errorf("is %w, which is never searched", why)}
	}
	if g.covers(g.Shown(abs), isDir) {
		return &RefusedError{shown, errProtected}
	}
	return nil
}

// Hides is the quick form of Check for a walk: it judges one entry of a
// directory that has already passed.
func (g *Guard) Hides(abs string, isDir bool) bool {
	shown := strings.TrimLeft(g.Shown(abs), "/")
	if g.refusedItself(abs) != nil || g.protected.Match(shown, isDir) {
		return true
	}
	return !ascii.Only(shown) && (g.refusedItself(fold(abs)) != nil || g.protected.Match(fold(shown), isDir))
}

// A RefusedError is a path that the guard will not show.
type RefusedError struct {
	Path string
	Why  error // what is said of the path
}

func (e *RefusedError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *RefusedError) Coded() error { return message.PathRefused.Errorf("%q %w", e.Path, e.Why) }

func (g *Guard) outside(name string) error {
	return &RefusedError{name, message.IsOutsideRoot.Errorf("is outside the root %s; give a path inside it", g.root)}
}

// Within reports whether a shown path is the directory dir, or lies below it.
func Within(dir, shown string) bool {
	_, isBelow := relative(dir, shown)
	return isBelow || dir == "."
}

// relative returns abs relative to dir, if it is dir or lies below it.
func relative(dir, abs string) (rel string, ok bool) {
	rest, ok := strings.CutPrefix(abs, dir)
	switch {
	case ok && rest == "":
		return ".", true
	case ok && rest[0] == '/':
		return rest[1:], true
	}
	return "", false
}
