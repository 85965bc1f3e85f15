package grammar

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A Line is one that is not blank, without the white space at its ends.
type Line struct {
	Span
	Indent int
	// Next is the index of the first later line that is indented no more than this one.
	Next int
}

// Lines returns the lines of a text, nested by their indentation.
func Lines(text []byte) []Line {
	lines := make([]Line, 0, bytes.Count(text, []byte("\n"))+1)
	at := 0
	for whole := range bytes.Lines(text) {
		l := Line{Span: Span{Start: at, End: at + len(whole)}}
		at = l.End
		for l.Start < l.End && ascii.IsSpace(text[l.Start]) {
			l.Start++
			l.Indent++
		}
		for l.Start < l.End && ascii.IsSpace(text[l.End-1]) {
			l.End--
		}
		if l.Start == l.End {
			continue
		}
		lines = append(lines, l)
	}
	Nest(lines)
	return lines
}

// Nest sets the Next of each line from the Indent of all.
func Nest(lines []Line) {
	var open []int
	for i := range lines {
		for len(open) > 0 && lines[open[len(open)-1]].Indent >= lines[i].Indent {
			lines[open[len(open)-1]].Next = i
			open = open[:len(open)-1]
		}
		open = append(open, i)
	}
	for _, i := range open {
		lines[i].Next = len(lines)
	}
}

// PieceEnd returns the index of the line after a piece: a line, those that are
// indented under it, and any that go on with the same construct, as "} else {" does.
func PieceEnd(text []byte, lines []Line, start int) int {
	end := lines[start].Next
	for end < len(lines) && continues(text[lines[end].Start:lines[end].End]) {
		end = lines[end].Next
	}
	return min(end, len(lines))
}

func continues(line []byte) bool {
	word := 0
	for word < len(line) && ascii.IsWord(line[word]) {
		word++
	}
	switch string(line[:max(word, 1)]) {
	case "}", ")", "]", ">", "{", "end", "else", "elif", "elsif", "except", "finally", "catch", "rescue", "ensure",
		"case", "default", "when", "where":
		return true
	}
	return false
}
