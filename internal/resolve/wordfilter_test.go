package resolve

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAWordFilterAgreesWithASearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "_", "7", "é", "名", "\u0301", " ", ".", "?", "“", "\n", "\xff"}
	some := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	present, ruledOut := 0, 0
	for range 300 {
		text := []byte(some(200))
		filter := newWordFilter(text)
		for range 50 {
			name := some(3)
			occurs := slices.Collect(Occurrences(text, name)) != nil
			switch {
			case occurs && !filter.mayHold(name):
				t.Fatalf("%q is ruled out of %q", name, text)
			case occurs:
				present++
			case !filter.mayHold(name):
				ruledOut++
			}
		}
	}
	if present == 0 || ruledOut == 0 {
		t.Errorf("%d names were present, and %d ruled out", present, ruledOut)
	}
}
