package match

import (
	"context"
	"time"

	"github.com/sigrep/sigrep/internal/match/nfa"
)

// Matcher runs a Pattern for one goroutine. Its errors are its context's and
// ErrTooSlow; what was found before an error is returned with it.
type Matcher struct {
	ctx      context.Context
	pattern  *Pattern
	vm       *nfa.VM   // made on first use
	runes    []rune    // the backtracker's input
	deadline time.Time // of the backtracker in this call; zero until it runs
}

// NewMatcher returns a Matcher that gives up when ctx ends.
func (p *Pattern) NewMatcher(ctx context.Context) *Matcher {
	return &Matcher{ctx: ctx, pattern: p}
}

// AppendLines appends each matching line of a whole file's text once, in order
// and without its LF or CRLF, and stops after limit lines (never, if negative).
// With Multiline that is every line that a match touches.
func (m *Matcher) AppendLines(dst []Span, text []byte, limit int) ([]Span, error) {
	if limit == 0 || len(text) == 0 {
		return dst, nil
	}
	m.deadline = time.Time{}
	if m.pattern.wholeText {
		return m.appendTouched(dst, text, limit)
	}
	return m.appendMatching(dst, text, limit)
}

func (m *Matcher) appendMatching(dst []Span, text []byte, limit int) ([]Span, error) {
	for pos := 0; pos < len(text) && limit != 0; {
		var line Span
		line, pos = lineAt(text, pos, pos)
		err := m.each(text[line.Start:line.End], func(_, _ int) bool {
			dst, limit = append(dst, line), limit-1
			return false
		})
		if err != nil {
			return dst, err
		}
	}
	return dst, nil
}

func (m *Matcher) appendTouched(dst []Span, text []byte, limit int) ([]Span, error) {
	next := 0 // the first line not yet appended
	err := m.each(text, func(start, end int) bool {
		if start == len(text) && text[start-1] != '\n' {
			start-- // the end of an unterminated line belongs to it
		}
		last := min(max(start, end-1), len(text)-1)
		for pos := max(start, next); pos <= last && limit != 0; pos = next {
			var line Span
			line, next = lineAt(text, next, pos)
			dst, limit = append(dst, line), limit-1
		}
		return limit != 0
	})
	return dst, err
}

// each yields the leftmost-first matches in text that do not overlap.
func (m *Matcher) each(text []byte, yield func(start, end int) bool) error {
	if m.pattern.Backtracks() {
		return m.backtrack(text, yield)
	}
	if m.vm == nil {
		m.vm = m.pattern.prog.NewVM()
	}
	return m.vm.Each(m.ctx, text, yield)
}
