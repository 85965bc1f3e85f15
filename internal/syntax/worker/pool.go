// Package worker runs the grammars' C code where its faults cost one text.
//
// A worker is a child process of this same program. It is sent a text and sends
// back the flat tree, one text at a time. A [Pool] starts workers when texts
// arrive or are expected, and ends them when they are idle, or hold much memory, or their caller
// gives up. A worker whose parent has died ends by itself.
//
// Whatever a worker does (crash, loop, allocate without end, or stop), only the
// text in hand fails. All the parses of a pool together stay within its memory.
//
// A pool with no program to start parses in this process, under the same limits
// on memory and steps, but with no defence against a crash.
package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// ErrCrashed says that the worker ended, or stopped answering, while it had the text.
var ErrCrashed = errors.New("the parser crashed")

const (
	// Footprint is the memory of a worker that has no text: its runtime, and the pages of the grammars.
	Footprint = 16 << 20
	// mostKept is the largest parse that a worker outlives. An allocator cannot be
	// trusted to give memory back, and an ended process can.
	mostKept = 8 << 20
)

// Options say how a pool parses.
type Options struct {
	// Memory is what all parses may hold together, and so the most that one may.
	Memory int64
	// Program starts the workers. Without one, texts are parsed in this process.
	Program *Program
	// Charge, unless nil, is told of each change in the memory that the pool may be holding.
	Charge func(bytes int64)
}

// A Pool parses texts. It is safe for concurrent use.
type Pool struct {
	opts   Options
	memory *semaphore.Weighted
	turns  *semaphore.Weighted // one for each worker that there may be
	most   int

	mu   sync.Mutex
	idle []*process // the last to be used comes last
	// count has the workers that are starting too. waiting counts the texts that have none yet.
	count, starting, waiting int
	// waited is how long texts have waited for busy workers, since one was last ended for having no work.
	waited       time.Duration
	failedStarts int
	// changed is closed, and replaced, when a worker is free, has ended, or has failed to start.
	changed chan struct{}

	// Tests change these.
	idleLimit, silence time.Duration
	limits             func(size int) (steps int64, cpu time.Duration)
}

// NewPool returns a pool, which starts nothing until it is given a text.
func NewPool(opts Options) *Pool {
	if opts.Charge == nil {
		opts.Charge = func(int64) {}
	}
	workers := int64(pool.Workers())
	if opts.Program != nil {
		workers = max(1, min(workers, opts.Memory/(2*Footprint)))
	}
	return &Pool{
		opts: opts, memory: semaphore.NewWeighted(opts.Memory), turns: semaphore.NewWeighted(workers), most: int(workers),
		changed:   make(chan struct{}),
		idleLimit: idleLimit, silence: time.Second, limits: limits,
	}
}

// limits returns many times the work that real code of some size needs. The
// processor time is only for a loop that takes no steps, as a scanner's can be.
func limits(size int) (steps int64, cpu time.Duration) {
	return 8_000_000 + 8*int64(size), 5*time.Second + time.Duration(size)*4*time.Microsecond
}

// likelyMemory returns enough memory for the trees of nearly all texts of some size.
func likelyMemory(size int) int64 { return 2<<20 + 64*int64(size) }

// Parse returns the nodes of a text in a grammar, which a worker knows by a name.
// It fails with ErrCrashed, with cst's errors, and with ctx's cause when that ends.
func (p *Pool) Parse(ctx context.Context, name string, g *cst.Grammar, text []byte) ([]cst.Node, error) {
	j := job{name: name, grammar: g, text: text}
	j.limits.Steps, j.cpu = p.limits(len(text))
	// A dense text is tried again with more, so that what runs beside it decides nothing.
	for j.limits.Memory = likelyMemory(len(text)); ; j.limits.Memory *= 8 {
		j.limits.Memory = min(j.limits.Memory, p.opts.Memory)
		nodes, err := p.try(ctx, j)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if !errors.Is(err, cst.ErrTooMuchMemory) || j.limits.Memory == p.opts.Memory {
			return nodes, err
		}
	}
}

// A job is one try at one text.
type job struct {
	name    string
	grammar *cst.Grammar
	text    []byte
	limits  cst.Limits
	cpu     time.Duration
}

// try waits for the job's memory and for a turn, and runs it.
func (p *Pool) try(ctx context.Context, j job) (nodes []cst.Node, err error) {
	if err := p.memory.Acquire(ctx, j.limits.Memory); err != nil {
		return nil, err
	}
	defer p.memory.Release(j.limits.Memory)
	if err := p.turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer p.turns.Release(1)
	p.opts.Charge(j.limits.Memory)
	defer p.opts.Charge(-j.limits.Memory)

	// A worker that died while idle is no fault of this text.
	for tries := 0; ; tries++ {
		w, err := p.take(ctx)
		if errors.Is(err, errNoWorker) {
			break
		}
		if err != nil {
			return nil, err
		}
		nodes, err = p.runOn(ctx, w, j)
		if !errors.Is(err, errNotReceived) || tries == p.most {
			return nodes, err
		}
	}
	// Parsing here is better than not parsing.
	err = j.grammar.Parse(ctx, j.text, j.limits, func(lent []cst.Node, _ int64) { nodes = slices.Clone(lent) })
	return nodes, err
}

// runOn gives a worker a job, and then keeps or ends it.
func (p *Pool) runOn(ctx context.Context, w *process, j job) ([]cst.Node, error) {
	nodes, reusable, err := w.parse(ctx, j)
	if reusable {
		p.keep(w)
	} else {
		p.end(w)
	}
	return nodes, err
}
