package expr

import (
	"testing"
	"unicode"
)

// Folding skips most of Unicode, and \w, \d and \s are never folded. Both must survive a new Unicode version.
func TestFoldingMissesNoLetter(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		other := unicode.SimpleFold(r)
		if other == r {
			continue
		}
		if !single(r).folded().Contains(other) {
			t.Errorf("%U does not fold to %U", r, other)
		}
		for _, set := range []Set{wordSet(), digitSet(), spaceSet()} {
			if set.Contains(r) != set.Contains(other) {
				t.Errorf("a class holds only one of %U and %U", r, other)
			}
		}
	}
}
