package worker

import (
	"context"
	"errors"
	"slices"
	"time"
)

// This file starts a pool's workers, hands them out and ends them.

const (
	// idleLimit is how long a worker outlasts its last text.
	idleLimit = 20 * time.Second
	// The only one left stays for so many such times, as most calls parse something.
	lastStays = 30
	// startTime is about how long a worker takes to start.
	startTime = 6 * time.Millisecond
)

var errNoWorker = errors.New("no worker can be started")

// take returns a worker: the first to be free or to start, as a short parse ends sooner than a start does.
func (p *Pool) take(ctx context.Context) (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting++
	defer func() { p.waiting-- }()
	for failed := p.failedStarts; len(p.idle) == 0; {
		if p.opts.Program == nil || p.failedStarts > failed {
			return nil, errNoWorker
		}
		// A further worker is worth its start once texts have waited as long as that takes.
		patience := startTime - p.waited
		if p.starting < p.waiting && p.count < p.most && (p.count == 0 || patience <= 0) {
			p.launch()
		}
		p.await(ctx, patience)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	w.expiry.Stop()
	return w, nil
}

// await waits for a change, or else for a time if that is positive. The caller holds the lock, but not meanwhile.
func (p *Pool) await(ctx context.Context, patience time.Duration) {
	var late <-chan time.Time
	if patience > 0 {
		late = time.After(patience)
	}
	changed, began, isStarting := p.changed, time.Now(), p.starting > 0
	p.mu.Unlock()
	select {
	case <-changed:
	case <-late:
	case <-ctx.Done():
	}
	p.mu.Lock()
	if !isStarting {
		p.waited += time.Since(began)
	}
}

// Expect says that a text may come soon. If there is no worker, it starts one meanwhile.
func (p *Pool) Expect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.opts.Program != nil && p.count == 0 && p.failedStarts == 0 {
		p.launch()
	}
}

// launch starts a worker in the background. The caller holds the lock.
func (p *Pool) launch() {
	p.count++
	p.starting++
	go func() {
		w, err := startProcess(p.opts.Program, p.silence)
		if err == nil {
			p.opts.Charge(Footprint)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.starting--
		if err == nil {
			p.addIdle(w)
			return
		}
		p.count--
		p.failedStarts++
		p.announce()
	}()
}

// announce wakes the texts that wait. The caller holds the lock.
func (p *Pool) announce() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// keep takes back a worker that can parse again.
func (p *Pool) keep(w *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.addIdle(w)
}

// addIdle is keep for a caller that holds the lock.
func (p *Pool) addIdle(w *process) {
	p.idle = append(p.idle, w)
	w.idleSince = time.Now()
	if w.expiry == nil {
		w.expiry = time.AfterFunc(p.idleLimit, func() { p.review(w) })
	} else {
		w.expiry.Reset(p.idleLimit)
	}
	p.announce()
}

// review ends a worker that has been idle for a while, unless it is the last and may stay.
func (p *Pool) review(w *process) {
	p.endIdleIf(func(idle *process) bool {
		stays := p.count == 1 && time.Since(w.idleSince) < lastStays*p.idleLimit
		if idle == w && stays {
			w.expiry.Reset(p.idleLimit)
		}
		return idle == w && !stays
	})
}

// endIdleIf ends the idle workers that pass a test, which has the lock, and returns how many.
func (p *Pool) endIdleIf(test func(*process) bool) int {
	var chosen []*process
	p.mu.Lock()
	p.idle = slices.DeleteFunc(p.idle, func(w *process) bool {
		isChosen := test(w)
		if isChosen {
			w.expiry.Stop()
			chosen = append(chosen, w)
		}
		return isChosen
	})
	p.count -= len(chosen)
	if len(chosen) > 0 {
		p.waited = 0
	}
	p.announce()
	p.mu.Unlock()
	for _, w := range chosen {
		w.end()
		p.opts.Charge(-Footprint)
	}
	return len(chosen)
}

// end ends a worker that was taken.
func (p *Pool) end(w *process) {
	w.end()
	p.opts.Charge(-Footprint)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count--
	p.announce()
}

// Shed ends the workers that the present work does not need, and returns the memory that they had.
func (p *Pool) Shed(int64) (bytes int64) {
	const pause = 200 * time.Millisecond // more than passes between the texts of one call
	return Footprint * int64(p.endIdleIf(func(w *process) bool { return time.Since(w.idleSince) >= pause }))
}

// EndIdle ends the workers that have no text, once those that are starting are ready. The pool can still be used.
func (p *Pool) EndIdle() {
	p.mu.Lock()
	for p.starting > 0 {
		p.await(context.Background(), 0)
	}
	p.mu.Unlock()
	p.endIdleIf(func(*process) bool { return true })
}
