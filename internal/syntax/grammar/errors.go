package grammar

import (
	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// errorsIn returns the places in a tree that did not parse. One error node can
// wrap a whole file of sound definitions, so only its start counts, and the
// tokens that lie loose in it.
func errorsIn(tree *cst.Tree) []Span {
	var errors []Span
	for i := range tree.Nodes {
		n, node := cst.ID(i), &tree.Nodes[i]
		inError := node.Parent != cst.None && tree.Nodes[node.Parent].Error
		switch {
		case node.Missing, tree.IsLeaf(n) && (node.Error || inError && !node.Extra):
			errors = append(errors, Span{Start: int(node.Start), End: int(node.End)})
		case node.Error:
			errors = append(errors, Span{Start: int(node.Start), End: int(node.Start)})
		}
	}
	return errors
}

// lost returns the outermost nodes that are errors, or that were never closed.
func (t *Tree) lost() []Span {
	var spans []Span
	for n := 0; n < len(t.Nodes); n++ {
		node := &t.Nodes[n]
		if node.Error || t.Nodes[node.After-1].Missing {
			spans = append(spans, Span{Start: int(node.Start), End: int(node.End)})
			n = int(node.After) - 1
		}
	}
	return spans
}

// damage measures how much of a text did not parse, to compare two trees of it.
func (t *Tree) damage() int {
	damage := len(t.Errors)
	for _, s := range t.lost() {
		damage += s.End - s.Start
	}
	return damage
}
