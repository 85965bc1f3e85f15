package fingerprint

import (
	"math/bits"
	"slices"

	"github.com/sigrep/sigrep/internal/match"
)

// A Filter tests fingerprints against a condition.
type Filter struct {
	probes  []probe    // each must be marked
	long    []probe    // and these too, in a fingerprint of longWords or more
	choices [][]Filter // of each list, one must pass
}

// NewFilter returns the filter for texts that meet all of needs.
func NewFilter(needs ...match.Need) *Filter {
	f := new(Filter)
	for _, need := range needs {
		f.require(need)
	}
	return f
}

func (f *Filter) require(need match.Need) {
	for text := []byte(need.Literal); len(text) >= gramBytes; text = text[1:] {
		f.probes = append(f.probes, sharedMasks().foldedProbe(text))
	}
	for text := []byte(need.Literal); len(text) >= longGramBytes; text = text[1:] {
		f.long = append(f.long, sharedMasks().longProbe(text))
	}
	for text := []byte(need.Spelled); len(text) >= gramBytes; text = text[1:] {
		fourth := sharedMasks().probe(text)
		fourth.mask &^= sharedMasks().foldedProbe(text).mask
		if fourth.mask != 0 {
			f.probes = append(f.probes, fourth)
		}
	}
	for _, part := range need.All {
		f.require(part)
	}
	if len(need.Any) == 0 {
		return
	}
	choice := make([]Filter, len(need.Any))
	for i, part := range need.Any {
		choice[i].require(part)
		if choice[i].probes == nil && choice[i].choices == nil {
			return // this one always passes
		}
	}
	f.choices = append(f.choices, choice)
}

// Passes reports whether the text of p may meet the condition. If not, it surely does not.
func (f *Filter) Passes(p Fingerprint) bool {
	if !p.hasAll(f.probes) || len(p) >= longWords && !p.hasAll(f.long) {
		return false
	}
	for _, choice := range f.choices {
		if !anyPasses(choice, p) {
			return false
		}
	}
	return true
}

func (p Fingerprint) hasAll(probes []probe) bool {
	last := uint64(len(p) - 1)
	for _, probe := range probes {
		if p[probe.word&last]&probe.mask != probe.mask {
			return false
		}
	}
	return true
}

func anyPasses(choice []Filter, p Fingerprint) bool {
	for i := range choice {
		if choice[i].Passes(p) {
			return true
		}
	}
	return false
}

// A slab is a sliced block under test.
type slab struct {
	rows    []uint64
	passing uint64 // a bit for each of its fingerprints that has passed so far
	block   int
}

// narrow is Passes for sliced blocks. It returns those in which something passes,
// in the memory of slabs.
func (f *Filter) narrow(slabs []slab) []slab {
	for _, probe := range f.probes {
		slabs = probe.narrow(slabs, 1)
	}
	for _, probe := range f.long {
		slabs = probe.narrow(slabs, longWords)
	}
	for _, choice := range f.choices {
		slabs = narrowToAny(choice, slabs)
	}
	return slabs
}

// narrow tests the fingerprints that have at least so many words.
func (p probe) narrow(slabs []slab, minWords int) []slab {
	// A mask has three bits or one.
	low, high := lowest(p.mask), bits.Len64(p.mask)-1
	middle := min(lowest(p.mask&(p.mask-1)), high)
	// Every load misses the processor's cache. With no branch on their values, they overlap.
	for i := range slabs {
		s := &slabs[i]
		if len(s.rows) < minWords*blockSize {
			continue
		}
		first := int(p.word*blockSize) & (len(s.rows) - 1)
		s.passing &= s.rows[first+low] & s.rows[first+middle] & s.rows[first+high]
	}
	return slices.DeleteFunc(slabs, slab.failed)
}

func (s slab) failed() bool { return s.passing == 0 }

func narrowToAny(choice []Filter, slabs []slab) []slab {
	passing := make([]uint64, len(slabs))
	trial := make([]slab, len(slabs))
	for i := range choice {
		copy(trial, slabs)
		at := 0
		for _, s := range choice[i].narrow(trial) {
			for slabs[at].block != s.block {
				at++
			}
			passing[at] |= s.passing
		}
	}
	for i := range slabs {
		slabs[i].passing = passing[i]
	}
	return slices.DeleteFunc(slabs, slab.failed)
}
