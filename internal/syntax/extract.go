package syntax

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/treequery"
)

// mark records what the query said about a node, besides its role.
type mark uint8

const (
	markWrapper mark = 1 << iota
	markAttribute
	markFunction
	markTokens
	markFirstWord
)

// match holds the captures of one match of a pattern.
type match struct {
	pattern int
	filled  uint32 // a bit for each slot
	nodes   [slotCount]cst.ID
	kind    string
}

func (m *match) has(s slot) bool { return m.filled&(1<<s) != 0 }

// extractor turns the matches in one tree into facts.
type extractor struct {
	*reader
	*cst.Tree
	facts *Facts
	lines lineTable
	// parsed is the tree with the account of how it was parsed.
	parsed *grammar.Tree

	roles []Role // by node
	marks []mark // by node

	definitions  []definition
	definitionOf map[cst.ID]int // by name node
	doubts       []doubt
	// preambles are the comments and attributes, in order, none inside another.
	preambles []Span

	importOf map[cst.ID]importClaim // by the path's last node
	exportOf map[cst.ID]bool
}

func extract(ctx context.Context, name lang.ID, text []byte) (*Facts, error) {
	r, err := readerFor(name)
	if err != nil {
		return nil, err
	}
	tree, err := r.grammar.Parse(ctx, text)
	if err != nil {
		return nil, err
	}
	x, err := r.readBest(ctx, tree)
	if err != nil {
		return nil, err
	}
	return x.facts, nil
}

// read finds the facts in a tree.
func (r *reader) read(ctx context.Context, parsed *grammar.Tree) (*extractor, error) {
	tree, text := parsed.Tree, parsed.Text
	x := &extractor{
		reader: r, Tree: tree,
		facts:        &Facts{Language: r.name, Method: MethodTreeSitter, source: source{r, parsed}},
		parsed:       parsed,
		lines:        newLineTable(text),
		roles:        make([]Role, len(tree.Nodes)),
		marks:        make([]mark, len(tree.Nodes)),
		definitionOf: map[cst.ID]int{},
		importOf:     map[cst.ID]importClaim{},
		exportOf:     map[cst.ID]bool{},
	}
	if err := r.query.Run(ctx, tree, x.record); err != nil {
		return nil, err
	}
	x.survey()
	for _, fault := range parsed.Errors {
		x.facts.Errors = addLines(x.facts.Errors, x.lineRange(trimEnd(text, fault)))
	}
	if err := x.buildSymbols(ctx); err != nil {
		return nil, err
	}
	x.settleDoubts()
	x.paintRoles(parsed.Overlays)
	return x, nil
}

func (x *extractor) record(pattern int, captures []treequery.Capture) {
	m := match{pattern: pattern}
	for _, c := range captures {
		meaning := &x.captures[c.Name]
		m.filled |= 1 << meaning.slot
		m.nodes[meaning.slot] = c.Node
		switch meaning.slot {
		case slotRole:
			x.roles[c.Node] |= meaning.role
		case slotDefinition, slotImport:
			m.kind = meaning.kind
		case slotWrapper:
			x.marks[c.Node] |= markWrapper
		case slotAttribute:
			x.marks[c.Node] |= markAttribute
		case slotFunction:
			x.marks[c.Node] |= markFunction
		case slotTokens:
			x.marks[c.Node] |= markTokens
		case slotFirstWord:
			x.marks[c.Node] |= markFirstWord
		case slotUnlessType, slotUnlessVariable:
			x.doubts = append(x.doubts, doubt{name: c.Node, unless: meaning.slot})
		case slotPackage:
			if x.facts.Package == "" {
				x.facts.Package = x.label(c.Node)
			}
		}
	}
	switch {
	case m.has(slotQualifier):
		x.doubts[len(x.doubts)-1].qualifier = m.nodes[slotQualifier]
	case m.has(slotDefinition) && m.has(slotName):
		x.recordDefinition(&m)
	case m.has(slotImport) && m.has(slotPath):
		x.recordImport(&m, captures)
	case m.has(slotExportName) || m.has(slotExportDefault):
		x.recordExport(&m)
	}
}

func (x *extractor) span(n cst.ID) Span {
	return trimEnd(x.Text, Span{Start: int(x.Nodes[n].Start), End: int(x.Nodes[n].End)})
}

func (x *extractor) label(n cst.ID) string { return label(unquote(x.Source(n))) }

func (x *extractor) lineRange(s Span) LineRange {
	return LineRange{x.lines.lineAt(s.Start), x.lines.lineAt(max(s.Start, s.End-1))}
}

// survey collects the functions and preambles.
func (x *extractor) survey() {
	var functions []function
	for i := range x.Nodes {
		n, node := cst.ID(i), &x.Nodes[i]
		if x.marks[n]&markFunction != 0 {
			s := x.span(n)
			lines := x.lineRange(s)
			parent := int32(len(functions) - 1)
			for parent >= 0 && int(functions[parent].end) <= s.Start {
				parent = functions[parent].parent
			}
			functions = append(functions, function{int32(s.Start), int32(s.End), int32(lines.Start), int32(lines.End), parent})
		}
		if x.roles[n] == RoleComment || x.marks[n]&markAttribute != 0 {
			last := len(x.preambles) - 1
			if last < 0 || x.preambles[last].End <= int(node.Start) {
				x.preambles = append(x.preambles, x.span(n))
			}
		}
	}
	x.facts.functions = slices.Clone(functions)
}

func addLines(ranges []LineRange, r LineRange) []LineRange {
	last := len(ranges) - 1
	if last >= 0 && r.Start <= ranges[last].End+1 {
		ranges[last].End = max(ranges[last].End, r.End)
		return ranges
	}
	return append(ranges, r)
}
