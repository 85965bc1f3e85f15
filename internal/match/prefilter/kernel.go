package prefilter

import "encoding/binary"

// The portable kernels. Like the vector ones, they need 64 bytes of src for each
// word of dst, plus the lookahead, and return the union of the words they wrote.

func markBytesPortable(dst []uint64, src []byte, p *byteProbe) uint64 {
	const (
		ones   = 0x0101010101010101
		low7   = 0x7F * ones
		gather = 0x0102040810204080 // multiplying moves the low bit of each byte into the top byte
	)
	for w := range dst {
		word := uint64(0)
		for i := 0; i < 64; i += 8 {
			differs := uint64(0)
			for k, offset := range &p.offsets {
				eight := binary.LittleEndian.Uint64(src[64*w+i+offset:])
				differs |= (eight | uint64(p.ignore[k])*ones) ^ uint64(p.want[k])*ones
			}
			equal := ^(differs&low7 + low7 | differs | low7) >> 7
			word |= equal * gather >> 56 << i
		}
		dst[w] = word
	}
	return union(dst)
}

func markBucketsPortable(dst []uint64, src []byte, p *nibbleProbe) uint64 {
	clear(dst)
	for i := range 64 * len(dst) {
		if p.buckets(src[i:]) != 0 {
			dst[i/64] |= 1 << (i % 64)
		}
	}
	return union(dst)
}

func markSetsPortable(dst []uint64, src []byte, p *nibbleProbe) uint64 {
	clear(dst)
	for i := range 64 * len(dst) {
		at := src[i:]
		if min(p.accepting(0, at), p.accepting(1, at), p.accepting(2, at), p.accepting(3, at)) != 0 {
			dst[i/64] |= 1 << (i % 64)
		}
	}
	return union(dst)
}

func union(words []uint64) (all uint64) {
	for _, word := range words {
		all |= word
	}
	return all
}
