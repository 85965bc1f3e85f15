package httpd

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// sessions caps the SDK's sessions, and frees what each one stored when it
// ends. The SDK itself ends the idle ones, and never one with a POST open.
type sessions struct {
	limit  int
	forget func(id string)

	mu       sync.Mutex
	live     map[string]*session
	reserved int
}

type session struct {
	// ctx ends with the session.
	ctx context.Context
	// end cancels the session's calls, waits for them, and frees its place.
	end func()
}

// A seat is a place under the cap, held while a session begins.
type seat struct {
	table *sessions
	held  bool
}

func newSessions(limit int, forget func(id string)) *sessions {
	return &sessions{limit: limit, forget: forget, live: map[string]*session{}}
}

// reserve returns nil if there is no place left.
func (t *sessions) reserve() *seat {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.live)+t.reserved >= t.limit {
		return nil
	}
	t.reserved++
	return &seat{t, true}
}

// release gives up a seat that no session has taken.
func (s *seat) release() {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	if s.held {
		s.held = false
		s.table.reserved--
	}
}

// take turns the seat into a session, unless it has been given up.
func (s *seat) take(ss *mcp.ServerSession) bool {
	t, id := s.table, ss.ID()
	t.mu.Lock()
	defer t.mu.Unlock()
	if !s.held {
		return false
	}
	s.held = false
	t.reserved--
	ctx, cancel := context.WithCancel(context.Background())
	end := sync.OnceFunc(func() {
		cancel()
		ss.Close()
		t.forget(id)
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.live, id)
	})
	t.live[id] = &session{ctx, end}
	go func() {
		_ = ss.Wait()
		end()
	}()
	return true
}

func (t *sessions) find(id string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.live[id]
}

func (t *sessions) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.live)
}
