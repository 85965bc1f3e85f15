// Package cprep rewrites C and C++ so that a grammar can parse it without a
// preprocessor. It blanks conditionals and the macros that only annotate, and
// never moves a byte, so offsets in the result are offsets in the original.
package cprep

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/offsets"
)

// Span is a half-open range of bytes.
type Span = offsets.Span

// token is a token outside comments and directives.
type token struct {
	start, end int32
	kind       Kind
	// gap says that a blank line or a directive comes before the token. In a
	// text that was already rewritten, any line end counts.
	gap bool
}

type rewriter struct {
	text, out []byte
	cpp       bool
	tokens    []token
	hidden    []Span
	// conditionals holds, for each open #if, the first token of each branch.
	conditionals [][]int
}

// Rewrite returns the text to parse, and the tokens that it blanked because
// they are an alternative to the code before them.
func Rewrite(text []byte, cpp bool) (out []byte, hidden []Span) {
	r := &rewriter{text: text, out: bytes.Clone(text), cpp: cpp, tokens: make([]token, 0, len(text)/6)}
	newlines := 1
	for at := 0; at < len(text); {
		kind, end := Next(text, at)
		switch {
		case text[at] == '\n':
			newlines++
		case text[at] == '#' && newlines > 0:
			end = r.directive(at)
			newlines = 2
		case kind == Word && text[end-1] == 'R' && end-at <= 3 && end < len(text) && text[end] == '"':
			kind, end = String, rawStringEnd(text, end)
			fallthrough
		case kind != Space && kind != Comment:
			r.tokens = append(r.tokens, token{int32(at), int32(end), kind, newlines > 1})
			newlines = 0
		}
		at = end
	}
	r.hideMacros()
	return r.out, r.hidden
}

func rawStringEnd(text []byte, quote int) int {
	const longestDelimiter = 16
	open := bytes.IndexByte(text[quote:min(len(text), quote+longestDelimiter+2)], '(')
	if open < 0 {
		_, end := Next(text, quote)
		return end
	}
	closing := []byte(")" + string(text[quote+1:quote+open]) + `"`)
	n := bytes.Index(text[quote:], closing)
	if n >= 0 {
		return quote + n + len(closing)
	}
	return len(text)
}

func (r *rewriter) fill(start, end int, with byte) {
	for i := start; i < end; i++ {
		r.out[i] = with
	}
}

// directive handles the line that starts at a '#', and returns its end.
func (r *rewriter) directive(start int) int {
	var name []byte
	var comments []Span // after the last other token
	blank := false
	at := start + 1
	for at < len(r.text) && r.text[at] != '\n' {
		kind, end := Next(r.text, at)
		switch {
		case kind == Comment:
			comments = append(comments, Span{Start: at, End: end})
		case kind == Space && end == at+1:
		case name == nil:
			name = r.text[at:end]
			blank = r.conditional(name) || string(name) == "pragma"
			if blank {
				r.fill(start, end, ' ')
			}
		case blank:
			r.fill(at, end, ' ')
		default:
			// The grammar takes a comment for the end of a macro.
			for _, c := range comments {
				r.fill(c.Start, c.End, '_')
			}
			comments = comments[:0]
			if ascii.IsWord(r.text[at-1]) && bytes.HasPrefix(r.text[at:], []byte("...")) {
				end = at + len("...") // GNU's named variadic parameter
				r.fill(at, end, ' ')
			}
		}
		at = end
	}
	// It also takes a // comment for a part of one.
	n := len(comments)
	if n > 0 && r.text[comments[n-1].Start+1] == '/' {
		c := comments[n-1]
		if r.text[c.End-1] == '\r' {
			c.End--
		}
		if c.End-c.Start >= len("/**/") {
			r.fill(c.Start, c.End, '*')
			r.out[c.Start], r.out[c.End-1] = '/', '/'
		}
	}
	return at
}

// conditional tracks #if and its kin, and reports whether name is one of them.
func (r *rewriter) conditional(name []byte) bool {
	last := len(r.conditionals) - 1
	switch string(name) {
	case "if", "ifdef", "ifndef":
		r.conditionals = append(r.conditionals, []int{len(r.tokens)})
	case "elif", "elifdef", "elifndef", "else":
		if last >= 0 {
			r.conditionals[last] = append(r.conditionals[last], len(r.tokens))
		}
	case "endif":
		if last >= 0 {
			r.chooseBranches(r.conditionals[last])
			r.conditionals = r.conditionals[:last]
		}
	default:
		return false
	}
	return true
}

// chooseBranches keeps every branch if they can follow one another, and only
// the first if they are alternative parts of one construct.
func (r *rewriter) chooseBranches(starts []int) {
	// Deep nesting would make this quadratic.
	const deepest = 64
	if len(starts) < 2 || len(r.conditionals) > deepest || r.isWhole(starts[0], starts[1]) {
		return
	}
	for _, t := range r.tokens[starts[1]:] {
		r.fill(int(t.start), int(t.end), ' ')
		r.hidden = append(r.hidden, Span{Start: int(t.start), End: int(t.end)})
	}
	r.tokens = r.tokens[:starts[1]]
}

// isWhole reports whether tokens[from:to] are whole statements or list items.
func (r *rewriter) isWhole(from, to int) bool {
	depth := 0
	for i := from; i < to; i++ {
		switch r.char(i) {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth < 0 {
			return false // it closes what it did not open
		}
	}
	before, last := r.char(from-1), r.char(to-1)
	// Where the first branch only ends a statement, a second has nothing to end.
	continues := string(r.word(from-1)) == "do" || string(r.word(from)) == "else" ||
		before == '=' || before == ',' && last != ','
	return from == to || depth == 0 && !continues && (isOneOf(last, ";},:") || r.isMacroCall(from, to))
}

func (r *rewriter) isMacroCall(from, to int) bool {
	return isCapitals(r.word(from)) && r.char(from+1) == '(' && r.char(to-1) == ')' && r.char(from-1) != '('
}

// char returns the punctuation at a token, or 0.
func (r *rewriter) char(i int) byte {
	if i < 0 || i >= len(r.tokens) || r.tokens[i].kind != Other {
		return 0
	}
	return r.text[r.tokens[i].start]
}

// word returns the identifier or keyword at a token, or nil.
func (r *rewriter) word(i int) []byte {
	if i < 0 || i >= len(r.tokens) || r.tokens[i].kind != Word || r.text[r.tokens[i].start] <= '9' {
		return nil
	}
	return r.text[r.tokens[i].start:r.tokens[i].end]
}
