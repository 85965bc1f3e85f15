package shape

import (
	"bytes"
	"slices"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// A reading is one way to parse a shape: one pattern, or several that match
// nodes which follow each other.
type reading struct{ patterns []*pattern }

// A pattern matches a node. It is a hole, or has text, or has children.
type pattern struct {
	hole holeKind
	name int // of a hole

	// twin is another kind that matches, or kind again.
	kind, twin uint16
	text       []byte
	children   []*pattern
	// first is the byte that the pattern starts with.
	first byte

	// word says that the text is a name or a keyword.
	word bool
	// optional marks a separator that need not be there.
	optional bool
}

func (p *pattern) hasKind(kind uint16) bool { return kind == p.kind || kind == p.twin }

// takesAnyBlock reports whether the pattern is "{ $$$ }", which need not see inside.
func (p *pattern) takesAnyBlock() bool {
	if len(p.children) != 3 {
		return false
	}
	return string(p.children[0].text) == "{" && p.children[1].hole == run && p.children[1].name == anonymous
}

// reading returns the patterns of the nodes that make up the shape. It fails
// if the shape is not a piece of code of its own, as the "a) + (b" of "f(a) + (b)".
func (a *attempt) reading() (reading, bool) {
	n := a.nodeAround()
	start := a.span(n).Start
	patterns, ok := a.childPatterns(n)
	switch {
	case start == a.fragment.Start && n != 0:
		var p *pattern
		p, ok = a.pattern(n)
		patterns = []*pattern{p}
	case !ok:
		return reading{}, false
	}
	// Runs at either end of a sequence say nothing.
	for len(patterns) > 1 && (patterns[0].hole == run || patterns[0].optional) {
		patterns = patterns[1:]
	}
	for len(patterns) > 1 && (patterns[len(patterns)-1].hole == run || patterns[len(patterns)-1].optional) {
		patterns = patterns[:len(patterns)-1]
	}
	return reading{patterns}, ok && len(literalsOf(patterns)) > 0
}

// nodeAround returns the innermost node that covers the shape.
func (a *attempt) nodeAround() cst.ID {
	around := cst.ID(0)
	for n := range cst.ID(len(a.tree.Nodes)) {
		s := a.span(n)
		if s.Start <= a.fragment.Start && a.fragment.End <= s.End {
			around = n
		}
	}
	return around
}

// span returns the bytes of a node, without the white space at its ends.
func (a *attempt) span(n cst.ID) Span {
	s := Span{Start: int(a.tree.Nodes[n].Start), End: int(a.tree.Nodes[n].End)}
	for s.Start < s.End && ascii.IsSpace(a.text[s.Start]) {
		s.Start++
	}
	for s.Start < s.End && ascii.IsSpace(a.text[s.End-1]) {
		s.End--
	}
	return s
}

// holeAround returns the index of the hole whose spelling a node is a part of, or -1.
func (a *attempt) holeAround(n cst.ID) int {
	s := a.span(n)
	return slices.IndexFunc(a.holes, func(h Span) bool { return h.Start <= s.Start && s.End <= h.End })
}

// pattern returns that of a node which starts within the shape. What the node
// has after the shape's end belongs to the context, and is left out.
func (a *attempt) pattern(n cst.ID) (p *pattern, ok bool) {
	s, node := a.span(n), &a.tree.Nodes[n]
	i := a.holeAround(n)
	if i >= 0 {
		return &pattern{hole: a.source.holes[i].kind, name: a.source.holes[i].name}, true
	}
	p = &pattern{kind: node.Kind, first: a.text[s.Start]}
	if !isToken(a.tree.Tree, n) || s.End > a.fragment.End && !a.tree.IsLeaf(n) {
		p.children, ok = a.childPatterns(n)
		return p, ok
	}
	p.text = []byte(a.source.text[a.inSource(int(node.Start)):a.inSource(int(node.End))])
	isWord := !bytes.ContainsFunc(p.text, func(r rune) bool { return r >= 0x80 || !ascii.IsWord(byte(r)) })
	p.word = isWord && a.standsAlone(s)
	return p, s.End <= a.fragment.End
}

// standsAlone reports whether no letter touches a span, as one does in "\nword".
func (a *attempt) standsAlone(s Span) bool {
	return (s.Start == 0 || !isLetter(a.text[s.Start-1])) && !isLetter(a.text[s.End])
}

// childPatterns returns those of a node's children that lie in the shape.
func (a *attempt) childPatterns(n cst.ID) (patterns []*pattern, ok bool) {
	lastHole := -1
	for child := range a.tree.Children(n) {
		s, node := a.span(child), &a.tree.Nodes[child]
		start, end := int(node.Start), int(node.End)
		// White space between tokens says nothing, but the text of a string does.
		isBlank := s.Start == s.End && (!node.Named || start == end || bytes.ContainsRune(a.text[start:end], '\n'))
		if isBlank || s.End <= a.fragment.Start || s.Start >= a.fragment.End {
			continue
		}
		if s.Start < a.fragment.Start {
			return nil, false
		}
		// A hole's spelling may be several nodes, such as a statement and its ";".
		i := a.holeAround(child)
		if i >= 0 && i == lastHole {
			continue
		}
		lastHole = i
		p, ok := a.pattern(child)
		if !ok {
			return nil, false
		}
		patterns = append(patterns, p)
	}
	markOptional(patterns)
	return patterns, true
}

// markOptional lets a run be empty, by marking the separator after it. In
// "$$$, x, $$$" the one after x is optional too, so that x may stand anywhere.
func markOptional(patterns []*pattern) {
	afterRun := false
	for i, p := range patterns {
		afterRun = afterRun || p.hole == run
		if !afterRun || string(p.text) != "," && string(p.text) != ";" {
			continue
		}
		p.optional = patterns[i-1].hole == run || i+1 < len(patterns) && patterns[i+1].hole == run
	}
}

// isToken reports whether a node is compared by its text. Besides a leaf, that
// is a node whose children leave some of its text out, as a string's escapes do.
func isToken(tree *cst.Tree, n cst.ID) bool {
	at := tree.Nodes[n].Start
	for child := range tree.Children(n) {
		if hasOwnText(tree.Text[at:max(at, tree.Nodes[child].Start)]) {
			return true
		}
		at = tree.Nodes[child].End
	}
	return tree.IsLeaf(n) || hasOwnText(tree.Text[at:max(at, tree.Nodes[n].End)])
}

// hasOwnText reports whether the text between two nodes is more than what separates them.
func hasOwnText(between []byte) bool {
	return len(bytes.Trim(between, " \t\r\n\f\\;")) > 0
}
