package rank

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/rank/words"
)

// count returns how often a table finds a term in the profile.
func (p *profile) count(key words.Key) uint16 {
	t, _ := tabulate([]words.Key{key + 1, key}, []*profile{p})
	for _, c := range t.rows[0] {
		if int(c.column) == t.columns[key] {
			return uint16(c.count)
		}
	}
	return 0
}

func TestProfileEqualsAPlainCount(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var p profiler
	for range 40 {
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
