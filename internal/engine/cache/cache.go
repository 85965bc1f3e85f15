// Package cache makes repeat searches of a large tree fast, and never stale.
//
// It remembers, in memory, each directory's listing and each file's stat and
// fingerprint. A call has three steps:
//
//  1. Survey, one call at a time: forget what has changed, walk the remembered
//     tree, and pick the files that a fingerprint does not rule out.
//  2. Read those files from the disk and search them, as the native engine does.
//  3. Keep the fingerprints that were made on the way, unless their directory
//     has changed since the survey.
//
// Text is never remembered, so the one thing to get right is that a fingerprint
// rules out only a file that is unchanged. Either a watch on its directory has
// vouched for that without a break, or its stat is the same and was settled.
package cache

import (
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
	// smallTree is the directory entries below which a search takes about 10 ms anyway.
	smallTree = 1000
	idleLimit = 30 * time.Minute
)

// Options are the user's settings.
type Options struct {
	MaxFileSize int64
	Memory      int64 // the most to hold, in bytes
	Eager       bool  // fill the cache now, whatever the size of the tree
	Sweep       bool  // use no watches
}

// An Engine gives the answers of the native engine. It is safe for concurrent use.
type Engine struct {
	opts   Options
	walker *walk.Walker
	plain  *native.Engine

	large atomic.Bool // a walk has been long enough to be worth remembering
	// Listings may fit in the memory without the ignored files, and not with them.
	overflow, ignoredOverflow overflow
	learner                   sync.Mutex // held by the one call that makes fingerprints

	turn chan struct{} // a lock that a context can give up on; it guards the rest
	tree *tree         // nil until needed
	idle *time.Timer

	stopFilling func()

	// Tests change these.
	now       func() time.Time
	idleLimit time.Duration
}

// New returns an empty cache of walker's tree. Unless it is eager, it does
// nothing until it is called.
func New(walker *walk.Walker, opts Options) *Engine {
	e := &Engine{
		opts: opts, walker: walker, plain: native.New(walker, opts.MaxFileSize),
		turn: make(chan struct{}, 1), stopFilling: func() {}, now: time.Now, idleLimit: idleLimit,
	}
	if opts.Eager {
		e.large.Store(true)
		ctx, cancel := context.WithCancel(context.Background())
		var filling sync.WaitGroup
		filling.Go(func() { e.fill(ctx) })
		e.stopFilling = func() { cancel(); filling.Wait() }
	}
	return e
}

// Close frees the memory and the watches. Calls must have ended.
func (e *Engine) Close() {
	e.stopFilling()
	e.release()
}

func (e *Engine) release() {
	e.turn <- struct{}{}
	defer e.unlock()
	e.dropTree()
}

func (e *Engine) dropTree() {
	if e.tree != nil {
		e.idle.Stop()
		e.tree.watches.close()
		e.tree.prints.Close()
		e.tree = nil
	}
}

func (e *Engine) lock(ctx context.Context) error {
	select {
	case e.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *Engine) tryLock() bool {
	select {
	case e.turn <- struct{}{}:
		return true
	default:
		return false
	}
}

func (e *Engine) unlock() { <-e.turn }

// currentTree returns the tree, and puts off its release. The caller has the turn.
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

// whyNot returns the reason to search scope without the cache, if there is one.
func (e *Engine) whyNot(scope *search.Scope) string {
	switch {
	case !e.large.Load():
		return "the tree is small, as far as it has been searched"
	case slices.ContainsFunc(scope.Targets, func(t guard.Target) bool { return !t.IsDir || filepath.IsAbs(t.Path) }):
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
	why := e.whyNot(scope)
	tried := why == ""
	if tried {
		seen, err := cached()
		if !errors.Is(err, errOverflow) {
			seen.Engine = native.Name
			err = seen.Absorb(err)
			return seen, err
		}
		why = errOverflow.Error()
	}

	seen, err := plain()
	seen.Cache = search.CacheUse{Mode: Off, Why: why}
	if seen.Entries >= smallTree {
		e.large.Store(true)
	}
	// A walk that was cut short says nothing of the tree's size.
	finished := err == nil && !seen.TimedOut
	switch {
	case tried && finished:
		e.overflowOf(scope).begin(seen.Entries)
	case tried:
		e.overflowOf(scope).begin(math.MaxInt)
	case finished && why == errOverflow.Error():
		e.overflow.observe(seen.Entries)
		if scope.Ignored {
			e.ignoredOverflow.observe(seen.Entries)
		}
	}
	return seen, err
}
