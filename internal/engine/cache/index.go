package cache

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// These set how many bytes of text one call indexes. The amount grows with the
// scope, so that it adds about a quarter to the time of reading all of it.
const (
	bytesPerFile   = 1 << 10 // for each file in scope
	shareOfPending = 16      // plus one part in this many of the bytes not yet indexed
	minIndexBytes  = 1 << 20
	// listingCost is taken off for each file of a directory that is new to the
	// cache: to list, watch and stat those has used the call's spare time already.
	listingCost = 3 << 9
)

// An indexPlan is shared by the readers of the one call that is indexing.
type indexPlan struct {
	room atomic.Int64 // the bytes that are left for new fingerprints
}

// An update is what reading a file showed, to be put in its record.
type update struct {
	batch       *batch
	index       int32
	content     content // unread if the file has changed since its stat
	fingerprint fingerprint.Fingerprint
}

// planIndexing chooses the files to fingerprint, smallest first: they cost the
// most to open for their size, and the least to fingerprint.
func planIndexing(batches []batch, ruledOut int, room int64) *indexPlan {
	// Sizes are grouped by powers of two, which saves a sort.
	class := func(c *candidate) int { return bits.Len64(uint64(c.size)) }
	var classBytes [65]int64
	allowance, pending := int64(ruledOut)*bytesPerFile, int64(0)
	for _, b := range batches {
		allowance += int64(len(b.files)) * bytesPerFile
		if b.newlyListed {
			allowance -= int64(len(b.files)) * listingCost
		}
		for i := range b.files {
			c := &b.files[i]
			if c.indexable {
				classBytes[class(c)] += c.size
				pending += c.size
			}
		}
	}
	// Every class below last fits whole, and last takes what is left.
	budget, last := max(allowance+pending/shareOfPending, minIndexBytes), 0
	for ; last < len(classBytes) && classBytes[last] < budget; last++ {
		budget -= classBytes[last]
	}
	for _, b := range batches {
		for i := range b.files {
			c := &b.files[i]
			switch {
			case !c.indexable:
			case class(c) < last:
				c.chosen = true
			case class(c) == last && budget > 0:
				c.chosen = true
				budget -= c.size
			}
		}
	}
	plan := new(indexPlan)
	plan.room.Store(room)
	return plan
}

// index makes the update for a file that has just been read, if there is one to make.
func (r *reader) index(b *batch, c *candidate, raw []byte, large bool) {
	u := update{batch: b, index: c.index}
	switch {
	case r.query.Encoding.IsBinary(raw):
		u.content = binary
	case large:
		u.content = tooLarge
	case int64(len(raw)) != c.size:
		u.content = unread
	case c.chosen && r.plan.room.Load() >= 0:
		// One past the room is still offered, as the store may have a free slot for it.
		u.content = text
		u.fingerprint = slices.Clone(r.builder.Build(r.query.Encoding.Decode(raw)))
		r.plan.room.Add(-u.fingerprint.Bytes())
	default:
		return
	}
	r.updates = append(r.updates, u)
}

// store applies the updates that are not out of date, and counts them in use.
func (e *Engine) store(ctx context.Context, t *tree, updates []update, use *search.CacheUse) {
	// A call that ran out of time still keeps them if it need not wait.
	if len(updates) == 0 || !e.tryLock() && e.lock(ctx) != nil {
		return
	}
	defer e.unlock()
	if t != e.tree {
		return
	}
	t.watches.rest()
	updates = slices.DeleteFunc(updates, func(u update) bool { return u.batch.node.version != u.batch.version })
	limit := t.memory - t.bytes() + t.fingerprints.Bytes()
	for _, u := range updates {
		n := u.batch.node
		r := &n.records[u.index]
		if u.content == unread {
			t.forget(n, int(u.index))
			continue
		}
		if u.content == text {
			r.fingerprint = t.fingerprints.Add(u.fingerprint, n, limit)
		}
		if u.content != text || r.fingerprint != 0 {
			r.content = u.content
			t.touch(n)
			use.Pending--
		}
	}
	use.Bytes = t.bytes()
}

// fill indexes the tree, by repeating a search until that indexes no more files.
// Other calls go on meanwhile. A failure is left for them to meet and report.
func (e *Engine) fill(ctx context.Context) {
	pattern, err := match.Compile([]string{"a phrase that few files hold"}, match.Options{Literal: true})
	if err != nil {
		return
	}
	query := &search.Query{Pattern: pattern, FirstLine: true}
	discard := func(*search.Hit) error { return nil }
	e.indexing.Lock()
	defer e.indexing.Unlock()
	for pending := math.MaxInt; pending > 0; {
		seen, err := e.search(ctx, query, discard, true)
		if err != nil || seen.Cache.Pending >= pending {
			return
		}
		pending = seen.Cache.Pending
	}
}
