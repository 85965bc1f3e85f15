package cache

import (
	"errors"
	"sync"
)

// errOverflow ends a call's use of the cache when the listings alone do not fit in its memory.
var errOverflow = errors.New("the list of files does not fit in the cache's memory")

// maxBackoff is the most searches that wait between two attempts to use the cache.
const maxBackoff = 64

// An overflow keeps the cache off while the listings would still not fit.
//
// The uncached searches count directory entries anyway. One that counts fewer
// than the search that overflowed shows that the tree may have shrunk, and the
// cache is tried again. It may instead have had a narrower scope, and an
// overflow wastes a walk, so each one doubles the searches to wait for.
//
// The zero value has not overflowed. It is safe for concurrent use.
type overflow struct {
	mu      sync.Mutex
	off     bool
	entries int // counted by the search that overflowed
	backoff int // searches to wait for after that one
	waited  int
}

func (o *overflow) active() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.off
}

// begin turns the cache off, after an overflow in a scope of so many entries.
func (o *overflow) begin(entries int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.off = true
	o.entries = entries
	o.backoff = min(max(2*o.backoff, 1), maxBackoff)
	o.waited = 0
}

// observe takes the count of an uncached search, and may turn the cache on again.
func (o *overflow) observe(entries int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waited++
	if entries < o.entries && o.waited >= o.backoff {
		o.off = false
	}
}
