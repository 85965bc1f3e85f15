package grammar

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A Line is one that is not blank, without the white space at its ends.
type Line struct {
	Span
	// Indent is its first column, with a tab stop at every TabWidth.
	Indent int
	// Next is the index of the first later line that is indented no more than this one. See Nest.
	Next int
}

// TabWidth is the one that code which mixes tabs and spaces is written for.
const TabWidth = 8

// AppendLines appends the lines of a text, from an offset on.
func AppendLines(lines []Line, text []byte, from int) []Line {
	for start, next := from, 0; start < len(text); start = next {
		end := start + bytes.IndexByte(text[start:], '\n')
		if end < start {
			end = len(text)
		}
		next = end + 1
		indent := 0
		for ; start < end && ascii.IsSpace(text[start]); start++ {
			if text[start] == '\t' {
				indent |= TabWidth - 1
			}
			indent++
		}
		for start < end && ascii.IsSpace(text[end-1]) {
			end--
		}
		if start < end {
			lines = append(lines, Line{Span: Span{Start: start, End: end}, Indent: indent})
		}
	}
	return lines
}

// Nest sets the Next of each line from the Indent of all.
func Nest(lines []Line) {
	for i := len(lines) - 1; i >= 0; i-- {
		next := i + 1
		for next < len(lines) && lines[next].Indent > lines[i].Indent {
			next = lines[next].Next
		}
		lines[i].Next = next
	}
}

// PieceEnd returns the index of the line after a piece: a line, those that are
// indented under it, and any that go on with the same construct, as "} else {" does.
func PieceEnd(text []byte, lines []Line, start int) int {
	end := lines[start].Next
	for end < len(lines) && Continues(text[lines[end].Start:lines[end].End]) {
		end = lines[end].Next
	}
	return min(end, len(lines))
}

// Continues reports whether a line goes on with the construct before it.
func Continues(line []byte) bool {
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
