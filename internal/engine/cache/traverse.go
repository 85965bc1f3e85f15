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

// A selector is given the files in scope of the visitor's node, and appends what
// the call wants of them. It belongs to one goroutine.
type selector[T any] func(selected []T, v *visitor, files []int) []T

// A task is a directory for a traversal to visit.
type task struct {
	node          *node
	place         walk.Place
	parentWatched bool
}

// traverse brings the nodes of a scope up to date, and returns what the selectors took from them.
func traverse[T any](
	ctx context.Context, e *Engine, scope search.Scope, newSelector func() selector[T],
) (*tree, []T, search.Coverage, error) {
	if err := e.lock(ctx); err != nil {
		return nil, nil, search.Coverage{}, err
	}
	defer e.unlock()
	t := e.currentTree()
	pass, err := e.walker.NewPass(scope, &t.repos)
	if err != nil {
		return nil, nil, search.Coverage{}, err
	}
	var tr *traversal[T]
	err = pool.Protect(func() error {
		t.applyEvents(e.now())
		tr = newTraversal(t, pass, newSelector)
		err := tr.run(ctx)
		// A directory that was not watched may hold a new link to a file that was.
		if t.validSince < t.generation && tr.foundUnwatched() {
			t.validSince = t.generation
			tr = newTraversal(t, pass, newSelector)
			err = tr.run(ctx)
		}
		if t.validSince == t.generation && !errors.Is(err, errOverflow) {
			t.watchUnsearched(ctx)
		}
		return err
	})
	// After a panic the tree may be half changed.
	_, panicked := errors.AsType[*pool.PanicError](err)
	if panicked || errors.Is(err, errOverflow) {
		e.dropTree()
		return nil, nil, search.Coverage{}, err
	}
	t.evict()
	selected, seen := tr.results()
	return t, selected, seen, err
}

// A traversal is one parallel pass over a scope.
type traversal[T any] struct {
	tree    *tree
	pass    *walk.Pass
	workers []*traversalWorker[T]
	tasks   pool.Stack[task]
}

type traversalWorker[T any] struct {
	visitor
	choice      walk.Choice
	shared, own []task // the tasks to hand to other workers, and those to do next
	choose      selector[T]
	selected    []T
}

func newTraversal[T any](t *tree, pass *walk.Pass, newSelector func() selector[T]) *traversal[T] {
	tr := &traversal[T]{tree: t, pass: pass, workers: make([]*traversalWorker[T], pool.DiskWorkers())}
	for i := range tr.workers {
		v := visitor{tree: t, cursor: t.newCursor(), buf: dirfd.Buffer{Limit: walk.MaxIgnoreFile}}
		tr.workers[i] = &traversalWorker[T]{visitor: v, choose: newSelector()}
	}
	return tr
}

// run takes the starts in turn, as one may lie below another.
func (tr *traversal[T]) run(ctx context.Context) error {
	for _, start := range tr.pass.Starts {
		dir, place, err := tr.pass.Begin(ctx, start.Path, &tr.workers[0].buf)
		if err != nil {
			return err
		}
		dir.Close()
		tr.tasks.Push(task{node: tr.tree.descend(start.Path), place: place})
		err = tr.tasks.Drain(len(tr.workers), func(i int, at task) error { return tr.work(ctx, tr.workers[i], at) }, nil)
		for _, w := range tr.workers {
			w.cursor.Close()
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (tr *traversal[T]) foundUnwatched() bool {
	return slices.ContainsFunc(tr.workers, func(w *traversalWorker[T]) bool { return w.foundUnwatched })
}

// work does a task, and then those that it left for the same worker.
func (tr *traversal[T]) work(ctx context.Context, w *traversalWorker[T], at task) error {
	for w.own = append(w.own[:0], at); len(w.own) > 0; {
		last := len(w.own) - 1
		at = w.own[last]
		w.own = w.own[:last]
		if err := tr.visit(ctx, w, &at); err != nil {
			return err
		}
	}
	return nil
}

func (tr *traversal[T]) visit(ctx context.Context, w *traversalWorker[T], at *task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	n := at.node
	if err := w.refresh(n, at.parentWatched); err != nil {
		tr.pass.Failed(&at.place, err, &w.seen)
		return nil
	}
	if tr.tree.listBytes.Load() > tr.tree.memory {
		return errOverflow
	}
	tr.pass.Choose(ctx, n.contents, at.place, &w.seen, &w.choice)
	w.shared = w.shared[:0]
	for _, place := range slices.Backward(w.choice.Dirs) {
		next := task{n.child(place.Path()), place, n.watch != 0}
		// A watched directory with none below it takes less time to visit than to share.
		if next.node.watch != 0 && next.node.children == nil {
			w.own = append(w.own, next)
		} else {
			w.shared = append(w.shared, next)
		}
	}
	if len(w.shared) > 0 {
		tr.tasks.Push(w.shared...)
	}
	w.selected = w.choose(w.selected, &w.visitor, w.choice.Files)
	return nil
}

func (tr *traversal[T]) results() (selected []T, seen search.Coverage) {
	seen.Cache = search.CacheUse{Mode: Watch, Bytes: tr.tree.bytes()}
	parts := make([][]T, len(tr.workers))
	for i, w := range tr.workers {
		parts[i] = w.selected
		seen.Add(&w.seen)
		seen.Cache.RuledOut += w.seen.Cache.RuledOut
		seen.Cache.Pending += w.seen.Cache.Pending
		if w.unwatched != nil {
			seen.Cache.Mode = Sweep
			seen.Cache.Why = w.unwatched.Error()
		}
	}
	return slices.Concat(parts...), seen
}
