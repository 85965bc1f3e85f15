package mode

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// Version holds the arguments that choose which state of the files a call sees.
// They are already in [Env.Tree]; a request embeds this to take them.
type Version struct {
	Changes *request.Changes
	Ref     string
}

// Filter holds the arguments that keep or drop files wherever they are.
type Filter struct {
	Version
	Glob, Exclude, Type []string
	Hidden              *bool
	Ignored             bool
}

// Scope holds all the arguments that choose files.
type Scope struct {
	Filter
	Path     string
	Paths    []string
	MaxDepth *int
}

// Widen takes from a call the arguments that narrow its scope.
func Widen(a *request.Args) {
	a.Path, a.Paths, a.MaxDepth = "", nil, nil
	a.Glob, a.Exclude, a.Type, a.Hidden = nil, nil, nil, nil
}

// Scope resolves the arguments that choose files.
func (e *Env) Scope(s Scope) (scope search.Scope, err error) {
	scope = search.Scope{SkipHidden: s.Hidden != nil, Ignored: s.Ignored, MaxDepth: s.MaxDepth}
	if scope.Targets, err = e.targets(request.Args{Path: s.Path, Paths: s.Paths}.Places()); err != nil {
		return scope, err
	}
	if scope.Globs, err = e.RootedGlobs(s.Glob); err != nil {
		return scope, err
	}
	if scope.Excludes, err = e.RootedGlobs(s.Exclude); err != nil {
		return scope, err
	}
	if scope.Types, err = lang.TypeGlobs(s.Type); err != nil {
		return scope, err
	}
	_, err = scope.Compile()
	return scope, err
}

func (e *Env) targets(names []string) ([]guard.Target, error) {
	var targets []guard.Target
	for _, name := range names {
		target, err := e.Resolve(name)
		if errors.Is(err, fs.ErrNotExist) && strings.Contains(name, "*") && len(names) == 1 {
			return nil, message.PathIsNoGlob.Err(e.Again(func(a *request.Args) {
				a.Path, a.Paths, a.Glob = "", nil, []string{name}
			}))
		}
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	// The root alone is not a place named: its own ignore rules stand.
	if len(targets) == 1 && targets[0].Path == "." {
		return nil, nil
	}
	return targets, nil
}

// Resolve finds a path in the call's tree. As in the other tools, / is the root.
func (e *Env) Resolve(name string) (guard.Target, error) {
	if name == "/" {
		name = "."
	}
	target, err := e.Tree.Resolve(e.patient, name)
	if errors.Is(err, fs.ErrNotExist) && e.startsWithRef(name) {
		return target, message.RefInPath.Err(err, e.Again(func(a *request.Args) { moveRefOutOf(name, a) }))
	}
	if err == nil || !strings.HasPrefix(name, "/") {
		return target, err
	}
	meant, relativeErr := e.Tree.Resolve(e.patient, strings.TrimLeft(name, "/"))
	if relativeErr != nil {
		return target, err
	}
	return target, message.DidYouMeanPath.Err(err, strconv.Quote(meant.Path))
}

// SplitPlace is [Env.SplitRange] for a question about one line.
func (e *Env) SplitPlace(path string, line int) (string, int) {
	path, line, _ = e.SplitRange(path, line, 0)
	return path, line
}

// SplitRange reads a path as replies, compilers and code hosts print one:
// path:12 with perhaps more after it, path:12-40, or path#L12-L40. Lines that are
// given, or a file of that very name, win.
func (e *Env) SplitRange(path string, line, endLine int) (file string, first, last int) {
	file, first, last = request.SplitRange(path)
	if first == 0 {
		return path, line, endLine
	}
	if _, err := e.Tree.Resolve(e.patient, path); err == nil {
		return path, line, endLine
	}
	return file, cmp.Or(line, first), cmp.Or(endLine, last)
}

// RootedGlobs is RootedGlob for a list whose items may be lists themselves.
func (e *Env) RootedGlobs(lists []string) (globs []string, err error) {
	for _, list := range lists {
		for _, pattern := range glob.SplitList(list) {
			rooted, _, err := e.RootedGlob(pattern)
			if err != nil {
				return nil, err
			}
			globs = append(globs, rooted)
		}
	}
	return globs, nil
}

// RootedGlob rewrites a glob that begins with the root's absolute path, and
// refuses one that climbs.
func (e *Env) RootedGlob(pattern string) (rewritten string, fromRoot bool, err error) {
	if slices.Contains(strings.Split(pattern, "/"), "..") {
		return "", false, message.GlobClimbs.Err(strconv.Quote(pattern))
	}
	g := e.Files.Root.Guard
	if g.IsAbs(pattern) {
		shown, err := g.Locate(pattern)
		if err == nil && !g.IsAbs(shown) {
			return "/" + shown, true, nil
		}
	}
	return pattern, false, nil
}

// PlainScope resolves the path of glob_search or grep_search. A real absolute
// path inside the root means itself; otherwise / is the root.
func (e *Env) PlainScope(name string) (scope search.Scope, err error) {
	root := e.Files.Root.Confine()
	target, err := root.Tree.Resolve(e.patient, name)
	if err != nil && (root.Guard.IsAbs(name) || strings.HasPrefix(name, "/")) {
		target, err = e.underRoot(root, name, err)
	}
	if err == nil && target.Path != "." {
		scope.Targets = []guard.Target{target}
	}
	return scope, err
}

// underRoot reads an absolute path, which failed as it is, from the root.
func (e *Env) underRoot(root *Root, name string, asItIs error) (guard.Target, error) {
	target, err := root.Tree.Resolve(e.patient, strings.TrimLeft(name, "/"))
	if err == nil {
		return target, nil
	}
	shown, _ := root.Guard.Locate(name)
	if !root.Guard.IsAbs(shown) {
		return target, asItIs
	}
	if missing, ok := errors.AsType[*guard.NotFoundError](err); ok {
		missing.Path = name
		return target, message.SlashIsRoot.Err(missing, root.Guard.Root())
	}
	return target, err
}

// ListPaths returns the files of a scope that can be listed in time, sorted.
func ListPaths(ctx context.Context, tree search.Engine, scope search.Scope) []string {
	paths, _, _ := query.RankPaths(ctx, tree, scope, query.AnyPath)
	return paths
}
