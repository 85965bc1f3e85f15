// Package cst parses text with tree-sitter and returns the concrete syntax tree
// as one slice. The C tree is freed before Parse returns, and reading the slice
// makes no cgo calls.
//
// A parse is limited in memory and in steps, both counted and neither timed, so
// a text passes or fails alike on any machine.
package cst

import (
	"errors"
	"iter"
)

// Limits bound one parse.
type Limits struct {
	Memory int64 // bytes, for the C tree and the nodes together
	Steps  int64 // each about one shift or reduction; real code takes under one a byte
}

// The errors of a parse that reached one of its Limits.
var (
	ErrTooMuchMemory = errors.New("its syntax tree needs more memory than the parsers have")
	ErrTooMuchWork   = errors.New("it takes far more work than its size explains")
)

// ID is a node's position in preorder. The root is 0.
type ID = int32

// None stands for a node that is not there.
const None ID = -1

// Node is one node of a tree. Its layout matches FlatNode in flatten.h.
type Node struct {
	Start, End uint32 // byte offsets
	Parent     ID
	After      ID     // the first node that is not a descendant
	Kind       uint16 // see Vocabulary.Kinds
	Field      uint16 // the field this node fills in its parent, or 0
	Named      bool   // not a keyword or punctuation
	Extra      bool   // may appear anywhere, as a comment does
	Error      bool   // holds text that did not parse
	Missing    bool   // an empty token that the parser assumed
}

// Tree is a syntax tree and the text it describes.
type Tree struct {
	Nodes []Node
	Text  []byte
}

// Vocabulary numbers the names that a grammar uses.
type Vocabulary struct {
	// Kinds holds named kinds by name and tokens by their text after a '"'.
	Kinds     map[string]uint16
	KindCount int
	Fields    map[string]uint16
}

// Source returns the text of a node, without copying it.
func (t *Tree) Source(n ID) []byte { return t.Text[t.Nodes[n].Start:t.Nodes[n].End] }

// IsLeaf reports whether a node has no children.
func (t *Tree) IsLeaf(n ID) bool { return t.Nodes[n].After == n+1 }

// Children yields the children of a node in order.
func (t *Tree) Children(n ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for c := n + 1; c < t.Nodes[n].After; c = t.Nodes[c].After {
			if !yield(c) {
				return
			}
		}
	}
}

// Next returns the sibling after a node, or None.
func (t *Tree) Next(n ID) ID {
	node := &t.Nodes[n]
	if node.Parent == None || node.After == t.Nodes[node.Parent].After {
		return None
	}
	return node.After
}

// Previous returns the sibling before a node, or None.
func (t *Tree) Previous(n ID) ID {
	parent := t.Nodes[n].Parent
	p := n - 1
	if p == parent {
		return None
	}
	for t.Nodes[p].Parent != parent {
		p = t.Nodes[p].Parent
	}
	return p
}
