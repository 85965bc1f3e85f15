package mode

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Leaders keeps the first items of a stream, in some order, until their rows add
// up to a number. It is safe for concurrent use.
type Leaders[T any] struct {
	Need    int
	Compare func(a, b T) int
	Rows    func(T) int

	mu    sync.Mutex
	items []T
	held  int
	last  atomic.Pointer[T] // no item after this one is needed
}

// Wants reports whether an item could be among the first.
func (l *Leaders[T]) Wants(item T) bool {
	last := l.last.Load()
	return last == nil || l.Compare(item, *last) < 0
}

// Add offers an item.
func (l *Leaders[T]) Add(item T) {
	if !l.Wants(item) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
	l.held += l.Rows(item)
	if l.held > 3*l.Need {
		l.Sorted()
	}
}

// Sorted drops the items that are not needed, and returns the rest in order. It
// is for when every Add has returned.
func (l *Leaders[T]) Sorted() []T {
	slices.SortFunc(l.items, l.Compare)
	l.held = 0
	for i, item := range l.items {
		l.held += l.Rows(item)
		if l.held >= l.Need {
			l.items = slices.Delete(l.items, i+1, len(l.items))
			l.last.Store(new(item))
			break
		}
	}
	return l.items
}
