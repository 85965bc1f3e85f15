package testenv

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Await returns once holds is true. It has no time limit of its own, so a slow
// machine cannot fail it. It gives up shortly before go test's -timeout would.
func Await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline, limited := t.Deadline()
	for !holds() {
		if limited && time.Until(deadline) < 5*time.Second {
			t.Fatalf("still waiting for %s", what)
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// An ExpiringContext is a context whose deadline passes at a point in the
// program, and not at a time.
type ExpiringContext struct {
	context.Context
	checksLeft atomic.Int64
	done       chan struct{}
	once       sync.Once
}

// ExpireAfter returns a context whose deadline passes once Err has been called
// checks times, or at Expire if that comes first.
func ExpireAfter(checks int64) *ExpiringContext {
	c := &ExpiringContext{Context: context.Background(), done: make(chan struct{})}
	c.checksLeft.Store(checks)
	return c
}

// Expire makes the deadline pass now.
func (c *ExpiringContext) Expire() {
	c.once.Do(func() {
		c.checksLeft.Store(0)
		close(c.done)
	})
}

// Done implements [context.Context].
func (c *ExpiringContext) Done() <-chan struct{} { return c.done }

// Err implements [context.Context].
func (c *ExpiringContext) Err() error {
	if c.checksLeft.Add(-1) >= 0 {
		return nil
	}
	c.Expire()
	return context.DeadlineExceeded
}
