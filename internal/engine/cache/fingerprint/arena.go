package fingerprint

import "math/bits"

const chunkWords = 4 << 20 / 8

// An arena hands out memory in powers of two. On Linux it lies outside the Go
// heap, since the collector lets a process grow to twice its heap.
type arena struct {
	chunks [][]uint64
	bytes  int64          // of all chunks
	free   [32][][]uint64 // by the logarithm of their length
}

// take returns so many words. It returns nil if that needs more memory from the
// system, and the arena has limit bytes already.
func (a *arena) take(words int, limit int64) []uint64 {
	piece := a.smallestFree(words)
	if piece == nil && a.bytes < limit {
		piece = allocate(max(words, chunkWords))
		if piece != nil {
			a.chunks = append(a.chunks, piece)
			a.bytes += 8 * int64(len(piece))
		}
	}
	for ; len(piece) > words; piece = piece[:len(piece)/2] {
		a.give(piece[len(piece)/2:])
	}
	return piece
}

func (a *arena) smallestFree(words int) []uint64 {
	for c := class(words); c < len(a.free); c++ {
		last := len(a.free[c]) - 1
		if last >= 0 {
			piece := a.free[c][last]
			a.free[c] = a.free[c][:last]
			return piece
		}
	}
	return nil
}

// give takes back what take returned.
func (a *arena) give(piece []uint64) {
	c := class(len(piece))
	a.free[c] = append(a.free[c], piece)
}

func (a *arena) close() {
	for _, chunk := range a.chunks {
		release(chunk)
	}
	*a = arena{}
}

// class returns the logarithm of a power of two.
func class(words int) int { return lowest(uint64(words)) }

// lowest returns the position of the lowest bit that is set.
func lowest(set uint64) int { return bits.TrailingZeros64(set) }
