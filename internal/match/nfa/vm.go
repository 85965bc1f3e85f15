package nfa

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match/expr"
)

// workPerCheck is how many thread steps pass between checks of the context.
const workPerCheck = 1 << 16

// dead is the start of a thread that is known never to match.
const dead = -1

type thread struct {
	pc    int32
	start int
}

// VM finds where matches start and end, by running all threads in lockstep.
//
// Finding every match one search at a time is quadratic when a preferred
// branch reads far ahead and then fails, as in `a*b|a`. So the threads that
// outlived a match are carried into the next search as dead ones: they keep
// their instructions occupied, a live thread that joins one is dropped, and no
// instruction fails twice at one position.
type VM struct {
	prog          *Program
	closure       *Closure
	opens         [256]bool // a match may begin with this byte
	now, next     []thread
	failed, spare []thread
	reached       []int32
	work          int
}

// NewVM returns a simulation of p, for one goroutine.
func (p *Program) NewVM() *VM {
	vm := &VM{prog: p, closure: p.NewClosure()}
	firsts := p.FirstInsts(expr.Other, expr.WordChar, expr.LF, expr.CR, expr.Edge)
	slices.Sort(firsts)
	firsts = slices.Compact(firsts)
	for b := range vm.opens {
		vm.opens[b] = b >= utf8.RuneSelf || slices.ContainsFunc(firsts, func(pc int32) bool {
			return p.Insts[pc].Op == Match || p.In(p.Insts[pc].Arg, p.ASCII[b])
		})
	}
	return vm
}

// Each calls yield with the leftmost-first matches in text that do not overlap,
// until it returns false. An empty match right after another is left out.
func (vm *VM) Each(ctx context.Context, text []byte, yield func(start, end int) bool) error {
	vm.failed = vm.failed[:0]
	for pos, earliest, lastEnd := 0, 0, -1; earliest <= len(text); {
		start, end, err := vm.search(ctx, text, pos, earliest)
		if start < 0 || err != nil {
			return err
		}
		if end != lastEnd && !yield(start, end) {
			break
		}
		pos, earliest, lastEnd = end, max(end, start+1), end
	}
	return nil
}

// search resumes the failed threads at pos, and finds the first match that
// starts at or after earliest. Its start is negative if there is none.
func (vm *VM) search(ctx context.Context, text []byte, pos, earliest int) (start, end int, err error) {
	p := vm.prog
	start = -1
	vm.now = append(vm.now[:0], vm.failed...)
	for before := p.Before(text, pos); ; {
		if len(vm.now) == 0 {
			from := pos
			for pos < len(text) && !vm.opens[text[pos]] {
				pos++
			}
			if pos > from {
				before = p.Before(text, pos)
			}
		}
		if start < 0 && pos >= earliest {
			vm.now = append(vm.now, thread{p.Start, pos})
		}
		class, width := p.At(text, pos)
		matched := vm.step(before, class)
		if matched >= 0 {
			start, end = matched, pos
		}
		// Dead threads come first, so the last one tells whether any is live.
		live := len(vm.now) > 0 && vm.now[len(vm.now)-1].start != dead
		if width == 0 || start >= 0 && !live {
			return start, end, nil
		}
		pos, before = pos+width, p.Sides[class]
		vm.work += len(vm.now) + 1
		if vm.work > workPerCheck {
			vm.work = 0
			if err := ctx.Err(); err != nil {
				return -1, 0, err
			}
		}
	}
}

// step moves the threads over one character. If one of them matches just
// before it, step drops the worse ones and returns where that match started.
func (vm *VM) step(before expr.Side, class Class) (matched int) {
	p := vm.prog
	matched = -1
	vm.closure.Reset(before, p.Sides[class])
	vm.next, vm.spare = vm.next[:0], vm.spare[:0]
threads:
	for _, t := range vm.now {
		vm.reached = vm.closure.Append(vm.reached[:0], t.pc)
		for _, pc := range vm.reached {
			inst := &p.Insts[pc]
			if inst.Op == Match {
				matched = t.start
				vm.failed, vm.spare = vm.spare, vm.failed
				break threads
			}
			if p.In(inst.Arg, class) {
				vm.next = append(vm.next, thread{inst.Next, t.start})
				vm.spare = append(vm.spare, thread{pc, dead})
			}
		}
	}
	vm.now, vm.next = vm.next, vm.now
	return matched
}
