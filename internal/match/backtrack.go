package match

import (
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/sigrep/sigrep/internal/match/expr"
	"github.com/sigrep/sigrep/internal/message"
)

const (
	// searchTimeout bounds one search by regexp2, which cannot be interrupted.
	// It is therefore also the longest that a cancellation waits, and regexp2's
	// clock goroutine ends a second after it has run out.
	searchTimeout = time.Second
	// textTimeout bounds all the searches of one call.
	textTimeout = 3 * time.Second
	// stackSlots bounds a search's memory, yet lets a group repeat along a line of a megabyte.
	stackSlots = 4 << 20
	// maxSpelledBytes bounds the time to compile: a Unicode class takes kilobytes to spell.
	maxSpelledBytes = 512 << 10
)

// ErrTooSlow reports that a pattern that backtracks was given up on one text.
var ErrTooSlow = message.PatternTooSlow.Errorf("the pattern's look-around or back-references take too long")

// backtracker is a pattern compiled for regexp2.
type backtracker struct{ ascii, unicode *regexp2.Regexp }

func compileBacktracker(root *expr.Node) (*backtracker, error) {
	compile := func(dialect expr.Dialect) (*regexp2.Regexp, error) {
		spelled := expr.Spell(root, dialect)
		if len(spelled) > maxSpelledBytes {
			return nil, message.PatternTooBigToBacktrack.Errorf(
				"pattern is too big to run with look-around or back-references; use fewer Unicode classes")
		}
		re, err := regexp2.Compile(spelled, regexp2.OptionMaxBacktrackingStackSize(stackSlots))
		if err != nil {
			return nil, fmt.Errorf("compile the pattern for backtracking: %w", err)
		}
		re.MatchTimeout = searchTimeout
		return re, nil
	}
	ascii, err := compile(expr.Regexp2ASCII)
	if err != nil {
		return nil, err
	}
	unicode, err := compile(expr.Regexp2)
	return &backtracker{ascii, unicode}, err
}

// backtrack does the work of [Matcher.each] for a pattern that needs regexp2.
func (m *Matcher) backtrack(text []byte, yield func(start, end int) bool) error {
	if m.deadline.IsZero() {
		m.deadline = time.Now().Add(textTimeout)
	}
	stop := m.overdue()
	if stop != nil {
		return stop
	}
	m.runes = m.runes[:0]
	re := m.pattern.backtracker.ascii
	for _, r := range string(text) {
		if r >= utf8.RuneSelf {
			re = m.pattern.backtracker.unicode
		}
		m.runes = append(m.runes, r)
	}
	index, pos, lastEnd := 0, 0, -1
	offset := func(runeIndex int) int {
		for ; index < runeIndex; index++ {
			_, width := utf8.DecodeRune(text[pos:])
			pos += width
		}
		return pos
	}
	err := re.FindRunesMatches(m.runes, 0, func(found regexp2.MatchView) bool {
		first, length, _ := found.GroupRange(0)
		start, end := offset(first), offset(first+length)
		if end != lastEnd && !yield(start, end) {
			return false
		}
		lastEnd, stop = end, m.overdue()
		return stop == nil
	})
	if err == nil {
		return stop
	}
	// regexp2 fails only by running out of time or stack.
	if err := m.ctx.Err(); err != nil {
		return err
	}
	return ErrTooSlow
}

// overdue returns the reason to stop backtracking, if there is one.
func (m *Matcher) overdue() error {
	if time.Until(m.deadline) < 0 {
		return ErrTooSlow
	}
	return m.ctx.Err()
}
