package fold

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// Bodies returns, in order, the insides of the blocks that look like a function's
// body or a variable's table, and that are not needed. Every head is kept. Only
// a parse can tell whether the look was right. Where blocks are sealed, it also
// returns the blocks and statements of a needed body that what is needed cannot see.
func Bodies(language lang.ID, text []byte, needs func(Span) bool) (found Folds) {
	l := newLayout(language, text, Span{End: len(text)})
	defer l.release()
	sealedBlocks := lang.ByID(language).SealedBlocks
	unseen := map[int]int{} // the first line of each run of such statements, and the line after it
	for i := 0; i < len(l.lines); i++ {
		if after, ok := unseen[i]; ok {
			found = append(found, Fold{Span: l.span(i, after)})
			i = after - 1
			continue
		}
		inside, whole, ok := l.block(i)
		// A raw string that reaches the margin hides the body around a block, so indentation alone counts.
		isInner := sealedBlocks && l.lines[i].Indent > 0
		if !ok || !isInner && !l.opensBody(i) || isInner && (l.opensType(i) || l.mayJoinLineBefore(i)) {
			continue
		}
		next, isNeeded := l.lines[i].Next, needs(whole)
		switch {
		case isNeeded && sealedBlocks && l.lines[i].Indent < deepestFold*grammar.TabWidth:
			if isClosed(l.at(inside.Span)) {
				l.addUnseen(unseen, i+1, next, needs)
			}
			continue
		case !isNeeded && !l.declaresType(i+1, next) && isClosed(l.at(inside.Span)):
			found = append(found, inside)
		}
		i = next - 1
	}
	return found
}

// opensBody reports whether a line that opens a block looks like the end of a function's head, or the start of a table.
func (l *layout) opensBody(i int) bool {
	head := l.head(i)
	isTable := bytes.HasSuffix(head, []byte("=")) || string(head) == "}" ||
		bytes.Contains(head, []byte(" = ")) && !bytes.HasPrefix(head, []byte("type "))
	return !l.opensType(i) && (isTable || bytes.IndexByte(head, ')') >= 0)
}

// opensType reports whether a line that opens a block looks like the start of a type with no name.
func (l *layout) opensType(i int) bool {
	return bytes.HasSuffix(l.head(i), []byte("struct")) || bytes.HasSuffix(l.head(i), []byte("interface"))
}

// mayJoinLineBefore reports whether a line opens a bare block which, with little
// left in it, a grammar could read as a literal of the name that ends the line before.
func (l *layout) mayJoinLineBefore(i int) bool {
	if i == 0 || string(l.line(i)) != "{" {
		return false
	}
	return !bytes.HasSuffix(l.line(i-1), []byte(",")) && !bytes.HasSuffix(l.line(i-1), []byte("{"))
}

// head returns what stands before the brace with which a line opens a block.
func (l *layout) head(i int) []byte {
	if string(l.line(i)) == "{" && i > 0 {
		i--
	}
	return bytes.TrimRight(l.line(i), " {")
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
