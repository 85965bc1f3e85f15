// Package fold leaves out of a text what a question does not need, so that a
// grammar has less to parse. Asked about the call of send in
//
//	func a() {
//		work()
//	}
//	func b() {
//		prepare()
//		send(1)
//	}
//
// [Unneeded] folds all of a and the call of prepare, and [Bodies] only the inside of a.
// [Parse] then gives a tree of the rest, with the offsets of the whole text.
//
// Blocks and statements are found by indentation alone, which needs no lexer. One
// is left out only if it closes every bracket, quote and comment that it opens.
// That is no proof, so a caller parses the whole text if the rest has an error
// that matters to it.
package fold

import (
	"bytes"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A Span is a half-open range of bytes.
type Span = grammar.Span

// A Fold is text that is left out: the inside of a block, or some whole statements.
type Fold struct {
	Span
	// isFilled says that a filler takes its place, where no brackets show that there is a block.
	isFilled bool
}

// filler is a statement in every language whose blocks have no brackets.
const filler = "0"

// Folds are those of one text, in order.
type Folds []Fold

// Cover reports whether a span lies in one of the folds.
func (folds Folds) Cover(s Span) bool {
	i := sort.Search(len(folds), func(i int) bool { return folds[i].End >= s.End })
	return i < len(folds) && folds[i].Start <= s.Start
}

// A Need says what must be parsed.
type Need struct {
	// In reports whether a statement or a block may hold something that is needed.
	In func(Span) bool
	// Siblings says that a statement is needed if one beside it is. Only blocks are then folded.
	Siblings bool
	// Inside, unless nil, reports whether the head of a needed statement needs all the statements of its block.
	Inside func(head Span) bool
}

// deepestFold bounds how often a byte is looked at.
const deepestFold = 16

// A folder finds the folds of one text.
type folder struct {
	*layout
	need  Need
	found Folds
}

// Unneeded returns the largest parts of a text that hold nothing that is needed.
func Unneeded(language lang.ID, text []byte, need Need) Folds {
	f := &folder{layout: newLayout(language, text), need: need}
	f.statements(0, len(f.lines), !need.Siblings, 0)
	return f.found
}

// statements folds lines[from:to], leaving out whole statements if it may.
func (f *folder) statements(from, to int, mayDrop bool, depth int) {
	afterWhole := true    // the last statement was seen to end
	dropped := -1         // the line after the last statement that was left out
	isDocumented := false // a needed comment comes before, and belongs to the next statement
	for start := from; start < to; {
		end := f.statementEnd(start, to)
		isAside := f.isAside(start, end)
		if mayDrop && afterWhole && !isDocumented {
			if after, ok := f.unneededConditional(start, to); ok {
				end, isAside = after, true
			}
		}
		span := f.span(start, end)
		isWhole := afterWhole && (isAside || f.endsStatement(end, to))
		isNeeded := f.need.In(span)

		switch {
		case !mayDrop || isNeeded || isDocumented || !isWhole || !isClosed(f.at(span)):
			f.blocks(start, end, isNeeded, depth)
		case dropped == start:
			f.found[len(f.found)-1].End = span.End
			dropped = end
		case !isAside || !f.needsFiller():
			f.found = append(f.found, Fold{span, f.needsFiller()})
			dropped = end
		}
		if f.isComment(start) || bytes.HasPrefix(f.line(start), []byte("/*")) {
			isDocumented = isDocumented || isNeeded
		} else {
			isDocumented = false
		}
		if !isAside {
			afterWhole = f.endsStatement(end, to)
		}
		start = end
	}
}

// unneededConditional returns the index of the line after the #endif, if a line is
// an #if of whole statements that can be left out together. One by one its directives could not.
func (f *folder) unneededConditional(start, to int) (after int, ok bool) {
	if f.Blocks != lang.ByBrackets || nesting(f.line(start)) <= 0 {
		return 0, false
	}
	depth, afterWhole := 0, true
	for after = start; after < to && depth < deepestFold; {
		at := after
		after = f.statementEnd(at, to)
		if !f.isAside(at, after) {
			afterWhole = f.endsStatement(after, to)
		}
		depth += nesting(f.line(at))
		if depth == 0 {
			span := f.span(start, after)
			return after, afterWhole && !f.need.In(span) && isClosed(f.at(span))
		}
	}
	return 0, false
}

// statementEnd returns the index of the line after the statement that starts at
// another, which includes what a decorator or an attribute belongs to.
func (f *folder) statementEnd(start, to int) int {
	decorated := false
	for {
		isDecorator := f.line(start)[0] == '@' || bytes.HasPrefix(f.line(start), []byte("#["))
		decorated = isDecorator || decorated && f.isComment(start)
		start = grammar.PieceEnd(f.text, f.lines[:to], start)
		if !decorated || start == to {
			return start
		}
	}
}

// isAside reports whether lines[start:end] are a comment or a whole directive,
// which may stand within a statement as well as between two.
func (f *folder) isAside(start, end int) bool {
	if f.isComment(start) {
		return end == start+1
	}
	if f.line(start)[0] != '#' || start > 0 && f.isContinued(start-1) {
		return false
	}
	for i := start; i < end; i++ {
		if f.isContinued(i) == (i == end-1) {
			return false
		}
	}
	return !bytes.HasPrefix(f.line(start), []byte("#["))
}

func (f *folder) isComment(i int) bool {
	if f.Blocks != lang.ByBrackets {
		return f.line(i)[0] == '#'
	}
	return bytes.HasPrefix(f.line(i), []byte("//"))
}

// endsStatement reports whether a statement surely ends before a line.
func (f *folder) endsStatement(next, to int) bool {
	line := f.line(next - 1)
	last := line[len(line)-1]
	endsLine := ascii.IsWord(last) || strings.IndexByte(")]\"'`", last) >= 0
	ends := last == ';' || last == '}' || bytes.HasSuffix(line, []byte("*/")) || endsLine && f.LinesEnd
	if !ends || line[0] == '#' || bytes.Contains(line, []byte(" //")) || bytes.Contains(line, []byte(" #")) {
		return false
	}
	for next < to && f.isComment(next) {
		next++
	}
	// An operator or a bracket could go on with the line before.
	return next == to || ascii.IsWord(f.line(next)[0]) || strings.IndexByte("@#$/", f.line(next)[0]) >= 0
}

// blocks folds what is indented in the statement at lines[start:end].
func (f *folder) blocks(start, end int, isNeeded bool, depth int) {
	for i := start; i < end && depth < deepestFold; i = f.lines[i].Next {
		to := min(f.lines[i].Next, end)
		if to == i+1 {
			continue
		}
		inside, whole, ok := f.block(i)
		if ok && !f.need.In(whole) && isClosed(f.at(inside.Span)) {
			f.found = append(f.found, inside)
			continue
		}
		isLookedAt := isNeeded && f.need.Inside != nil && f.need.Inside(f.span(start, i+1))
		f.statements(i+1, to, ok && !isLookedAt && !f.need.Siblings, depth+1)
	}
}

// needsFiller reports whether a block may not be empty.
func (l *layout) needsFiller() bool { return l.Blocks != lang.ByBrackets }

// block returns the inside and the whole of the block that line i opens, if it opens one.
func (l *layout) block(i int) (inside Fold, whole Span, ok bool) {
	text, lines := l.text, l.lines
	opener := lines[i]
	if opener.Next == i+1 {
		return Fold{}, Span{}, false
	}
	head, last := text[opener.Start:opener.End], lines[opener.Next-1]
	mark := head[len(head)-1]
	inside.Span = Span{Start: lines[i+1].Start, End: last.End}
	if l.Blocks == lang.ByIndentation && mark == ':' {
		inside.isFilled = true
		// A match statement holds only cases.
		return inside, Span{Start: opener.Start, End: last.End}, !bytes.HasPrefix(head, []byte("match "))
	}
	if opener.Next == len(lines) || lines[opener.Next].Indent != opener.Indent {
		return Fold{}, Span{}, false
	}
	closer := lines[opener.Next]
	tail := text[closer.Start:closer.End]
	switch {
	case mark == '{':
		ok = tail[0] == '}'
	case mark == '[':
		// An index, unlike a list, may not be empty.
		ok = tail[0] == ']' && (len(head) == 1 || strings.IndexByte(" (=", head[len(head)-2]) >= 0)
	case l.Blocks == lang.ByEnd:
		headIsWhole := ascii.IsWord(mark) || strings.IndexByte(`)]|?!'"`, mark) >= 0
		holdsOnlyCases := bytes.Contains(head, []byte("case "))
		ok = string(tail) == "end" && headIsWhole && !bytes.HasSuffix(head, []byte("||")) && !holdsOnlyCases
		inside.isFilled = true
	}
	return inside, Span{Start: opener.Start, End: closer.End}, ok
}
