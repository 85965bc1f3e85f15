// Package walk visits the files of a scope in parallel, as git sees them:
// tracked files, and untracked ones that no rule ignores.
//
// A start is a file or directory that the scope names. A [Place] is a directory
// with what it inherits from above: the ignore rules and the repository.
// [Contents] are what was read from a directory, and a view gives each of its
// entries a verdict, as seen from one place. A [Pass] makes these decisions for
// one search, both for [Walker.Walk] and for the cache, so the two cannot disagree.
//
// No entry is visited before it has passed the guard, no symlink is followed, and
// what a rule or a failure leaves out is counted in the coverage.
package walk

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/ignore"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

// Options are the user's standing limits on every walk.
type Options struct {
	// ExcludeDirs are entered only when named. "!node_modules" lifts that default.
	ExcludeDirs []string
	// MaxDepth, unless 0, is how far below a target to go.
	MaxDepth int
}

// A Walker walks the tree of one guard. It is safe for concurrent use.
type Walker struct {
	guard         *guard.Guard
	excludeDirs   *ignore.Rules
	searchModules bool
	maxDepth      int
	machine       Machine
}

// New returns a walker of g's tree.
func New(g *guard.Guard, opts Options) (*Walker, error) {
	excludeDirs, err := ignore.Compile(g.Anchor(opts.ExcludeDirs), false)
	if err != nil {
		return nil, fmt.Errorf("excluded directories: %w", err)
	}
	return &Walker{
		guard:         g,
		excludeDirs:   excludeDirs,
		searchModules: slices.Contains(opts.ExcludeDirs, "!"+modules),
		maxDepth:      opts.MaxDepth,
		machine:       thisMachine{},
	}, nil
}

// Guard returns the guard whose tree w walks.
func (w *Walker) Guard() *guard.Guard { return w.guard }

// A File is a regular file in scope. Dir is open only during the visit.
type File struct {
	Path  string // as shown
	Named bool   // the scope names this very file
	Dir   dirfd.Dir
	Name  string
}

// A Visitor is called by one goroutine only. An error ends the walk.
type Visitor func(File) error

// Walk visits each file of scope once. Every goroutine gets a visitor of its
// own from newVisitor, with a Coverage of its own to count in.
func (w *Walker) Walk(
	ctx context.Context, scope search.Scope, newVisitor func(*search.Coverage) Visitor,
) (search.Coverage, error) {
	pass, err := w.NewPass(scope, new(Repos))
	if err != nil {
		return search.Coverage{}, err
	}
	jobs := new(pool.Stack[job])
	for _, start := range pass.Starts {
		jobs.Push(job{start: &start})
	}
	return pass.drain(ctx, jobs, newVisitor)
}

// WalkFrom is [Walker.Walk] for the part of the pass's scope that lies at and
// below some of its places.
func (p *Pass) WalkFrom(
	ctx context.Context, places []Place, newVisitor func(*search.Coverage) Visitor,
) (search.Coverage, error) {
	jobs := new(pool.Stack[job])
	for i := range places {
		jobs.Push(job{inside: &places[i]})
	}
	return p.drain(ctx, jobs, newVisitor)
}

func (p *Pass) drain(
	ctx context.Context, jobs *pool.Stack[job], newVisitor func(*search.Coverage) Visitor,
) (total search.Coverage, err error) {
	workers := make([]*worker, pool.DiskWorkers())
	for i := range workers {
		workers[i] = &worker{Pass: p, jobs: jobs, buf: dirfd.Buffer{Limit: MaxIgnoreFile}}
		workers[i].visit = newVisitor(&workers[i].seen)
	}
	err = jobs.Drain(len(workers), func(i int, j job) error { return workers[i].do(ctx, j) }, job.release)
	for _, worker := range workers {
		total.Add(&worker.seen)
	}
	err = total.Absorb(cmp.Or(err, ctx.Err()))
	return total, err
}
