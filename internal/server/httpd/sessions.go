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
	caller string
	// ctx ends with the session.
	ctx context.Context
	// end cancels the session's calls, waits for them, and frees its slot.
	end func()
}

// A reservation is a slot under the cap, held while a session begins.
type reservation struct {
	table *sessions
	held  bool
}

func newSessions(limit int, forget func(id string)) *sessions {
	return &sessions{limit: limit, forget: forget, live: map[string]*session{}}
}

// reserve returns nil if there is no slot left.
func (t *sessions) reserve() *reservation {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.live)+t.reserved >= t.limit {
		return nil
	}
	t.reserved++
	return &reservation{t, true}
}

// release gives up a reservation that no session has taken.
func (r *reservation) release() {
	r.table.mu.Lock()
	defer r.table.mu.Unlock()
	if r.held {
		r.held = false
		r.table.reserved--
	}
}

// commit turns the reservation into a session, unless it has been given up.
func (r *reservation) commit(ss *mcp.ServerSession, caller string) bool {
	t, id := r.table, ss.ID()
	t.mu.Lock()
	defer t.mu.Unlock()
	if !r.held {
		return false
	}
	r.held = false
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
	t.live[id] = &session{caller, ctx, end}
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
