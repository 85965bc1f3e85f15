package match

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestMeaning(t *testing.T) {
	multi, word, smart := Options{Multiline: true}, Options{Word: true}, Options{Case: Smart}
	for _, c := range []struct {
		pattern    string
		opts       Options
		text, want string // want is the matching lines, with «» around each occurrence
	}{
		{`^a$`, Options{}, "a\r\nab\r\na", "«a»|«a»"},
		{`a\s|a.|a\r`, Options{}, "a\r\na\n", ""},
		{`^$`, Options{}, "a\r\n\r\nb\n", "«»"},
		{`^`, Options{}, "", ""},
		{`caf.`, Options{}, "caf\xe9\n", "«caf\xe9»"},
		{`\bé\w+\b`, Options{}, "un été\nthété", "un «été»"},
		{`\d`, Options{}, "٣\n½", "«٣»"},
		{`(?i)straße k`, Options{}, "\u017FTRAẞE \u212A\nstrasse k", "«\u017FTRAẞE \u212A»"},
		{`-x`, word, "a -x b\na-x\n-xé", "a «-x» b"},
		{`ab|abc`, word, "abc", "«abc»"},
		{`foo\S`, smart, "FOOD", "«FOOD»"},
		{`Foo`, smart, "foo", ""},
		{`[A-Z]oo`, smart, "foo", ""},
		{`\p{Lu}`, smart, "a", ""},
		{`a.b(`, Options{Literal: true}, "a.b(\naxb(", "«a.b(»"},
		{`a\nb`, multi, "xa\r\nby\nb", "x«a»|«b»y"},
		{`a\n`, multi, "a\nb\n", "«a»"},
		{`\Aa|b\z`, multi, "a\na\nb\nb", "«a»|«b»"},
		{`(?x) a \  b # why`, Options{}, "a b", "«a b»"},
		{`\u00e9\u{e9}\xe9\351`, Options{}, "éééé", "«éééé»"},
		{`\<a\>`, Options{}, "ba a ab", "ba «a» ab"},
		{`[a-z--[b-y]]+`, Options{}, "azb", "«az»b"},
		{`[a-c~~b-d]+`, Options{}, "adb", "«ad»b"},
		{`[^[]+`, Options{}, "a[", "«a»["},
		{`[\w-.]+`, Options{}, "a-. ", "«a-.» "},
		{`x{ 0 }|y{}`, Options{}, "x{ 0 } y{}", "«x{ 0 }» «y{}»"},
		{`(?<=é)\w+(?!.)`, Options{}, "\xffété\r\n", "\xffé«té»"},
		{`(?i)\b(\w+) \1\b`, Options{}, "the The\nthe then", "«the The»"},
		{`^(?=.*b)(?=.*a)`, Options{}, "ab\na\nb", "«»ab"},
		{`(?>a+)a`, Options{}, "aaa", ""},
	} {
		lines, occurrences := search(t, compile(t, c.opts, c.pattern).NewMatcher(t.Context()), c.text)
		var got []string
		for i, line := range lines {
			marked, pos := "", line.Start
			for _, o := range occurrences[i] {
				marked = marked + c.text[pos:o.Start] + "«" + c.text[o.Start:o.End] + "»"
				pos = o.End
			}
			got = append(got, marked+c.text[pos:line.End])
		}
		if got := strings.Join(got, "|"); got != c.want {
			t.Errorf("%q %+v on %q = %q, want %q", c.pattern, c.opts, c.text, got, c.want)
		}
	}
}

func TestSyntaxErrorsNameTheCause(t *testing.T) {
	for pattern, want := range map[string]string{
		`Open(ctx`: "missing `)` for the group at `(ctx`",
		`a)b`:      "unmatched `)` in `a)`",
		`x[0`:      "missing `]` for the class at `[0`",
		`*.go`:     "`*` has nothing before it to repeat",
		`a\`:       "the pattern ends with a lone `\\`",
		`\yz`:      "unknown escape `\\y`",
		`[z-a]`:    "the range `z-a` runs backwards",
		`a{3,2}`:   "the counts in `{3,2}` are in the wrong order",
		`a{99999}`: "the count in `{99999}` is too large",
		`\p{Nope}`: "unknown Unicode class `\\p{Nope}`",
		`[[:no:]]`: "unknown class `[:no:]`",
		`[a&&b]`:   "the class `[a&&b]` holds no character",
		`(a)\2`:    "`\\2` refers to a group that does not exist",
		`(?-u)a`:   "unsupported flag or kind of group `(?-u`",
		`\x{D800}`: "`\\x{D800}` is not a valid character code",
		"caf\xe9":  "the pattern is not valid UTF-8",
	} {
		_, err := Compile([]string{"fine", pattern}, Options{})
		if got, ok := errors.AsType[*SyntaxError](err); !ok || got.Cause.Error() != want {
			t.Errorf("%q: %v, want %s", pattern, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, pattern := range []string{`a\nb`, "a\nb", `\r\n`, `[\n]+`, `a(?=\n)`} {
		if _, err := Compile([]string{"fine", pattern}, Options{}); !errors.Is(err, ErrNeedsMultiline) {
			t.Errorf("%q: %v, want ErrNeedsMultiline", pattern, err)
		}
	}
	half := strings.Repeat("a", MaxPatternBytes/2)
	compile(t, Options{}, half, half)
	for want, patterns := range map[string][]string{
		"too long":   {half, half, "a"},
		"too big":    {`(a{1000}){1000}`},
		"no pattern": nil,
	} {
		if _, err := Compile(patterns, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRequiresIsStrong(t *testing.T) {
	for pattern, want := range map[string]string{
		`struct\s+inode_operations`: "{  [{struct  [] []} {inode_operations  [] []}] []}",
		`(?i)GetAddrInfo`:           "{getaddrinfo  [] []}",
		`(?i)kmalloc`:               "{  [] [{kmalloc  [] []} {\u212Amalloc  [] []}]}",
		`\btcp_v[46]_x`:             "{  [] [{tcp_v4_x  [] []} {tcp_v6_x  [] []}]}",
		`(?<=foo)\w+(?!bar)`:        "{foo  [] []}",
		`foo|\w`:                    "{  [] []}",
		`PM_RESUME`:                 "{pm_resume PM_RESUME [] []}",
		`P(?i)M_X`:                  "{pm_x  [] []}",
	} {
		got := fmt.Sprint(compile(t, Options{}, pattern).Requires())
		if got != want {
			t.Errorf("%q requires %s, want %s", pattern, got, want)
		}
	}
}

// Any of these would take minutes if it were quadratic.
func TestHostileTextsStayLinear(t *testing.T) {
	const n = 100_000
	run := strings.Repeat("a", n)
	random, coin := make([]byte, n), rand.New(rand.NewPCG(1, 2))
	for i := range random {
		random[i] = "ab"[coin.IntN(2)]
	}
	for _, c := range []struct {
		pattern, text string
		opts          Options
		occurrences   int
	}{
		{`(a*)*b`, "b" + run, Options{}, 1},
		{`a*b|a`, run, Options{}, n},
		{`aaa\w*\d`, run, Options{}, 0},
		{`a[ab]{20}c`, "c" + string(random), Options{}, 0},
		{`[a\n]*b|a`, strings.Repeat("a\n", n), Options{Multiline: true}, n},
	} {
		_, occurrences := search(t, compile(t, c.opts, c.pattern).NewMatcher(t.Context()), c.text)
		got := 0
		for _, line := range occurrences {
			got += len(line)
		}
		if got != c.occurrences {
			t.Errorf("%q: %d occurrences, want %d", c.pattern, got, c.occurrences)
		}
	}
}

func TestHostilePatternsCompile(t *testing.T) {
	for _, pattern := range []string{
		strings.Repeat("[[a]", 2000),
		strings.Repeat("(ab|c", 1200) + strings.Repeat(")", 1200),
		strings.Repeat("(", 2600) + "a" + strings.Repeat(")+", 2600),
	} {
		text := "ab" + strings.Repeat("a", 2000)
		p := compile(t, Options{}, pattern)
		lines, err := p.NewMatcher(t.Context()).AppendLines(nil, []byte(text), -1)
		if err != nil || len(lines) != 1 || !meets(p.Requires(), text) {
			t.Errorf("%.20q: %v, %v", pattern, lines, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	text := []byte(strings.Repeat("ab ", 1<<20))
	for _, pattern := range []string{`\w\w\w|\d`, `(\w)\1`} {
		m := compile(t, Options{}, pattern).NewMatcher(ctx)
		if _, err := m.AppendLines(nil, text, -1); !errors.Is(err, context.Canceled) {
			t.Errorf("%q: AppendLines: %v", pattern, err)
		}
		if _, err := m.Occurrences(text, []Span{{Start: 0, End: len(text)}}, -1); !errors.Is(err, context.Canceled) {
			t.Errorf("%q: Occurrences: %v", pattern, err)
		}
	}
}

func TestRunawayBacktrackingIsGivenUp(t *testing.T) {
	m := compile(t, Options{}, `^(a|aa)+\1(?!!)$`).NewMatcher(t.Context())
	if _, err := m.AppendLines(nil, []byte(strings.Repeat("a", 200)+"!"), -1); !errors.Is(err, ErrTooSlow) {
		t.Errorf("got %v, want ErrTooSlow", err)
	}
}
