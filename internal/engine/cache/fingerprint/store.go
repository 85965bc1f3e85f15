package fingerprint

import (
	"iter"
	"math/bits"
	"sync"
	"sync/atomic"
)

// An ID names a fingerprint in a Store. The zero value names none.
type ID uint32

func newID(block, slot int) ID { return ID(block*blockSize + slot + 1) }

func (id ID) place() (block, slot int) { return int(id-1) / blockSize, int(id-1) % blockSize }

// A Store holds fingerprints, each with an owner. Its zero value is empty. Only
// Bytes and Free may be called concurrently.
type Store[Owner any] struct {
	bytes atomic.Int64

	mu     sync.Mutex
	blocks []block[Owner]
	vacant [32][]int // the blocks with room, by the logarithm of their length
	arena  arena
	slabs  []slab // kept for the next Match
	closed bool
}

// Bytes returns the memory in use, with the free slots of sliced blocks.
func (s *Store[Owner]) Bytes() int64 { return s.bytes.Load() }

// Add takes p over. It returns 0 if s would then take more than limit bytes.
func (s *Store[Owner]) Add(p Fingerprint, owner Owner, limit int64) ID {
	if s.closed {
		return 0
	}
	vacant := &s.vacant[class(len(p))]
	if len(*vacant) == 0 {
		*vacant = append(*vacant, len(s.blocks))
		s.blocks = append(s.blocks, block[Owner]{words: len(p), vacant: true, owners: new([blockSize]Owner)})
	}
	index := (*vacant)[len(*vacant)-1]
	b := &s.blocks[index]
	slot := lowest(^b.used)
	switch {
	case b.rows != nil:
		b.overwrite(slot, p)
	case s.Bytes()+p.Bytes() > limit:
		return 0
	default:
		if b.whole == nil {
			b.whole = make([]Fingerprint, blockSize)
		}
		b.whole[slot] = p
		s.bytes.Add(p.Bytes())
	}
	b.used |= 1 << slot
	b.owners[slot] = owner
	if b.used == allSlots {
		*vacant = (*vacant)[:len(*vacant)-1]
		b.vacant = false
		s.slice(b, limit)
	}
	return newID(index, slot)
}

// slice slices a full block, unless it is already or the memory cannot be had.
func (s *Store[Owner]) slice(b *block[Owner], limit int64) {
	if b.rows != nil {
		return
	}
	rows := s.arena.take(blockSize*b.words, limit)
	if rows != nil {
		b.slice(rows)
	}
}

// Free drops a fingerprint, if id names one.
func (s *Store[Owner]) Free(id ID) {
	if id == 0 || s.closed {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	index, slot := id.place()
	b := &s.blocks[index]
	b.used &^= 1 << slot
	if !b.vacant && bits.OnesCount64(^b.used) >= minVacancies {
		b.vacant = true
		s.vacant[class(b.words)] = append(s.vacant[class(b.words)], index)
	}
	clear(b.owners[slot : slot+1])
	switch {
	case b.rows == nil:
		s.bytes.Add(-b.whole[slot].Bytes())
		b.whole[slot] = nil
	case b.used == 0:
		s.bytes.Add(-Fingerprint(b.rows).Bytes())
		s.arena.give(b.rows)
		b.rows = nil
	}
}

// All yields the fingerprints block by block, the newest block first. That is
// the order in which freeing them gives memory back soonest.
func (s *Store[Owner]) All() iter.Seq2[ID, Owner] {
	return func(yield func(ID, Owner) bool) {
		for index := len(s.blocks) - 1; index >= 0; index-- {
			for slot := range slots(s.blocks[index].used) {
				if !yield(newID(index, slot), s.blocks[index].owners[slot]) {
					return
				}
			}
		}
	}
}

// Close frees every fingerprint. No more can be added.
func (s *Store[Owner]) Close() {
	s.arena.close()
	s.blocks, s.slabs, s.closed = nil, nil, true
	s.bytes.Store(0)
}

// A Set is some of a store's fingerprints, as a word for each block.
type Set []uint64

// Has reports whether id, which was in the store when the set was made, is in it.
func (set Set) Has(id ID) bool {
	block, slot := id.place()
	return set[block]>>slot&1 != 0
}

// Len returns the number of fingerprints in the set.
func (set Set) Len() (n int) {
	for _, word := range set {
		n += bits.OnesCount64(word)
	}
	return n
}

// Match returns the fingerprints that pass a filter.
func (s *Store[Owner]) Match(f *Filter) Set {
	set := make(Set, len(s.blocks))
	s.slabs = s.slabs[:0]
	for index := range s.blocks {
		b := &s.blocks[index]
		if b.rows != nil {
			s.slabs = append(s.slabs, slab{rows: b.rows, passing: b.used, block: index})
			continue
		}
		for slot := range slots(b.used) {
			if f.Passes(b.whole[slot]) {
				set[index] |= 1 << slot
			}
		}
	}
	for _, slab := range f.narrow(s.slabs) {
		set[slab.block] = slab.passing
	}
	return set
}

// Owners yields the owner of each fingerprint in a set.
func (s *Store[Owner]) Owners(set Set) iter.Seq[Owner] {
	return func(yield func(Owner) bool) {
		for index, word := range set {
			for slot := range slots(word) {
				if !yield(s.blocks[index].owners[slot]) {
					return
				}
			}
		}
	}
}
