package shape

import (
	"context"
	"sort"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// isFolded reports whether a span lies in one of the folds.
func isFolded(folds []fold, s Span) bool {
	i := sort.Search(len(folds), func(i int) bool { return folds[i].End >= s.End })
	return i < len(folds) && folds[i].Start <= s.Start
}

// findFolded finds the matches in a text without parsing its folds, or fails with errNeedsAll.
func (c *compiled) findFolded(ctx context.Context, text []byte, folds []fold) (Result, error) {
	var short []byte
	fillers := make([]Span, len(folds)) // in the short text
	at := 0
	for i, f := range folds {
		short = append(short, text[at:f.Start]...)
		fillers[i] = Span{Start: len(short), End: len(short) + len(f.filler)}
		short = append(short, f.filler...)
		at = f.End
	}
	short = append(short, text[at:]...)

	result := Result{Parsed: len(short)}
	tree, err := c.grammar.Parse(ctx, short)
	if err != nil {
		return result, err
	}
	if len(tree.Errors) > 0 || c.isHiddenIn(tree) {
		return result, errNeedsAll
	}
	marks := markFolded(tree.Tree, fillers)
	unfold(tree.Tree, text, folds, fillers)
	result.Matches, err = c.matches(ctx, tree.Tree, marks)
	return result, err
}

// markFolded marks the nodes that are not as they would be without the folds:
// a filler, the node around it, and the ancestors that start where that one does.
func markFolded(tree *cst.Tree, fillers []Span) []bool {
	marks := make([]bool, len(tree.Nodes))
	for _, filler := range fillers {
		start, end := uint32(filler.Start), uint32(filler.End)
		// The last node to start before the filler is the one around it, or lies within that.
		n := cst.ID(sort.Search(len(tree.Nodes), func(i int) bool { return tree.Nodes[i].Start >= start }))
		for inner := n; int(inner) < len(tree.Nodes) && tree.Nodes[inner].Start < end; inner++ {
			marks[inner] = true
		}
		n = max(0, n-1)
		for n > 0 && tree.Nodes[n].End < max(end, start+1) {
			n = tree.Nodes[n].Parent
		}
		for first := tree.Nodes[n].Start; n != cst.None && tree.Nodes[n].Start == first; n = tree.Nodes[n].Parent {
			marks[n] = true
		}
	}
	return marks
}

// unfold makes a tree of the short text describe the whole one.
func unfold(tree *cst.Tree, text []byte, folds []fold, fillers []Span) {
	// whole moves an offset past the first n folds.
	whole := func(offset uint32, n int) uint32 {
		if n == 0 {
			return offset
		}
		return offset + uint32(folds[n-1].End-fillers[n-1].End)
	}
	passed := 0
	for i := range tree.Nodes {
		node := &tree.Nodes[i]
		for passed < len(fillers) && fillers[passed].Start < int(node.Start) {
			passed++
		}
		later := fillers[passed:]
		within := 0
		if len(later) > 0 && later[0].Start < int(node.End) {
			within = sort.Search(len(later), func(k int) bool { return later[k].Start >= int(node.End) })
		}
		node.Start, node.End = whole(node.Start, passed), whole(node.End, passed+within)
	}
	tree.Text = text
}
