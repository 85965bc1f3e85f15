package ignore

import "hash/maphash"

var seed = maphash.MakeSeed()

// A Stack is the ignore files in force in one directory, nearest first. It is
// immutable, so sibling directories share their parents' part. The nil stack
// ignores nothing.
//
// Its paths are absolute and slash-separated; a directory ends with a slash.
type Stack struct {
	rules  *Rules
	base   int // the length of the path of the directory that the rules belong to
	parent *Stack
	id     uint64
}

// Push returns s with the rules of a file in dir on top.
func (s *Stack) Push(dir string, rules *Rules) *Stack {
	if rules == nil {
		return s
	}
	id := maphash.Comparable(seed, [3]uint64{s.ID(), rules.id, uint64(len(dir))})
	return &Stack{rules: rules, base: len(dir), parent: s, id: id}
}

// ID is equal for two stacks of the same files, parsed alike, at the same depths.
func (s *Stack) ID() uint64 {
	if s == nil {
		return 0
	}
	return s.id
}

// Ignores reports whether path itself is ignored. It does not look at the
// directories above path, which a walk has already passed.
func (s *Stack) Ignores(path string, isDir bool) bool {
	_, r := s.decide(path, isDir)
	return r != nil && !r.negated
}

// Empties reports whether the rules hide the contents of dir wholesale, as
// "gen/*" above it or "*" inside it do. A list that ignores everything and
// then names what to keep does not count.
func (s *Stack) Empties(dir string) bool {
	layer, r := s.decide(dir+"\x01 a name no rule singles out", false)
	switch {
	case r == nil || r.negated:
		return false
	case layer.base == len(dir):
		return !layer.rules.keepsVisibleNames()
	}
	return r.anchored
}

func (s *Stack) decide(path string, isDir bool) (*Stack, *rule) {
	for ; s != nil; s = s.parent {
		r := s.rules.last(path[s.base:], isDir)
		if r != nil {
			return s, r
		}
	}
	return nil, nil
}
