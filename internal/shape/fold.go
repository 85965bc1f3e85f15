package shape

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/fold"
)

// folds returns the largest parts of a text that cannot hold a match.
func (c *compiled) folds(text []byte) fold.Folds {
	need := fold.Need{
		In:       func(s Span) bool { return c.literals.in(text[s.Start:s.End]) },
		Siblings: slices.ContainsFunc(c.readings, func(r reading) bool { return len(r.patterns) > 1 }),
	}
	if c.looksIntoBlocks {
		// A match that starts in a statement's head would look at the block's statements.
		need.Inside = func(head Span) bool { return c.literals[:1].in(text[head.Start:head.End]) }
	}
	return fold.Unneeded(c.grammar.Language, text, need)
}

// findFolded finds the matches in a text without parsing its folds, or fails with errNeedsAll.
func (c *compiled) findFolded(ctx context.Context, text []byte, folds fold.Folds) (Result, error) {
	tree, err := fold.Parse(ctx, c.grammar, text, folds)
	if err != nil {
		return Result{}, err
	}
	result := Result{Parsed: tree.Parsed}
	if len(tree.Errors) > 0 || c.isHiddenIn(tree.Tree) {
		return result, errNeedsAll
	}
	result.Matches, err = c.matches(ctx, tree.Tree.Tree, tree.Altered)
	return result, err
}
