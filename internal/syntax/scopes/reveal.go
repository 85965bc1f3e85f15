package scopes

import (
	"bytes"
	"context"
	"slices"
	"sort"

	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/treequery"
)

// A blank is a token that hides code from the grammar, such as the quotes around
// a type, or the mark that makes a call a macro's.
type blank struct {
	token grammar.Span
	// region is the outermost code that stands or falls with it.
	region grammar.Span
}

// maxReveals is how often a text is parsed again, each time with fewer blanks.
const maxReveals = 3

// reveal parses the text again without its blanks. A region that then fails to
// parse keeps them, since what it hides is not code.
func (r *Reader) reveal(ctx context.Context, parsed *grammar.Tree) (*cst.Tree, error) {
	blanks, err := r.findBlanks(ctx, parsed.Tree)
	if err != nil {
		return nil, err
	}
	for range maxReveals {
		if len(blanks) == 0 {
			break
		}
		text := bytes.Clone(parsed.Prepared)
		for _, b := range blanks {
			copy(text[b.token.Start:b.token.End], bytes.Repeat([]byte(" "), b.token.End-b.token.Start))
		}
		revealed, err := r.grammar.Reparse(ctx, parsed, text, grammar.Span{})
		if err != nil {
			return nil, err
		}
		faults := slices.DeleteFunc(revealed.Errors, func(e grammar.Span) bool { return e.End == 0 })
		if len(faults) <= len(parsed.Errors) {
			return revealed.Tree, nil
		}
		before := len(blanks)
		blanks = slices.DeleteFunc(blanks, func(b blank) bool {
			i := sort.Search(len(faults), func(i int) bool { return faults[i].Start >= b.region.Start })
			return i < len(faults) && faults[i].Start <= b.region.End
		})
		if len(blanks) == before {
			break
		}
	}
	return parsed.Tree, nil
}

func (r *Reader) findBlanks(ctx context.Context, tree *cst.Tree) (blanks []blank, err error) {
	if r.blanks == nil {
		return nil, nil
	}
	var region grammar.Span
	err = r.blanks.Run(ctx, tree, func(_ int, captures []treequery.Capture) {
		for _, c := range captures {
			node := &tree.Nodes[c.Node]
			if int(node.Start) >= region.End {
				around := &tree.Nodes[node.Parent]
				region = grammar.Span{Start: int(around.Start), End: int(around.End)}
			}
			blanks = append(blanks, blank{grammar.Span{Start: int(node.Start), End: int(node.End)}, region})
		}
	})
	return blanks, err
}
