package nfa

import "github.com/sigrep/sigrep/internal/match/expr"

// Closure follows the instructions that read nothing. Between two calls of
// Reset it reaches each instruction once.
type Closure struct {
	insts         []Inst
	seen          []uint64 // the round in which each instruction was last reached
	round         uint64
	stack         []int32
	before, after expr.Side
}

// NewClosure returns a Closure for p.
func (p *Program) NewClosure() *Closure {
	return &Closure{insts: p.Insts, seen: make([]uint64, len(p.Insts))}
}

// Reset starts on a position between two characters.
func (c *Closure) Reset(before, after expr.Side) {
	c.round++
	c.before, c.after = before, after
}

// Append appends the Consume and Match instructions that pc leads to, best first.
func (c *Closure) Append(dst []int32, pc int32) []int32 {
	stack := c.stack[:0]
	for {
		if c.seen[pc] != c.round {
			c.seen[pc] = c.round
			inst := &c.insts[pc]
			switch inst.Op {
			case Split:
				stack, pc = append(stack, inst.Arg), inst.Next
				continue
			case Assert:
				if inst.Look.Holds(c.before, c.after) {
					pc = inst.Next
					continue
				}
			default:
				dst = append(dst, pc)
			}
		}
		if len(stack) == 0 {
			c.stack = stack
			return dst
		}
		pc, stack = stack[len(stack)-1], stack[:len(stack)-1]
	}
}

// FirstInsts returns the Consume and Match instructions that a match may begin
// with, after any of the given kinds of character.
func (p *Program) FirstInsts(before ...expr.Side) []int32 {
	var pcs []int32
	closure := p.NewClosure()
	for _, side := range before {
		for after := range expr.Edge + 1 {
			closure.Reset(side, after)
			pcs = closure.Append(pcs, p.Start)
		}
	}
	return pcs
}
