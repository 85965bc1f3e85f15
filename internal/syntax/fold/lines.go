package fold

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A layout is a text's lines, and how its language marks statements and blocks.
type layout struct {
	lang.Punctuation
	text  []byte
	lines []grammar.Line
}

func newLayout(language lang.ID, text []byte) *layout {
	l := &layout{Punctuation: lang.ByID(language).Punctuation, text: text, lines: grammar.Lines(text)}
	if l.Blocks == lang.ByBrackets && l.indentStrays() {
		grammar.Nest(l.lines)
	}
	return l
}

// indentStrays gives labels and directives, which stand at the margin, the
// indentation of their block. It reports whether there were any.
func (l *layout) indentStrays() (changed bool) {
	next := len(l.lines) // the next line that is no stray
	for i := len(l.lines) - 1; i > 0; i-- {
		if l.lines[i].Indent > 1 || !isStray(l.line(i)) {
			next = i
			continue
		}
		if next == len(l.lines) {
			continue
		}
		indent := l.lines[next].Indent
		if l.line(next)[0] == '}' {
			indent = max(indent+1, l.lines[i-1].Indent)
		}
		// What is indented after a directive with a backslash is its own.
		if indent > l.lines[i].Indent && !l.isContinued(i) {
			l.lines[i].Indent, changed = indent, true
		}
	}
	return changed
}

func isStray(line []byte) bool {
	if line[0] == '#' {
		return true
	}
	name, isLabel := bytes.CutSuffix(line, []byte(":"))
	for i := 0; isLabel && i < len(name); i++ {
		isLabel = ascii.IsWord(name[i])
	}
	return isLabel
}

func (l *layout) line(i int) []byte { return l.text[l.lines[i].Start:l.lines[i].End] }

func (l *layout) isContinued(i int) bool { return l.text[l.lines[i].End-1] == '\\' }

// span returns that of lines[from:to].
func (l *layout) span(from, to int) Span {
	return Span{Start: l.lines[from].Start, End: l.lines[to-1].End}
}

func (l *layout) at(s Span) []byte { return l.text[s.Start:s.End] }

// isMark holds the bytes that isClosed looks at.
var isMark = [256]bool{
	'{': true, '}': true, '(': true, ')': true, '[': true, ']': true,
	'`': true, '"': true, '\'': true, '/': true, '?': true, '#': true,
}

// isClosed reports whether some text, by its counts, ends all that it begins.
func isClosed(text []byte) bool {
	var counts [256]int32
	var comments, tags, conditions, triples int
	for i, c := range text {
		if !isMark[c] {
			continue
		}
		counts[c]++
		rest := text[i+1:]
		switch c {
		case '/':
			comments += oneIf(len(rest) > 0 && rest[0] == '*') - oneIf(i > 0 && text[i-1] == '*')
		case '?':
			tags += oneIf(i > 0 && text[i-1] == '<') - oneIf(len(rest) > 0 && rest[0] == '>')
		case '\'':
			triples += oneIf(bytes.HasPrefix(rest, []byte("''")) && (i == 0 || text[i-1] != c))
		case '#':
			if i > 0 && text[i-1] != '\n' {
				break
			}
			conditions += nesting(text[i:])
			if conditions < 0 || conditions == 0 && bytes.HasPrefix(bytes.TrimLeft(rest, " \t"), []byte("el")) {
				return false
			}
		}
	}
	return counts['{'] == counts['}'] && counts['('] == counts[')'] && counts['['] == counts[']'] &&
		counts['`']%2 == 0 && counts['"']%2 == 0 && triples%2 == 0 && comments == 0 && tags == 0 && conditions == 0
}

// nesting returns 1 for a line that starts with an #if of any kind, -1 for an #endif, and otherwise 0.
func nesting(line []byte) int {
	if line[0] != '#' {
		return 0
	}
	directive := bytes.TrimLeft(line[1:], " \t")
	return oneIf(bytes.HasPrefix(directive, []byte("if"))) - oneIf(bytes.HasPrefix(directive, []byte("endif")))
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
