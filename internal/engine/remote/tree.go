package remote

import (
	"bytes"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
	"github.com/sigrep/sigrep/internal/workspace"
)

// maxHeld bounds the contents that a Tree remembers.
const maxHeld = 32 << 20

// A Tree is a host's files as one call sees them. It is a [search.Tree] and a
// [workspace.Source], and is safe for concurrent use.
type Tree struct {
	host *Host
	// Guard judges paths by their text. To follow one, use Resolve.
	Guard *guard.Guard
	*memory
}

// memory is what the searches of one call share.
type memory struct {
	looking sync.Mutex // held while a picture settles

	mu        sync.Mutex
	picture   *picture          // nil after Forget, as is held
	held      map[string][]byte // by shown path
	heldBytes int
}

// Tree returns a tree that remembers what it sees, until Forget.
func (h *Host) Tree() *Tree {
	return &Tree{h, h.guard, &memory{picture: newPicture(h), held: map[string][]byte{}}}
}

// Forget frees what t has seen. From then on it asks the machine every time.
func (t *Tree) Forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.picture, t.held = nil, nil
}

// Confined returns the same tree, in which no path may lead outside the root.
func (t *Tree) Confined() *Tree { return &Tree{t.host, t.Guard.Confined(), t.memory} }

// look gives f the picture, with a guard that looks at it.
func (t *Tree) look(f func(*picture, *guard.Guard) error) error {
	t.mu.Lock()
	p := t.picture
	t.mu.Unlock()
	if p == nil {
		p = newPicture(t.host)
	}
	t.looking.Lock()
	defer t.looking.Unlock()
	return f(p, t.Guard.On(p))
}

// Resolve implements [search.Tree].
func (t *Tree) Resolve(ctx context.Context, name string) (target guard.Target, err error) {
	err = t.look(func(p *picture, g *guard.Guard) error {
		return p.settle(ctx, nil, func() error {
			target, err = g.Resolve(name)
			return err
		})
	})
	return target, err
}

// Run implements [workspace.Source].
func (t *Tree) Run(ctx context.Context, cmd workspace.Command) error {
	return t.host.runner.Run(ctx, cmd)
}

// ReadFile implements [search.Tree].
func (t *Tree) ReadFile(ctx context.Context, path string) (data []byte, readErr error) {
	if err := t.Guard.Check(path, false); err != nil {
		return nil, err
	}
	err := t.readWhole(ctx, []file{{path: path}}, func(_ file, raw []byte, err error) error {
		data, readErr = bytes.Clone(raw), err
		return nil
	})
	if err != nil {
		return nil, err
	}
	return data, readErr
}

// A file is a regular file in scope.
type file struct {
	path         string // as shown
	named, large bool
}

// survey returns the files of a scope by path, and the account of the others.
func (t *Tree) survey(ctx context.Context, scope search.Scope) (files []file, seen search.Coverage, err error) {
	var likely []step
	if usual := t.host.usual.Load(); usual != nil {
		likely = *usual
	}
	err = t.look(func(p *picture, g *guard.Guard) error {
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
	return t.host.run(ctx, steps, func(i int, o outcome) error { return visit(files[i], o.out, o.err()) })
}

// readWhole reads files as a [dirfd.Dir] does, in at most one round trip.
func (t *Tree) readWhole(ctx context.Context, files []file, visit reader) error {
	var absent []file
	for _, f := range files {
		t.mu.Lock()
		raw, ok := t.held[f.path]
		t.mu.Unlock()
		if !ok {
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
			t.hold(f.path, raw)
		}
		return visit(f, raw, err)
	})
}

func (m *memory) hold(path string, raw []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.held != nil && m.heldBytes+len(raw) <= maxHeld {
		m.held[path] = bytes.Clone(raw)
		m.heldBytes += len(raw)
	}
}
