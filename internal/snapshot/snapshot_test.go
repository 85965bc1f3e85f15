package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

func TestEntriesExpireAfterTheirLastUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewStore[string](DefaultCapacity)
		cursor := s.Put("", "result", 100).Cursor(Mark{})
		for range 3 {
			time.Sleep(Lifetime - time.Second)
			if got, _, _, err := s.Get("", cursor); got != "result" {
				t.Fatalf("while in use: %q, %v", got, err)
			}
		}
		time.Sleep(Lifetime + time.Second)
		if used := s.Used(); used != 0 {
			t.Errorf("%d bytes are held after expiry", used)
		}
		if _, _, _, err := s.Get("", cursor); !errors.Is(err, ErrUnknownCursor) {
			t.Errorf("after expiry: %v", err)
		}
	})
}

func TestTheLeastRecentlyUsedMakesRoom(t *testing.T) {
	s := NewStore[int](3 << 20)
	has := func(id ID) bool {
		_, _, _, err := s.Get("s", id.Cursor(Mark{}))
		return err == nil
	}
	first, second := s.Put("s", 1, 1<<20), s.Put("s", 2, 1<<20)
	has(first)
	third := s.Put("s", 3, 1<<20)
	if has(second) || !has(first) || !has(third) {
		t.Error("want only the second entry dropped")
	}
	if s.Grow(third, 10<<20); has(first) || !has(third) {
		t.Error("want only the newest entry kept, though it is over the cap")
	}
	if s.EndSession("s"); s.Used() != 0 {
		t.Errorf("%d bytes are held after the session", s.Used())
	}
}

func TestASlipInACursorIsCaught(t *testing.T) {
	mark := Mark{View: MaxViews - 1, Variant: MaxVariants - 1, Offset: 10 << 20}
	cursor := ID("abcdefghijklm").Cursor(mark)
	if _, got, ok := parseCursor(cursor); !ok || got != mark {
		t.Fatalf("parsed %+v, want %+v", got, mark)
	}
	for i := range cursor {
		for _, slip := range []string{cursor[:i], cursor[:i] + cursor[i+1:], cursor[:i] + string(cursor[i]^1) + cursor[i+1:]} {
			if _, _, ok := parseCursor(slip); ok {
				t.Errorf("%q passes for %q", slip, cursor)
			}
		}
	}
}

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
		c := NewCollector(capacity, reply.Style{Budget: 8192})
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
			if f, got := m.At(index); got.Line.Number != index-f.First+1 {
				t.Fatalf("seed %d: #%d is line %d of %s", seed, index, got.Line.Number, f.Path)
			}
		}
	}
}
