package fingerprint

import (
	"iter"
	"math"
)

const (
	blockSize = 64 // fingerprints, one for each bit of a word
	allSlots  = math.MaxUint64
	// minVacancies is how many slots of a sliced block must be free before they are used
	// again. To fill one rewrites the whole block, which an edit should seldom wait for.
	minVacancies = 8
)

// A block has a slot for each of 64 fingerprints of one length. They are kept
// whole until the slots first fill, and are then sliced into rows.
type block[Owner any] struct {
	words  int    // the length of each
	used   uint64 // a bit for each slot
	vacant bool   // it is on its store's list of those with room
	whole  []Fingerprint
	rows   []uint64
	owners *[blockSize]Owner
}

// slice moves the fingerprints into rows, which has room for them all.
func (b *block[Owner]) slice(rows []uint64) {
	for word := range b.words {
		square := (*[blockSize]uint64)(rows[word*blockSize:])
		for slot, p := range b.whole {
			square[slot] = p[word]
		}
		transpose(square)
	}
	b.whole, b.rows = nil, rows
}

// overwrite puts p in a slot of a sliced block.
func (b *block[Owner]) overwrite(slot int, p Fingerprint) {
	for word, set := range p {
		square := (*[blockSize]uint64)(b.rows[word*blockSize:])
		for i := range square {
			square[i] = square[i]&^(1<<slot) | (set>>i&1)<<slot
		}
	}
}

// transpose exchanges bit j of word i with bit i of word j. It swaps the two
// off-diagonal quarters of the square, then those of each quarter, and so on.
func transpose(square *[blockSize]uint64) {
	lowHalves := uint64(math.MaxUint32)
	for half := blockSize / 2; half > 0; half /= 2 {
		for start := 0; start < blockSize; start += 2 * half {
			for i := start; i < start+half; i++ {
				differ := (square[i]>>half ^ square[i+half]) & lowHalves
				square[i] ^= differ << half
				square[i+half] ^= differ
			}
		}
		lowHalves ^= lowHalves << (half / 2)
	}
}

// slots yields the positions of the bits that are set.
func slots(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for set != 0 && yield(lowest(set)) {
			set &= set - 1
		}
	}
}
