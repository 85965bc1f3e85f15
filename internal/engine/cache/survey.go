package cache

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// A picker is given the files in scope of the visitor's node, and appends what
// the call wants of them. It belongs to one goroutine.
type picker[T any] func(picked []T, v *visitor, files []int) []T

// A stop is a directory for a survey to visit.
type stop struct {
	node    *node
	place   walk.Place
	vouched bool // its parent is watched
}

// survey walks a scope in the remembered tree, as it is at the time of the call.
func survey[T any](ctx context.Context, e *Engine, scope search.Scope, newPicker func() picker[T]) (*tree, []T, search.Coverage, error) {
	if err := e.lock(ctx); err != nil {
		return nil, nil, search.Coverage{}, err
	}
	defer e.unlock()
	t := e.currentTree()
	pass, err := e.walker.NewPass(scope, &t.repos)
	if err != nil {
		return nil, nil, search.Coverage{}, err
	}
	var s *round[T]
	err = pool.Protect(func() error {
		t.catchUp(e.now())
		s = newRound(t, pass, newPicker)
		err := s.run(ctx)
		// A directory that was not watched may hold a new link to a file that was.
		if t.doubt < t.call && slices.ContainsFunc(s.workers, func(w *roundWorker[T]) bool { return w.discovered }) {
			t.doubt = t.call
			s = newRound(t, pass, newPicker)
			err = s.run(ctx)
		}
		if t.doubt == t.call && !errors.Is(err, errOverflow) {
			t.fence(ctx)
		}
		return err
	})
	if _, bug := errors.AsType[*pool.PanicError](err); bug || errors.Is(err, errOverflow) {
		e.dropTree()
		return nil, nil, search.Coverage{}, err
	}
	t.shed()
	picked, seen := s.results()
	return t, picked, seen, err
}

// A round is one parallel pass over a scope.
type round[T any] struct {
	tree    *tree
	pass    *walk.Pass
	workers []*roundWorker[T]
	stops   pool.Stack[stop]
}

type roundWorker[T any] struct {
	visitor
	choice      walk.Choice
	shared, own []stop // the stops to hand on, and those to make next
	pick        picker[T]
	picked      []T
}

func newRound[T any](t *tree, pass *walk.Pass, newPicker func() picker[T]) *round[T] {
	r := &round[T]{tree: t, pass: pass, workers: make([]*roundWorker[T], pool.Workers())}
	for i := range r.workers {
		v := visitor{tree: t, cursor: t.newCursor(), buf: dirfd.Buffer{Limit: walk.MaxIgnoreFile}}
		r.workers[i] = &roundWorker[T]{visitor: v, pick: newPicker()}
	}
	return r
}

// run takes the starts in turn, as one may lie below another.
func (r *round[T]) run(ctx context.Context) error {
	for _, start := range r.pass.Starts {
		dir, place, err := r.pass.Begin(ctx, start.Path, &r.workers[0].buf)
		if err != nil {
			return err
		}
		dir.Close()
		r.stops.Push(stop{node: r.tree.descend(start.Path), place: place})
		err = r.stops.Drain(len(r.workers), func(i int, at stop) error { return r.work(ctx, r.workers[i], at) }, nil)
		for _, w := range r.workers {
			w.cursor.Close()
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (r *round[T]) work(ctx context.Context, w *roundWorker[T], at stop) error {
	for w.own = append(w.own[:0], at); len(w.own) > 0; {
		at, w.own = w.own[len(w.own)-1], w.own[:len(w.own)-1]
		if err := r.visit(ctx, w, &at); err != nil {
			return err
		}
	}
	return nil
}

func (r *round[T]) visit(ctx context.Context, w *roundWorker[T], at *stop) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	n := at.node
	if err := w.arrive(n, at.vouched); err != nil {
		r.pass.Failed(&at.place, err, &w.seen)
		return nil
	}
	if r.tree.listBytes.Load() > r.tree.memory {
		return errOverflow
	}
	r.pass.Choose(ctx, n.contents, at.place, &w.seen, &w.choice)
	w.shared = w.shared[:0]
	for _, place := range slices.Backward(w.choice.Dirs) {
		next := stop{n.child(place.Path()), place, n.watch != 0}
		// A watched directory with none below it takes less time to visit than to share.
		if next.node.watch != 0 && next.node.children == nil {
			w.own = append(w.own, next)
		} else {
			w.shared = append(w.shared, next)
		}
	}
	if len(w.shared) > 0 {
		r.stops.Push(w.shared...)
	}
	w.picked = w.pick(w.picked, &w.visitor, w.choice.Files)
	return nil
}

func (r *round[T]) results() (picked []T, seen search.Coverage) {
	seen.Cache = search.CacheUse{Mode: Watch, Bytes: r.tree.bytes()}
	parts := make([][]T, len(r.workers))
	for i, w := range r.workers {
		parts[i] = w.picked
		seen.Add(&w.seen)
		seen.Cache.RuledOut += w.seen.Cache.RuledOut
		seen.Cache.Pending += w.seen.Cache.Pending
		if w.unwatched != nil {
			seen.Cache.Mode, seen.Cache.Why = Sweep, w.unwatched.Error()
		}
	}
	return slices.Concat(parts...), seen
}
