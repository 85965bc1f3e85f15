package main

import (
	"fmt"
	"os"
)

// tally compares two sets of findings. Misses and extras both count against it.
// It prints the first few differences, or all of them if VERBOSE is set.
type tally struct {
	what                  string
	agreed, missed, extra int
}

func (t *tally) add(path string, want, got map[string]bool) {
	const shown = 10
	differ := func(count *int, how, item string) {
		*count++
		if t.missed+t.extra <= shown || os.Getenv("VERBOSE") != "" {
			fmt.Printf("  %s %s: %s\n", how, path, item)
		}
	}
	for item := range want {
		if got[item] {
			t.agreed++
		} else {
			differ(&t.missed, "missed in", item)
		}
	}
	for item := range got {
		if !want[item] {
			differ(&t.extra, "extra in", item)
		}
	}
}

func (t *tally) report(target float64) error {
	if t.agreed+t.missed+t.extra == 0 && target == 0 {
		return nil
	}
	percent := 100 * float64(t.agreed) / float64(max(1, t.agreed+t.missed+t.extra))
	fmt.Printf("%s: %.3f%% (%d agree, %d missed, %d extra)\n", t.what, percent, t.agreed, t.missed, t.extra)
	if percent < target {
		return fmt.Errorf("%s: below %v%%", t.what, target)
	}
	return nil
}
