package fold

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/lang"
)

// Bodies returns, in order, the insides of the blocks that look like a function's
// body or a variable's table, and that are not needed. Every head is kept. Only
// a parse can tell whether the look was right.
func Bodies(language lang.ID, text []byte, needs func(Span) bool) (found Folds) {
	l := newLayout(language, text)
	for i := 0; i < len(l.lines); i++ {
		inside, whole, ok := l.block(i)
		if !ok || !l.opensBody(i) {
			continue
		}
		if !needs(whole) && !l.declaresType(i+1, l.lines[i].Next) && isClosed(l.at(inside.Span)) {
			found = append(found, inside)
		}
		i = l.lines[i].Next - 1
	}
	return found
}

// opensBody reports whether a line that opens a block looks like the end of a function's head, or the start of a table.
func (l *layout) opensBody(i int) bool {
	head := l.line(i)
	if string(head) == "{" && i > 0 {
		head = l.line(i - 1)
	}
	head = bytes.TrimRight(head, " {")
	isTable := bytes.HasSuffix(head, []byte("=")) || string(head) == "}"
	isType := bytes.HasSuffix(head, []byte("struct")) || bytes.HasSuffix(head, []byte("interface"))
	return isTable || !isType && bytes.IndexByte(head, ')') >= 0
}

// declaresType reports whether one of lines[from:to] looks like the start of a
// local type, which may be the subtype of one outside.
func (l *layout) declaresType(from, to int) bool {
	for i := from; i < to; i++ {
		word, rest, _ := bytes.Cut(l.line(i), []byte(" "))
		switch string(word) {
		case "type", "impl", "class":
			return true
		case "struct":
			if bytes.Contains(rest, []byte(" : ")) {
				return true
			}
		}
		if bytes.HasPrefix(word, []byte("impl<")) {
			return true
		}
	}
	return false
}
