package large

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// A source gives a file's parts in order, and then nil. It may pass over those that cannot match.
type source func() (*search.Part, []byte, error)

// A scan is the search of one file for one pattern.
type scan struct {
	path    string
	pattern *match.Pattern
	matcher *match.Matcher
	// firstLine ends the scan at the first match.
	firstLine, everyPiece bool
	found                 func(*search.Hit) error

	matched     bool
	lineMatched bool // the line that is being read in pieces
	// A match may have been missed where a margin was too narrow for one, if there was a clue to it.
	narrow, clue bool
	unsure       bool
	lines        []match.Span
}

func (s *scan) run(ctx context.Context, next source) error {
	for !s.matched || !s.firstLine {
		if err := ctx.Err(); err != nil {
			return err
		}
		part, text, err := next()
		if err != nil {
			return readError{err}
		}
		startsLine := part == nil || part.CharsBefore == 0
		if part == nil || startsLine && !s.pattern.SpansLines() {
			s.settle()
		}
		if part == nil {
			return nil
		}
		s.lineMatched = s.lineMatched && !startsLine
		if err := s.search(part, text); err != nil {
			return err
		}
	}
	s.unsure = false
	return nil
}

// A readError is a failure of the file, as against one of the search.
type readError struct{ error }

// settle ends the stretch in which one match can lie: a line, or the whole file.
func (s *scan) settle() {
	isKnown := s.lineMatched && !s.pattern.SpansLines()
	s.unsure = s.unsure || s.narrow && s.clue && !isKnown
	s.narrow, s.clue = false, false
}

func (s *scan) search(part *search.Part, text []byte) (err error) {
	if part.Piece || s.pattern.SpansLines() {
		s.clue = s.clue || s.matcher.HasClue(text)
		s.narrow = s.narrow || s.isNarrow(part, text)
	}
	switch {
	case !part.Piece:
		err = s.findLines(part, text)
	case s.lineMatched && !s.everyPiece:
		return nil
	default:
		err = s.findInPiece(part, text)
	}
	if err != nil || len(s.lines) == 0 {
		return err
	}
	if s.firstLine {
		s.lines = s.lines[:1]
	}
	hit := &search.Hit{
		Path: s.path, Text: text, Lines: s.lines, Matcher: s.matcher,
		Part: part, SameFile: s.matched, SameLine: s.lineMatched,
	}
	s.matched, s.lineMatched = true, part.Piece
	return s.found(hit)
}

// isNarrow reports whether a match could reach from a part's own text past a margin.
func (s *scan) isNarrow(part *search.Part, text []byte) bool {
	cutBefore, cutAfter := part.CharsBefore > 0, part.EndsMidLine
	if s.pattern.SpansLines() {
		cutBefore = cutBefore || part.LinesBefore > 0
		cutAfter = !part.EndsFile
	}
	return cutBefore && s.pattern.MayCover(text[:part.Own.Start]) || cutAfter && s.pattern.MayCover(text[part.Own.End:])
}

// findLines finds the matching lines that a part owns.
func (s *scan) findLines(part *search.Part, text []byte) (err error) {
	if s.pattern.SpansLines() {
		s.lines, err = s.matcher.AppendLines(s.lines[:0], text, -1)
		s.lines = slices.DeleteFunc(s.lines, func(line match.Span) bool { return !part.Owns(line.Start) })
		return err
	}
	s.lines, err = s.matcher.AppendLines(s.lines[:0], text[part.Own.Start:part.Own.End], -1)
	for i := range s.lines {
		s.lines[i].Start += part.Own.Start
		s.lines[i].End += part.Own.Start
	}
	return err
}

// findInPiece finds a piece's one line, if it has a match that the cuts did not make.
func (s *scan) findInPiece(part *search.Part, text []byte) (err error) {
	line := search.LineAt(text, part.Own.Start)
	s.lines, err = s.matcher.AppendLines(s.lines[:0], text, -1)
	s.lines = slices.DeleteFunc(s.lines, func(other match.Span) bool { return other != line })
	if err != nil || len(s.lines) == 0 {
		return err
	}
	found, err := s.matcher.Occurrences(text, s.lines, -1)
	isTrue := func(m match.Span) bool {
		isHere := part.Owns(m.Start) || m.Start < part.Own.Start && m.End > part.Own.Start
		touchesCut := m.Start == 0 && part.CharsBefore > 0 || m.End == line.End && part.EndsMidLine
		return isHere && (!touchesCut || !s.pattern.Asserts())
	}
	if !slices.ContainsFunc(found[0], isTrue) {
		s.lines = s.lines[:0]
	}
	return err
}
