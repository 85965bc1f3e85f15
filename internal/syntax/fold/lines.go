package fold

import (
	"bytes"
	"slices"
	"sync"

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

// layouts spares each text the memory for its lines, which is as large as the text.
var layouts = sync.Pool{New: func() any { return new(layout) }}

// newLayout returns the layout of a part of a text, which the caller releases.
func newLayout(language lang.ID, text []byte, part Span) *layout {
	l := layouts.Get().(*layout)
	l.Punctuation, l.text = lang.ByID(language).Punctuation, text
	l.lines = slices.Grow(l.lines[:0], count(l.at(part), '\n')+1)
	l.lines = grammar.AppendLines(l.lines, text[:part.End], part.Start)
	l.indentStrays()
	grammar.Nest(l.lines)
	return l
}

func (l *layout) release() {
	const mostKept = 1 << 15
	if cap(l.lines) <= mostKept {
		l.text = nil
		layouts.Put(l)
	}
}

// indentStrays gives labels, directives and comments, which may stand left of
// their block, the indentation of that block.
func (l *layout) indentStrays() {
	next := len(l.lines) - 1 // the next line that is no stray, or the last
	for i := next - 1; i > 0; i-- {
		if !l.isStray(i) {
			next = i
			continue
		}
		indent := l.lines[next].Indent
		if l.line(next)[0] == '}' || l.Blocks == lang.ByEnd && string(l.line(next)) == "end" {
			indent = max(indent+1, l.lines[i-1].Indent)
		}
		// What is indented after a directive with a backslash is its own.
		if !l.isContinued(i) {
			l.lines[i].Indent = max(l.lines[i].Indent, indent)
		}
	}
}

func (l *layout) isStray(i int) bool {
	line := l.line(i)
	switch line[0] {
	case '#':
		return true
	case '/':
		return l.isComment(i, i+1)
	}
	return line[len(line)-1] == ':' && l.Blocks == lang.ByBrackets && l.lines[i].Indent <= grammar.TabWidth && isLabel(line)
}

func isLabel(line []byte) bool {
	name := line[:len(line)-1]
	return !isCase(line) && !slices.ContainsFunc(name, func(c byte) bool { return !ascii.IsWord(c) })
}

// isCase reports whether a line is the head of one case of a switch, and no more.
func isCase(line []byte) bool {
	return line[len(line)-1] == ':' && (bytes.HasPrefix(line, []byte("case ")) || string(line) == "default:")
}

// isComment reports whether lines[start:end] are one comment.
func (l *layout) isComment(start, end int) bool {
	text := l.at(l.span(start, end))
	switch {
	case l.Blocks != lang.ByBrackets:
		return text[0] == '#' && end == start+1
	case bytes.HasPrefix(text, []byte("//")):
		return end == start+1
	}
	inside, isBlock := bytes.CutPrefix(text, []byte("/*"))
	return isBlock && len(inside) >= 2 && bytes.Index(inside, []byte("*/")) == len(inside)-2
}

func (l *layout) line(i int) []byte { return l.text[l.lines[i].Start:l.lines[i].End] }

func (l *layout) isContinued(i int) bool { return l.text[l.lines[i].End-1] == '\\' }

// span returns that of lines[from:to].
func (l *layout) span(from, to int) Span {
	return Span{Start: l.lines[from].Start, End: l.lines[to-1].End}
}

func (l *layout) at(s Span) []byte { return l.text[s.Start:s.End] }
