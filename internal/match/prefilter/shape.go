package prefilter

import "unicode/utf8"

// shapeOffsets is how many characters of a shape are tested: two probes.
const shapeOffsets = 8

// CharSet is the characters allowed at one place of a Shape.
type CharSet struct {
	ASCII  [utf8.RuneSelf]bool
	Others bool // some characters outside ASCII are allowed
}

// Shape is consecutive characters, such as a space, five letters and a space.
// It serves patterns that have no useful literal, and must not be empty.
type Shape []*CharSet

func (s Shape) frequency(i int) float64 {
	sum := 0.0
	for b, allowed := range &s[i].ASCII {
		if allowed {
			sum += frequency(byte(b))
		}
	}
	return sum
}

func (s Shape) offsets() []int { return pickRare(shapeOffsets, min(len(s), lookahead), s.frequency) }

// Rate guesses the share of a text's positions that s.Filter marks.
func (s Shape) Rate() float64 {
	rate := 1.0
	for _, i := range s.offsets() {
		rate *= min(s.frequency(i), 1)
	}
	// Classes come in runs, so even a long shape is no match for a rare word.
	return rate + 1e-5
}

// Filter returns a Filter that marks a position inside every occurrence of s.
// Offsets hold only while characters are single bytes, so if s allows wider
// ones, every byte outside ASCII is marked too.
func (s Shape) Filter() *Filter {
	f := new(Filter)
	for offsets := s.offsets(); len(offsets) > 0; {
		var p nibbleProbe
		n := min(len(offsets), len(p.offsets))
		for k := range p.offsets {
			p.offsets[k] = offsets[k%n]
			// With a bucket for each high nibble, the tables are exact.
			for b, allowed := range &s[p.offsets[k]].ASCII {
				if allowed {
					p.accept(k, byte(b), 1<<(b>>4))
				}
			}
		}
		f.required = append(f.required, p)
		offsets = offsets[n:]
	}
	for _, set := range s {
		if set.Others {
			f.bytes = []byteProbe{{ignore: [3]byte{0x7F, 0x7F, 0x7F}, want: [3]byte{0xFF, 0xFF, 0xFF}}}
			break
		}
	}
	return f
}
