package rank

import (
	"context"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank/commits"
	"github.com/sigrep/sigrep/internal/search"
)

// idleLifetime is how long profiles outlast the last question.
const idleLifetime = 30 * time.Minute

// A memory keeps a log, and profiles within a number of bytes, between questions. A
// profile is used again only if its file has the same version or the same text.
type memory struct {
	capacity int
	logs     commits.Cache

	mu     sync.Mutex
	byPath map[string]*record
	used   int
	clock  int // counts recalls
	expiry *time.Timer
}

// A record is a profile, and what shows that it is still true.
type record struct {
	*profile
	digest   quote.Digest
	version  uint64
	encoding string
	binary   bool // the profile is only a path
	lastUsed int
	read     bool // the question in hand has read the file
}

// vouched reports whether the tree's word is enough that a record holds for a file.
// A named file is read even if it is binary, so nothing carries over to it or from it.
func (r *record) vouched(f search.File) bool {
	return f.Version != 0 && r.version == f.Version && !f.Named
}

// recall returns a copy of each file's record, or an empty one.
func (m *memory) recall(files []search.File, encoding string) []record {
	found := make([]record, len(files))
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clock++
	for i, f := range files {
		r := m.byPath[f.Path]
		if r != nil && r.encoding == encoding {
			r.lastUsed = m.clock
			found[i] = *r
		}
	}
	if m.expiry != nil {
		m.expiry.Reset(idleLifetime)
	} else if m.capacity > 0 {
		m.expiry = time.AfterFunc(idleLifetime, m.release)
	}
	return found
}

// remember keeps the records of the files that were read. To make room it drops
// what the last two recalls did not use: a question makes at most two.
func (m *memory) remember(files []search.File, records []record, encoding string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	swept := false
	for i, r := range records {
		if !r.read {
			continue
		}
		m.drop(r.path)
		if m.used+r.size() > m.capacity && !swept {
			for path, old := range m.byPath {
				if old.lastUsed < m.clock-1 {
					m.drop(path)
				}
			}
			swept = true
		}
		if m.used+r.size() > m.capacity {
			continue
		}
		if m.byPath == nil {
			m.byPath = map[string]*record{}
		}
		kept := &record{profile: r.profile, digest: r.digest, encoding: encoding, binary: r.binary, lastUsed: m.clock}
		if !files[i].Named {
			kept.version = files[i].Version
		}
		m.byPath[r.path] = kept
		m.used += r.size()
	}
}

// history returns the log of a revision, which it keeps if it keeps anything.
func (m *memory) history(ctx context.Context, runner git.Runner, revision string) (*commits.Log, error) {
	if m.capacity == 0 {
		return new(commits.Cache).Get(ctx, runner, revision)
	}
	return m.logs.Get(ctx, runner, revision)
}

func (m *memory) drop(path string) {
	r := m.byPath[path]
	if r != nil {
		m.used -= r.size()
		delete(m.byPath, path)
	}
}

func (m *memory) release() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.expiry != nil {
		m.expiry.Stop()
	}
	m.byPath, m.used, m.expiry = nil, 0, nil
	m.logs.Clear()
}
