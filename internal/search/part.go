package search

import (
	"slices"

	"github.com/sigrep/sigrep/internal/match"
)

// Large says what a search does with a file that is too large to hold. With the
// zero value it is searched, and if it matches it is counted as NotParsed, since
// the caller needs whole files. Only the working tree on this machine gives parts;
// any other counts the file as TooLarge, unless it can rule out a match.
type Large struct {
	// Skip counts it as TooLarge.
	Skip bool
	// Defer lists it in [Coverage.Deferred], for a caller that will search it with another pattern.
	Defer bool
	// Parts asks for a [Hit] for each [Part] with a match. Those of one file come
	// in order, and no other hit comes between them.
	Parts bool
	// EveryPiece asks for each matching piece of a line, and not only the first.
	EveryPiece bool
	// Context is how many lines the caller will show on each side of a match.
	Context int
	// Also are patterns that must each match somewhere in the file for it to count.
	Also []*match.Pattern
}

// A Part is a stretch of a large file's text that stands in for the file. It has
// lines of its own, between margins that it shares with its neighbours. Offsets
// are into the part's text. A nil Part is a whole file.
type Part struct {
	Own match.Span
	// LinesBefore counts the line breaks in the file before the text.
	LinesBefore int
	// Piece says that Own is only some of one enormous line. Then the text may
	// start after some characters of that line, and end before the line does.
	Piece       bool
	CharsBefore int
	EndsMidLine bool
	// EndsFile says that the text runs to the end of the file.
	EndsFile bool

	// The text is the Size bytes that follow Skip, when the file is decoded from Offset.
	Offset     int64
	Skip, Size int
}

// Counter returns the counter that numbers a text's lines as its file does.
func (p *Part) Counter(text []byte) LineCounter {
	if p == nil {
		return LineCounter{Text: text}
	}
	return LineCounter{Text: text, breaks: p.LinesBefore}
}

// Owns reports whether what starts at an offset belongs to this part and no other.
func (p *Part) Owns(offset int) bool {
	if p == nil {
		return true
	}
	isLast := p.EndsFile && p.Own.End == p.Size
	return p.Own.Start <= offset && (offset < p.Own.End || isLast)
}

// Occurrences is [match.Matcher.Occurrences], without those that belong to another piece.
func (p *Part) Occurrences(m *match.Matcher, text []byte, lines []match.Span, limit int) ([][]match.Span, error) {
	if p == nil || !p.Piece {
		return m.Occurrences(text, lines, limit)
	}
	found, err := m.Occurrences(text, lines, -1)
	for i := range found {
		found[i] = slices.DeleteFunc(found[i], func(s match.Span) bool { return !p.Owns(s.Start) })
		if limit >= 0 {
			found[i] = found[i][:min(len(found[i]), limit)]
		}
	}
	return found, err
}
