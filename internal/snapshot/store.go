// Package snapshot keeps results in memory between calls, and names places in
// them with cursors.
//
// An entry is one stored result, and belongs to one session. A cursor is the
// entry's random ID and a [Mark], a place in it. No cursor opens another
// session's entry, and the entries never hold much more than the store's capacity.
package snapshot

import (
	"container/list"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/message"
)

const (
	// Lifetime is how long an entry lasts after it was last used.
	Lifetime = 30 * time.Minute
	// overhead is the least that an entry is charged, which bounds their number.
	overhead = 8 << 10
)

// ErrUnknownCursor covers every way in which a cursor can be wrong, so that it
// says nothing about other sessions.
var ErrUnknownCursor error = &message.Error{Message: message.Message{Code: message.UnknownCursor}}

// A Store holds values of type T within a memory cap, dropping the least
// recently used. It is safe for concurrent use.
type Store[T any] struct {
	capacity int

	mu      sync.Mutex
	used    int
	byID    map[ID]*list.Element
	recency list.List // of *entry[T], the most recent first
}

type entry[T any] struct {
	id      ID
	session string
	value   T
	size    int
	expiry  *time.Timer
}

// NewStore returns a store of about capacity bytes.
func NewStore[T any](capacity int) *Store[T] {
	return &Store[T]{capacity: capacity, byID: map[ID]*list.Element{}}
}

// Put keeps a value of about size bytes for a session.
func (s *Store[T]) Put(session string, value T, size int) ID {
	id := ID(strings.ToLower(rand.Text()[:idLength]))
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &entry[T]{id: id, session: session, value: value}
	e.expiry = time.AfterFunc(Lifetime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(id)
	})
	s.byID[id] = s.recency.PushFront(e)
	s.charge(e, size+overhead)
	return id
}

// Grow charges an entry for more memory.
func (s *Store[T]) Grow(id ID, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if element, ok := s.byID[id]; ok {
		s.charge(element.Value.(*entry[T]), size)
	}
}

// Get returns the value that one of a session's cursors points into, and where.
func (s *Store[T]) Get(session, cursor string) (value T, id ID, at Mark, err error) {
	id, at, ok := parseCursor(cursor)
	s.mu.Lock()
	defer s.mu.Unlock()
	element := s.byID[id]
	if !ok || element == nil || element.Value.(*entry[T]).session != session {
		return value, "", at, ErrUnknownCursor
	}
	e := element.Value.(*entry[T])
	e.expiry.Reset(Lifetime)
	s.recency.MoveToFront(element)
	return e.value, id, at, nil
}

// EndSession frees what a session stored.
func (s *Store[T]) EndSession(session string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, element := range s.byID {
		if element.Value.(*entry[T]).session == session {
			s.remove(id)
		}
	}
}

// charge never drops the newest entry, whose cursor is about to be handed out.
func (s *Store[T]) charge(e *entry[T], size int) {
	e.size += size
	s.used += size
	s.shrinkTo(s.capacity)
}

// Shed drops about some bytes of the least recently used entries, and returns how
// many. It leaves a quarter of the capacity, so that the latest cursors still work.
func (s *Store[T]) Shed(bytes int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.used
	s.shrinkTo(max(before-bytes, s.capacity/4))
	return before - s.used
}

func (s *Store[T]) shrinkTo(bytes int) {
	for s.used > bytes && s.recency.Len() > 1 {
		s.remove(s.recency.Back().Value.(*entry[T]).id)
	}
}

func (s *Store[T]) remove(id ID) {
	if element, ok := s.byID[id]; ok {
		e := s.recency.Remove(element).(*entry[T])
		e.expiry.Stop()
		s.used -= e.size
		delete(s.byID, id)
	}
}
