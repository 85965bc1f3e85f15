package search

import (
	"context"
	"errors"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
)

// A Scanner runs a query over files' bytes, wherever they came from, and counts
// them in a Coverage. It belongs to one goroutine.
type Scanner struct {
	query *Query
	seen  *Coverage
	found func(*Hit) error
	hit   Hit
	// lines is reused for each file. It is kept apart from hit.Lines, which the callback may replace.
	lines    []match.Span
	matcher  *match.Matcher
	checksum uint64 // for the hit of the text that is being scanned
}

// NewScanner returns a scanner that counts in seen and reports hits to found.
func NewScanner(ctx context.Context, q *Query, seen *Coverage, found func(*Hit) error) *Scanner {
	return &Scanner{query: q, seen: seen, found: found, matcher: q.Pattern.NewMatcher(ctx)}
}

// PassesOver reports whether the query has no use for a file, and if so counts it.
func (s *Scanner) PassesOver(path string) bool {
	if s.query.Wants == nil || s.query.Wants(path) {
		return false
	}
	s.seen.Scanned++
	return true
}

// Admit takes the outcome of reading a file, and returns its text if it is to
// be searched. Otherwise it counts the skip.
func (s *Scanner) Admit(path string, named bool, raw []byte, readErr error) (text []byte, ok bool) {
	tooLarge := errors.Is(readErr, dirfd.ErrTooLarge)
	switch {
	case readErr != nil && !tooLarge:
		s.seen.Failed(path, readErr)
	case !named && !s.query.Binary && s.query.Encoding.IsBinary(raw):
		s.seen.Skipped[Binary]++
	case tooLarge:
		s.seen.Miss(TooLarge, path, "")
	default:
		return s.query.Encoding.Decode(raw), true
	}
	return nil, false
}

// Scan searches one file's text.
func (s *Scanner) Scan(path string, text []byte) (err error) {
	limit := -1
	if s.query.FirstLine {
		limit = 1
	}
	s.lines, err = s.matcher.AppendLines(s.lines[:0], text, limit)
	if errors.Is(err, match.ErrTooSlow) {
		s.seen.Miss(TooSlow, path, "")
		return nil
	} else if err != nil {
		return err
	}
	s.seen.Scanned++
	return s.Report(path, text, s.lines)
}

// ScanLines is Scan for a text that has only some lines of the file with a checksum.
func (s *Scanner) ScanLines(path string, text []byte, checksum uint64) error {
	s.checksum = checksum
	defer func() { s.checksum = 0 }()
	return s.Scan(path, text)
}

// Report hands on the matching lines of a file, if it has any.
func (s *Scanner) Report(path string, text []byte, lines []match.Span) error {
	if len(lines) == 0 {
		return nil
	}
	s.seen.Matched++
	s.hit = Hit{Path: path, Text: text, Lines: lines, Matcher: s.matcher, Checksum: s.checksum}
	return s.found(&s.hit)
}

// Failed records a file or directory that could not be opened or read. One
// that no longer exists is not missing from the result.
func (c *Coverage) Failed(path string, err error) {
	if !dirfd.Gone(err) {
		c.Miss(Unreadable, path, guard.Cause(err))
	}
}
