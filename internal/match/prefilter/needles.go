package prefilter

import (
	"cmp"
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/ascii"
)

const (
	maxSingles = 3  // up to here, a byte probe for each needle beats one nibble probe
	groupSize  = 16 // two needles a bucket keep false marks rare
	maxGroups  = 8  // past this, buckets grow instead
	maxSpan    = 8  // bytes over which a nibble probe spreads its offsets
)

// Needle is a string to look for. It must not be empty.
type Needle struct {
	Text string
	Fold bool // ASCII letters match in either case
	Sure bool // finding it settles the caller's question
}

// ignored returns the bits of the ith byte that do not matter.
func (n Needle) ignored(i int) byte {
	b := n.Text[i] | 0x20
	if n.Fold && ascii.IsLower(b) {
		return 0x20
	}
	return 0
}

func (n Needle) frequency(i int) float64 {
	b := n.Text[i]
	if n.ignored(i) != 0 {
		return frequency(b) + frequency(b^0x20)
	}
	return frequency(b)
}

// Rate guesses the share of a text's positions at which n occurs.
func (n Needle) Rate() float64 {
	rate := n.frequency(0)
	for i := 1; i < min(len(n.Text), lookahead); i++ {
		// The bytes of a word are far from independent.
		rate *= math.Sqrt(n.frequency(i))
	}
	return rate
}

// needle is a Needle ready to be compared.
type needle struct {
	Needle
	lead int // its bytes before the position that is marked
}

func (n *needle) foundAt(text []byte, mark int) bool {
	start := mark - n.lead
	if start < 0 || len(text)-start < len(n.Text) {
		return false
	}
	text = text[start : start+len(n.Text)]
	if !n.Fold {
		return string(text) == n.Text
	}
	for i, b := range text {
		if b != n.Text[i] && (b^n.Text[i])&^n.ignored(i) != 0 {
			return false
		}
	}
	return true
}

// group is the needles that share a nibble probe.
type group struct {
	probe   nibbleProbe
	buckets [8][]needle
}

// Needles returns a Filter that marks a position inside every occurrence of any of them.
func Needles(needles []Needle) *Filter {
	needles = slices.Clone(needles)
	for i, n := range needles {
		// A bounded comparison keeps a search linear.
		if len(n.Text) > lookahead {
			needles[i] = Needle{Text: n.Text[:lookahead], Fold: n.Fold}
		}
	}
	f := new(Filter)
	if len(needles) <= maxSingles {
		for _, n := range needles {
			f.bytes, f.singles = append(f.bytes, rarestBytes(n)), append(f.singles, needle{Needle: n})
		}
		return f
	}
	// Needles of like length waste the fewest offsets on each other.
	slices.SortStableFunc(needles, func(a, b Needle) int {
		return cmp.Or(cmp.Compare(min(len(a.Text), maxSpan), min(len(b.Text), maxSpan)), cmp.Compare(a.Text, b.Text))
	})
	groups := min((len(needles)+groupSize-1)/groupSize, maxGroups)
	for g := range groups {
		f.groups = append(f.groups, newGroup(needles[g*len(needles)/groups:(g+1)*len(needles)/groups]))
	}
	return f
}

// pickRare returns n of the offsets below size, or all if there are fewer. It
// prefers rare ones that lie apart, since neighbours tend to occur together.
func pickRare(n, size int, frequency func(offset int) float64) []int {
	var picked []int
	costs := make([]float64, size)
	for i := range costs {
		costs[i] = frequency(i)
	}
	for range min(n, size) {
		best := slices.Index(costs, slices.Min(costs))
		picked, costs[best] = append(picked, best), math.Inf(1)
		for i := range costs {
			if i != best {
				costs[i] *= 1 + 1/math.Abs(float64(i-best))
			}
		}
	}
	return picked
}

func rarestBytes(n Needle) byteProbe {
	var p byteProbe
	picked := pickRare(len(p.offsets), len(n.Text), n.frequency)
	for k := range p.offsets {
		i := picked[k%len(picked)]
		p.offsets[k] = i
		p.ignore[k] = n.ignored(i)
		p.want[k] = n.Text[i] | n.ignored(i)
	}
	return p
}

// newGroup takes needles of which the first is the shortest, as far as maxSpan.
func newGroup(needles []Needle) group {
	var g group
	offsets := &g.probe.offsets
	span := min(max(len(needles[0].Text), len(offsets)), maxSpan)
	for k := range offsets {
		offsets[k] = k * (span - 1) / (len(offsets) - 1)
	}
	for i, n := range needles {
		bucket := i * len(g.buckets) / len(needles)
		lead := rarestLead(n, offsets)
		g.buckets[bucket] = append(g.buckets[bucket], needle{n, lead})
		for k, offset := range offsets {
			at := lead + offset
			if at < len(n.Text) {
				g.probe.accept(k, n.Text[at], 1<<bucket)
				g.probe.accept(k, n.Text[at]^n.ignored(at), 1<<bucket)
			} else {
				g.probe.acceptAll(k, 1<<bucket)
			}
		}
	}
	return g
}

// rarestLead slides the offsets along n to where they meet its rarest bytes.
func rarestLead(n Needle, offsets *[4]int) int {
	best, bestRate := 0, math.Inf(1)
	for lead := range len(n.Text) - offsets[len(offsets)-1] {
		rate := 1.0
		for _, offset := range offsets {
			rate *= n.frequency(lead + offset)
		}
		if rate < bestRate {
			best, bestRate = lead, rate
		}
	}
	return best
}
