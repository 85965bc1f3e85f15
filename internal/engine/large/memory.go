package large

import (
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/search"
)

// A memory holds a fingerprint of each part of the files that have stayed the
// same from one search to the next, so that a server reads only the parts that
// may match. A log that is being written never gets any. It is safe for
// concurrent use.
type memory struct {
	limit int64

	mu    sync.Mutex
	files map[string]*record
	bytes int64
}

// A state is one content of a file, as one encoding reads it.
type state struct {
	version  uint64
	encoding string
}

// A record does not change once it is in a memory.
type record struct {
	state
	parts []knownPart
	bytes int64
	// hopeless says that the file has an enormous line, or that there was no room.
	hopeless bool
}

type knownPart struct {
	*search.Part
	own fingerprint.Fingerprint
}

// recall returns what is known of a file. It is nil the first time that it is seen in a state.
func (m *memory) recall(path string, now state) *record {
	m.mu.Lock()
	defer m.mu.Unlock()
	known := m.files[path]
	if known != nil && known.state == now {
		return known
	}
	m.set(path, &record{state: now})
	return nil
}

// keep stores a file's fingerprints. To make room it forgets the files that are gone.
func (m *memory) keep(path string, r *record, exists func(path string) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for other, old := range m.files {
		if m.bytes+r.bytes > m.limit && !exists(other) {
			m.bytes -= old.bytes
			delete(m.files, other)
		}
	}
	if r.hopeless || m.bytes+r.bytes > m.limit {
		r = &record{state: r.state, hopeless: true}
	}
	m.set(path, r)
}

func (m *memory) set(path string, r *record) {
	old := m.files[path]
	if old != nil {
		m.bytes -= old.bytes
	}
	m.files[path] = r
	m.bytes += r.bytes
}

// learning returns a source that gives the parts of next, and fingerprints them on the way.
func (m *memory) learning(next source, now state, done func(*record)) source {
	r := &record{state: now}
	var builder fingerprint.Builder
	return func() (*search.Part, []byte, error) {
		part, text, err := next()
		switch {
		case err != nil:
		case part == nil:
			done(r)
		case r.hopeless || part.Piece || r.bytes > m.limit:
			r.hopeless = true
		default:
			own := slices.Clone(builder.Build(text[part.Own.Start:part.Own.End]))
			r.parts = append(r.parts, knownPart{part, own})
			r.bytes += own.Bytes()
		}
		return part, text, err
	}
}

// passing returns a source that gives only the parts that pass a filter.
func (r *record) passing(filter *fingerprint.Filter, read func(*search.Part) ([]byte, error)) source {
	rest := r.parts
	return func() (*search.Part, []byte, error) {
		i := slices.IndexFunc(rest, func(p knownPart) bool { return filter.Passes(p.own) })
		if i < 0 {
			return nil, nil, nil
		}
		part := rest[i].Part
		rest = rest[i+1:]
		text, err := read(part)
		return part, text, err
	}
}
