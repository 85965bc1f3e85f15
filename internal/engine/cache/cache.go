// Package cache makes repeat searches of a large tree fast, and never stale.
//
// It keeps, in memory, a node for each directory with its listing, and a record
// for each file with its stat and its fingerprint, a Bloom filter of its text.
// To index a file is to make its fingerprint. A call has three steps:
//
//  1. Traverse, one call at a time: forget what has changed, bring the survey of
//     the scope up to date, and select the candidates, the files that no
//     fingerprint rules out.
//  2. Read the candidates from the disk and search them, as the native engine
//     does. A bounded share of them is indexed on the way.
//  3. Store the new fingerprints, unless their directory has changed since step 1.
//
// A survey remembers what a scope holds, as a region for each directory with totals
// for all below it. A change touches its node and those above. So step 1 goes
// only where something has changed or a fingerprint has passed.
//
// Text is never kept, so there is one invariant: a fingerprint rules out only a
// file that is unchanged. That is known in one of two ways:
//
//   - By a watch: inotify has watched the file's directory without a break since
//     the file's stat was taken, and has reported nothing about it.
//   - By a sweep: the stat is taken again, is the same, and was settled. A stat is
//     settled if its time is old enough that any later write must change it; git
//     calls a file whose stat is not "racily clean".
//
// Each traversal has a number, its generation. After an event that could hide a
// change, such as a new hard link, stats from earlier generations are taken again.
// A file with a mark is spared that: the kernel reports on it through any name.
package cache

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// The modes, as a [search.CacheUse] names them.
const (
	Watch = "watch" // the kernel reports changes
	Sweep = "sweep" // each call takes the stat of every file, in some directories or all
	Off   = "off"
)

const (
	// smallTree is the number of directory entries below which a search takes about 10 ms anyway.
	smallTree = 1000
	// idleLimit is how long the memory is kept without a call.
	idleLimit = 30 * time.Minute
)

// Options are the user's settings.
type Options struct {
	MaxFileSize int64
	Memory      int64 // the most to hold, in bytes
	Eager       bool  // fill the cache now, whatever the size of the tree
	Sweep       bool  // use no watches

	noMarks bool // as on a system without them; for tests
}

// An Engine gives the answers of the native engine. It is safe for concurrent use.
type Engine struct {
	opts   Options
	walker *walk.Walker
	plain  *native.Engine

	large atomic.Bool // a walk has been long enough to be worth remembering
	// Listings may fit in the memory without the ignored files, and not with them.
	overflow, ignoredOverflow overflow
	indexing                  sync.Mutex // held by the one call that is indexing

	// mutex guards tree and idle. It is a channel so that a caller whose context ends can stop waiting.
	mutex chan struct{}
	tree  *tree // nil until needed
	idle  *time.Timer

	stopFilling, stopShedding func()

	// Tests change these.
	now       func() time.Time // beside the times of files
	stopwatch func() time.Time // beside a deadline
	idleLimit time.Duration
}

// New returns an empty cache of walker's tree. Unless it is eager, it does
// nothing until it is called.
func New(walker *walk.Walker, opts Options) *Engine {
	e := &Engine{
		opts:        opts,
		walker:      walker,
		plain:       native.New(walker, opts.MaxFileSize),
		mutex:       make(chan struct{}, 1),
		stopFilling: func() {},
		now:         time.Now,
		stopwatch:   time.Now,
		idleLimit:   idleLimit,
	}
	e.stopShedding = memory.OnPressure(e.shed)
	if opts.Eager {
		e.large.Store(true)
		ctx, cancel := context.WithCancel(context.Background())
		var filling sync.WaitGroup
		filling.Go(func() { e.fill(ctx) })
		e.stopFilling = func() {
			cancel()
			filling.Wait()
		}
	}
	return e
}

// Close frees the memory and the watches. Calls must have ended.
func (e *Engine) Close() {
	e.stopFilling()
	e.stopShedding()
	e.release()
}

// shed drops all surveys but the latest, unless a call is using the cache, and returns their size.
func (e *Engine) shed(int64) (bytes int64) {
	if !e.tryLock() {
		return 0
	}
	defer e.unlock()
	if e.tree == nil {
		return 0
	}
	before := e.tree.bytes()
	e.tree.keepSurveys(1)
	return before - e.tree.bytes()
}

// release empties the cache. The next call fills it again.
func (e *Engine) release() {
	e.mutex <- struct{}{}
	defer e.unlock()
	e.dropTree()
}

func (e *Engine) dropTree() {
	if e.tree != nil {
		e.idle.Stop()
		e.tree.watches.close()
		e.tree.fingerprints.Close()
		e.tree = nil
	}
}

func (e *Engine) lock(ctx context.Context) error {
	select {
	case e.mutex <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// lockWithin is lock, but gives up with errBusy after a time.
func (e *Engine) lockWithin(ctx context.Context, patience time.Duration) error {
	if e.tryLock() {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if e.lock(waiting) != nil {
		return cmp.Or(ctx.Err(), errBusy)
	}
	return nil
}

func (e *Engine) tryLock() bool {
	select {
	case e.mutex <- struct{}{}:
		return true
	default:
		return false
	}
}

func (e *Engine) unlock() { <-e.mutex }

// currentTree returns the tree, and puts off its release. The caller holds the lock.
func (e *Engine) currentTree() *tree {
	if e.tree == nil {
		e.tree = newTree(e.walker.Guard(), e.opts)
		e.idle = time.AfterFunc(e.idleLimit, func() {
			e.release()
			debug.FreeOSMemory()
		})
	}
	e.idle.Reset(e.idleLimit)
	return e.tree
}

// bypassReason returns the reason to search scope without the cache, if there is one.
func (e *Engine) bypassReason(scope *search.Scope) string {
	isUncached := func(t guard.Target) bool { return !t.IsDir || filepath.IsAbs(t.Path) }
	switch {
	case !e.large.Load():
		return "the tree is small, as far as it has been searched"
	case slices.ContainsFunc(scope.Targets, isUncached):
		return "the search names a file, or a place outside the root"
	case e.overflow.active() || e.overflowOf(scope).active():
		return errOverflow.Error()
	}
	return ""
}

func (e *Engine) overflowOf(scope *search.Scope) *overflow {
	if scope.Ignored {
		return &e.ignoredOverflow
	}
	return &e.overflow
}

// answer runs a call through the cache if it can, and otherwise on the native engine.
func (e *Engine) answer(scope *search.Scope, cached, plain func() (search.Coverage, error)) (search.Coverage, error) {
	why := e.bypassReason(scope)
	overflowed := false
	if why == "" {
		seen, err := cached()
		overflowed = errors.Is(err, errOverflow)
		if !overflowed && !errors.Is(err, errBusy) {
			seen.Engine = native.Name
			err = seen.Absorb(err)
			return seen, err
		}
		why = err.Error()
	}

	seen, err := plain()
	seen.Cache = search.CacheUse{Mode: Off, Why: why}
	if seen.Entries >= smallTree {
		e.large.Store(true)
	}
	// A walk that was cut short says nothing of the tree's size.
	finished := err == nil && !seen.TimedOut
	switch {
	case overflowed && finished:
		e.overflowOf(scope).begin(seen.Entries)
	case overflowed:
		e.overflowOf(scope).begin(math.MaxInt)
	case finished && why == errOverflow.Error():
		e.overflow.observe(seen.Entries)
		if scope.Ignored {
			e.ignoredOverflow.observe(seen.Entries)
		}
	}
	return seen, err
}
