package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/route"
	"github.com/sigrep/sigrep/internal/search"
)

// A place is a path that a person typed, and the root under which it is searched.
type place struct {
	root string
	path string // from the root
}

// locate keeps a path under the usual root if it is there, so that the rules of
// the directories above it hold. Any other path becomes the root.
func (a *app) locate(typed string) (place, error) {
	abs, err := filepath.Abs(a.fromRoot(typed))
	if err != nil {
		return place{}, err
	}
	resolved, _ := filepath.EvalSymlinks(abs)
	if g, err := guard.New(a.settings.Root, guard.Options{}); err == nil {
		if shown, err := g.Locate(cmp.Or(resolved, abs)); err == nil && !filepath.IsAbs(shown) {
			return place{a.settings.Root, shown}, nil
		}
	}
	// A missing path is looked for under its parent, so that the error can suggest a sibling.
	abs = cmp.Or(resolved, abs)
	p := place{filepath.Dir(abs), filepath.Base(abs)}
	if a.isDir(abs) {
		p = place{abs, "."}
	}
	g, err := guard.New(p.root, guard.Options{Protect: a.settings.Protect, Unprotect: a.settings.Unprotect})
	if err != nil {
		return p, err
	}
	return p, g.CheckRoot()
}

func (a *app) fromRoot(typed string) string {
	if filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(a.settings.Root, typed)
}

func (a *app) exists(typed string) bool {
	_, err := os.Lstat(a.fromRoot(typed))
	return err == nil
}

func (a *app) isDir(typed string) bool {
	info, err := os.Stat(a.fromRoot(typed))
	return err == nil && info.IsDir()
}

// size returns that of a file, or 0 if there is none.
func (a *app) size(typed string) int64 {
	info, err := os.Stat(a.fromRoot(typed))
	if err != nil {
		return 0
	}
	return info.Size()
}

// An operand is one typed path, ready to search.
type operand struct {
	mode.Files
	targets []guard.Target // nil for the root, when no path was typed
	typed   string
}

// show writes a path under the operand the way that the operand was typed, so
// that it works from the shell.
func (o *operand) show(path string) display.Path {
	switch {
	case o.targets == nil:
		return display.Path(path)
	case !o.targets[0].IsDir:
		return display.Path(o.typed)
	}
	return display.Path(strings.TrimRight(filepath.ToSlash(o.typed), "/") + "/" + search.Below(o.targets[0].Path, path))
}

// eachOperand calls do for each typed path, or for the root if there is none, in
// the files that a call's arguments choose. A path that cannot be searched is
// reported, and the others still are.
func (a *app) eachOperand(ctx context.Context, call request.Args, typed []string, do func(*operand) error) error {
	if len(typed) == 0 {
		files, err := a.openFiles(ctx, a.settings.Root, call)
		if err != nil {
			return err
		}
		return do(&operand{Files: files})
	}
	opened := map[string]mode.Files{} // by root
	for _, name := range typed {
		o, err := a.open(ctx, call, name, opened)
		if err != nil {
			warn("%s", a.style().Words(err))
			a.status = exitTrouble
			continue
		}
		if err := do(o); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) open(ctx context.Context, call request.Args, typed string, opened map[string]mode.Files) (*operand, error) {
	p, err := a.locate(typed)
	if err != nil {
		return nil, err
	}
	files, ok := opened[p.root]
	// In git, each path has a repository of its own.
	if !ok || call.Compares() || call.Ref != "" {
		call.Path, call.Paths = display.Path(p.path).Input(), nil
		if files, err = a.openFiles(ctx, p.root, call); err != nil {
			return nil, err
		}
		opened[p.root] = files
	}
	o := &operand{Files: files, typed: typed}
	target, err := o.Tree.Resolve(ctx, display.Path(p.path).Input())
	// "." is where one is, not a place named: its own ignore rules stand.
	if typed != "." {
		o.targets = []guard.Target{target}
	}
	return o, err
}

func (a *app) openFiles(ctx context.Context, root string, call request.Args) (mode.Files, error) {
	settings := a.settings
	settings.Root = root
	tree, err := local.Open(settings)
	if err != nil {
		return mode.Files{}, err
	}
	return mode.OpenFiles(ctx, route.LocalRoot(tree), &settings, call)
}
