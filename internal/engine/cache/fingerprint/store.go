package fingerprint

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

const chunkWords = 4 << 20 / 8

// A Store holds fingerprints outside the Go heap on Linux, since the
// collector lets a process grow to twice its heap. It is safe for concurrent
// use, and its zero value is empty.
type Store struct {
	bytes atomic.Int64

	mu     sync.Mutex
	chunks [][]uint64
	free   [32][]Fingerprint // by the logarithm of their length
	closed bool
}

// Bytes returns the size of the fingerprints held.
func (s *Store) Bytes() int64 { return s.bytes.Load() }

// Add returns a copy of p that is valid until it is dropped or s is closed. It
// returns nil if s would then take more than limit bytes.
func (s *Store) Add(p Fingerprint, limit int64) Fingerprint {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.Bytes()+p.Bytes() > limit {
		return nil
	}
	block := s.take(class(p))
	if block == nil {
		if int64(len(s.chunks))*chunkWords*8 >= limit {
			return nil
		}
		block = allocate(chunkWords)
		if block == nil {
			return nil
		}
		s.chunks = append(s.chunks, block)
	}
	for ; len(block) > len(p); block = block[:len(block)/2] {
		s.give(block[len(block)/2:])
	}
	copy(block, p)
	s.bytes.Add(p.Bytes())
	return block
}

// Free frees what Add returned, which may be nil.
func (s *Store) Free(p Fingerprint) {
	if p == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.give(p)
		s.bytes.Add(-p.Bytes())
	}
}

// Close frees every fingerprint. None may be read again.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, chunk := range s.chunks {
		release(chunk)
	}
	s.chunks, s.closed = nil, true
	s.bytes.Store(0)
	clear(s.free[:])
}

// take returns the smallest free block of a class or above.
func (s *Store) take(least int) Fingerprint {
	for c := least; c < len(s.free); c++ {
		last := len(s.free[c]) - 1
		if last >= 0 {
			block := s.free[c][last]
			s.free[c] = s.free[c][:last]
			return block
		}
	}
	return nil
}

// give puts a block on its free list.
func (s *Store) give(block Fingerprint) { s.free[class(block)] = append(s.free[class(block)], block) }

// class returns the logarithm of a block's length.
func class(p Fingerprint) int { return bits.TrailingZeros(uint(len(p))) }
