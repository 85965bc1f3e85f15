package syntax

import (
	"bytes"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// definition is a match that may become a Symbol. A node that was not captured is 0.
type definition struct {
	pattern                     int
	kind                        Kind
	node, name, container, body cst.ID
	test, prototype             bool
}

// recordDefinition lets the earliest pattern that captures a name define it.
func (x *extractor) recordDefinition(m *match) {
	d := definition{
		pattern: m.pattern, kind: Kind(m.kind),
		node: m.nodes[slotDefinition], name: m.nodes[slotName], container: m.nodes[slotContainer], body: m.nodes[slotBody],
		test: m.has(slotTest) || Kind(m.kind) == KindTest, prototype: m.has(slotPrototype),
	}
	if i, ok := x.definitionOf[d.name]; !ok {
		x.definitionOf[d.name] = len(x.definitions)
		x.definitions = append(x.definitions, d)
	} else if d.pattern < x.definitions[i].pattern {
		x.definitions[i] = d
	}
}

func (x *extractor) buildSymbols(ctx context.Context) error {
	symbols := make([]Symbol, 0, len(x.definitions))
	for i := range x.definitions {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		d := &x.definitions[i]
		if d.kind != KindTest && d.kind != KindImpl {
			x.roles[d.name] |= RoleDeclaration
		}
		if x.isLocal(d) {
			continue
		}
		s := x.symbol(d)
		if s.Name == "" || s.Name == "_" && s.Kind.isValue() {
			continue
		}
		if x.roles[d.name].Has(RoleDeclaration) {
			x.roles[d.name] |= flagSymbol
		}
		symbols = append(symbols, s)
	}
	slices.SortFunc(symbols, byPosition)
	// "typedef struct a {...} a;" is one symbol.
	symbols = slices.CompactFunc(symbols, func(a, b Symbol) bool {
		return a.Start == b.Start && a.End == b.End && a.Name == b.Name && a.Kind.IsType()
	})
	nest(symbols)
	for i := range symbols {
		s := &symbols[i]
		if s.Kind == KindFunction && s.Parent >= 0 {
			k := symbols[s.Parent].Kind
			if k.IsType() || k == KindImpl {
				s.Kind = KindMethod
			}
		}
	}
	if len(symbols) < cap(symbols) {
		symbols = slices.Clone(symbols)
	}
	x.facts.Symbols = symbols
	return nil
}

// isLocal reports whether d is a value, or only a declaration, in a function.
// The methods that a named type declares are not, wherever the type is.
func (x *extractor) isLocal(d *definition) bool {
	if !d.kind.isValue() && !d.prototype {
		return false
	}
	fn, ok := x.facts.FunctionAt(int(x.Nodes[d.name].Start))
	if !ok || fn.Start >= int(x.Nodes[d.node].Start) {
		return false
	}
	return !d.prototype || !x.isInTypeWithin(d.node, fn)
}

// isInTypeWithin reports whether a node is part of a named type that a function defines.
func (x *extractor) isInTypeWithin(n cst.ID, fn Function) bool {
	for ; n != cst.None && int(x.Nodes[n].Start) > fn.Start; n = x.Nodes[n].Parent {
		for child := range x.Children(n) {
			i, isName := x.definitionOf[child]
			if isName && x.definitions[i].node == n && x.definitions[i].kind.IsType() {
				return true
			}
		}
	}
	return false
}

func (x *extractor) symbol(d *definition) Symbol {
	outer := d.node
	for p := x.Nodes[outer].Parent; p != cst.None && x.marks[p]&markWrapper != 0 && x.isOnlyOfKind(outer); p = x.Nodes[p].Parent {
		outer = p
	}
	own := x.span(outer)
	own.End = min(own.End, x.lines.span(x.Text, x.lastCodeLine(outer)).End)
	// Take back a leading macro that was blanked.
	lineStart := x.lines[x.lines.lineAt(own.Start)-1]
	if x.isBlank(lineStart, own.Start) {
		own.Start -= len(bytes.TrimLeft(x.Text[lineStart:own.Start], " \t"))
	}
	name := x.span(d.name)
	s := Symbol{
		Name: x.label(d.name), Kind: d.kind,
		Signature: x.signature(d, own), HeadStart: own.Start, HeadEnd: x.signatureEnd(d, own),
		Start: x.withPreamble(own.Start), End: own.End, NameOffset: name.Start, Line: x.lines.lineAt(name.Start),
		Test: d.test, Prototype: d.prototype,
	}
	first := x.Text[name.Start:name.End]
	if len(unquote(first)) < len(first) {
		s.NameOffset++
	}
	if d.container != 0 {
		s.Container = strings.Join(SplitName(x.label(d.container)), ".")
		if s.Kind == KindFunction && !s.Test {
			s.Kind = KindMethod
		}
	}
	if strings.HasPrefix(s.Name, "operator ") && d.kind == KindFunction {
		s.Name, _, _ = strings.Cut(s.Name, "(") // The node of a C++ conversion includes its parameters.
	}
	lines := x.lineRange(Span{Start: s.Start, End: s.End})
	s.StartLine, s.EndLine = lines.Start, lines.End
	return s
}

// lastCodeLine returns where n ends without the comments that Python's grammar
// counts as the end of a block.
func (x *extractor) lastCodeLine(n cst.ID) int {
	last := x.Nodes[n].After - 1
	if x.roles[last] != RoleComment {
		last = n
	}
	for last > n && x.roles[last] == RoleComment {
		last--
	}
	return x.lineRange(x.span(last)).End
}

// isOnlyOfKind reports whether no sibling of n has its kind, as the two in
// "const a = 1, b = 2" do.
func (x *extractor) isOnlyOfKind(n cst.ID) bool {
	for c := range x.Children(x.Nodes[n].Parent) {
		if c != n && x.Nodes[c].Kind == x.Nodes[n].Kind {
			return false
		}
	}
	return true
}

// preambleFrom returns the index of the first preamble that starts at or after offset.
func (x *extractor) preambleFrom(offset int) int {
	return sort.Search(len(x.preambles), func(i int) bool { return x.preambles[i].Start >= offset })
}

// withPreamble moves start back over the comments and attributes that lead up
// to it with no blank line between, leaving out any that trail other code.
func (x *extractor) withPreamble(start int) int {
	at := start
	for i := x.preambleFrom(start) - 1; i >= 0 && x.preambles[i].End <= at; i-- {
		p := x.preambles[i]
		if !x.isBlank(p.End, at) || x.hasEmptyLine(p.End, at) {
			break
		}
		at = p.Start
		lineStart := x.lines[x.lines.lineAt(at)-1]
		if trimEnd(x.Text, Span{Start: lineStart, End: at}).End == lineStart {
			start = at
		}
	}
	return start
}

// isBlank reports whether the grammar saw only white space in a range.
func (x *extractor) isBlank(start, end int) bool {
	return trimEnd(x.parsed.Prepared, Span{Start: start, End: end}).End == start
}

// hasEmptyLine reports whether one lies between the lines of two offsets.
func (x *extractor) hasEmptyLine(start, end int) bool {
	for n, last := x.lines.lineAt(start)+1, x.lines.lineAt(end); n < last; n++ {
		s := x.lines.span(x.Text, n)
		if trimEnd(x.Text, s).End == s.Start {
			return true
		}
	}
	return false
}

// signature returns the text of a definition before its body, without comments
// and attributes.
func (x *extractor) signature(d *definition, own Span) string {
	end := x.signatureEnd(d, own)
	var buffer [2 * maxLabel]byte
	head, at := buffer[:0], own.Start
	keep := func(to int) {
		for line := range bytes.Lines(x.Text[at:min(to, at+8*maxLabel)]) {
			// A whole line that the grammar did not see is an #if or the like.
			if at == own.Start || x.Text[at-1] != '\n' || line[len(line)-1] != '\n' || !x.isBlank(at, at+len(line)) {
				head = append(head, line...)
			}
			at += len(line)
		}
	}
	for i := x.preambleFrom(at); i < len(x.preambles) && x.preambles[i].End <= end && len(head) < 8*maxLabel; i++ {
		keep(x.preambles[i].Start)
		at = x.preambles[i].End
	}
	keep(end)
	text := label(head)
	if bytes.IndexByte(head, '\n') >= 0 {
		for _, pair := range [...][2]string{{"( ", "("}, {", )", ")"}, {" )", ")"}, {` \ `, " "}} {
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
	}
	text = strings.TrimRight(text, ` {;:,\`)
	if d.kind.isValue() {
		text = strings.TrimRight(text, " =([")
	} else if d.kind == KindType {
		text = strings.TrimRight(text, " <")
	}
	if int(x.Nodes[d.name].Start) > end { // typedef struct {...} name;
		return label([]byte(text + " {…} " + x.label(d.name)))
	}
	return strings.TrimSuffix(text, " =")
}

func (x *extractor) signatureEnd(d *definition, own Span) int {
	body := d.body
	if field, ok := x.grammar.Fields["body"]; ok && body == 0 {
		for c := range x.Children(d.node) {
			if x.Nodes[c].Field == field {
				body = c
				break
			}
		}
	}
	if body != 0 {
		return min(own.End, max(own.Start, int(x.Nodes[body].Start)))
	}
	// With no body, stop at the end of the name's line, or of the parameters.
	depth := 0
	from := min(own.End, max(own.Start, int(x.Nodes[d.name].End)))
	for i := from; i < own.End; i++ {
		c := x.Text[i]
		switch {
		case c == '(' && !d.kind.isValue():
			depth++
		case c == ')':
			depth--
		case c == '\n' && depth <= 0, i > from+8*maxLabel:
			return i
		}
	}
	return own.End
}
