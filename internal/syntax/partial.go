package syntax

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/embedded"
	"github.com/sigrep/sigrep/internal/syntax/fold"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A Span is a half-open range of bytes.
type Span = grammar.Span

// errNeedsAll says that a part of a text was not enough.
var errNeedsAll = errors.New("the whole text must be parsed")

// ParseAround is ParseInProcess for a caller that asks only for the roles in some
// spans, which are in order, and for the definitions around them. It may leave out
// whatever else it can: see Facts.Folds.
func (p *Parser) ParseAround(ctx context.Context, path string, text []byte, wanted []Span) (*Facts, error) {
	id := languageOf(path, text)
	if !isFoldable(id, text) {
		return p.ParseInProcess(ctx, path, text)
	}
	facts, err := p.inPart(ctx, id, "around", text, wanted, func(ctx context.Context) (*Facts, error) {
		return readAround(ctx, id, text, wanted)
	})
	if errors.Is(err, errNeedsAll) {
		return p.ParseInProcess(ctx, path, text)
	}
	return facts, err
}

// ParseHeads is ParseInProcess, or with scopes ParseScopes, but may leave out the
// bodies of the functions and tables that have none of some spans, which are in
// order. It does so only where no other code can tell: see Facts.Folds.
func (p *Parser) ParseHeads(ctx context.Context, path string, text []byte, wanted []Span, scopes bool) (*Facts, error) {
	whole, kind := p.ParseInProcess, "heads"
	if scopes {
		whole, kind = p.ParseScopes, "heads and scopes"
	}
	id := languageOf(path, text)
	if !isFoldable(id, text) || !lang.ByID(id).SealedBodies {
		return whole(ctx, path, text)
	}
	facts, err := p.inPart(ctx, id, kind, text, wanted, func(ctx context.Context) (*Facts, error) {
		facts, err := readHeads(ctx, id, text, wanted)
		if err == nil && scopes {
			err = facts.readScopes(ctx)
		}
		return facts, err
	})
	if errors.Is(err, errNeedsAll) {
		return whole(ctx, path, text)
	}
	return facts, err
}

func isFoldable(id lang.ID, text []byte) bool {
	return methodOf(id) == MethodTreeSitter && !embedded.IsHost(id) && !endsLinesWithCarriageReturns(text)
}

// inPart returns what read makes of a text for some spans, or errNeedsAll.
func (p *Parser) inPart(ctx context.Context, id lang.ID, kind string, text []byte, wanted []Span, read readFunc) (*Facts, error) {
	hash := xxh3.New()
	for _, s := range wanted {
		_, _ = hash.Write(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(s.Start)), uint64(s.End)))
	}
	facts, err := p.cached(ctx, fmt.Sprint(kind, " ", id, hash.Sum128()), text, read)
	if isOverLimit(err) {
		return nil, errNeedsAll // which has a way of its own with a large text
	}
	return facts, err
}

// overlapping returns a test of whether a span meets any of some others, which are in order.
func overlapping(spans []Span) func(Span) bool {
	return func(s Span) bool {
		i := sort.Search(len(spans), func(i int) bool { return spans[i].End >= s.Start })
		return i < len(spans) && spans[i].Start <= s.End
	}
}

func readAround(ctx context.Context, id lang.ID, text []byte, wanted []Span) (*Facts, error) {
	isWanted := overlapping(wanted)
	x, err := readFolded(ctx, id, text, wanted, fold.Unneeded(id, text, fold.Need{In: isWanted}))
	if err != nil {
		return nil, err
	}
	// Whether a name is called may depend on how the rest of the file declares it.
	mentions := x.mentionsOfDoubts(isWanted)
	if !slices.ContainsFunc(mentions, x.facts.Folds.Cover) {
		return x.facts, nil
	}
	isMention := overlapping(mentions)
	need := fold.Need{In: func(s Span) bool { return isWanted(s) || isMention(s) }}
	x, err = readFolded(ctx, id, text, wanted, fold.Unneeded(id, text, need))
	if err != nil {
		return nil, err
	}
	return x.facts, nil
}

// mentionsOfDoubts returns, in order, every place that may declare a name on which a wanted doubt depends.
func (x *extractor) mentionsOfDoubts(isWanted func(Span) bool) (mentions []Span) {
	names := map[string]bool{}
	for _, d := range x.doubts {
		name := x.span(d.name)
		if !isWanted(Span{Start: name.start, End: name.end}) {
			continue
		}
		decisive := d.name
		if d.qualifier != 0 && d.unless != slotUnlessVariable {
			decisive = d.qualifier
		}
		names[string(x.Source(decisive))] = true
	}
	for at := 0; at < len(x.Text) && len(names) > 0; at++ {
		end := at
		for end < len(x.Text) && isWordByte(x.Text[end]) {
			end++
		}
		// Ruby's names may end in a mark. What follows or precedes a dot may be a
		// method or an import, so that only a qualifier is sure to declare nothing.
		isMarked := end < len(x.Text) && bytes.IndexByte([]byte("?!="), x.Text[end]) >= 0 && names[string(x.Text[at:end+1])]
		if isMarked || names[string(x.Text[at:end])] && !isQualifier(x.Text, at, end) {
			mentions = append(mentions, Span{Start: at, End: end})
		}
		at = end
	}
	return mentions
}

// isQualifier reports whether a word starts a dotted name, outside an import's path.
func isQualifier(text []byte, start, end int) bool {
	return end+1 < len(text) && text[end] == '.' && isWordByte(text[end+1]) && (start == 0 || text[start-1] != '/')
}

func readHeads(ctx context.Context, id lang.ID, text []byte, wanted []Span) (*Facts, error) {
	folds := fold.Bodies(id, text, overlapping(wanted))
	for range 2 {
		x, err := readFolded(ctx, id, text, wanted, folds)
		if err != nil {
			return nil, err
		}
		sealed := slices.DeleteFunc(slices.Clone(folds), func(f fold.Fold) bool { return !x.facts.isSealed(f.Start) })
		if len(sealed) == len(folds) {
			return x.facts, nil
		}
		folds = sealed
	}
	return nil, errNeedsAll
}

// isSealed reports whether an offset is in a function, or in the value of a variable.
func (f *Facts) isSealed(offset int) bool {
	_, inFunction := f.FunctionAt(offset)
	around := f.Enclosing(offset)
	return inFunction || around != nil && (around.Kind == KindVariable || around.Kind == KindConstant || around.Kind == KindMacro)
}

// readFolded reads a text without its folds. It fails with errNeedsAll if there
// are none, or if a syntax error may bear on what is wanted: the folds may be
// its cause, and only the whole text can be repaired.
func readFolded(ctx context.Context, id lang.ID, text []byte, wanted []Span, folds fold.Folds) (*extractor, error) {
	if len(folds) == 0 {
		return nil, errNeedsAll
	}
	r, err := readerFor(id)
	if err != nil {
		return nil, err
	}
	tree, err := fold.Parse(ctx, r.grammar, text, folds)
	if err != nil {
		return nil, err
	}
	if len(tree.Errors) > 0 && isDamaged(tree.Tree.Tree, overlapping(wanted)) {
		return nil, errNeedsAll
	}
	x, err := r.read(ctx, tree.Tree)
	if err != nil {
		return nil, err
	}
	x.facts.Folds = slices.Clip(folds)
	return x, nil
}

// isDamaged reports whether an error is around or near something wanted, or is a large part of the text.
func isDamaged(tree *cst.Tree, isWanted func(Span) bool) bool {
	const near, large = 200, 2000
	for i := range tree.Nodes {
		node := &tree.Nodes[i]
		if !node.Error && !node.Missing {
			continue
		}
		fault := Span{Start: int(node.Start), End: int(node.End)}
		if node.Missing {
			fault.Start = int(tree.Nodes[node.Parent].Start) // all of what was left open
		}
		if fault.End-fault.Start > large || isWanted(Span{Start: fault.Start - near, End: fault.End + near}) {
			return true
		}
	}
	return false
}
