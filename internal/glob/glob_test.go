package glob

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/ascii"
)

func TestTyped(t *testing.T) {
	for _, tt := range []struct {
		pattern, path string
		want          bool
	}{
		{"*.md", "a.md", true},
		{"*.md", "docs/a.md", false},
		{"**/*.md", "a.md", true},
		{"docs/**", "docs/a/b.md", true},
		{"docs/**", "docs", false},
		{"a/**/b", "a/b", true},
		{"a**b", "a/b", false},
		{"*.{ts,tsx}", "a.tsx", true},
		{"{a,b/{c,d}}/x", "b/d/x", true},
		{"a{,.bak}", "a", true},
		{"[{]a,b}", "{a,b}", true},
		{`\{a,b\}`, "{a,b}", true},
		{"?.py", "中.py", true},
		{"[α-ω]", "λ", true},
		{"[!a-c]", "b", false},
		{"[]a]", "]", true},
		{"[a-]", "-", true},
		{"[[:digit:]x]", "7", true},
		{"app/[id]/*", "app/[id]/page.tsx", true},
		{"\u00e9.md", "e\u0301.md", true},
		{"e\u0301.md", "\u00e9.md", true},
		{strings.Repeat("*a", 200) + "[b]", strings.Repeat("a", 250), false},
		{strings.Repeat("**/a/", 100) + "b/*", strings.Repeat("a/", 200) + "c", false},
	} {
		g, err := Compile(tt.pattern)
		if err != nil {
			t.Errorf("Compile(%q): %v", tt.pattern, err)
		} else if got := g.Match(tt.path); got != tt.want {
			t.Errorf("%q on %q = %v", tt.pattern, tt.path, got)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for pattern, want := range map[string]string{
		"[ab":                           "[ is never closed",
		"{a,b":                          "{ is never closed",
		`a\`:                            "ends with a backslash",
		"[z-a]":                         "runs backwards",
		"[[:word:]]":                    "no class [:word:]",
		strings.Repeat("{a,b}", 30):     "more than 512",
		strings.Repeat("a", MaxBytes+1): "over the limit",
	} {
		if _, err := Compile(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Compile(%.20q) = %v, want %q", pattern, err, want)
		}
	}
}

func TestSplitList(t *testing.T) {
	for list, want := range map[string][]string{
		"*.go, *.{c,h},": {"*.go", "*.{c,h}"},
		"[,]":            {"[,]"},
		"a},b":           {"a},b"},
		`a\`:             {`a\`},
		"":               nil,
	} {
		got := SplitList(list)
		if !slices.Equal(got, want) {
			t.Errorf("SplitList(%q) = %q, want %q", list, got, want)
		}
	}
}

// plainMatch tries every way to share out the names, and leaves each to path.Match.
func plainMatch(segments, names []string) bool {
	if len(segments) == 0 || len(names) == 0 {
		return len(segments) == len(names)
	}
	if len(segments[0]) > 1 && strings.Trim(segments[0], "*") == "" {
		return len(segments) == 1 || plainMatch(segments[1:], names) || plainMatch(segments, names[1:])
	}
	ok, _ := path.Match(segments[0], names[0])
	return ok && plainMatch(segments[1:], names[1:])
}

func generate(r *rand.Rand, most int, pieces ...string) []string {
	parts := make([]string, 1+r.IntN(most))
	for i := range parts {
		for range 1 + r.IntN(3) {
			parts[i] += pieces[r.IntN(len(pieces))]
		}
	}
	return parts
}

func TestAgreesWithPlainRecursion(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	matches := 0
	for range 4000 {
		segments := generate(r, 4, "a", "b", "*", "*", "*", "?", "[ab]", "[^a]", "[a-c]", `\*`, "ab")
		if r.IntN(2) == 0 {
			segments[r.IntN(len(segments))] = "**"
		}
		pattern := strings.Join(segments, "/")
		for _, compile := range []func(string) (*Glob, error){Compile, CompileGit} {
			g, err := compile(pattern)
			if err != nil {
				t.Fatal(err)
			}
			for range 20 {
				names := generate(r, 5, "a", "a", "b", "c")
				p := strings.Join(names, "/")
				want := plainMatch(segments, names)
				if g.Match(p) != want {
					t.Fatalf("%q on %q = %v", pattern, p, !want)
				}
				if want {
					matches++
					checkShortcuts(t, g, pattern, p)
				}
			}
		}
	}
	if matches < 10000 {
		t.Errorf("only %d cases matched", matches)
	}
}

// checkShortcuts checks that nothing would rule out a path that matches.
func checkShortcuts(t *testing.T, g *Glob, pattern, p string) {
	t.Helper()
	if b, ok := g.LastByte(); ok && p[len(p)-1] != b {
		t.Fatalf("%q matches %q, yet its last byte is %q", pattern, p, b)
	}
	for i := range len(p) {
		if p[i] == '/' && !g.MayMatchUnder(p[:i]) {
			t.Fatalf("%q matches %q, yet nothing under %q", pattern, p, p[:i])
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("{a,b}/**/[!x-z]?*.go", "a/b/cd.go")
	f.Add(`[[:alpha:]\]-]\/é`, "]/é")
	f.Fuzz(func(t *testing.T, pattern, p string) {
		SplitList(pattern)
		if g, err := CompileGit(pattern); err == nil && g.Match(p) {
			checkShortcuts(t, g, pattern, p)
		}
		if g, err := Compile(pattern); err == nil && g.Match(p) && ascii.Only(p) {
			checkShortcuts(t, g, pattern, p)
		}
	})
}
