package rank

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/rank/words"
)

func TestProfileEqualsAPlainCount(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var p profiler
	for range 200 {
		text := randomText(random)
		want := map[words.Key]uint16{words.KeyOf("absent"): 0, 0: 0, 1<<words.KeyBits - 1: 0}
		for token, rest := words.Next([]byte(text)); len(token) > 0; token, rest = words.Next(rest) {
			words.EachKey(string(token), func(key words.Key) { want[key]++ })
		}
		got := p.profile("a.go", []byte(text))
		for key, count := range want {
			if got.count(key) != count {
				t.Fatalf("key %x: counted %d, want %d in %q", key, got.count(key), count, text)
			}
		}
	}
}

func TestCountsStopAtTheirMaximum(t *testing.T) {
	if got := new(profiler).profile("a", []byte(strings.Repeat("a ", maxCount+5))).count(words.KeyOf("a")); got != maxCount {
		t.Errorf("counted %d", got)
	}
}

func TestBlobsAreNotWords(t *testing.T) {
	p := new(profiler).profile("a.html", []byte(`<img src="data:`+strings.Repeat("Cat+/9", 100)+`" alt="dog">`))
	if cats, dogs := p.count(words.KeyOf("cat")), p.count(words.KeyOf("dog")); cats != 0 || dogs != 1 {
		t.Errorf("%d cats and %d dogs", cats, dogs)
	}
}

func TestSievePassesEveryTokenWithANeedle(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	spell := func(alphabet string, n int) string {
		var s strings.Builder
		for range n {
			s.WriteByte(alphabet[random.IntN(len(alphabet))])
		}
		return s.String()
	}
	dropped := 0
	for range 2000 {
		needles := make([]string, 1+random.IntN(20))
		for i := range needles {
			needles[i] = spell("abcde_1", 1+random.IntN(needleLength))
		}
		s, token := newSieve(needles), spell("abcdeABCDE_1", 1+random.IntN(8))
		got, _ := s.next([]byte("zz (" + token + ")"))
		for _, needle := range needles {
			if strings.Contains(strings.ToLower(token), needle) && string(got) != token {
				t.Fatalf("%v passed %q of %q", needles, got, token)
			}
		}
		if len(got) == 0 {
			dropped++
		}
	}
	if dropped == 0 {
		t.Error("the sieve passed everything")
	}
}
