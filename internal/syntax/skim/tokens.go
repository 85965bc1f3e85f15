package skim

import (
	"iter"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// A reader reads one text. It names a token by its index, and an index outside
// the text gives a token that is nothing.
type reader struct {
	*dialect
	File
	source string
	tokens []lexer.Token
	roles  []Role // of each token
	depth  int

	// documented is the last token for which a doc comment was sought, and docStart the answer.
	documented, docStart int
}

// A span is a half-open range of tokens. It never splits a pair of brackets.
type span struct{ from, to int }

func one(i int) span { return span{i, i + 1} }

func (r *reader) token(i int) lexer.Token {
	r.Steps++
	if i < 0 || i >= len(r.tokens) {
		return lexer.Token{}
	}
	return r.tokens[i]
}

// text returns a token's text. For a string it is a quote, so that no string passes for code.
func (r *reader) text(i int) string {
	t := r.token(i)
	if t.Kind == lexer.String {
		return `"`
	}
	return r.source[t.Start:t.End]
}

// is reports whether a token's text is one of some.
func (r *reader) is(i int, texts ...string) bool { return slices.Contains(texts, r.text(i)) }

func (r *reader) isWord(i int) bool   { return r.token(i).Kind == lexer.Word }
func (r *reader) isString(i int) bool { return r.token(i).Kind == lexer.String }
func (r *reader) isPunct(i int) bool  { return r.token(i).Kind == lexer.Punct }
func (r *reader) isOpen(i int) bool   { return r.token(i).Kind == lexer.Open }

// startsLine reports whether a token is the first on its line.
func (r *reader) startsLine(i int) bool { return r.token(i).First }

// touches reports whether nothing lies between a token and the one before it.
func (r *reader) touches(i int) bool { return r.token(i-1).End == r.token(i).Start }

// isMember reports whether a token follows a dot, or what the language has for one.
func (r *reader) isMember(i int) bool {
	return r.is(i-1, ".", "?.", "::") || r.is(i-1, "->") && r.touches(i)
}

// isName reports whether a token is a word that is no keyword.
func (r *reader) isName(i int) bool {
	return r.isWord(i) && (!r.keywords[r.text(i)] || r.isMember(i))
}

// isCapital reports whether a token starts with a capital letter.
func (r *reader) isCapital(i int) bool {
	text := r.text(i)
	return text != "" && ascii.IsUpper(text[0])
}

// isShouted reports whether a token is a word in capitals, as a constant or a macro is.
func (r *reader) isShouted(i int) bool {
	text := strings.TrimLeft(r.text(i), "_")
	return r.isWord(i) && len(text) > 1 && text[0] <= 'Z' && text == strings.ToUpper(text)
}

// after returns the token after i, or after the group that i opens.
func (r *reader) after(i int) int {
	t := r.token(i)
	if t.Kind == lexer.Open {
		return int(t.Match) + 1
	}
	return i + 1
}

// before returns the token before i, or the opening of the group that closes there.
func (r *reader) before(i int) int {
	t := r.token(i - 1)
	if t.Kind == lexer.Close {
		return int(t.Match)
	}
	return i - 1
}

// inside returns what lies between the bracket at i and its match.
func (r *reader) inside(i int) span { return span{i + 1, r.after(i) - 1} }

// each yields the tokens of a span that are in no group within it, with each group's opening.
func (r *reader) each(s span) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := s.from; i < s.to && yield(i); {
			i = r.after(i)
		}
	}
}

// find returns the first of each's tokens that has one of the texts, or the span's end.
func (r *reader) find(s span, texts ...string) int {
	for i := range r.each(s) {
		if r.is(i, texts...) {
			return i
		}
	}
	return s.to
}

// boundaryAt returns the first token from i on that is in no group within a span.
func (r *reader) boundaryAt(s span, i int) int {
	for j := range r.each(s) {
		if j >= i {
			return j
		}
	}
	return s.to
}

// has reports whether find would find a token.
func (r *reader) has(s span, texts ...string) bool { return r.find(s, texts...) < s.to }

// items yields the parts of a span between its commas, leaving out any that are empty.
func (r *reader) items(s span) iter.Seq[span] {
	return func(yield func(span) bool) {
		from := s.from
		for i := s.from; i < s.to; {
			if !r.is(i, ",") {
				i = max(r.after(i), r.afterAngles(i, s.to))
				continue
			}
			if from < i && !yield(span{from, i}) {
				return
			}
			i++
			from = i
		}
		if from < s.to {
			yield(span{from, s.to})
		}
	}
}

// afterAngles returns the token after the type arguments <...> at i, or i if there are none.
func (r *reader) afterAngles(i, to int) int {
	const longest = 96
	if r.typeArguments != "<" || !r.is(i, "<") {
		return i
	}
	depth := 0
	for j, n := i, 0; j < to && n < longest; j, n = r.after(j), n+1 {
		switch r.text(j) {
		case "<":
			depth++
		case ">":
			depth--
			if depth == 0 {
				return j + 1
			}
		case ",", ".", "?", "?.", "*", "&", "::", ":", "...", "->", "=>", "|", "!", "=", "+", "@", "~":
		default:
			if r.isPunct(j) {
				return i
			}
		}
	}
	return i
}

// afterTypeArguments is afterAngles for whichever bracket the language uses.
func (r *reader) afterTypeArguments(i, to int) int {
	if r.typeArguments == "[" && i < to && r.is(i, "[") {
		return r.after(i)
	}
	return r.afterAngles(i, to)
}

// dotted returns the qualified name that starts at i, such as a.b.c. It is empty if i is no word.
func (r *reader) dotted(i, to int) span {
	if i >= to || !r.isWord(i) {
		return span{i, i}
	}
	end := i + 1
	for end+1 < to && r.is(end, ".", "::") && r.isWord(end+1) {
		end += 2
	}
	return span{i, end}
}

// bytes returns the text that a span of tokens covers.
func (r *reader) bytes(s span) lexer.Span {
	start := int(r.token(s.from).Start)
	if s.to <= s.from {
		return lexer.Span{Start: start, End: start}
	}
	return lexer.Span{Start: start, End: int(r.token(s.to - 1).End)}
}

// spelling returns a span of tokens as it is written.
func (r *reader) spelling(s span) string {
	b := r.bytes(s)
	return r.source[b.Start:b.End]
}

// literal returns the text in the quotes at i. It fails if that is no string, or has holes.
func (r *reader) literal(i int) (text string, ok bool) {
	if !r.isString(i) || r.touches(i+1) && r.token(i+1).Kind != lexer.Punct && r.token(i+1).Kind != lexer.Close {
		return "", false
	}
	return strings.Trim(r.spelling(one(i)), "\"'`"), true
}

// afterString returns the token after the string at i, with its holes.
func (r *reader) afterString(i, to int) int {
	for i++; i < to && r.touches(i) && (r.isString(i) || r.isWord(i) || r.text(i) == ""); {
		i = r.after(i)
	}
	return i
}

// mark gives a role to the tokens of a span.
func (r *reader) mark(s span, role Role) {
	for i := s.from; i < s.to; i++ {
		r.roles[i] = role
	}
}

// markName gives a role to a token that is a word and has none.
func (r *reader) markName(i int, role Role) {
	if r.isWord(i) && r.roles[i] == 0 && (r.text(i) != "_" || role == RoleCall) {
		r.roles[i] = role
	}
}
