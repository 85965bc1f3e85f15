package match

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// oracle is the pattern in Go's regexp, with Unicode classes and CRLF spelled out.
func oracle(pattern string, opts Options) *regexp.Regexp {
	const word, space = `0-9A-Za-z_éÉ内\x{212A}\x{17F}٣`, `\t-\r \x{A0}`
	pairs := []string{
		`\w`, "[" + word + "]", `\W`, "[^" + word + "]", `\s`, "[" + space + "]", `\S`, "[^" + space + "]", `\d`, `\p{Nd}`,
	}
	if opts.Multiline {
		pairs = append(pairs, "(?s:.)", "(?s:.)", `[^\n ]`, `[^\n ]`, ".", `[^\r\n]`, `\n`, `(?:\r?\n)`)
	}
	flags := "(?m)"
	if opts.Case == Insensitive {
		flags = "(?mi)"
	}
	return regexp.MustCompile(flags + strings.NewReplacer(pairs...).Replace(pattern))
}

// expected is search, done line by line and match by match with the oracle.
func expected(re *regexp.Regexp, text string, wholeText bool) (lines []Span, occurrences [][]Span) {
	all := re.FindAllStringIndex(text, -1)
	start := 0
	for raw := range strings.Lines(text) {
		body, terminated := strings.CutSuffix(raw, "\n")
		last := start + len(body)
		if terminated {
			body = strings.TrimSuffix(body, "\r")
		}
		line := Span{Start: start, End: start + len(body)}
		var found []Span
		if wholeText {
			for _, m := range all {
				if m[0] <= last && max(m[0], m[1]-1) >= start {
					found = append(found, Span{Start: min(max(m[0], start), line.End), End: min(m[1], line.End)})
				}
			}
		} else {
			for _, m := range re.FindAllStringIndex(body, -1) {
				found = append(found, Span{Start: start + m[0], End: start + m[1]})
			}
		}
		if found != nil {
			lines = append(lines, line)
			occurrences = append(occurrences, found)
		}
		start += len(raw)
	}
	return lines, occurrences
}

func TestAgreesWithRegexp(t *testing.T) {
	matching := 0
	for seed := range uint64(2000) {
		g := newGenerator(seed)
		opts := g.options()
		g.atoms = append(g.atoms, `\r`, `\x{FFFD}`)
		g.words = append(g.words, "\r", "\xff", "\xe5\x86", "\uFFFD")
		if opts.Multiline {
			g.atoms, g.looks = append(g.atoms, `\n`, `\n`), append(g.looks, `\A`, `\z`)
		}
		pattern := g.pattern(2)
		// The oracle's \b knows only ASCII, and its $ only LF.
		g.words = slices.DeleteFunc(g.words, func(word string) bool {
			wide := strings.ContainsFunc(word, func(r rune) bool { return r > 127 && unicode.In(r, unicode.L, unicode.N) })
			return wide && strings.Contains(strings.ToLower(pattern), `\b`) ||
				strings.Contains(word, "\r") && opts.Multiline && strings.Contains(pattern, "$")
		})
		p, re := compile(t, opts, pattern), oracle(pattern, opts)
		m, need := p.NewMatcher(t.Context()), p.Requires()
		if seed%3 == 0 {
			m.dfaBudget = 0
		}
		for _, words := range []int{3, 10, 30, 100, 300} {
			text := g.text(words)
			lines, occurrences := search(t, m, text)
			wantLines, wantOccurrences := expected(re, text, p.wholeText)
			got, want := fmt.Sprint(lines, occurrences), fmt.Sprint(wantLines, wantOccurrences)
			if got != want {
				t.Fatalf("seed %d: %q %+v on %q:\n got %s\nwant %s", seed, pattern, opts, text, got, want)
			}
			if len(lines) > 0 {
				matching++
				if !meets(need, text) {
					t.Fatalf("seed %d: %q %+v matches %q, but requires %+v", seed, pattern, opts, text, need)
				}
			}
			limit := g.IntN(3)
			first, _ := m.AppendLines(nil, []byte(text), limit)
			if !slices.Equal(first, lines[:min(limit, len(lines))]) {
				t.Fatalf("seed %d: the first %d lines of %v are not %v", seed, limit, lines, first)
			}
		}
	}
	if matching < 2000 {
		t.Errorf("only %d texts matched", matching)
	}
}

// Long texts cross the filter's chunks and the DFA's lanes and blocks, and make one hand over to the other.
func TestAgreesWithRegexpOnLongTexts(t *testing.T) {
	for seed := range uint64(20) {
		g := newGenerator(seed)
		g.looks = []string{"^", "$"}
		pattern, text := g.pattern(1), g.text(24000)
		m := compile(t, Options{}, pattern).NewMatcher(t.Context())
		if seed%2 == 0 {
			m.dfaBudget = 1000
		}
		lines, _ := search(t, m, text)
		want, _ := expected(oracle(pattern, Options{}), text, false)
		if !slices.Equal(lines, want) {
			t.Fatalf("seed %d: %q finds %d lines, want %d", seed, pattern, len(lines), len(want))
		}
	}
}

// An empty look-ahead moves a pattern to the other engine without changing its meaning.
func TestEnginesAgree(t *testing.T) {
	for seed := range uint64(500) {
		g := newGenerator(seed)
		g.looks = append(g.looks, `\<`, `\>`, `\A`, `\z`)
		g.words = append(g.words, "\xff", "\r", "\u0301", "Ⓐ")
		if seed%2 == 0 {
			g.words = slices.DeleteFunc(g.words, func(word string) bool { return word[0] > unicode.MaxASCII })
		}
		opts, pattern, text := g.options(), g.pattern(0), g.text(100)
		opts.Word = g.IntN(4) == 0
		slow := compile(t, opts, pattern+"(?=)")
		if !slow.Backtracks() {
			t.Fatal("look-ahead does not backtrack")
		}
		got := fmt.Sprint(search(t, slow.NewMatcher(t.Context()), text))
		want := fmt.Sprint(search(t, compile(t, opts, pattern).NewMatcher(t.Context()), text))
		if got != want {
			t.Fatalf("seed %d: %q %+v on %q:\n got %s\nwant %s", seed, pattern, opts, text, got, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, pattern := range []string{
		`a\w+$`, `(?i)k[^\d[:upper:]]{2,}`, `(?<n>a|)\k<n>(?<!b)`, `\Qa.\E[a-z&&[^b]]\u{e9}`, `(?x) a # b`, `\bs*?\n\<`,
	} {
		f.Add(pattern, "aa kB\r\ns\né\xff", uint8(0))
		f.Add(pattern, "s\nak11", uint8(9))
	}
	f.Fuzz(func(t *testing.T, pattern, text string, bits uint8) {
		opts := Options{Multiline: bits&1 != 0, Word: bits&2 != 0, Literal: bits&4 != 0, Case: Case(bits >> 3 % 3)}
		p, err := Compile([]string{pattern}, opts)
		if err != nil {
			if strings.Contains(err.Error(), "for backtracking") {
				t.Fatalf("%q was misspelled: %v", pattern, err)
			}
			return
		}
		args := p.RipgrepArgs()
		if strings.Contains(strings.Join(args, " "), "\x00") {
			t.Fatalf("NUL in %q", args)
		}
		m := p.NewMatcher(t.Context())
		lines, err := m.AppendLines(nil, []byte(text), -1)
		if err != nil {
			return
		}
		if len(lines) > 0 && !meets(p.Requires(), text) {
			t.Fatalf("%q matches %q, but requires %+v", pattern, text, p.Requires())
		}
		// Occurrences uses neither the filter nor the DFA.
		all, _ := expected(regexp.MustCompile(""), text, false)
		occurrences, err := m.Occurrences([]byte(text), all, 1)
		for i, line := range all {
			if err == nil && slices.Contains(lines, line) != (occurrences[i] != nil) {
				t.Fatalf("%q on %q: lines %v, but occurrences %v", pattern, text, lines, occurrences)
			}
		}
	})
}
