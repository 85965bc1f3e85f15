// Package prefilter finds, with vector instructions, the places where a match may be.
//
// A needle is a string to look for, and a shape is a run of character classes. A
// probe tests a few of their bytes, and a mark is a position that passes. A mark
// may be false, but every occurrence holds one.
//
// All the vector code is three kernels without branches or tails, each in AVX2,
// NEON and plain Go. A kernel reads 64 bytes a step and writes one word with a
// bit for each position that passes its probe:
//
//   - markBytes compares three bytes at fixed offsets, chosen for rarity;
//   - markBuckets looks up both halves of four bytes in 16-entry tables, which
//     tests eight buckets of needles at once (the Teddy technique);
//   - markSets uses such tables to test each of four bytes against a set.
//
// A Filter is a few probes. A Scanner runs them over 4 KiB at a time, while
// those bytes are in the nearest cache, and walks the bits; dense hits thus
// cost no more kernel calls than sparse ones. The last bytes of a text are
// copied to a padded buffer, so no kernel reads past its input.
package prefilter

// lookahead is how many bytes past a position a kernel may read. It exceeds any offset of a probe.
const lookahead = 64

// Filter marks positions in a text. It is immutable.
type Filter struct {
	// A position is marked if it passes all of required (when there are any),
	// or any of bytes and groups.
	required []nibbleProbe
	bytes    []byteProbe
	groups   []group
	// singles are the needles behind bytes. Without them or groups, marks are not checked.
	singles []needle
}

// byteProbe passes i if text[i+offsets[k]]|ignore[k] == want[k] for every k.
type byteProbe struct {
	offsets      [3]int
	ignore, want [3]byte
}

// nibbleProbe says which of eight buckets, a bit each, accept text[i+offsets[k]].
// markBuckets passes i if one bucket accepts for every k, markSets if any does for each.
type nibbleProbe struct {
	offsets   [4]int
	low, high [4][16]byte
}

// accept adds b to what the buckets accept at the kth offset.
func (p *nibbleProbe) accept(k int, b, buckets byte) {
	p.low[k][b&15] |= buckets
	p.high[k][b>>4] |= buckets
}

func (p *nibbleProbe) acceptAll(k int, buckets byte) {
	for nibble := range byte(16) {
		p.accept(k, nibble<<4|nibble, buckets)
	}
}

// accepting returns the buckets that accept the kth offset of src.
func (p *nibbleProbe) accepting(k int, src []byte) byte {
	b := src[p.offsets[k]]
	return p.low[k][b&15] & p.high[k][b>>4]
}

// buckets returns the buckets that accept every offset of src.
func (p *nibbleProbe) buckets(src []byte) byte {
	return p.accepting(0, src) & p.accepting(1, src) & p.accepting(2, src) & p.accepting(3, src)
}

// mark fills marks for the start of src, which holds 64 bytes a word and lookahead
// more. It returns false if there is none, and then marks is undefined.
func (f *Filter) mark(marks, spare []uint64, src []byte) (marked bool) {
	src = src[:64*len(marks)+lookahead]
	spare = spare[:len(marks)]
	if len(f.required) > 0 {
		marked = markSets(marks, src, &f.required[0]) != 0
	}
	for i := 1; i < len(f.required) && marked; i++ {
		markSets(spare, src, &f.required[i])
		left := uint64(0)
		for w, word := range spare {
			marks[w] &= word
			left |= marks[w]
		}
		marked = left != 0
	}
	for i := range len(f.bytes) + len(f.groups) {
		out := marks
		if marked {
			out = spare
		}
		var added uint64
		if i < len(f.bytes) {
			added = markBytes(out, src, &f.bytes[i])
		} else {
			added = markBuckets(out, src, &f.groups[i-len(f.bytes)].probe)
		}
		if marked && added != 0 {
			for w, word := range spare {
				marks[w] |= word
			}
		}
		marked = marked || added != 0
	}
	return marked
}
