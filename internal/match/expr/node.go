// Package expr reads patterns into a tree and spells the tree for other engines.
//
// The syntax is the union of Go's and Rust's, plus look-around, atomic groups
// and back-references. Flags are resolved while parsing: every character of a
// pattern becomes a Set with its other cases already in it, so nothing that
// consumes a tree knows about flags, escapes or letter case.
package expr

import "slices"

// Op is the kind of a Node.
type Op uint8

// The kinds of node. The last three need a backtracking engine.
const (
	Concat    Op = iota // Subs in order; none matches the empty string
	Alternate           // the first of Subs that leads to a match
	Char                // one character of Set
	Repeat              // Subs[0], from Min to Max times
	Capture             // Subs[0], numbered by its opening parenthesis
	Assert              // Look holds here
	Around              // Subs[0] matches after (or Behind) here, or does not if Negated
	Atomic              // Subs[0], never given back
	Backref             // the text of capture number Group, in any case if Fold
)

// Unbounded is the Max of a repetition with no upper limit.
const Unbounded = -1

// Node is a part of a pattern. Op says which fields apply.
type Node struct {
	Op       Op
	Look     Look
	Lazy     bool
	Behind   bool
	Negated  bool
	Fold     bool
	Min, Max int
	Group    int
	Set      Set
	Subs     []*Node
}

// Has reports whether test holds for n or for any node below it.
func (n *Node) Has(test func(*Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Subs, func(sub *Node) bool { return sub.Has(test) })
}

// Backtracks reports whether n is beyond a finite automaton.
func (n *Node) Backtracks() bool {
	return n.Has(func(n *Node) bool { return n.Op >= Around })
}

// Impossible reports whether every way through n meets an empty Set.
func (n *Node) Impossible() bool {
	switch {
	case n.Op == Char:
		return len(n.Set) == 0
	case n.Op == Alternate:
		return !slices.ContainsFunc(n.Subs, func(sub *Node) bool { return !sub.Impossible() })
	case n.Op == Repeat && n.Min == 0, n.Negated:
		return false
	}
	return slices.ContainsFunc(n.Subs, (*Node).Impossible)
}

// Nullable reports whether some way through n may read no character.
func (n *Node) Nullable() bool {
	switch {
	case n.Op == Char:
		return false
	case n.Op == Alternate:
		return slices.ContainsFunc(n.Subs, (*Node).Nullable)
	case n.Op == Repeat && n.Min == 0, n.Op == Around:
		return true
	}
	return !slices.ContainsFunc(n.Subs, func(sub *Node) bool { return !sub.Nullable() })
}

// Look is a condition on the characters at either side of a position.
type Look uint8

// The conditions. Those from WordBoundary on depend on word characters.
const (
	LineStart Look = iota
	LineEnd
	TextStart
	TextEnd
	WordBoundary
	NotWordBoundary
	WordStart
	WordEnd
	NoWordBefore
	NoWordAfter
)

// Side is all that a Look needs to know about a neighbouring character.
type Side uint8

// The kinds of neighbour.
const (
	Other Side = iota
	WordChar
	LF
	CR   // only the CR of a CRLF
	Edge // the start or the end of the text
)

// Holds reports whether l is true between two neighbours.
func (l Look) Holds(before, after Side) bool {
	switch l {
	case LineStart:
		return before == LF || before == Edge
	case LineEnd:
		return after == CR || after == Edge || after == LF && before != CR
	case TextStart:
		return before == Edge
	case TextEnd:
		return after == Edge
	case WordBoundary:
		return (before == WordChar) != (after == WordChar)
	case NotWordBoundary:
		return (before == WordChar) == (after == WordChar)
	case WordStart:
		return before != WordChar && after == WordChar
	case WordEnd:
		return before == WordChar && after != WordChar
	case NoWordBefore:
		return before != WordChar
	default:
		return after != WordChar
	}
}
