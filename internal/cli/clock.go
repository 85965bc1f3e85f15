package cli

import (
	"context"
	"errors"
	"io"
	"time"
)

// A clock is a context whose deadline moves back while output is blocked, so
// that a search piped into a pager is not cut short by the reading of it.
type clock struct {
	context.Context
	cancel context.CancelCauseFunc

	out   *progress
	timer *time.Timer
	due   time.Time
}

func newClock(parent context.Context, timeout time.Duration, out io.Writer) *clock {
	c := &clock{out: showProgress("searching", out), due: time.Now().Add(timeout)}
	c.Context, c.cancel = context.WithCancelCause(parent)
	c.timer = time.AfterFunc(timeout, func() { c.cancel(context.DeadlineExceeded) })
	return c
}

// Err reports the passing of the time as a deadline, as the engines expect.
func (c *clock) Err() error {
	err := c.Context.Err()
	if err != nil && errors.Is(context.Cause(c.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return err
}

func (c *clock) stop() {
	c.out.stop()
	c.timer.Stop()
	c.cancel(nil)
}

// write writes the output with the clock stopped. It is not safe for
// concurrent use.
func (c *clock) write(p []byte) error {
	left := time.Until(c.due)
	c.timer.Stop()
	_, err := c.out.Write(p)
	c.due = time.Now().Add(left)
	c.timer.Reset(left)
	return err
}
