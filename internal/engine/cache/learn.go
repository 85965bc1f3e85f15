package cache

import (
	"context"
	"math/bits"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// One call fingerprints this much text. It is in proportion to the scope, so that
// it adds about a quarter to the time of reading all of it, whatever its size.
const (
	bytesPerFile   = 1 << 10
	shareOfPending = 16
	minLesson      = 1 << 20
	// listingCost is taken off for each file of a directory that is new to the
	// cache: to list, watch and stat those has used the call's spare time already.
	listingCost = 3 << 9
)

// A lesson is one call's permission to make fingerprints.
type lesson struct {
	memory int64 // for all fingerprints
	full   atomic.Bool
}

// A finding is what reading a file showed.
type finding struct {
	batch   *batch
	index   int
	content content
	print   fingerprint.Print
}

// planLesson chooses the files to fingerprint, smallest first: they cost the
// most to open for their size, and the least to fingerprint.
func planLesson(t *tree, batches []batch, ruledOut int) *lesson {
	class := func(c *candidate) int { return bits.Len64(uint64(c.size)) }
	var classBytes [65]int64
	earned, pending := int64(ruledOut)*bytesPerFile, int64(0)
	for _, b := range batches {
		earned += int64(len(b.files)) * bytesPerFile
		if b.unknown {
			earned -= int64(len(b.files)) * listingCost
		}
		for i := range b.files {
			if c := &b.files[i]; c.wanted {
				classBytes[class(c)] += c.size
				pending += c.size
			}
		}
	}
	// Every class below last fits whole, and last takes what is left.
	budget, last := max(earned+pending/shareOfPending, minLesson), 0
	for ; last < len(classBytes) && classBytes[last] < budget; last++ {
		budget -= classBytes[last]
	}
	for _, b := range batches {
		for i := range b.files {
			c := &b.files[i]
			if c.chosen = c.wanted && (class(c) < last || class(c) == last && budget > 0); c.chosen && class(c) == last {
				budget -= c.size
			}
		}
	}
	return &lesson{memory: t.memory - t.listBytes.Load()}
}

// learn notes what a wanted file turned out to be.
func (r *reader) learn(b *batch, c *candidate, raw []byte, large bool) {
	f := finding{batch: b, index: c.index}
	switch {
	case r.query.Encoding.IsBinary(raw):
		f.content = binary
	case large:
		f.content = tooLarge
	case c.chosen && int64(len(raw)) == c.size && !r.lesson.full.Load():
		f.content, f.print = text, r.tree.prints.Keep(r.maker.Make(r.query.Encoding.Decode(raw)), r.lesson.memory)
		if f.print == nil {
			r.lesson.full.Store(true)
			return
		}
	default:
		return
	}
	r.learned = append(r.learned, f)
}

// keep records the findings that are not out of date, and returns how many.
func (e *Engine) keep(ctx context.Context, t *tree, findings []finding) (kept int) {
	if len(findings) == 0 {
		return 0
	}
	// A call that ran out of time still keeps them if it need not wait.
	locked := e.tryLock() || e.lock(ctx) == nil
	for _, f := range findings {
		if n := f.batch.node; locked && n.version == f.batch.version {
			n.records[f.index].content, n.records[f.index].print = f.content, f.print
			kept++
		} else {
			t.prints.Drop(f.print)
		}
	}
	if locked {
		t.shed()
		e.unlock()
	}
	return kept
}

// fill searches for nothing in particular until that teaches the cache no more.
// Other calls go on meanwhile. A failure is left for them to meet and report.
func (e *Engine) fill(ctx context.Context) {
	pattern, err := match.Compile([]string{"a phrase that few files hold"}, match.Options{Literal: true})
	e.learner.Lock()
	defer e.learner.Unlock()
	for before := -1; err == nil; {
		var seen search.Coverage
		seen, err = e.search(ctx, &search.Query{Pattern: pattern, FirstLine: true}, func(*search.Hit) error { return nil }, true)
		if seen.Cache.Pending == 0 || before >= 0 && seen.Cache.Pending >= before {
			return
		}
		before = seen.Cache.Pending
	}
}
