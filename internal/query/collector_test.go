package query

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sigrep/sigrep/internal/search"
)

// dealOut is the collector's plain twin: it deals one match to each file in
// turn, the files with most first, until the capacity is used.
func dealOut(counts []int, capacity int) []int {
	order := make([]int, len(counts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return counts[b] - counts[a] })
	kept := make([]int, len(counts))
	for range slices.Max(counts) {
		for _, i := range order {
			if capacity > 0 && kept[i] < counts[i] {
				kept[i]++
				capacity--
			}
		}
	}
	return kept
}

func TestWhatIsKeptDoesNotDependOnOrder(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 2))
		counts, capacity, total := make([]int, 1+rng.IntN(60)), 1+rng.IntN(200), 0
		for i := range counts {
			counts[i] = 1 + rng.IntN(1<<rng.IntN(8))
			total += counts[i]
		}
		c := newCollector(capacity, 2048)
		for _, i := range rng.Perm(len(counts)) {
			text := bytes.Repeat([]byte("x\n"), counts[i])
			if err := c.Add(&search.Hit{Path: fmt.Sprintf("f%02d", i), Text: text, Lines: search.AllLines(text)}, nil); err != nil {
				t.Fatal(err)
			}
		}
		m := c.Finish()
		var kept []int
		for _, f := range m.Files {
			kept = append(kept, len(f.Matches))
		}
		if want := dealOut(counts, capacity); !slices.Equal(kept, want) || m.Total != total || m.Kept != min(total, capacity) {
			t.Fatalf("seed %d: kept %v of %d, want %v of %d", seed, kept, m.Total, want, total)
		}
		if slices.ContainsFunc(m.ByCount, func(f *File) bool { return len(f.Matches) == 0 }) {
			t.Fatalf("seed %d: a summary would list a file with no match kept", seed)
		}
		for index := 1; index <= m.Kept; index++ {
			if f, got := m.At(index); got.Number() != index-f.First+1 {
				t.Fatalf("seed %d: #%d is line %d of %s", seed, index, got.Number(), f.Path)
			}
		}
	}
}
