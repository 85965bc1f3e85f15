package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
)

// A tally counts lines.
type tally struct {
	definitions int
	uses        int // that are true
	right       int // linked, and true
	wrong       int // linked, and not true
	denied      int // true, and called other or text, or not shown
	possible    int // called possible, whether true or not
}

func (t *tally) add(other tally) {
	t.definitions += other.definitions
	t.uses += other.uses
	t.right += other.right
	t.wrong += other.wrong
	t.denied += other.denied
	t.possible += other.possible
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 100
	}
	return 100 * float64(part) / float64(whole)
}

func (t tally) precision() float64 { return percent(t.right, t.right+t.wrong) }

func (t tally) recall() float64 { return percent(t.right, t.uses) }

// counts reports whether a file is one that the compiler was run on.
func (l label) counts(file string) bool {
	inScope := slices.ContainsFunc(l.scope, func(dir string) bool { return guard.Within(dir, file) })
	return inScope && lang.FamilyOf(file) == lang.FamilyOf(l.definition.path)
}

// score compares the class of each line with a label, and describes each disagreement.
func score(l label, classes map[place]string) (t tally, faults []string) {
	t.definitions = 1
	for _, p := range slices.SortedFunc(maps.Keys(l.uses), comparePlaces) {
		t.uses++
		class := classes[p]
		switch class {
		case "linked":
			t.right++
		case "possible", "dispatch":
			faults = append(faults, fmt.Sprintf("missed (%s) %s", class, p))
		default:
			t.denied++
			faults = append(faults, fmt.Sprintf("denied (%s) %s", class, p))
		}
	}
	for _, p := range slices.SortedFunc(maps.Keys(classes), comparePlaces) {
		if !l.counts(p.path) {
			continue
		}
		if classes[p] == "possible" {
			t.possible++
		}
		if classes[p] == "linked" && !l.uses[p] && !l.unjudged[p] && p != l.definition {
			t.wrong++
			faults = append(faults, fmt.Sprintf("wrong (linked) %s", p))
		}
	}
	return t, faults
}

func comparePlaces(a, b place) int {
	if a.path != b.path {
		return strings.Compare(a.path, b.path)
	}
	return a.line - b.line
}
