package fingerprint

import "github.com/sigrep/sigrep/internal/match"

// A Filter tests fingerprints against a condition. It tunes itself as it goes,
// so it belongs to one goroutine.
type Filter struct {
	probes  []probe    // each must be marked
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
		f.probes = append(f.probes, sharedMasks().probe(text))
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
	last := uint64(len(p) - 1)
	// Each probe misses the CPU's cache. The first two are tested with no branch
	// between them, so their loads overlap. One of them nearly always fails, so the
	// branch is predicted well and the processor runs ahead to the next fingerprint.
	if len(f.probes) >= 2 {
		a, b := f.probes[0], f.probes[1]
		if a.mask&^p[a.word&last]|b.mask&^p[b.word&last] != 0 {
			return false
		}
	}
	for i, probe := range f.probes {
		if p[probe.word&last]&probe.mask != probe.mask {
			// What rules out one text is likely to rule out the next, so it goes first.
			copy(f.probes[1:], f.probes[:i])
			f.probes[0] = probe
			return false
		}
	}
	for _, choice := range f.choices {
		if !anyPasses(choice, p) {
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
