package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync"
)

// maxHeld bounds the contents that a memory holds.
const maxHeld = 32 << 20

// A memory is what one call has seen of one host, which its several searches and
// reads then share.
type memory struct {
	host *Host

	looking sync.Mutex // held while the mirror is in use
	mirror  *mirror

	mu        sync.Mutex
	held      map[string][]byte // by shown path
	heldBytes int
	err       error
}

// run runs a batch on the host, and remembers the first failure to do so.
func (m *memory) run(ctx context.Context, steps []step, each func(i int, o outcome) error) error {
	var stopped error
	err := m.host.run(ctx, steps, func(i int, o outcome) error {
		stopped = each(i, o)
		return stopped
	})
	_, tooMuch := errors.AsType[*BeyondError](err)
	if err != nil && stopped == nil && !tooMuch && ctx.Err() == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.err = cmp.Or(m.err, err)
	}
	return err
}

func (m *memory) failure() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.err
}

func (m *memory) recall(path string) (raw []byte, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	raw, ok = m.held[path]
	return raw, ok
}

// hold keeps a copy of a file, if there is room.
func (m *memory) hold(path string, raw []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.heldBytes+len(raw) > maxHeld {
		return
	}
	if m.held == nil {
		m.held = map[string][]byte{}
	}
	m.held[path] = bytes.Clone(raw)
	m.heldBytes += len(raw)
}
