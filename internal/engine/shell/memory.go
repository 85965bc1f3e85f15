package shell

import (
	"bytes"
	"cmp"
	"context"
	"sync"
)

// maxHeld bounds the contents that a Memory holds.
const maxHeld = 32 << 20

// A Memory is what one call has seen of one host, which its several searches and
// reads then share. Without one, a Tree asks the machine every time. The zero
// value is empty.
type Memory struct {
	looking sync.Mutex // held while the picture is in use
	picture *picture

	mu        sync.Mutex
	held      map[string][]byte // by shown path
	heldBytes int
	err       error
}

type memoryKey struct{}

// In returns a context under which a Tree uses m.
func (m *Memory) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, memoryKey{}, m)
}

func memoryOf(ctx context.Context) *Memory {
	if m, ok := ctx.Value(memoryKey{}).(*Memory); ok {
		return m
	}
	return new(Memory)
}

// Err returns the first failure to run a batch, such as a lost connection.
func (m *Memory) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.err
}

func (m *Memory) fail(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.err = cmp.Or(m.err, err)
}

func (m *Memory) recall(path string) (raw []byte, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	raw, ok = m.held[path]
	return raw, ok
}

// hold keeps a copy of a file, if there is room.
func (m *Memory) hold(path string, raw []byte) {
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
