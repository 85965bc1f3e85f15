// Package queue lets a few of a server's tool calls run at once, and has the
// others wait their turn, first come first.
//
// Searches and commands on other machines have a queue each, so that a long
// command never holds up a search.
package queue

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// maxCommands bounds the remote_* calls that run at once.
const maxCommands = 32

// ErrBusy is the answer to a call that could not wait.
var ErrBusy = errors.New("busy: the server is running as many calls as it can, and this one was not started; " +
	"send it again in a few seconds")

// DefaultSearches returns how many searches are worth running at once.
func DefaultSearches() int { return max(4, runtime.GOMAXPROCS(0)) }

// A Queue is the calls of one server. It is safe for concurrent use.
type Queue struct {
	searches, commands lane
	maxWaiting         int64
}

type lane struct {
	running chan struct{}
	waiting atomic.Int64
}

// New returns a queue in which some searches may run, and some calls of each kind may wait.
func New(searches, waiting int) *Queue {
	q := &Queue{maxWaiting: int64(waiting)}
	q.searches.running = make(chan struct{}, searches)
	q.commands.running = make(chan struct{}, maxCommands)
	return q
}

// Enter waits for the turn of a call of a tool, and returns a function that ends
// it. It fails with ErrBusy if too many wait or its patience runs out, and when
// ctx ends. A patience of 0 has no end.
func (q *Queue) Enter(ctx context.Context, tool string, patience time.Duration) (leave func(), err error) {
	l := &q.searches
	if strings.HasPrefix(tool, "remote_") {
		l = &q.commands
	}
	leave = func() { <-l.running }
	select {
	case l.running <- struct{}{}:
		return leave, nil
	default:
	}
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) > q.maxWaiting {
		return nil, ErrBusy
	}
	var late <-chan time.Time
	if patience > 0 {
		late = time.After(patience)
	}
	select {
	case l.running <- struct{}{}:
		return leave, nil
	case <-late:
		return nil, ErrBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Running counts the calls that have their turn.
func (q *Queue) Running() int { return len(q.searches.running) + len(q.commands.running) }

// Waiting counts those that wait for it.
func (q *Queue) Waiting() int64 { return q.searches.waiting.Load() + q.commands.waiting.Load() }
