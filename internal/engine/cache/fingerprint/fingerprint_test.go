package fingerprint

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/match"
)

// holds is the plain meaning of a condition.
func holds(need match.Need, lower string) bool {
	meets := func(n match.Need) bool { return holds(n, lower) }
	return strings.Contains(lower, need.Literal) &&
		!slices.ContainsFunc(need.All, func(n match.Need) bool { return !meets(n) }) &&
		(need.Any == nil || slices.ContainsFunc(need.Any, meets))
}

func TestNeverRulesOutATextThatMeetsTheCondition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var builder Builder
	met, ruledOut := 0, 0
	for range 600 {
		text := make([]byte, r.IntN(1<<r.IntN(17)))
		for i := range text {
			text[i] = byte(r.IntN(256))
		}
		lower := bytes.Clone(text)
		for i, c := range lower {
			if 'A' <= c && c <= 'Z' {
				lower[i] += 'a' - 'A'
			}
		}
		var generate func(depth int) match.Need
		generate = func(depth int) match.Need {
			start := r.IntN(len(text) + 1)
			switch r.IntN(4 + 2*depth) {
			case 0:
				return match.Need{Literal: fmt.Sprint("absent", r.Uint32())}
			case 1, 2, 3:
				return match.Need{Literal: string(lower[start:min(start+r.IntN(12), len(text))])}
			case 4, 6:
				return match.Need{All: []match.Need{generate(depth - 1), generate(depth - 1)}}
			}
			return match.Need{Any: []match.Need{generate(depth - 1), generate(depth - 1)}}
		}
		p := builder.Build(text)
		for range 20 {
			need := generate(2)
			filter, want := NewFilter(need), holds(need, string(lower))
			got := filter.Passes(p)
			switch {
			case want && !got, got != filter.Passes(p):
				t.Fatalf("%+v on %d bytes: %v", need, len(text), got)
			case want:
				met++
			case !got:
				ruledOut++
			}
		}
	}
	unmet := 600*20 - met
	if met < 1000 || unmet < 1000 || ruledOut < unmet*99/100 {
		t.Errorf("%d met, %d not, %d ruled out", met, unmet, ruledOut)
	}
}

func TestStoreKeepsPrintsApartAndReusesMemory(t *testing.T) {
	const limit = 2 * chunkWords * 8
	r := rand.New(rand.NewPCG(2, 2))
	var s Store
	var kept []Fingerprint
	var live int64
	refused := 0
	for i := range 5000 {
		p := Fingerprint(slices.Repeat([]uint64{uint64(i)}, 1<<r.IntN(16)))
		p = s.Add(p, limit)
		if p != nil {
			kept, live = append(kept, p), live+p.Bytes()
		} else {
			refused++
		}
		j := r.IntN(len(kept))
		if len(kept) > 1 && r.IntN(4) > 0 {
			s.Free(kept[j])
			live -= kept[j].Bytes()
			kept = slices.Delete(kept, j, j+1)
		}
	}
	for _, p := range kept {
		if slices.Min(p) != slices.Max(p) {
			t.Fatal("two fingerprints overlap")
		}
	}
	if s.Bytes() != live || len(s.chunks) != 2 || refused == 0 || refused > 1500 {
		t.Errorf("%d bytes, want %d; %d chunks, %d refused", s.Bytes(), live, len(s.chunks), refused)
	}
	s.Close()
	s.Free(kept[0])
	if s.Add(Fingerprint{1}, limit) != nil || s.Bytes() != 0 {
		t.Error("a closed store is in use")
	}
}

func TestRepetitionTakesLittleMemory(t *testing.T) {
	text := bytes.Repeat([]byte("#define REGISTER 0x1\n"), 1<<16)
	size := new(Builder).Build(text).Bytes()
	if size > int64(len(text))/100 {
		t.Errorf("%d bytes for a text of %d", size, len(text))
	}
}
