package syntax

import (
	"bytes"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// A bracket left open while typing makes the grammar swallow or drop the
// definitions after it. Indentation tells which bracket it is.

// bracket is an opening bracket.
type bracket struct {
	offset int
	parent int // index of the bracket around it, or -1
	// indent is that of its statement, and closerIndent that of the closer that
	// pairs with it, or -1 if that does not start a line.
	indent, closerIndent int
}

// repair returns a copy of the prepared text in which the unclosed bracket is
// closed or blanked, and the text that is at fault. It returns nil if all
// brackets are closed.
func (x *extractor) repair() (repaired []byte, fault span) {
	b, ok := x.unclosedBracket()
	if !ok {
		return nil, span{}
	}
	repaired = bytes.Clone(x.prepared)
	line := x.lines.lineAt(b.offset)
	if x.Text[b.offset] != '{' {
		fault = x.lines.span(x.Text, line)
		copy(repaired[fault.start:], bytes.Repeat([]byte(" "), fault.end-fault.start))
		return repaired, fault
	}
	for n := line + 1; n <= len(x.lines); n++ {
		if s := x.lines.span(x.Text, n); x.isBlank(s.start, s.end) {
			continue
		} else if x.indentOf(n) <= b.indent {
			break
		}
		line = n
	}
	end := x.lines.span(x.Text, line).end
	if end == len(repaired) {
		return nil, span{}
	}
	repaired[end] = '}'
	return repaired, span{b.offset, b.offset + 1}
}

func (x *extractor) indentOf(line int) int {
	s := x.lines.span(x.Text, line)
	return s.end - s.start - len(bytes.TrimLeft(x.Text[s.start:s.end], " \t"))
}

func (x *extractor) unclosedBracket() (bracket, bool) {
	const openers, closers = "([{", ")]}"
	var brackets []bracket
	open, lineEnd, indent := -1, -1, 0
	for i := range x.Nodes {
		node := &x.Nodes[i]
		if node.Named || node.Start == node.End || !x.IsLeaf(cst.ID(i)) {
			continue
		}
		at := int(node.End) - 1
		startsLine := false
		if at > lineEnd {
			line := x.lines.lineAt(at)
			s := x.lines.span(x.Text, line)
			lineEnd, indent = s.end, x.indentOf(line)
			startsLine = at == s.start+indent
		}
		if strings.IndexByte(openers, x.prepared[at]) >= 0 {
			brackets = append(brackets, bracket{at, open, indent, -1})
			open = len(brackets) - 1
		} else if k := strings.IndexByte(closers, x.prepared[at]); k >= 0 && open >= 0 {
			b := &brackets[open]
			if x.prepared[b.offset] != openers[k] {
				break
			}
			if startsLine {
				b.closerIndent = indent
			}
			open, indent = b.parent, min(indent, b.indent)
		}
	}
	if open < 0 {
		return bracket{}, false
	}
	// An inner bracket may have taken this one's closer, and so on inwards.
	for i := open + 1; i < len(brackets); i++ {
		if b := brackets[i]; b.parent == open && b.closerIndent == brackets[open].indent && b.indent > b.closerIndent {
			open = i
		}
	}
	return brackets[open], true
}
