package cache

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// errBusy ends a call's use of the cache when another call keeps it too long.
var errBusy = errors.New("another search is filling the cache")

// A traversal brings the survey of one scope up to date, in parallel.
type traversal struct {
	tree    *tree
	survey  *survey
	pass    *walk.Pass
	pace    pace
	workers []*traversalWorker
	tasks   pool.Stack[task]
	// unvisited are the directories that there was no time for.
	unvisited []walk.Place
	began     uint64 // the generation
	use       search.CacheUse
}

// A task is a directory for a traversal to visit.
type task struct {
	*region
	parentWatched bool
}

type traversalWorker struct {
	visitor
	choice      walk.Choice
	seen        search.Coverage // of one directory
	shared, own []task          // the tasks to hand to other workers, and those to do next
	invested    time.Duration   // in directories that were new to the cache
}

// traverse brings the survey of a scope up to date, and lets take use it before any
// other call can. If the deadline passes, take still has what was surveyed.
func (e *Engine) traverse(
	ctx context.Context, scope search.Scope, ofContent bool, take func(*traversal) error,
) (*traversal, error) {
	tr := &traversal{pace: newPace(ctx, e.stopwatch)}
	if err := e.lockWithin(ctx, tr.pace.spare()); err != nil {
		return nil, err
	}
	defer e.unlock()
	t := e.currentTree()
	pass, err := e.walker.NewPass(scope, &t.repos)
	if err != nil {
		return nil, err
	}
	tr.tree, tr.pass, tr.survey = t, pass, t.survey(scope, ofContent)
	for range pool.DiskWorkers() {
		tr.workers = append(tr.workers, &traversalWorker{visitor: t.newVisitor()})
	}
	err = pool.Protect(func() error {
		if err := t.applyEvents(e.now()); err != nil {
			return err
		}
		tr.began = t.generation
		err := tr.update(ctx)
		if err == nil || errors.Is(err, context.DeadlineExceeded) {
			err = cmp.Or(take(tr), err)
		}
		return err
	})
	tr.finish()
	// After a panic the tree may be half changed.
	_, panicked := errors.AsType[*pool.PanicError](err)
	if panicked || errors.Is(err, errOverflow) {
		e.dropTree()
		return nil, err
	}
	t.evict()
	tr.use = tr.cacheUse()
	return tr, err
}

// update traverses the scope, and sees to it that no hard link goes unnoticed.
func (tr *traversal) update(ctx context.Context) error {
	t := tr.tree
	err := tr.run(ctx)
	// A directory that was not watched may hold a new link to a file that was.
	foundUnwatched := slices.ContainsFunc(tr.workers, func(w *traversalWorker) bool { return w.foundUnwatched })
	if t.validSince < t.generation && foundUnwatched {
		t.generation++
		t.validSince = t.generation
		if err == nil {
			err = tr.run(ctx)
		}
	}
	switch {
	case t.validSince < t.generation:
	case err != nil || len(tr.unvisited) > 0:
		t.validSince = t.generation + 1 // some directories may have no watch yet
	default:
		ctx, cancel := context.WithTimeout(ctx, tr.pace.spare())
		defer cancel()
		t.watchUnsearched(ctx)
	}
	return err
}

// run takes the starts in turn, as one may lie below another.
func (tr *traversal) run(ctx context.Context) (err error) {
	t, s := tr.tree, tr.survey
	for i, start := range tr.pass.Starts {
		n := t.descend(start.Path)
		if i == len(s.starts) {
			s.starts = append(s.starts, nil)
		}
		if s.starts[i] == nil || s.starts[i].node != n {
			s.starts[i] = &region{node: n}
		}
		s.starts[i].pending = true
		if err == nil {
			err = tr.runFrom(ctx, start.Path, s.starts[i])
		}
	}
	s.total, tr.unvisited = tally{}, nil
	for _, r := range s.starts {
		tr.unvisited = t.sum(r, tr.unvisited)
		s.total.add(&r.total)
	}
	return err
}

func (tr *traversal) runFrom(ctx context.Context, start string, r *region) error {
	first := tr.workers[0]
	dir, place, err := tr.pass.Begin(ctx, start, &first.buf)
	if err != nil {
		return err
	}
	dir.Close()
	r.moveTo(place)
	// When little has changed, that is all, and no other goroutine has to wake.
	err = tr.work(ctx, first, task{region: r})
	if err == nil && tr.tasks.Len() > 0 {
		err = tr.tasks.Drain(len(tr.workers), func(i int, at task) error { return tr.work(ctx, tr.workers[i], at) }, nil)
	}
	for _, w := range tr.workers {
		w.cursor.Close()
	}
	return cmp.Or(err, ctx.Err())
}

// work does a task, and then those that it left for the same worker.
func (tr *traversal) work(ctx context.Context, w *traversalWorker, at task) error {
	for w.own = append(w.own[:0], at); len(w.own) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		last := len(w.own) - 1
		at = w.own[last]
		w.own = w.own[:last]
		began := tr.pace.elapsed()
		isNew := at.node.contents == nil
		if tr.pace.isLate(began) || isNew && w.invested > tr.pace.spare() {
			continue
		}
		if err := tr.visit(ctx, w, at); err != nil {
			return err
		}
		if isNew {
			w.invested += tr.pace.elapsed() - began
		}
	}
	return nil
}

// visit brings one region up to date, and queues those below it that need a visit too.
func (tr *traversal) visit(ctx context.Context, w *traversalWorker, at task) error {
	t, r, n := tr.tree, at.region, at.node
	r.pending, r.summed = false, t.generation
	if err := w.refresh(n, at.parentWatched); err != nil {
		w.seen = search.Coverage{}
		tr.pass.Failed(&r.place, err, &w.seen)
		r.files, r.children = nil, nil
		r.setCoverage(&w.seen)
		r.own.volatile++
		return nil
	}
	if !t.holds(&r.own, r.chosen, n.changed) {
		tr.choose(ctx, w, r)
	}
	w.shared = w.shared[:0]
	for _, child := range slices.Backward(r.children) {
		child.pending = n.watch == 0 || !t.isCurrent(child)
		next := task{child, n.watch != 0}
		switch {
		case !child.pending:
		case child.node.watch != 0 && child.node.children == nil:
			w.own = append(w.own, next) // a watched leaf takes less time to visit than to share
		default:
			w.shared = append(w.shared, next)
		}
	}
	if t.listBytes.Load() > t.memory {
		return errOverflow
	}
	if len(w.shared) > 0 {
		tr.tasks.Push(w.shared...)
	}
	return nil
}

// choose works out what the scope holds of the directory that w has just refreshed.
func (tr *traversal) choose(ctx context.Context, w *traversalWorker, r *region) {
	n := r.node
	w.work.choices++
	w.seen = search.Coverage{}
	tr.pass.Choose(ctx, n.contents, r.place, &w.seen, &w.choice)
	r.chosen = tr.tree.generation
	r.files = slices.Grow(r.files[:0], len(w.choice.Files))
	for _, i := range w.choice.Files {
		r.files = append(r.files, int32(i))
	}
	r.setChildren(w.choice.Dirs)
	r.setCoverage(&w.seen)
	if w.choice.Volatile || n.watch == 0 {
		r.own.volatile++
	}
	for _, i := range n.ignoreFiles {
		r.own.dependOn(&n.records[i])
	}
	if !tr.survey.ofContent {
		r.own.files[unread] = int32(len(r.files))
		return
	}
	r.fingerprints = slices.Grow(r.fingerprints[:0], len(r.files))
	for _, i := range w.choice.Files {
		r.own.files[w.content(i, &r.own)]++
		r.fingerprints = append(r.fingerprints, n.records[i].fingerprint)
	}
}

// content returns what is known to be true now of the content of the node's file
// i, and counts what that rests on.
func (v *visitor) content(i int, counts *tally) content {
	r := &v.node.records[i]
	var err error
	switch {
	case r.content == unread && r.settled:
		// It will be read whatever its stat is now, and the old one will show a change later.
		return unread
	case r.content == unread && v.newlyListed:
		_, err = v.record(i) // the marks of a whole tree wait until it is fingerprinted
	default:
		_, err = v.marked(i)
	}
	if err != nil { // reading it reports the error
		counts.volatile++
	}
	counts.dependOn(r)
	return r.content
}

// dependOn counts a record that has to be true for the tally to be.
func (t *tally) dependOn(r *record) {
	switch {
	case r.stat.Linked || r.checked == 0:
		t.volatile++
	case r.mark == 0:
		t.unmarked++
	}
}

// finish ends the call's use of the disk under the lock, and counts its work.
func (tr *traversal) finish() {
	total := &tr.tree.work
	*total = work{}
	for _, w := range tr.workers {
		w.cursor.Close()
		total.choices += w.work.choices
		total.listings += w.work.listings
		total.stats += w.work.stats
	}
	tr.tree.watches.rest()
}

// cacheUse says how the traversal knew what had changed.
func (tr *traversal) cacheUse() search.CacheUse {
	use := search.CacheUse{Mode: Watch, Bytes: tr.tree.bytes()}
	for _, w := range tr.workers {
		if w.unwatched != nil {
			use.Mode, use.Why = Sweep, w.unwatched.Error()
		}
	}
	return use
}

// walkRest walks, without the cache, the directories that the traversal had no time for.
func (tr *traversal) walkRest(
	ctx context.Context, seen *search.Coverage, newVisitor func(*search.Coverage) walk.Visitor,
) error {
	if len(tr.unvisited) == 0 {
		return nil
	}
	rest, err := tr.pass.WalkFrom(ctx, tr.unvisited, newVisitor)
	seen.Add(&rest)
	seen.Cache.Pending += rest.Scanned
	return err
}
