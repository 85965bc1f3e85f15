package search

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/match"
)

// A LineCounter numbers the lines of one text. It counts only the distance from
// the offset it was last asked about, so lines are counted only up to a match.
type LineCounter struct {
	Text   []byte
	offset int
	breaks int // line breaks before offset
}

// Number returns the number, from 1, of the line that holds offset.
func (c *LineCounter) Number(offset int) int {
	if offset >= c.offset {
		c.breaks += bytes.Count(c.Text[c.offset:offset], []byte{'\n'})
	} else {
		c.breaks -= bytes.Count(c.Text[offset:c.offset], []byte{'\n'})
	}
	c.offset = offset
	return c.breaks + 1
}

// LineAt returns the line that holds offset, without its terminator.
func LineAt(text []byte, offset int) match.Span {
	line := match.Span{Start: bytes.LastIndexByte(text[:offset], '\n') + 1, End: len(text)}
	i := bytes.IndexByte(text[offset:], '\n')
	if i >= 0 {
		line.End = offset + i
		if line.End > line.Start && text[line.End-1] == '\r' {
			line.End--
		}
	}
	return line
}

// NextLine returns the line after line, if there is one.
func NextLine(text []byte, line match.Span) (match.Span, bool) {
	i := bytes.IndexByte(text[line.End:], '\n')
	if i < 0 || line.End+i+1 == len(text) {
		return line, false
	}
	return LineAt(text, line.End+i+1), true
}

// PreviousLine returns the line before line, if there is one.
func PreviousLine(text []byte, line match.Span) (match.Span, bool) {
	if line.Start == 0 {
		return line, false
	}
	return LineAt(text, line.Start-1), true
}

// AllLines returns every line of text.
func AllLines(text []byte) []match.Span {
	lines := make([]match.Span, 0, bytes.Count(text, []byte{'\n'})+1)
	for line, ok := LineAt(text, 0), len(text) > 0; ok; line, ok = NextLine(text, line) {
		lines = append(lines, line)
	}
	return lines
}

// LineNumber returns the number, from 1, of the line that holds offset. For many
// offsets in one text, use a [LineCounter].
func LineNumber(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte{'\n'}) }

// CountLines returns how many lines a text has. The last need not be ended.
func CountLines(text []byte) int {
	if len(text) == 0 {
		return 0
	}
	return LineNumber(text, len(text)-1)
}

// SkipLines returns what follows the first n lines of a text.
func SkipLines(text []byte, n int) []byte {
	for ; n > 0 && len(text) > 0; n-- {
		_, text, _ = bytes.Cut(text, []byte{'\n'})
	}
	return text
}
