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

	"github.com/sigrep/sigrep/internal/ascii"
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
	return p.parsePart(ctx, path, text, part{kind: "around", read: readAround, wanted: wanted})
}

// ParseScopesAround is ParseAround with the scopes of what it has not left out.
func (p *Parser) ParseScopesAround(ctx context.Context, path string, text []byte, wanted []Span) (*Facts, error) {
	return p.parsePart(ctx, path, text, part{kind: "around", read: readAround, wanted: wanted, scopes: true})
}

// ParseHeads is ParseInProcess, or with scopes ParseScopes, but may leave out the
// bodies of the functions and tables that have none of some spans, which are in
// order. It does so only where no other code can tell: see Facts.Folds.
func (p *Parser) ParseHeads(ctx context.Context, path string, text []byte, wanted []Span, scopes bool) (*Facts, error) {
	return p.parsePart(ctx, path, text, part{kind: "heads", read: readHeads, wanted: wanted, scopes: scopes})
}

// MemoryForHeads estimates the working memory of ParseHeads with scopes, from the punctuation that it will parse.
func MemoryForHeads(path string, text []byte, wanted []Span) int64 {
	const bytesAMark = 600
	marks := func(text []byte) (n int64) {
		for _, mark := range []byte("\n(,.=[") {
			n += int64(bytes.Count(text, []byte{mark}))
		}
		return n
	}
	parsed, id := marks(text), languageOf(path, text)
	if isFoldable(id, text) && lang.ByID(id).SealedBodies {
		for _, f := range fold.Bodies(id, text, overlapping(wanted)) {
			parsed -= marks(text[f.Start:f.End])
		}
	}
	return parsed * bytesAMark
}

// A part is a way to parse less than all of a text.
type part struct {
	kind   string
	read   func(ctx context.Context, id lang.ID, text []byte, wanted []Span) (*Facts, error)
	wanted []Span
	scopes bool
}

// key tells the facts of this part from those of any other.
func (pt part) key(id lang.ID) string {
	hash := xxh3.New()
	for _, s := range pt.wanted {
		_, _ = hash.Write(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(s.Start)), uint64(s.End)))
	}
	return fmt.Sprint(pt.kind, pt.scopes, id, hash.Sum128())
}

// parsePart returns the facts of a part of a text, or of all of it if that is not enough.
func (p *Parser) parsePart(ctx context.Context, path string, text []byte, pt part) (*Facts, error) {
	whole := p.ParseInProcess
	if pt.scopes {
		whole = p.ParseScopes
	}
	id := languageOf(path, text)
	if !isFoldable(id, text) {
		return whole(ctx, path, text)
	}
	facts, err := p.cached(ctx, pt.key(id), text, func(ctx context.Context) (*Facts, error) {
		facts, err := pt.read(ctx, id, text, pt.wanted)
		if err == nil && pt.scopes {
			err = facts.readScopes(ctx)
		}
		return facts, err
	})
	// The whole has a way of its own with a large text.
	if errors.Is(err, errNeedsAll) || isOverLimit(err) {
		return whole(ctx, path, text)
	}
	return facts, err
}

func isFoldable(id lang.ID, text []byte) bool {
	return methodOf(id) == MethodTreeSitter && !embedded.IsHost(id) && !grammar.EndsLinesWithCarriageReturns(text)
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
	stakes := stakes{wanted: isWanted, around: overlapping(fromMargins(text, wanted))}
	need := fold.Need{In: isWanted, PartsOfCases: true}
	x, err := readFolded(ctx, id, text, stakes, fold.Unneeded(id, text, need))
	if err != nil {
		return nil, err
	}
	// Whether a name is called may depend on how the rest of the file declares it.
	mentions := x.mentionsOfDoubts(isWanted)
	if !slices.ContainsFunc(mentions, x.facts.Folds.Cover) {
		return x.facts, nil
	}
	isMention := overlapping(mentions)
	need.In = func(s Span) bool { return isWanted(s) || isMention(s) }
	x, err = readFolded(ctx, id, text, stakes, fold.Unneeded(id, text, need))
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
		if !isWanted(name) {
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
		for end < len(x.Text) && ascii.IsWord(x.Text[end]) {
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
	return end+1 < len(text) && text[end] == '.' && ascii.IsWord(text[end+1]) && (start == 0 || text[start-1] != '/')
}

func readHeads(ctx context.Context, id lang.ID, text []byte, wanted []Span) (*Facts, error) {
	if !lang.ByID(id).SealedBodies {
		return nil, errNeedsAll
	}
	folds := fold.Bodies(id, text, overlapping(wanted))
	everyHead := stakes{wanted: overlapping(wanted), around: func(Span) bool { return true }}
	for range 2 {
		x, err := readFolded(ctx, id, text, everyHead, folds)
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
func readFolded(ctx context.Context, id lang.ID, text []byte, s stakes, folds fold.Folds) (*extractor, error) {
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
	// Where no brackets are counted, an error anywhere may be half of a block whose other half was folded.
	hasBrackets := lang.ByID(id).Punctuation.Blocks == lang.ByBrackets
	if len(tree.Errors) > 0 && (!hasBrackets || s.areDamaged(tree.Tree.Tree)) {
		return nil, errNeedsAll
	}
	x, err := r.read(ctx, tree.Tree)
	if err != nil {
		return nil, err
	}
	x.facts.Folds = slices.Clip(folds)
	return x, nil
}

// Stakes say which syntax errors spoil a part. Each reports whether a span meets what it stands for.
type stakes struct {
	// wanted may have no error nearby, and around no large one.
	wanted, around func(Span) bool
}

// fromMargins extends each of some spans, which are in order, back to the last line
// that starts with a word. That is where the outermost definition around it may begin.
func fromMargins(text []byte, spans []Span) (extended []Span) {
	floor := 0
	for _, s := range spans {
		start := s.Start
		for start > floor && (text[start-1] != '\n' || start == len(text) || !ascii.IsWord(text[start])) {
			start--
		}
		extended = append(extended, Span{Start: start, End: s.End})
		floor = s.Start
	}
	return extended
}

func (s stakes) areDamaged(tree *cst.Tree) bool {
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
		if fault.End-fault.Start > large && s.around(fault) || s.wanted(Span{Start: fault.Start - near, End: fault.End + near}) {
			return true
		}
	}
	return false
}
