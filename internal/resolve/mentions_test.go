package resolve

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
)

func TestLinePatternsAgreeWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pieces := strings.Split("func|type|var|class|struct|impl|def|fun|x|T| | | |\t|(|)|[|]|{|,|.|*|=|:|::|§|§", "|")
	var sources []string
	for _, id := range []lang.ID{lang.Go, lang.Rust, lang.Java, lang.C, lang.Ruby, lang.PHP, lang.Python} {
		sources = append(sources, lang.NamingOf(id).Declares, lang.NamingOf(id).Extends)
	}
	for _, source := range sources {
		plain, fast := regexp.MustCompile(source), linePatternOf(source)
		for range 2000 {
			var line []byte
			for range 1 + random.IntN(8) {
				line = append(line, pieces[random.IntN(len(pieces))]...)
			}
			if fast.matches(line) != plain.Match(line) {
				t.Errorf("%s on %q: got %v", source, line, fast.matches(line))
			}
		}
	}
}

func TestWhichGoLinesMayDeclare(t *testing.T) {
	declares := linePatternOf(lang.NamingOf(lang.Go).Declares)
	for line, want := range map[string]mention{
		"func N()":                    mayDeclare,
		"func (t *T[K, V]) N()":       mayDeclare,
		"func(t T)N":                  mayDeclare,
		"/* a */ func (t T) N() {}":   mayDeclare,
		"type N struct{}":             mayDeclare,
		"var (é, N int)":              mayDeclare,
		"\ta, N = 1, 2":               mayDeclare,
		"\tf := func() N { return }":  used,
		"func g(f func(N) N, n N) N ": used,
		"func NN()":                   absent,
	} {
		got := declares.mentionIn([]byte("package p\n"+line+"\n"), "N")
		if got != want {
			t.Errorf("%q: got %d, want %d", line, got, want)
		}
	}
}
