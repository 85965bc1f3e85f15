package search

import (
	"errors"
	"fmt"
	"testing"
)

func TestALaterPassAddsOnlyWhatItAloneMissed(t *testing.T) {
	var first, again Coverage
	first.Miss(TooLarge, "big", "")
	again.Miss(TooLarge, "big", "")
	again.Skipped[Ignored] = 3
	again.Gap(errors.New("a server is unreachable"))

	first.Revisit(&again)
	want := [NumCauses]int{TooLarge: 1, Unavailable: 1}
	if first.Skipped != want || fmt.Sprint(first.Gaps()) != "[a server is unreachable]" {
		t.Errorf("skipped %v with gaps %q, want %v", first.Skipped, first.Gaps(), want)
	}
}
