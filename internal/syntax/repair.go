package syntax

import (
	"bytes"
	"context"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// readBest reads a tree. If that has errors, it also tries closing a bracket
// that was left open, and leaving out the pieces that do not parse. The reading
// that finds the most symbols wins.
func (r *reader) readBest(ctx context.Context, tree *grammar.Tree) (*extractor, error) {
	best, err := r.read(ctx, tree)
	if err != nil || len(tree.Errors) == 0 {
		return best, err
	}
	// consider keeps the reading of another tree if it has at least some more symbols.
	consider := func(tree *grammar.Tree, more int) error {
		x, err := r.read(ctx, tree)
		if err == nil && len(x.facts.Symbols) >= len(best.facts.Symbols)+more {
			best = x
		}
		return err
	}

	changed, fault := best.repair()
	if changed != nil {
		repaired, err := r.grammar.Reparse(ctx, tree, changed, fault)
		if err != nil {
			return nil, err
		}
		if err := consider(repaired, 0); err != nil {
			return nil, err
		}
	}

	isolated, err := r.grammar.Isolate(ctx, best.parsed)
	if err != nil || isolated == nil {
		return best, err
	}
	err = consider(isolated, 1)
	return best, err
}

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
func (x *extractor) repair() (repaired []byte, fault Span) {
	b, ok := x.unclosedBracket()
	if !ok {
		return nil, Span{}
	}
	repaired = bytes.Clone(x.parsed.Prepared)
	line := x.lines.lineAt(b.offset)
	if x.Text[b.offset] != '{' {
		fault = x.lines.span(x.Text, line)
		copy(repaired[fault.Start:], bytes.Repeat([]byte(" "), fault.End-fault.Start))
		return repaired, fault
	}
	// The block ends with the last line that is indented more than its statement.
	for n := line + 1; n <= len(x.lines); n++ {
		s := x.lines.span(x.Text, n)
		if x.isBlank(s.Start, s.End) {
			continue
		}
		if x.indentOf(n) <= b.indent {
			break
		}
		line = n
	}
	end := x.lines.span(x.Text, line).End
	if end == len(repaired) {
		return nil, Span{}
	}
	repaired[end] = '}'
	return repaired, Span{Start: b.offset, End: b.offset + 1}
}

func (x *extractor) indentOf(line int) int {
	s := x.lines.span(x.Text, line)
	return s.End - s.Start - len(bytes.TrimLeft(x.Text[s.Start:s.End], " \t"))
}

// unclosedBracket pairs the tree's brackets, and returns the one that is left open.
func (x *extractor) unclosedBracket() (bracket, bool) {
	const openers, closers = "([{", ")]}"
	text := x.parsed.Prepared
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
			lineEnd, indent = s.End, x.indentOf(line)
			startsLine = at == s.Start+indent
		}
		if strings.IndexByte(openers, text[at]) >= 0 {
			brackets = append(brackets, bracket{at, open, indent, -1})
			open = len(brackets) - 1
			continue
		}
		kind := strings.IndexByte(closers, text[at])
		if kind < 0 || open < 0 {
			continue
		}
		b := &brackets[open]
		if text[b.offset] != openers[kind] {
			break
		}
		if startsLine {
			b.closerIndent = indent
		}
		open, indent = b.parent, min(indent, b.indent)
	}
	if open < 0 {
		return bracket{}, false
	}
	// An inner bracket may have taken this one's closer, and so on inwards.
	for i := open + 1; i < len(brackets); i++ {
		b := brackets[i]
		if b.parent == open && b.closerIndent == brackets[open].indent && b.indent > b.closerIndent {
			open = i
		}
	}
	return brackets[open], true
}
