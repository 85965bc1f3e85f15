package shape

import (
	"bytes"
	"context"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// Blocks are found by indentation alone, which needs no lexer. A block is left
// out only if it closes every bracket, quote and comment that it opens, and
// the text that remains is trusted only if it parses without an error.

// A fold is the inside of a block that is left out of a text.
type fold struct {
	Span
	// filler takes its place, where no brackets show that there is a block.
	filler string
}

// deepestFold bounds how often a byte is searched for the literals.
const deepestFold = 16

// folds returns, in order, the outermost blocks that cannot hold a match even
// with the lines that open and close them.
func (c *compiled) folds(text []byte) []fold {
	lines := grammar.Lines(text)
	var folds []fold
	var around []int // the end of each block that is kept
	for i := 0; i < len(lines); i++ {
		for len(around) > 0 && around[len(around)-1] <= i {
			around = around[:len(around)-1]
		}
		f, whole, ok := c.dialect.block(text, lines, i)
		if !ok || len(around) > deepestFold {
			continue
		}
		if c.literals.in(text[whole.Start:whole.End]) || !isClosed(text[f.Start:f.End]) {
			around = append(around, lines[i].Next)
			continue
		}
		folds = append(folds, f)
		i = lines[i].Next - 1
	}
	return folds
}

// block returns the inside and the whole of the block that line i opens, if it opens one.
func (d *dialect) block(text []byte, lines []grammar.Line, i int) (inside fold, whole Span, ok bool) {
	opener := lines[i]
	if opener.Next == i+1 {
		return fold{}, Span{}, false
	}
	head, last := text[opener.Start:opener.End], lines[opener.Next-1]
	mark := head[len(head)-1]
	inside.Span = Span{Start: lines[i+1].Start, End: last.End}
	if d.blocks == blocksByIndentation && mark == ':' {
		inside.filler = "0"
		// A match statement holds only cases.
		return inside, Span{Start: opener.Start, End: last.End}, !bytes.HasPrefix(head, []byte("match "))
	}
	if opener.Next == len(lines) || lines[opener.Next].Indent != opener.Indent {
		return fold{}, Span{}, false
	}
	closer := lines[opener.Next]
	tail := text[closer.Start:closer.End]
	switch {
	case mark == '{':
		ok = tail[0] == '}'
	case mark == '[':
		// An index, unlike a list, may not be empty.
		ok = tail[0] == ']' && (len(head) == 1 || strings.IndexByte(" (=", head[len(head)-2]) >= 0)
	case d.blocks == blocksByEnd:
		headIsWhole := isWordByte(mark) || strings.IndexByte(`)]|?!'"`, mark) >= 0
		holdsOnlyCases := bytes.Contains(head, []byte("case "))
		ok = string(tail) == "end" && headIsWhole && !bytes.HasSuffix(head, []byte("||")) && !holdsOnlyCases
		inside.filler = "0"
	}
	return inside, Span{Start: opener.Start, End: closer.End}, ok
}

// isClosed reports whether some text, by its counts, ends all that it begins.
func isClosed(text []byte) bool {
	count := func(s string) int { return bytes.Count(text, []byte(s)) }
	return count("{") == count("}") && count("(") == count(")") && count("/*") == count("*/") &&
		count("`")%2 == 0 && count(`"`)%2 == 0 && count(`'''`)%2 == 0
}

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
