package keys

// This file reads JSON and TOML.

import (
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// A tokenReader names a token by its index. A range of them is from one up to, and without, another.
type tokenReader struct {
	text   string
	tokens []lexer.Token
	keys   []Key
}

func (r *tokenReader) is(i int, text string) bool {
	return i < len(r.tokens) && r.tokens[i].Kind != lexer.String && r.text[r.tokens[i].Start:r.tokens[i].End] == text
}

// after returns the token after i, or after the group that i opens.
func (r *tokenReader) after(i int) int {
	if r.tokens[i].Kind == lexer.Open {
		return int(r.tokens[i].Match) + 1
	}
	return i + 1
}

func (r *tokenReader) bytes(from, to int) lexer.Span {
	return lexer.Span{Start: int(r.tokens[from].Start), End: int(r.tokens[to-1].End)}
}

// spelling returns a name that may have several parts, as a."b" has, without its quotes.
func (r *tokenReader) spelling(from, to int) string {
	var name strings.Builder
	for _, t := range r.tokens[from:to] {
		part, _ := unquoted(r.text[t.Start:t.End])
		name.WriteString(part)
	}
	return name.String()
}

// add records a key that starts at from, and whose value is the tokens from value up to to.
func (r *tokenReader) add(name string, from, value, to, parent, depth int) {
	key := Key{Name: name, Span: r.bytes(from, to), Parent: parent}
	_, quote := unquoted(r.text[r.tokens[from].Start:r.tokens[from].End])
	key.NameOffset, key.Head = key.Start+quote, key.Span
	hasKeys := value < to && (r.is(value, "{") || r.is(value, "[") && r.is(value+1, "{"))
	if hasKeys {
		key.Head = r.bytes(from, max(value, from+1))
	}
	r.keys = append(r.keys, key)
	if value < to && r.tokens[value].Kind == lexer.Open {
		r.group(value, len(r.keys)-1, depth+1)
	}
}

// topValues reads a JSON text, which may be several values in a row.
func (r *tokenReader) topValues() {
	for i := 0; i < len(r.tokens); i = r.after(i) {
		if r.tokens[i].Kind == lexer.Open {
			r.group(i, -1, 0)
		}
	}
}

// group reads the object or the list that opens at a token.
func (r *tokenReader) group(open, parent, depth int) {
	if depth >= maxDepth {
		return
	}
	end, index := r.after(open)-1, 0
	for from := open + 1; from < end; index++ {
		to, mark := r.entry(from, end)
		switch {
		case mark > from:
			r.add(r.spelling(from, mark), from, mark+1, to, parent, depth)
		case r.is(from, "{") && r.is(open, "["):
			r.add(itemName(index), from, from, to, parent, depth)
		}
		from = max(to, from+1)
		if r.is(to, ",") {
			from = to + 1
		}
	}
}

// entry returns the end of the entry that starts at from, and its ":" or "=",
// or 0. An entry ends at a comma, or before a line that starts another.
func (r *tokenReader) entry(from, end int) (to, mark int) {
	for to = from; to < end && !r.is(to, ","); to = r.after(to) {
		if to > from && r.tokens[to].First && r.is(to+1, ":") {
			break
		}
		if mark == 0 && (r.is(to, ":") || r.is(to, "=")) {
			mark = to
		}
	}
	return to, mark
}

// tables reads a TOML text.
func (r *tokenReader) tables() {
	table := -1
	counts := map[string]int{} // of each array of tables
	for from := 0; from < len(r.tokens); {
		to, mark := r.line(from)
		switch {
		case r.is(from, "["):
			table = r.table(from, counts)
		case mark > from:
			r.add(r.spelling(from, mark), from, mark+1, to, table, 1)
		}
		if table >= 0 {
			r.keys[table].End = r.bytes(from, to).End
		}
		from = to
	}
}

// line returns the end of the line that starts at from, with any group that it opens, and its "=" or 0.
func (r *tokenReader) line(from int) (to, mark int) {
	for to = from; to < len(r.tokens) && (to == from || !r.tokens[to].First); to = r.after(to) {
		if mark == 0 && r.is(to, "=") {
			mark = to
		}
	}
	return to, mark
}

// table records the header [a.b] or [[a.b]] at a token, and returns its index or -1.
func (r *tokenReader) table(open int, counts map[string]int) int {
	inner := open
	if r.is(open+1, "[") {
		inner++
	}
	name := r.spelling(inner+1, r.after(inner)-1)
	if name == "" {
		return -1
	}
	if inner > open {
		counts[name]++
		name += itemName(counts[name] - 1)
	}
	header := r.bytes(open, r.after(open))
	r.keys = append(r.keys, Key{Name: name, Span: header, Head: header, NameOffset: int(r.tokens[inner+1].Start), Parent: -1})
	return len(r.keys) - 1
}
