package shape

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// Blocks and statements are found by indentation alone, which needs no lexer.
// One is left out only if it closes every bracket, quote and comment that it
// opens, and the text that remains is trusted only if it parses without an error.

// A fold is text that is left out: the inside of a block, or some whole statements.
type fold struct {
	Span
	// filler takes its place, where no brackets show that there is a block.
	filler string
}

// deepestFold bounds how often a byte is searched for the literals.
const deepestFold = 16

// A folder finds the folds of one text.
type folder struct {
	*compiled
	text  []byte
	lines []grammar.Line
	found []fold
}

// folds returns, in order, the largest parts of a text that cannot hold a match.
func (c *compiled) folds(text []byte) []fold {
	f := &folder{compiled: c, text: text, lines: grammar.Lines(text)}
	f.statements(0, len(f.lines), !c.isSequence(), 0)
	return f.found
}

func (c *compiled) isSequence() bool {
	return slices.ContainsFunc(c.readings, func(r reading) bool { return len(r.patterns) > 1 })
}

func (f *folder) line(i int) []byte { return f.text[f.lines[i].Start:f.lines[i].End] }

// source returns the text of lines[from:to].
func (f *folder) source(from, to int) []byte { return f.text[f.lines[from].Start:f.lines[to-1].End] }

// statements folds lines[from:to], leaving out whole statements if it may.
func (f *folder) statements(from, to int, mayDrop bool, depth int) {
	afterWhole := true // the last statement was seen to end
	dropped := -1      // the line after the last statement that was left out
	for start := from; start < to; {
		end := f.statementEnd(start, to)
		code := f.source(start, end)
		isComment := f.isComment(start) && end == start+1
		isWhole := afterWhole && (isComment || f.endsStatement(end, to))
		mayMatch := f.literals.in(code)

		switch span := (Span{Start: f.lines[start].Start, End: f.lines[end-1].End}); {
		case !mayDrop || mayMatch || !isWhole || !isClosed(code):
			f.blocks(start, end, mayMatch, depth)
		case dropped == start:
			f.found[len(f.found)-1].End = span.End
			dropped = end
		case !isComment || f.dialect.filler() == "":
			f.found = append(f.found, fold{span, f.dialect.filler()})
			dropped = end
		}
		if !isComment {
			afterWhole = f.endsStatement(end, to)
		}
		start = end
	}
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

func (f *folder) isComment(i int) bool {
	if f.dialect.blocks != "" {
		return f.line(i)[0] == '#'
	}
	return bytes.HasPrefix(f.line(i), []byte("//"))
}

// endsStatement reports whether a statement surely ends before a line.
func (f *folder) endsStatement(next, to int) bool {
	line := f.line(next - 1)
	last := line[len(line)-1]
	endsLine := isWordByte(last) || strings.IndexByte(")]\"'`", last) >= 0
	ends := last == ';' || last == '}' || bytes.HasSuffix(line, []byte("*/")) || endsLine && f.dialect.linesEnd
	if !ends || line[0] == '#' || bytes.Contains(line, []byte(" //")) || bytes.Contains(line, []byte(" #")) {
		return false
	}
	for next < to && f.isComment(next) {
		next++
	}
	// An operator or a bracket could go on with the line before.
	return next == to || isWordByte(f.line(next)[0]) || strings.IndexByte("@#$/", f.line(next)[0]) >= 0
}

// blocks folds what is indented in the statement at lines[start:end].
func (f *folder) blocks(start, end int, mayMatch bool, depth int) {
	for i := start; i < end && depth < deepestFold; i = f.lines[i].Next {
		to := min(f.lines[i].Next, end)
		if to == i+1 {
			continue
		}
		inside, whole, ok := f.dialect.block(f.text, f.lines, i)
		if ok && !f.literals.in(f.text[whole.Start:whole.End]) && isClosed(f.text[inside.Start:inside.End]) {
			f.found = append(f.found, inside)
			continue
		}
		// A match that starts in this statement's head would look at the block's statements.
		isLookedAt := f.looksIntoBlocks && mayMatch && f.literals[:1].in(f.source(start, i+1))
		f.statements(i+1, to, ok && !isLookedAt && !f.isSequence(), depth+1)
	}
}

// filler returns a statement to stand for folded ones, if blocks need one.
func (d *dialect) filler() string {
	if d.blocks == "" {
		return ""
	}
	return "0"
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
		inside.filler = d.filler()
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
		inside.filler = d.filler()
	}
	return inside, Span{Start: opener.Start, End: closer.End}, ok
}

// isClosed reports whether some text, by its counts, ends all that it begins.
func isClosed(text []byte) bool {
	count := func(s string) int { return bytes.Count(text, []byte(s)) }
	return count("{") == count("}") && count("(") == count(")") && count("/*") == count("*/") &&
		count("[") == count("]") && count("<?") == count("?>") &&
		count("`")%2 == 0 && count(`"`)%2 == 0 && count(`'''`)%2 == 0
}
