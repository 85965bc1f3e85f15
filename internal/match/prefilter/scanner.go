package prefilter

import "math/bits"

const (
	chunkWords = 64
	// maxMisses is how many marks in a chunk may turn out false before the rest
	// are passed on unchecked, which bounds the cost of a text made of near misses.
	maxMisses = 256
)

// Scanner walks the marks of a Filter in one text.
type Scanner struct {
	filter     *Filter
	text       []byte
	start, end int    // the positions that marks covers
	src        []byte // the bytes from start, with padding at the end of the text
	marked     bool   // marks holds any
	misses     int
	marks      [chunkWords]uint64
	spare      [chunkWords]uint64
	tail       [128 + lookahead]byte
}

// Reset starts on a text.
func (s *Scanner) Reset(f *Filter, text []byte) {
	s.filter = f
	s.text = text
	s.src = nil
	s.start = 0
	s.end = 0
}

// Next returns the first marked position at or after from, or -1, and whether a
// Sure needle was found there. From must not decrease between calls.
func (s *Scanner) Next(from int) (pos int, sure bool) {
	for ; from < len(s.text); from = s.end {
		if from >= s.end {
			s.fill(from)
		}
		if !s.marked {
			continue
		}
		skip := uint(from - s.start)
		wanted := ^uint64(0) << (skip % 64)
		marks := s.marks[:(s.end-s.start)/64]
		for w := int(skip / 64); w < len(marks); w, wanted = w+1, ^uint64(0) {
			for word := marks[w] & wanted; word != 0; word &= word - 1 {
				pos = s.start + w*64 + bits.TrailingZeros64(word)
				if pos >= len(s.text) {
					return -1, false
				}
				found, sure := s.check(pos)
				if found {
					return pos, sure
				}
			}
		}
	}
	return -1, false
}

func (s *Scanner) fill(from int) {
	s.src = s.text[from:]
	words := min((len(s.src)-lookahead)/64, chunkWords)
	if words <= 0 {
		words = (len(s.src) + 63) / 64
		clear(s.tail[copy(s.tail[:], s.src):])
		s.src = s.tail[:]
	}
	s.start, s.end, s.misses = from, from+64*words, 0
	s.marked = s.filter.mark(s.marks[:words], s.spare[:], s.src)
}

func (s *Scanner) check(pos int) (found, sure bool) {
	f := s.filter
	if f.required != nil || s.misses > maxMisses {
		return true, false
	}
	for i := range f.singles {
		n := &f.singles[i]
		if n.foundAt(s.text, pos) {
			return true, n.Sure
		}
	}
	for g := range f.groups {
		group := &f.groups[g]
		for buckets := group.probe.buckets(s.src[pos-s.start:]); buckets != 0; buckets &= buckets - 1 {
			bucket := group.buckets[bits.TrailingZeros8(buckets)]
			for i := range bucket {
				if bucket[i].foundAt(s.text, pos) {
					return true, bucket[i].Sure
				}
			}
			s.misses += len(bucket) / 2
		}
	}
	s.misses++
	return false, false
}
