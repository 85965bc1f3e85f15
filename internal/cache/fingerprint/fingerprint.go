// Package fingerprint sums up a text so that most searches can pass it over.
//
// A fingerprint is a Bloom filter of the text's four-byte sequences, with letter
// case folded. Each sequence sets three bits of one 64-bit word, so a test costs
// one memory access. The length is a power of two: the filter is built large, then
// folded in halves for as long as it stays sparse enough.
package fingerprint

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	gramBytes = 4
	maxWords  = 1 << 15
	// maxFill is the percentage of bits that may be set.
	maxFill = 50
	// minShare stops the folding at this fraction of the text's size: a long,
	// repetitive file is cheap to describe well, and dear to read by mistake.
	minShare = 256
)

// A Print is the fingerprint of one text. It is never empty.
type Print []uint64

// Bytes returns the memory that p takes.
func (p Print) Bytes() int64 { return 8 * int64(len(p)) }

// A probe is where a four-byte sequence leaves its mark.
type probe struct {
	word uint64 // modulo the Print's length
	mask uint64
}

func probeOf(gram []byte) probe {
	// Bit 5 is all that tells a from A. It also merges some punctuation, which is harmless.
	h := uint64(binary.LittleEndian.Uint32(gram)|0x20202020) * 0x9E3779B97F4A7C15
	return probe{h >> 31, 1<<(h>>58) | 1<<(h>>52&63) | 1<<(h>>46&63)}
}

// A Maker makes fingerprints for one goroutine. The zero value is ready.
type Maker struct{ words []uint64 }

// Make returns the fingerprint of text.
func (m *Maker) Make(text []byte) Print {
	if m.words == nil {
		m.words = make([]uint64, maxWords)
	}
	words := m.words[:min(1<<bits.Len(uint(len(text)/16)), maxWords)]
	clear(words)
	mark(words, text)
	for len(words) > 1 && len(words)*8/2 >= len(text)/minShare {
		low, high := words[:len(words)/2], words[len(words)/2:]
		set := 0
		for i := range low {
			set += bits.OnesCount64(low[i] | high[i])
		}
		if set*100 > len(low)*64*maxFill {
			break
		}
		for i := range low {
			low[i] |= high[i]
		}
		words = low
	}
	return slices.Clone(words)
}

func mark(words []uint64, text []byte) {
	last := uint64(len(words) - 1)
	_ = words[last]
	for ; len(text) >= gramBytes; text = text[1:] {
		p := probeOf(text)
		words[p.word&last] |= p.mask
	}
}
