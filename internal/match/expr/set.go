package expr

import (
	"cmp"
	"slices"
	"sort"
	"unicode"
)

// Range is the characters from Lo to Hi, both included.
type Range struct{ Lo, Hi rune }

// Set is a set of characters as ascending ranges that do not touch.
// Operations never change their operands.
type Set []Range

func single(r rune) Set { return Set{{r, r}} }

// normalize turns ranges in any order into a Set, in place.
func normalize(ranges []Range) Set {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Lo, b.Lo) })
	set := Set(ranges[:0])
	for _, r := range ranges {
		set = set.extend(r)
	}
	return set
}

// extend adds a range that starts no earlier than the last one.
func (s Set) extend(r Range) Set {
	last := len(s) - 1
	if last >= 0 && r.Lo <= s[last].Hi+1 {
		s[last].Hi = max(s[last].Hi, r.Hi)
		return s
	}
	return append(s, r)
}

// Contains reports whether r is in s.
func (s Set) Contains(r rune) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].Hi >= r })
	return i < len(s) && s[i].Lo <= r
}

// Len is the number of characters in s.
func (s Set) Len() int {
	n := 0
	for _, r := range s {
		n += int(r.Hi-r.Lo) + 1
	}
	return n
}

func (s Set) union(t Set) Set {
	out := make(Set, 0, len(s)+len(t))
	for len(s)+len(t) > 0 {
		if len(s) == 0 || len(t) > 0 && t[0].Lo < s[0].Lo {
			s, t = t, s
		}
		out, s = out.extend(s[0]), s[1:]
	}
	return out
}

func (s Set) complement() Set {
	out := make(Set, 0, len(s)+1)
	next := rune(0)
	for _, r := range s {
		if r.Lo > next {
			out = append(out, Range{next, r.Lo - 1})
		}
		next = r.Hi + 1
	}
	if next <= unicode.MaxRune {
		out = append(out, Range{next, unicode.MaxRune})
	}
	return out
}

func (s Set) minus(t Set) Set { return s.complement().union(t).complement() }

// folded adds the other cases of every character, by simple case folding.
func (s Set) folded() Set {
	var others []Range
	add := func(lo, hi rune) {
		for r := lo; r <= hi; r++ {
			for f := unicode.SimpleFold(r); f != r; f = unicode.SimpleFold(f) {
				if !s.Contains(f) {
					others = append(others, Range{f, f})
				}
			}
		}
	}
	// Unicode has cased letters only in these ranges.
	cased := [...]Range{
		{'A', 0x2DFF}, {0xA640, 0xABFF}, {0xFB00, 0xFF5A}, {0x10400, 0x118FF}, {0x16E00, 0x16EFF}, {0x1E900, 0x1E9FF},
	}
	for _, r := range s {
		for _, c := range cased {
			add(max(r.Lo, c.Lo), min(r.Hi, c.Hi))
		}
	}
	return s.union(normalize(others))
}
