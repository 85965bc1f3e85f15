package dfa

import (
	"encoding/binary"
	"slices"

	"github.com/sigrep/sigrep/internal/match/expr"
	"github.com/sigrep/sigrep/internal/match/nfa"
)

// stateOverhead is roughly what a state costs in the map and in keys.
const stateOverhead = 64

// builder is what a DFA needs only to add states.
type builder struct {
	// A key is the kind of the previous character in one byte, then four bytes
	// for each waiting instruction, in ascending order.
	keys         []string
	states       map[string]state
	used, budget int
	anchored     bool // a match can start only where a line does
	work         int  // done since the context was last checked; reading a byte counts as 1

	closure          *nfa.Closure
	reached, waiting []int32
	key              []byte
}

// clear drops every state but the first and those that the lanes are in.
func (d *DFA) clear() {
	var kept [len(d.lanes)]string
	for i, l := range d.lanes {
		if l.state != unknown {
			kept[i] = d.keyOf(l.state)
		}
	}
	clear(d.states)
	clear(d.keys)
	d.keys, d.used = d.keys[:0], 0
	d.table = append(d.table[:0], make([]state, firstRow)...)
	d.start = d.add(string([]byte{byte(expr.Edge)}))
	for i, key := range kept {
		if key != "" {
			d.lanes[i].state = d.add(key)
		}
	}
}

func (d *DFA) keyOf(s state) string { return d.keys[d.table[int(s)+len(d.prog.Sides)+1]] }

// add returns the state with the given key, which it makes if need be.
func (d *DFA) add(key string) state {
	if s, ok := d.states[key]; ok {
		return s
	}
	s := state(len(d.table))
	d.table = append(d.table, make([]state, len(d.prog.Sides)+1)...)
	d.table = append(d.table, state(len(d.keys)))
	d.keys, d.states[key] = append(d.keys, key), s
	d.used += 4*(len(d.table)-int(s)) + len(key) + stateOverhead
	return s
}

// transition works out where class leads from s. It may renumber the states.
func (d *DFA) transition(s state, class nfa.Class) state {
	side := d.prog.Sides[class]
	if d.byLine && side == expr.LF {
		side = expr.Edge
	}
	var next state
	switch {
	case d.step(d.keyOf(s), side, class):
		next = matched
	case side == expr.Edge:
		next = d.start
	case d.anchored && len(d.waiting) == 0:
		next = dead
	default:
		slices.Sort(d.waiting)
		d.key = append(d.key[:0], byte(side))
		for _, pc := range slices.Compact(d.waiting) {
			d.key = binary.LittleEndian.AppendUint32(d.key, uint32(pc))
		}
		next = d.states[string(d.key)]
		if next == unknown {
			if d.used > d.budget {
				d.clear()
				return d.add(string(d.key))
			}
			next = d.add(string(d.key))
		}
	}
	d.table[s+uint32(class)] = next
	return next
}

// step moves the state with the given key over one character, into waiting,
// and reports whether a match ends before that character.
func (d *DFA) step(key string, side expr.Side, class nfa.Class) bool {
	d.closure.Reset(expr.Side(key[0]), side)
	d.reached = d.closure.Append(d.reached[:0], d.prog.Start)
	for pcs := key[1:]; pcs != ""; pcs = pcs[4:] {
		d.reached = d.closure.Append(d.reached, int32(binary.LittleEndian.Uint32([]byte(pcs[:4]))))
	}
	d.work += 8 * (len(d.reached) + len(key))
	d.waiting = d.waiting[:0]
	for _, pc := range d.reached {
		inst := &d.prog.Insts[pc]
		if inst.Op == nfa.Match {
			return true
		}
		if d.prog.In(inst.Arg, class) {
			d.waiting = append(d.waiting, inst.Next)
		}
	}
	return false
}
