package cache

import (
	"context"
	"math"
	"time"
)

// spareShare is the part of a call's time that it can spend on the cache with no
// gain to itself, as one in this many.
const spareShare = 8

// A pace keeps a call with a deadline from spending it all on the traversal, and so
// reading no file. The directories that it has no time for are walked without the cache.
type pace struct {
	stopwatch func() time.Time
	began     time.Time
	allowed   time.Duration
}

func newPace(ctx context.Context, stopwatch func() time.Time) pace {
	p := pace{stopwatch: stopwatch, began: stopwatch(), allowed: math.MaxInt64}
	if deadline, ok := ctx.Deadline(); ok {
		p.allowed = time.Until(deadline)
	}
	return p
}

func (p *pace) elapsed() time.Duration { return p.stopwatch().Sub(p.began) }

// spare is the time to give to waiting for another call, or to directories that are new to the cache.
func (p *pace) spare() time.Duration { return p.allowed / spareShare }

// isLate reports whether the traversal has to end. A sweep of known directories is
// several times as fast as reading them, so it may take more than the spare time.
func (p *pace) isLate(elapsed time.Duration) bool { return elapsed > p.allowed/2 }
