// Package fingerprint sums up a text so that most searches can pass it over.
//
// A fingerprint is a Bloom filter of the text's four-byte sequences, with letter
// case folded. Each sequence sets three bits of one 64-bit word, so marking it costs
// one memory access. The length is a power of two: the filter is built large, then
// folded in halves for as long as it stays sparse enough. A sequence that is in
// capitals sets a fourth bit, so that a search for MAX_SIZE passes over max_size.
//
// A very long text, such as a generated header, holds the four-byte sequences of
// many names that it lacks, and costs the most to read in vain. So a fingerprint of
// 32 KB or more has the six-byte sequences too.
//
// A [Builder] makes fingerprints, and a [Filter] tests them for the literals that a
// pattern needs. A filter may pass a text that lacks those, and never fails one
// that has them.
//
// A [Store] holds fingerprints bit-sliced, in blocks of 64 that have one length. Row
// r of a block is one word, with bit r of each of them. So a filter reads only the
// rows of its own sequences, and each read tests 64 texts.
package fingerprint

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"sync"
)

const (
	gramBytes = 4 // the length of the sequences, or n-grams
	maxWords  = 1 << 15
	// A fingerprint of at least longWords has the sequences of longGramBytes as well.
	// That of a text of longText bytes is never shorter.
	longGramBytes = 6
	longWords     = 1 << 12
	longText      = 384 << 10
	// maxFill is the percentage of bits that may be set.
	maxFill = 60
	// minShare stops the folding at this fraction of the text's size: a long,
	// repetitive file is cheap to describe well, and costly to read by mistake.
	minShare = 256
)

// A Fingerprint is the fingerprint of one text. It is never empty.
type Fingerprint []uint64

// Bytes returns the memory that p takes.
func (p Fingerprint) Bytes() int64 { return 8 * int64(len(p)) }

// A probe is where a four-byte sequence leaves its mark.
type probe struct {
	word uint64 // modulo the Fingerprint's length
	mask uint64
}

// masks is a choice of three-bit words, each followed by the same with a fourth
// bit. Looking one up is faster than making it.
type masks [2 << 10]uint64

// caseBits are all that tell a from A, in each byte. They also tell some
// punctuation apart, and digits from an underscore, which is harmless.
const caseBits = 0x20202020

var sharedMasks = sync.OnceValue(func() *masks {
	r, m := rand.New(rand.NewPCG(0, 0)), new(masks)
	for i := range m {
		m[i] = m[i&^1]
		for bits.OnesCount64(m[i]) < 3+i&1 {
			m[i] |= 1 << r.IntN(64)
		}
	}
	return m
})

func (m *masks) probe(gram []byte) probe {
	g := uint64(binary.LittleEndian.Uint32(gram))
	h := (g | caseBits) * 0x9E3779B97F4A7C15
	inCapitals := (g&caseBits - 1) >> 63
	return probe{h >> 32, m[h>>54<<1|inCapitals]}
}

// foldedProbe is the part of a probe that holds in any letter case.
func (m *masks) foldedProbe(gram []byte) probe {
	return m.probe(binary.LittleEndian.AppendUint32(nil, binary.LittleEndian.Uint32(gram)|caseBits))
}

// longProbe is foldedProbe for a sequence of longGramBytes.
func (m *masks) longProbe(gram []byte) probe {
	g := uint64(binary.LittleEndian.Uint32(gram)) | uint64(binary.LittleEndian.Uint16(gram[4:]))<<32
	h := (g | caseBits<<16 | caseBits) * 0x9E3779B97F4A7C15
	return probe{h >> 39, m[h>>54<<1]}
}

// A Builder makes fingerprints for one goroutine. The zero value is ready.
type Builder struct{ words []uint64 }

// Build returns the fingerprint of text, valid until the next call.
func (m *Builder) Build(text []byte) Fingerprint {
	if m.words == nil {
		m.words = make([]uint64, maxWords)
	}
	words := m.words[:min(1<<bits.Len(uint(len(text)/16)), maxWords)]
	if len(text) < longText {
		clear(words)
		mark(words, text)
		folded := fold(words, len(text)/minShare)
		if len(folded) < longWords {
			return folded
		}
	}
	clear(words)
	mark(words, text)
	markLong(words, text)
	return fold(words, max(len(text)/minShare, 8*longWords))
}

// fold halves a filter while it stays sparse enough, and keeps at least so many bytes.
func fold(words []uint64, minBytes int) []uint64 {
	for len(words) > 1 && len(words)*8/2 >= minBytes {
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
	return words
}

// mark sets the bits of each sequence in text, four at a time while there are enough.
func mark(words []uint64, text []byte) {
	m, last := sharedMasks(), uint64(len(words)-1)
	_, _ = m[0], words[last] // lifts the nil and bounds checks out of the loops
	for ; len(text) >= 4+gramBytes; text = text[4:] {
		a, b, c, d := m.probe(text), m.probe(text[1:]), m.probe(text[2:]), m.probe(text[3:])
		words[a.word&last] |= a.mask
		words[b.word&last] |= b.mask
		words[c.word&last] |= c.mask
		words[d.word&last] |= d.mask
	}
	for ; len(text) >= gramBytes; text = text[1:] {
		p := m.probe(text)
		words[p.word&last] |= p.mask
	}
}

func markLong(words []uint64, text []byte) {
	m, last := sharedMasks(), uint64(len(words)-1)
	_, _ = m[0], words[last]
	for ; len(text) >= longGramBytes; text = text[1:] {
		p := m.longProbe(text)
		words[p.word&last] |= p.mask
	}
}
