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
	// PartsOfCases says that it does not matter where a case of a switch ends, which no bracket marks.
	PartsOfCases bool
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
	// dropped is the index of the line after the last statement that was left out.
	dropped int
}

// Unneeded returns the largest parts of a text that hold nothing that is needed.
func Unneeded(language lang.ID, text []byte, need Need) (found Folds) {
	at := 0
	// Most of a long text goes in large parts, whose lines need never be looked at.
	if lang.ByID(language).Punctuation.Blocks == lang.ByBrackets && !need.Siblings {
		for part := range closedParts(text) {
			switch {
			case need.In(part):
				continue
			case at > 0 && at == part.Start:
				found[len(found)-1].End = part.End
			default:
				found = appendUnneeded(found, language, text, Span{Start: at, End: part.Start}, need)
				found = append(found, Fold{Span: part})
			}
			at = part.End
		}
	}
	return appendUnneeded(found, language, text, Span{Start: at, End: len(text)}, need)
}

// appendUnneeded appends the folds of some statements at the top of a text, line by line.
func appendUnneeded(found Folds, language lang.ID, text []byte, part Span, need Need) Folds {
	f := &folder{layout: newLayout(language, text, part), need: need, found: found}
	defer f.release()
	f.statements(0, len(f.lines), !need.Siblings, 0)
	return f.found
}

// statements folds lines[from:to], leaving out whole statements if it may.
func (f *folder) statements(from, to int, mayDrop bool, depth int) {
	afterWhole := true    // the last statement was seen to end
	isDocumented := false // a needed comment comes before, and belongs to the next statement
	for start := from; start < to; {
		end := f.statementEnd(start, to)
		isNeeded := f.need.In(f.span(start, end))
		if mayDrop && afterWhole && !isNeeded && !isDocumented {
			after, ok := f.unneededRun(start, end, to)
			if ok {
				f.drop(start, after)
				start = after
				continue
			}
		}
		f.blocks(start, end, isNeeded, depth)
		f.dropped = 0 // a fold within the statement must end with it
		isDocumented = (isDocumented || isNeeded) && (f.isComment(start, start+1) || f.line(start)[0] == '/')
		if !f.isAside(start, end) {
			afterWhole = f.endsStatement(end, to)
		}
		start = end
	}
}

// unneededRun returns the index of the line after the shortest run of pieces that can
// be left out together, from one that is not needed at lines[start:end]. A piece may
// not stand alone: a label, a return type on a line of its own, an #if.
func (f *folder) unneededRun(start, end, to int) (after int, ok bool) {
	// A run that is still open after so many statements, outside an #if, is given up.
	const mostOpen = 4
	var sum balance
	isWhole, open := true, 0
	for at := start; ; at, end = end, f.statementEnd(end, to) {
		if f.isComment(at, end) {
			sum.addComment(f.at(f.span(at, end)))
		} else {
			sum.add(f.at(f.span(at, end)))
		}
		if !f.isAside(at, end) {
			isWhole = f.endsStatement(end, to)
		}
		if isWhole && sum.isClosed() {
			return end, at == start || !f.need.In(f.span(start, end))
		}
		open += oneIf(isWhole && sum.conditions == 0)
		if end == to || sum.endsOuter || open > mostOpen || sum.conditions >= deepestFold {
			return 0, false
		}
	}
}

// drop leaves out lines[start:end], in one fold with any that were left out just before.
func (f *folder) drop(start, end int) {
	span, last := f.span(start, end), len(f.found)-1
	switch {
	case start > 0 && f.dropped == start:
		f.found[last].End = span.End
	case f.needsFiller() && f.isComment(start, end):
		return // a filler may not stand wherever a comment may
	default:
		f.found = append(f.found, Fold{span, f.needsFiller()})
	}
	f.dropped = end
}

// statementEnd returns the index of the line after the statement that starts at
// another, which includes what a decorator or an attribute belongs to, and the while of a do.
func (l *layout) statementEnd(start, to int) int {
	decorated := false
	for {
		isDecorator := l.line(start)[0] == '@' || bytes.HasPrefix(l.line(start), []byte("#["))
		decorated = isDecorator || decorated && l.isComment(start, start+1)
		isDo := string(l.line(start)) == "do" || string(l.line(start)) == "do {"
		start = grammar.PieceEnd(l.text, l.lines[:to], start)
		hasWhile := isDo && start < to && bytes.HasPrefix(l.line(start), []byte("while"))
		if start == to || !decorated && !hasWhile {
			return start
		}
	}
}

// isAside reports whether lines[start:end] are a comment or a whole directive,
// which may stand within a statement as well as between two.
func (f *folder) isAside(start, end int) bool {
	if f.isComment(start, end) {
		return true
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

// endsStatement reports whether a statement surely ends before a line.
func (l *layout) endsStatement(next, to int) bool {
	line := l.line(next - 1)
	if bytes.HasSuffix(line, []byte("*/")) {
		comment := bytes.LastIndex(line, []byte("/*"))
		if comment > 0 {
			line = bytes.TrimRight(line[:comment], " \t")
		}
	}
	last := line[len(line)-1]
	endsLine := ascii.IsWord(last) || strings.IndexByte(")]\"'`", last) >= 0
	ends := last == ';' || last == '}' || bytes.HasSuffix(line, []byte("*/")) || endsLine && l.LinesEnd
	if !ends || line[0] == '#' || bytes.Contains(line, []byte(" //")) || bytes.Contains(line, []byte(" #")) {
		return false
	}
	for next < to && l.isComment(next, l.lines[next].Next) {
		next = l.lines[next].Next
	}
	if next >= to {
		return true
	}
	// Without a semicolon, an operator or a bracket could go on with the line before.
	first := l.line(next)[0]
	startsAnew := last == ';' || ascii.IsWord(first) || strings.IndexByte("@#$/", first) >= 0
	return startsAnew && !grammar.Continues(l.line(next))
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
		isCase := f.need.PartsOfCases && f.Blocks == lang.ByBrackets && isCase(f.line(i))
		if isCase && !f.need.In(f.span(i, to)) && f.endsStatement(to, to) && isClosed(f.at(f.span(i, to))) {
			f.drop(i, to)
			continue
		}
		isLookedAt := isNeeded && f.need.Inside != nil && f.need.Inside(f.span(start, i+1))
		f.statements(i+1, to, isCase || ok && !isLookedAt && !f.need.Siblings, depth+1)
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
