package grammar

import (
	"slices"
	"sort"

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
			errors = append(errors, Span{int(node.Start), int(node.End)})
		case node.Error:
			errors = append(errors, Span{int(node.Start), int(node.Start)})
		}
	}
	return errors
}

func (t *Tree) addError(s Span) {
	at := sort.Search(len(t.Errors), func(i int) bool { return t.Errors[i].Start > s.Start })
	t.Errors = slices.Insert(t.Errors, at, s)
}

// damage measures how much of a text did not parse, to compare two trees of it.
func (t *Tree) damage() int {
	bytes := 0
	for n := 0; n < len(t.Nodes); n++ {
		node := &t.Nodes[n]
		if node.Error {
			bytes += int(node.End - node.Start)
			n = int(node.After) - 1
		}
	}
	return bytes + len(t.Errors)
}
