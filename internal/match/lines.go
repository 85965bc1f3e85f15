package match

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/offsets"
)

// Span is the bytes of a text from Start up to End.
type Span = offsets.Span

// lineAt returns the line that holds text[pos], without its terminator, and
// the start of the next line. A line starts at floor, which is at most pos.
func lineAt(text []byte, floor, pos int) (line Span, next int) {
	line.Start = floor + bytes.LastIndexByte(text[floor:pos], '\n') + 1
	i := bytes.IndexByte(text[pos:], '\n')
	if i < 0 {
		return Span{Start: line.Start, End: len(text)}, len(text)
	}
	line.End = pos + i
	if line.End > line.Start && text[line.End-1] == '\r' {
		line.End--
	}
	return line, pos + i + 1
}
