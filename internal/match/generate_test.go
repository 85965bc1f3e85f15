package match

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// generator makes patterns and texts from so few characters that they often match.
type generator struct {
	*rand.Rand
	atoms, looks, words []string
}

func newGenerator(seed uint64) *generator {
	return &generator{
		Rand: rand.New(rand.NewPCG(seed, 1)),
		atoms: []string{
			"a", "b", "k", "s", "A", "ab", "abk", "bask", "kabbas_1", "é", "内", " ", "_", "1", "-", `\x00`,
			".", "(?s:.)", "[ab]", "[^a]", "[a-k]", "[kK]", "[é内a]", `[^\n ]`, `\w`, `\W`, `\s`, `\S`, `\d`, `\p{Lu}`,
			`[[:alpha:]]`, "(?i:k)", "(?i:ab)",
		},
		looks: []string{"^", "$", `\b`, `\B`},
		words: []string{
			"a", "a", "b", "k", "s", "A", "B", "K", "ab", "abk", "bask", "BASK", "kabbas_1", " ", " ", "\t", "_", "1", "-",
			"\n", "\n", "\n", "\r\n", "é", "É", "内", "\u212A", "\u017F", "\u00A0", "٣", "→", "\x00",
		},
	}
}

func (g *generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g *generator) pattern(depth int) string {
	var b strings.Builder
	for range 1 + g.IntN(3) {
		part := g.pick(g.atoms...)
		n := g.IntN(10)
		switch {
		case n == 0:
			b.WriteString(g.pick(g.looks...))
			continue
		case n <= 2 && depth > 0:
			part = g.pattern(depth - 1)
			for range g.IntN(4) {
				part += "|" + g.pattern(g.IntN(depth))
			}
		}
		if g.IntN(3) == 0 {
			b.WriteString("(" + part + ")" + g.pick("*", "+", "?", "{2}", "{1,3}", "{2,}", "{0,2}", "*?", "+?", "??"))
		} else {
			b.WriteString("(?:" + part + ")")
		}
	}
	return b.String()
}

func (g *generator) text(words int) string {
	var b strings.Builder
	for range g.IntN(words) {
		b.WriteString(g.pick(g.words...))
	}
	return b.String()
}

func (g *generator) options() Options {
	return Options{Case: Case(g.IntN(3) / 2), Multiline: g.IntN(3) == 0}
}

func compile(t testing.TB, opts Options, patterns ...string) *Pattern {
	t.Helper()
	p, err := Compile(patterns, opts)
	if err != nil {
		t.Fatalf("Compile(%q, %+v): %v", patterns, opts, err)
	}
	return p
}

// search returns the matching lines and the occurrences on each.
func search(t testing.TB, m *Matcher, text string) ([]Span, [][]Span) {
	t.Helper()
	lines, err := m.AppendLines(nil, []byte(text), -1)
	if err != nil {
		t.Fatal(err)
	}
	occurrences, err := m.Occurrences([]byte(text), lines, -1)
	if err != nil {
		t.Fatal(err)
	}
	return lines, occurrences
}

// meets reports whether a text meets a Need.
func meets(need Need, text string) bool {
	for _, sub := range need.Any {
		if meets(sub, text) {
			return true
		}
	}
	for _, sub := range need.All {
		if !meets(sub, text) {
			return false
		}
	}
	if !strings.Contains(text, need.Spelled) {
		return false
	}
	lowered := []byte(text)
	for i, b := range lowered {
		if 'A' <= b && b <= 'Z' {
			lowered[i] |= 0x20
		}
	}
	return need.Any == nil && strings.Contains(string(lowered), need.Literal)
}
