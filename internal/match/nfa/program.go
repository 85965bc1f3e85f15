// Package nfa compiles a pattern's tree to a Thompson automaton and simulates it.
//
// The automaton reads classes of characters, not bytes: two characters are in
// one class when no part of the pattern tells them apart. So \w is a single
// instruction, and a Unicode word boundary is a test of two classes. A byte that
// is not valid UTF-8 is read as one U+FFFD.
package nfa

import (
	"github.com/sigrep/sigrep/internal/match/expr"
	"github.com/sigrep/sigrep/internal/message"
)

// maxSize bounds the instructions of a program, and with them the cost of a character.
const maxSize = 50_000

// ErrTooBig reports a pattern whose repetitions multiply beyond what can be run.
var ErrTooBig = message.PatternTooBig.Errorf(
	"pattern is too big to run once its repetitions are multiplied out; use smaller counts")

// Op is the kind of an instruction.
type Op uint8

// The kinds of instruction.
const (
	Match   Op = iota
	Consume    // read a character of set Arg, then go to Next
	Split      // go to Next or, with lower priority, to Arg
	Assert     // go to Next if Look holds
)

// Inst is one state of the automaton.
type Inst struct {
	Op        Op
	Look      expr.Look
	Next, Arg int32
}

// Program is an immutable automaton.
type Program struct {
	Alphabet
	Insts []Inst
	Start int32
}

// Compile builds the automaton of root. Look-around is dropped and a
// back-reference accepts anything, so for a tree that holds those the
// automaton accepts more than the pattern does.
func Compile(root *expr.Node) (*Program, error) {
	if size(root) > maxSize {
		return nil, ErrTooBig
	}
	c := compiler{insts: []Inst{{Op: Match}}}
	start := c.node(root, 0)
	words := root.Has(func(n *expr.Node) bool { return n.Op == expr.Assert && n.Look >= expr.WordBoundary })
	return &Program{Alphabet: newAlphabet(c.sets.list, words), Insts: c.insts, Start: start}, nil
}

// size estimates the instructions for n, and stops counting just past maxSize.
func size(n *expr.Node) int64 {
	total := int64(0)
	for _, sub := range n.Subs {
		total += size(sub)
	}
	switch n.Op {
	case expr.Alternate:
		total += int64(len(n.Subs))
	case expr.Repeat:
		total = total*int64(max(n.Min, n.Max, 1)) + int64(max(n.Max-n.Min, 2))
	}
	return min(max(total, 1), maxSize+1)
}

type compiler struct {
	insts []Inst
	sets  setTable
}

func (c *compiler) add(inst Inst) int32 {
	c.insts = append(c.insts, inst)
	return int32(len(c.insts) - 1)
}

// node emits n followed by the instruction next, and returns its entry.
func (c *compiler) node(n *expr.Node, next int32) int32 {
	switch n.Op {
	case expr.Char:
		return c.add(Inst{Op: Consume, Next: next, Arg: c.sets.number(n.Set)})
	case expr.Assert:
		return c.add(Inst{Op: Assert, Look: n.Look, Next: next})
	case expr.Alternate:
		entry := c.node(n.Subs[len(n.Subs)-1], next)
		for i := len(n.Subs) - 2; i >= 0; i-- {
			entry = c.add(Inst{Op: Split, Next: c.node(n.Subs[i], next), Arg: entry})
		}
		return entry
	case expr.Repeat:
		return c.repeat(n, next)
	case expr.Around:
		return next
	case expr.Backref:
		anything := &expr.Node{Op: expr.Char, Set: expr.AnyChar()}
		return c.repeat(&expr.Node{Max: expr.Unbounded, Subs: []*expr.Node{anything}}, next)
	}
	for i := len(n.Subs) - 1; i >= 0; i-- {
		next = c.node(n.Subs[i], next)
	}
	return next
}

func (c *compiler) repeat(n *expr.Node, exit int32) int32 {
	choice := func(body int32) Inst {
		if n.Lazy {
			return Inst{Op: Split, Next: exit, Arg: body}
		}
		return Inst{Op: Split, Next: body, Arg: exit}
	}
	entry, copies := exit, n.Min
	if n.Max == expr.Unbounded {
		loop := c.add(Inst{})
		entry = c.node(n.Subs[0], loop)
		c.insts[loop] = choice(entry)
		switch {
		case n.Min > 0:
			copies--
		case n.Subs[0].Nullable():
			// As (x+)?, an empty x can leave the loop with its own priority.
			entry = c.add(choice(entry))
		default:
			entry = loop
		}
	}
	for range n.Max - n.Min {
		entry = c.add(choice(c.node(n.Subs[0], entry)))
	}
	for range copies {
		entry = c.node(n.Subs[0], entry)
	}
	return entry
}
