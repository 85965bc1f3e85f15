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
			case 1, 2:
				return match.Need{Literal: string(lower[start:min(start+r.IntN(12), len(text))])}
			case 3:
				end := min(start+r.IntN(12), len(text))
				return match.Need{Literal: string(lower[start:end]), Spelled: string(text[start:end])}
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
			case want && !got:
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

// The sliced store must agree with testing each fingerprint whole, as slots are filled, freed and used again.
func TestStoreAgreesWithWholeFingerprints(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	word := func() string { return fmt.Sprintf("%sx%d", []string{"w", "word", "WORD"}[r.IntN(3)], r.IntN(99)) }
	literal := func() match.Need {
		spelled := word()
		return match.Need{Literal: strings.ToLower(spelled), Spelled: spelled}
	}
	var s Store[int]
	defer s.Close()
	var builder Builder
	type stored struct {
		whole Fingerprint
		owner int
	}
	kept := map[ID]stored{}
	passed, failed := 0, 0
	for round := range 40 {
		for i := range r.IntN(400) {
			var text []byte
			for range 1 << r.IntN(8) {
				text = append(text, word()+" "...)
			}
			p := slices.Clone(builder.Build(text))
			id := s.Add(p, i, 1<<30)
			if id == 0 || kept[id].whole != nil {
				t.Fatalf("Add returned %d", id)
			}
			kept[id] = stored{p, i}
		}
		for id := range s.All() {
			if round == 20 || r.IntN(8) == 0 {
				s.Free(id)
				delete(kept, id)
			}
		}
		if round == 20 && s.Bytes() != 0 {
			t.Errorf("an empty store takes %d bytes", s.Bytes())
		}
		either := match.Need{Any: []match.Need{literal(), {All: []match.Need{literal(), literal()}}}}
		for _, filter := range []*Filter{NewFilter(), NewFilter(literal()), NewFilter(either, literal())} {
			set := s.Match(filter)
			var want []int
			for id, p := range kept {
				if set.Has(id) != filter.Passes(p.whole) {
					t.Fatalf("round %d: %d words: %v", round, len(p.whole), set.Has(id))
				}
				if set.Has(id) {
					want = append(want, p.owner)
				}
			}
			slices.Sort(want)
			if !slices.Equal(slices.Sorted(s.Owners(set)), want) || set.Len() != len(want) {
				t.Fatalf("round %d: the wrong owners", round)
			}
			passed += len(want)
			failed += len(kept) - len(want)
		}
	}
	if min(passed, failed) < 10_000 || len(s.arena.chunks) != 1 {
		t.Errorf("%d passed, %d failed, %d chunks", passed, failed, len(s.arena.chunks))
	}
}

func TestStoreKeepsToItsLimit(t *testing.T) {
	const limit = 100 * 8
	var s Store[int]
	added := 0
	for s.Add(Fingerprint{1}, 0, limit) != 0 {
		added++
	}
	if added != 100 || s.Bytes() != limit {
		t.Errorf("%d were added, in %d bytes", added, s.Bytes())
	}
	s.Close()
	s.Free(1)
	if s.Add(Fingerprint{1}, 0, limit) != 0 || s.Bytes() != 0 {
		t.Error("a closed store is in use")
	}
}

func TestCapitalsAreToldFromSmallLetters(t *testing.T) {
	var builder Builder
	filter := NewFilter(match.Need{Literal: "max_buffer_size", Spelled: "MAX_BUFFER_SIZE"})
	if filter.Passes(builder.Build([]byte("int max_buffer_size;"))) {
		t.Error("the name in small letters passed")
	}
	if !filter.Passes(builder.Build([]byte("#define MAX_BUFFER_SIZE"))) {
		t.Error("the name in capitals failed")
	}
}

func TestALongTextHasLongerSequencesWholeAndSliced(t *testing.T) {
	var builder Builder
	var s Store[int]
	defer s.Close()
	filler := strings.Repeat("fire_eng ngine_room ", longText/20+1)
	for i := range blockSize + 2 {
		s.Add(slices.Clone(builder.Build([]byte(filler+[]string{"e_engi", "FIRE_ENGINE"}[i%2]))), i, 1<<30)
	}
	found := slices.Collect(s.Owners(s.Match(NewFilter(match.Need{Literal: "fire_engine"}))))
	if len(found) != blockSize/2+1 || slices.ContainsFunc(found, func(i int) bool { return i%2 == 0 }) {
		t.Errorf("these passed: %v", found)
	}
}

func TestRepetitionTakesLittleMemory(t *testing.T) {
	text := bytes.Repeat([]byte("#define REGISTER 0x1\n"), 1<<16)
	size := new(Builder).Build(text).Bytes()
	if size > int64(len(text))/40 {
		t.Errorf("%d bytes for a text of %d", size, len(text))
	}
}
