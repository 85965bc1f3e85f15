package shell

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// A Tree is a host's files as one call sees them: it asks the machine for each
// thing once. It is a [search.Tree] and a [host.Source], and is safe for
// concurrent use.
type Tree struct {
	host   *Host
	memory *memory
	// Guard judges paths by their text. To follow one, use Resolve.
	Guard *guard.Guard
}

// Tree returns the tree at h's root, for one call.
func (h *Host) Tree() *Tree { return &Tree{h, &memory{host: h}, h.guard} }

// Err returns the first failure to reach the machine, such as a lost connection.
func (t *Tree) Err() error { return t.memory.failure() }

// Confined returns the same tree, in which no path may lead outside the root.
func (t *Tree) Confined() *Tree { return &Tree{t.host, t.memory, t.Guard.Confined()} }

// look gives f the call's mirror, with a guard that looks at it.
func (t *Tree) look(f func(*mirror, *guard.Guard) error) error {
	m := t.memory
	m.looking.Lock()
	defer m.looking.Unlock()
	if m.mirror == nil {
		m.mirror = newMirror(m)
	}
	return f(m.mirror, t.Guard.On(m.mirror))
}

// Resolve implements [search.Tree].
func (t *Tree) Resolve(ctx context.Context, name string) (target guard.Target, err error) {
	err = t.look(func(p *mirror, g *guard.Guard) error {
		return p.settle(ctx, nil, func() error {
			target, err = g.Resolve(name)
			return err
		})
	})
	return target, err
}

// Run implements [host.Source].
func (t *Tree) Run(ctx context.Context, cmd host.Command) error {
	return t.host.runner.Run(ctx, cmd)
}

// ReadFile implements [search.Tree].
func (t *Tree) ReadFile(ctx context.Context, path string) (data []byte, readErr error) {
	if err := t.Guard.Check(path, false); err != nil {
		return nil, err
	}
	// Resolving imports looks for many files that a listing has already ruled out.
	err := t.look(func(p *mirror, g *guard.Guard) error {
		_, err := p.listed(g.Abs(path))
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = t.readWhole(ctx, []file{{path: path}}, func(_ file, raw []byte, err error) error {
		data, readErr = bytes.Clone(raw), err
		return nil
	})
	if err != nil {
		return nil, err
	}
	return data, readErr
}

var errFull = errors.New("the memory is full")

// ReadAhead fetches files into the tree's memory, for [host.ReadAhead].
func (t *Tree) ReadAhead(ctx context.Context, paths []string) {
	var files []file
	for _, path := range paths {
		if t.Guard.Check(path, false) == nil {
			files = append(files, file{path: path})
		}
	}
	// Whatever goes wrong does so again when the file is read.
	_ = t.readWhole(ctx, files, func(f file, _ []byte, err error) error {
		_, held := t.memory.recall(f.path)
		if err == nil && !held {
			return errFull
		}
		return nil
	})
}

// A file is a regular file in scope.
type file struct {
	path         string // as shown
	named, large bool
}

// survey returns the files of a scope by path, and the account of the others.
func (t *Tree) survey(ctx context.Context, scope search.Scope) (files []file, seen search.Coverage, err error) {
	var likely []step
	usual := t.host.usual.Load()
	if usual != nil {
		likely = *usual
	}
	err = t.look(func(p *mirror, g *guard.Guard) error {
		err := p.settle(ctx, likely, func() (err error) {
			var mu sync.Mutex
			files = files[:0]
			seen, err = t.host.walker.On(g, p).Walk(ctx, scope, func(*search.Coverage) walk.Visitor {
				return func(f walk.File) error {
					mu.Lock()
					defer mu.Unlock()
					files = append(files, file{f.Path, f.Named, len(p.large) > 0 && p.large[g.Abs(f.Path)]})
					return nil
				}
			})
			return err
		})
		if err == nil && len(scope.Targets) == 0 && scope.Only == nil {
			t.host.usual.Store(new(slices.Collect(maps.Keys(p.asked))))
		}
		return err
	})
	if err != nil {
		files, seen = nil, search.Coverage{} // those of a try that knew too little
	}
	seen.Engine = t.host.engine()
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	return files, seen, err
}

// A reader is given a file's bytes, valid during the call, or why there are none.
type reader func(f file, raw []byte, err error) error

// readStarts reads up to size bytes of each file, in one round trip.
func (t *Tree) readStarts(ctx context.Context, files []file, size int64, visit reader) error {
	steps := make([]step, len(files))
	for i, f := range files {
		steps[i] = command("show", strconv.FormatInt(size, 10), t.Guard.Abs(f.path))
	}
	return t.memory.run(ctx, steps, func(i int, o outcome) error { return visit(files[i], o.out, o.err()) })
}

// readWhole reads files as a [dirfd.Dir] does, in at most one round trip.
func (t *Tree) readWhole(ctx context.Context, files []file, visit reader) error {
	var absent []file
	for _, f := range files {
		if raw, ok := t.memory.recall(f.path); !ok {
			absent = append(absent, f)
		} else if err := visit(f, raw, nil); err != nil {
			return err
		}
	}
	limit := min(t.host.opts.MaxFileSize, math.MaxInt64-1)
	return t.readStarts(ctx, absent, limit+1, func(f file, raw []byte, err error) error {
		if err == nil && int64(len(raw)) > limit {
			err = dirfd.ErrTooLarge
		} else if err == nil {
			t.memory.hold(f.path, raw)
		}
		return visit(f, raw, err)
	})
}
