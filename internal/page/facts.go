package page

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/syntax"
)

// smallText is the size below which a text is parsed whole, which later calls can use too.
const smallText = 16 << 10

// factsAround returns the facts that name some lines. To parse
// a long file whole would take many times as long as the search did. With
// withComments, the definitions around the lines begin at their doc comments.
func factsAround(
	ctx context.Context, parser *syntax.Parser, path string, text []byte, lines []match.Span, withComments bool,
) (*syntax.Facts, error) {
	if len(text) < smallText {
		return parser.ParseInProcess(ctx, path, text)
	}
	var offsets []int
	for _, line := range lines {
		offsets = append(offsets, line.Start)
	}
	slices.Sort(offsets) // the rows of several terms come term by term
	wanted := paragraphsAt(text, offsets)
	facts, err := parser.ParseAround(ctx, path, text, wanted)
	if err != nil || !withComments || len(facts.Folds) == 0 {
		return facts, err
	}
	for _, line := range lines {
		around := facts.Enclosing(line.Start)
		if around != nil {
			offsets = append(offsets, around.Start)
		}
	}
	slices.Sort(offsets)
	wider := paragraphsAt(text, offsets)
	if slices.Equal(wider, wanted) {
		return facts, nil
	}
	return parser.ParseAround(ctx, path, text, wider)
}

// paragraphsAt returns the runs of lines that hold some offsets, which are in order.
// A run ends at a blank line, or with a statement.
func paragraphsAt(text []byte, offsets []int) (spans []syntax.Span) {
	for _, offset := range offsets {
		if len(spans) > 0 && offset < spans[len(spans)-1].End {
			continue
		}
		start := bytes.LastIndexByte(text[:offset], '\n') + 1
		end := start
		for line := range bytes.Lines(text[start:]) {
			if isBlank(line) && end > offset {
				break
			}
			end += len(line)
			if endsStatement(line) {
				break
			}
		}
		floor := 0
		if len(spans) > 0 {
			floor = spans[len(spans)-1].End
		}
		for start > floor {
			previous := bytes.LastIndexByte(text[:start-1], '\n') + 1
			if isBlank(text[previous:start]) || endsStatement(text[previous:start]) {
				break
			}
			start = previous
		}
		spans = append(spans, syntax.Span{Start: start, End: end})
	}
	return spans
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

// endsStatement reports whether a line ends in a semicolon, and is not like one of a comment.
func endsStatement(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasSuffix(line, []byte(";")) && strings.IndexByte("/*#", line[0]) < 0
}
