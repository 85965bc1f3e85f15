package relate

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAWordSetAgreesWithOneSearchForEachWord(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "b", "ab", "_", "1", "é", "—", "?", "$", "\xff", strings.Repeat("a", 64)}
	word := func() string {
		word := ""
		for range 1 + random.IntN(2) {
			word += pieces[random.IntN(len(pieces))]
		}
		return word
	}
	for range 500 {
		var text []byte
		for range 60 {
			text = append(text, word()+[]string{" ", ".", "\n", ""}[random.IntN(4)]...)
		}
		var set wordSet
		want := map[string][]int{}
		for range random.IntN(4 * fewWords) {
			sought := word()
			set.add(sought)
			if holds(text, sought) {
				want[sought] = slices.Collect(occurrences(text, sought))
			}
		}
		got := set.offsetsIn(text)
		if !maps.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("in %q got %v, want %v", text, got, want)
		}
	}
}
