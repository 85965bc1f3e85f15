// Package dfa decides whether a text holds a match, by a deterministic
// automaton that is built as the text calls for its states.
//
// A state is the set of NFA instructions that wait for the next character, and
// the kind of the character before. Assertions are resolved on leaving a state,
// when the characters on both sides are known, so Unicode word boundaries are
// exact and a match shows one character late. An ASCII byte costs two loads;
// CR and wider characters are decoded first.
//
// When the states outgrow their budget they are all dropped. A character then
// costs at worst one NFA step, so time stays linear and memory bounded.
package dfa

import (
	"bytes"
	"context"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match/expr"
	"github.com/sigrep/sigrep/internal/match/nfa"
)

// state is the index of a state's row in the table, or one of the values below.
type state = uint32

const (
	unknown state = iota // the transition has not been worked out
	matched              // a match ends before this character
	dead                 // nothing more can match on this line
	firstRow
)

// checkInterval is how many bytes are read between checks of the context.
const checkInterval = 256 << 10

// DFA is the growing automaton of one goroutine.
type DFA struct {
	prog   *nfa.Program
	byLine bool
	// columns has the class of each plain ASCII byte. Other bytes get the last
	// column, which is always unknown.
	columns [256]uint32
	// table has a row for each state: a transition for each class, the unknown
	// column, and the state's number in keys.
	table []state
	start state // at the start of a text or, by line, of a line; nowhere else
	lanes [4]lane
	builder
}

// lane is a run of the automaton over a part of a text. It is done once pos is past end.
type lane struct {
	pos, end int
	state    state
	hits     []int // where the first match ends, for each line with one
}

// New returns a DFA whose states take about budget bytes at most. With byLine,
// each line is a text of its own, without its LF or CRLF.
func New(prog *nfa.Program, byLine bool, budget int) *DFA {
	d := &DFA{prog: prog, byLine: byLine}
	d.builder = builder{
		budget:   budget,
		closure:  prog.NewClosure(),
		states:   map[string]state{},
		anchored: byLine && len(prog.FirstInsts(expr.Other, expr.WordChar)) == 0,
	}
	for b := range d.columns {
		if b < utf8.RuneSelf && b != '\r' {
			d.columns[b] = uint32(prog.ASCII[b])
		} else {
			d.columns[b] = uint32(len(prog.Sides))
		}
	}
	d.clear()
	return d
}

// Matches reports whether text holds a match. For a DFA that goes by line, text is one line.
func (d *DFA) Matches(ctx context.Context, text []byte) (bool, error) {
	l := &d.lanes[0]
	l.pos = 0
	l.end = len(text)
	l.state = d.start
	l.hits = l.hits[:0]
	for l.pos <= l.end && len(l.hits) == 0 {
		if err := d.proceed(ctx, l, text); err != nil {
			return false, err
		}
	}
	return len(l.hits) > 0, nil
}

// proceed moves a lane along known transitions, and then over the character that stopped it.
func (d *DFA) proceed(ctx context.Context, l *lane, text []byte) error {
	from := l.pos
	l.state, l.pos = run(d.table, &d.columns, l.state, text[:min(l.end, from+checkInterval)], from)
	read := l.pos - from
	d.advance(l, text)
	return d.countWork(ctx, read)
}

// countWork counts bytes read, and checks the context when enough work is done.
func (d *DFA) countWork(ctx context.Context, read int) error {
	d.work += read + 1
	if d.work < checkInterval {
		return nil
	}
	d.work = 0
	return ctx.Err()
}

// advance moves a lane over any one character or its end. Once a line has
// matched, or no longer can, it moves to the next.
func (d *DFA) advance(l *lane, text []byte) {
	text = text[:l.end]
	class, width := d.prog.At(text, l.pos)
	switch {
	case !d.byLine:
	case class == nfa.ClassCR:
		class, width = d.prog.ASCII['\n'], len("\r\n")
	case class == nfa.ClassEnd && l.state == d.start:
		l.pos++ // no line starts here
		return
	}
	next := d.table[l.state+uint32(class)]
	if next == unknown {
		next = d.transition(l.state, class)
	}
	if next == matched {
		l.hits = append(l.hits, l.pos)
	}
	if next < firstRow {
		next = d.start
		width = bytes.IndexByte(text[l.pos:], '\n') + 1
	}
	if width == 0 {
		width = l.end + 1 - l.pos
	}
	l.state, l.pos = next, l.pos+width
}

// run follows known transitions between ordinary states for as long as it can.
func run(table []state, columns *[256]uint32, s state, text []byte, pos int) (state, int) {
	for ; pos < len(text); pos++ {
		next := table[s+columns[text[pos]]]
		if next < firstRow {
			break
		}
		s = next
	}
	return s, pos
}
