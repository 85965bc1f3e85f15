package match

import (
	"context"
	"time"

	"github.com/sigrep/sigrep/internal/match/dfa"
	"github.com/sigrep/sigrep/internal/match/nfa"
	"github.com/sigrep/sigrep/internal/match/prefilter"
)

// dfaBudget bounds the bytes of one Matcher's DFA states.
const dfaBudget = 4 << 20

// Matcher runs a Pattern for one goroutine. Its errors are its context's and
// ErrTooSlow; what was found before an error is returned with it.
type Matcher struct {
	ctx       context.Context
	pattern   *Pattern
	dfaBudget int
	dfa       *dfa.DFA // made on first use
	hits      []int
	scanner   prefilter.Scanner
	vm        *nfa.VM   // made on first use
	runes     []rune    // the backtracker's input
	deadline  time.Time // of the backtracker in this call; zero until it runs
}

// NewMatcher returns a Matcher that gives up when ctx ends.
func (p *Pattern) NewMatcher(ctx context.Context) *Matcher {
	return &Matcher{ctx: ctx, pattern: p, dfaBudget: dfaBudget}
}

// AppendLines appends each matching line of a whole file's text once, in order
// and without its LF or CRLF, and stops after limit lines (never, if negative).
// With Multiline that is every line that a match touches.
func (m *Matcher) AppendLines(dst []Span, text []byte, limit int) ([]Span, error) {
	if limit == 0 || len(text) == 0 {
		return dst, nil
	}
	m.deadline = time.Time{}
	m.scanner.Reset(m.pattern.filter, text)
	switch {
	case m.pattern.wholeText:
		return m.appendTouched(dst, text, limit)
	case m.pattern.filter != nil:
		return m.appendFiltered(dst, text, limit)
	}
	return m.appendScanned(dst, text, 0, limit)
}

// appendTouched is AppendLines for a pattern that sees past the end of a line.
func (m *Matcher) appendTouched(dst []Span, text []byte, limit int) ([]Span, error) {
	if m.pattern.filter != nil {
		at, _ := m.scanner.Next(0)
		if at < 0 {
			return dst, nil
		}
	}
	if found, err := m.automaton().Matches(m.ctx, text); !found {
		return dst, err
	}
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

func (m *Matcher) automaton() *dfa.DFA {
	if m.dfa == nil {
		m.dfa = dfa.New(m.pattern.prog, !m.pattern.wholeText, m.dfaBudget)
	}
	return m.dfa
}
