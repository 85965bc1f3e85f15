package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

// open sets the tree and the encoding that the arguments choose.
func (c *signalCall) open() (err error) {
	c.heedRedact()
	if c.encoding, err = charset.Lookup(c.args.Encoding); err != nil {
		return err
	}
	want := c.args.Changes
	if want == nil {
		c.tree = c.site.Tree
		return nil
	}
	if c.args.Ignored {
		return fmt.Errorf("git has no changes for ignored files. Corrected call: %s", c.args.with(func(a *SignalArgs) { a.Ignored = false }))
	}
	live := c.site.confined
	if live.source == nil {
		return errNoHistory
	}
	repo := revision.Repository{Live: live.Tree, Source: live.source, Guard: live.guard, MaxFileSize: c.settings.MaxFileSize, ExcludeDirs: c.settings.ExcludeDirs}
	c.tree, err = repo.Open(c.deadline, revision.Selection{
		Spec: changes.Spec{Base: want.Base, Target: want.Target}, Old: want.Side == "old", Lines: want.Scope == "lines",
	})
	return err
}

func (c *signalCall) heedRedact() {
	if c.args.Redact {
		c.style.Redactor = c.redactor
	}
}

// scope resolves the arguments that choose files.
func (c *signalCall) scope() (scope search.Scope, err error) {
	a := &c.args
	scope = search.Scope{SkipHidden: a.Hidden != nil, Ignored: a.Ignored, MaxDepth: a.MaxDepth}
	for _, name := range a.places() {
		target, err := c.resolve(name)
		if errors.Is(err, fs.ErrNotExist) && strings.Contains(name, "*") && len(a.places()) == 1 {
			return scope, fmt.Errorf("path is not a glob. Corrected call: %s", a.with(func(a *SignalArgs) {
				a.Path, a.Paths, a.Glob = "", nil, []string{name}
			}))
		} else if err != nil {
			return scope, err
		}
		scope.Targets = append(scope.Targets, target)
	}
	// The root alone is not a place named: its own ignore rules stand.
	if len(scope.Targets) == 1 && scope.Targets[0].Path == "." {
		scope.Targets = nil
	}
	if scope.Globs, err = c.rootedGlobs(a.Glob); err == nil {
		scope.Excludes, err = c.rootedGlobs(a.Exclude)
	}
	if err == nil {
		_, err = scope.Compile()
	}
	return scope, err
}

// places returns path and paths as one list.
func (a *SignalArgs) places() []string {
	if a.Path == "" {
		return a.Paths
	}
	return append([]string{a.Path}, a.Paths...)
}

// resolve finds a path in the call's tree. As in the other tools, / is the root.
func (c *signalCall) resolve(name string) (guard.Target, error) {
	if name == "/" {
		name = "."
	}
	target, err := c.tree.Resolve(c.ctx, name)
	if err != nil && strings.HasPrefix(name, "/") {
		if meant, err2 := c.tree.Resolve(c.ctx, strings.TrimLeft(name, "/")); err2 == nil {
			err = fmt.Errorf("%w (did you mean %q?)", err, meant.Path)
		}
	}
	return target, err
}

// rootedGlobs is rootedGlob for a list whose items may be lists themselves.
func (c *call) rootedGlobs(lists []string) (globs []string, err error) {
	for _, list := range lists {
		for _, pattern := range glob.SplitList(list) {
			if pattern, _, err = c.rootedGlob(pattern); err != nil {
				return nil, err
			}
			globs = append(globs, pattern)
		}
	}
	return globs, nil
}

// newResult starts a result, with a word on the scope if that is git's changes.
func (c *signalCall) newResult(view string) *reply.Result {
	r := reply.New(view)
	if tree, ok := c.tree.(*revision.Tree); ok {
		r.Scope = tree.Describe()
	}
	return r
}

// status says how a file changed, in a call about changes.
func (c *signalCall) status(path string) string {
	if tree, ok := c.tree.(*revision.Tree); ok {
		return tree.Status(path)
	}
	return ""
}

// readText reads and decodes a file of the call's tree.
func (c *signalCall) readText(path string) ([]byte, error) {
	raw, err := c.tree.ReadFile(c.ctx, path)
	if errors.Is(err, dirfd.ErrTooLarge) {
		return nil, fmt.Errorf("%s is over the %s limit on file size (--max-file-size)", display.Path(path), config.FormatSize(c.settings.MaxFileSize))
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %s", display.Path(path), guard.Cause(err))
	}
	return c.encoding.Decode(raw), nil
}
