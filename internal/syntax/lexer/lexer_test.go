package lexer

import (
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
)

// spell writes tokens with spaces between, and an empty bracket as ‹ or ›.
func spell(text string, tokens []Token) string {
	var words []string
	for _, t := range tokens {
		switch {
		case t.Start < t.End:
			words = append(words, text[t.Start:t.End])
		case t.Kind == Open:
			words = append(words, "‹")
		default:
			words = append(words, "›")
		}
	}
	return strings.Join(words, " ")
}

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		language   lang.ID
		text, want string
		flaws      int
	}{
		{lang.Swift, `"a\(f(x))b" /* a /* b */ c */ d`, `"a\( ‹ f ( x ) › )b" d`, 0},
		{lang.CSharp, `$@"{{""{a:N2}" List<List<int>>`, `$@"{{""{ ‹ a › :N2}" List < List < int > >`, 0},
		{lang.Rust, `&'a r#"""# '"'`, `& 'a r#"""# '"'`, 0},
		{lang.JavaScript, "a / b / c(/[/)]/)", "a / b / c ( /[/)]/ )", 0},
		{lang.Ruby, "a if b\nwhile c do end", "a if b while c do end", 0},
		// A bracket that is missing, or is one too many, is found by indentation.
		{lang.CSharp, "a {\n  b {\n    c\n  d\n}", "a { b { c › d }", 1},
		{lang.CSharp, "a {\n  b(\n}\nc", "a { b ( › } c", 1},
		{lang.CSharp, "a {\n    }\n  b\n}", "a { } b }", 1},
		{lang.CSharp, "a(\"b\nc", "a ( \"b › c", 2},
	} {
		file := For(c.language).Scan(c.text)
		if got := spell(c.text, file.Tokens); got != c.want || len(file.Flaws) != c.flaws {
			t.Errorf("%q:\n got %s, with %d flaws\nwant %s, with %d", c.text, got, len(file.Flaws), c.want, c.flaws)
		}
		for i, token := range file.Tokens {
			isBracket := token.Kind == Open || token.Kind == Close
			if isBracket && (int(token.Match) == i || int(file.Tokens[token.Match].Match) != i) {
				t.Errorf("%q: token %d has no match", c.text, i)
			}
		}
	}
}
