package syntax

import (
	"container/list"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"
)

type cacheKey struct {
	reader  string
	content xxh3.Uint128
}

// An outcome is the facts of a text, or why it has none.
type outcome struct {
	facts *Facts
	err   error
}

type cacheEntry struct {
	outcome
	key   cacheKey
	bytes int64
}

// cache evicts the least recently used facts to stay within limit bytes.
type cache struct {
	limit int64

	mu      sync.Mutex
	bytes   int64
	entries map[cacheKey]*list.Element
	recent  list.List
}

func (c *cache) get(key cacheKey) (outcome, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil {
		return outcome{}, false
	}
	c.recent.MoveToFront(e)
	return e.Value.(cacheEntry).outcome, true
}

func (c *cache) put(key cacheKey, o outcome) {
	const bookkeeping = 200
	entry := cacheEntry{o, key, bookkeeping}
	if o.facts != nil {
		entry.bytes += o.facts.Bytes()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry.bytes > c.limit || c.entries[key] != nil {
		return
	}
	if c.entries == nil {
		c.entries = map[cacheKey]*list.Element{}
	}
	c.entries[key] = c.recent.PushFront(entry)
	c.bytes += entry.bytes
	c.shrinkTo(c.limit)
}

func (c *cache) shed(bytes int64) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.bytes
	c.shrinkTo(max(0, before-bytes))
	return before - c.bytes
}

func (c *cache) shrinkTo(bytes int64) {
	for c.bytes > bytes {
		oldest := c.recent.Remove(c.recent.Back()).(cacheEntry)
		delete(c.entries, oldest.key)
		c.bytes -= oldest.bytes
	}
}

func (c *cache) size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}

// Bytes estimates the memory that f holds.
func (f *Facts) Bytes() int64 {
	n := int(unsafe.Sizeof(*f)) + sliceBytes(f.Symbols) + sliceBytes(f.Imports) + sliceBytes(f.Exports) +
		sliceBytes(f.Errors) + sliceBytes(f.functions) + sliceBytes(f.roles.starts) + sliceBytes(f.roles.roles)
	n += f.Scopes.Bytes() + sliceBytes(f.Folds)
	for i := range f.Symbols {
		s := &f.Symbols[i]
		n += len(s.Name) + len(s.Container) + len(s.Signature)
	}
	for _, imp := range f.Imports {
		n += len(imp.Path) + sliceBytes(imp.Names)
		for _, b := range imp.Names {
			n += len(b.Name) + len(b.Alias)
		}
	}
	for _, e := range f.Exports {
		n += len(e.Name) + len(e.Local)
	}
	return int64(n)
}

func sliceBytes[T any](s []T) int {
	var item T
	return cap(s) * int(unsafe.Sizeof(item))
}
