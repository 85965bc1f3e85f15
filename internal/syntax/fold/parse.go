package fold

import (
	"context"
	"slices"
	"sort"

	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A Tree is that of a text without its folds. Its offsets are those of the whole text.
type Tree struct {
	*grammar.Tree
	// Parsed counts the bytes that went to the grammar.
	Parsed int
	// Altered marks the nodes that are not as they would be without the folds.
	Altered []bool
}

// Parse parses a text without its folds. It fails as [grammar.Grammar.Parse] does.
func Parse(ctx context.Context, g *grammar.Grammar, text []byte, folds Folds) (*Tree, error) {
	var short []byte
	u := unfolding{folds: folds, fillers: make([]Span, len(folds))}
	at := 0
	for i, f := range folds {
		short = append(short, text[at:f.Start]...)
		u.fillers[i].Start = len(short)
		if f.isFilled {
			short = append(short, filler...)
		}
		u.fillers[i].End = len(short)
		at = f.End
	}
	short = append(short, text[at:]...)

	parsed, err := g.Parse(ctx, short)
	if err != nil {
		return nil, err
	}
	tree := &Tree{Tree: parsed, Parsed: len(short), Altered: markFolded(parsed.Tree, u.fillers)}
	u.moveNodes(parsed.Nodes)
	for i := range parsed.Overlays {
		parsed.Overlays[i].Span = u.span(parsed.Overlays[i].Span)
	}
	for i := range parsed.Errors {
		parsed.Errors[i] = u.span(parsed.Errors[i])
	}
	parsed.Text, parsed.Prepared = text, u.spread(parsed.Prepared, len(text))
	return tree, nil
}

// markFolded marks each filler, the node around it, and the ancestors that start where that one does.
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

// An unfolding turns offsets in the short text into those in the whole one.
type unfolding struct {
	folds   Folds
	fillers []Span // where each fold is in the short text
}

// past moves an offset past the first n folds.
func (u *unfolding) past(offset, n int) int {
	if n == 0 {
		return offset
	}
	return offset + u.folds[n-1].End - u.fillers[n-1].End
}

// before counts the fillers that start before an offset, given that some number do.
func (u *unfolding) before(offset, atLeast int) int {
	later := u.fillers[atLeast:]
	if len(later) == 0 || later[0].Start >= offset {
		return atLeast
	}
	return atLeast + sort.Search(len(later), func(k int) bool { return later[k].Start >= offset })
}

func (u *unfolding) span(s Span) Span {
	return Span{Start: u.past(s.Start, u.before(s.Start, 0)), End: u.past(s.End, u.before(s.End, 0))}
}

func (u *unfolding) moveNodes(nodes []cst.Node) {
	passed := 0
	for i := range nodes {
		start, end := int(nodes[i].Start), int(nodes[i].End)
		passed = u.before(start, passed)
		nodes[i].Start, nodes[i].End = uint32(u.past(start, passed)), uint32(u.past(end, u.before(end, passed)))
	}
}

// spread returns a short text with spaces for its folds, which gives it a size.
func (u *unfolding) spread(short []byte, size int) []byte {
	whole := slices.Repeat([]byte(" "), size)
	at := 0
	for i, f := range u.fillers {
		copy(whole[u.past(at, i):], short[at:f.End])
		at = f.End
	}
	copy(whole[u.past(at, len(u.fillers)):], short[at:])
	return whole
}
