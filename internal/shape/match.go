package shape

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// errNeedsAll says that a folded text is not enough to decide on a match.
var errNeedsAll = errors.New("the whole text must be parsed")

// A tree may take this many steps to match, and stepsPerNode more for each of
// its nodes. Only several runs in one very long list come near that.
const (
	baseSteps    = 10_000_000
	stepsPerNode = 200
)

// A matcher tries patterns on one tree, and backtracks. Each of its methods
// takes the rest of the match as a function, and succeeds only if that does.
type matcher struct {
	ctx context.Context
	*cst.Tree
	// folded marks the nodes that have lost some children to a fold. It may be nil.
	folded []bool

	// bound holds the nodes that each name stands for so far.
	bound []nodeRange
	// end is where the last node that matched ends.
	end uint32
	// unsure says that the current try met a folded node.
	unsure bool
	steps  int
	err    error
}

// A nodeRange is some siblings and their descendants, in preorder. The zero value means none yet.
type nodeRange struct{ from, to cst.ID }

// matches returns the nodes of a tree that match any reading.
func (c *compiled) matches(ctx context.Context, tree *cst.Tree, folded []bool) ([]Span, error) {
	m := &matcher{ctx: ctx, Tree: tree, folded: folded, bound: make([]nodeRange, len(c.source.holes))}
	m.steps = baseSteps + stepsPerNode*len(tree.Nodes)
	var found []Span
	for n := range cst.ID(len(tree.Nodes)) {
		for _, r := range c.readings {
			s, ok := m.try(r, n)
			if m.err != nil {
				return nil, m.err
			}
			// The text is asked too, for a word that was kept from the grammar.
			text := tree.Text[s.Start:s.End]
			if !ok && !m.unsure || !c.literals.in(text) || !c.source.literals.in(text) {
				continue
			}
			if !ok {
				return nil, errNeedsAll
			}
			found = append(found, s)
			break
		}
	}
	return slices.Compact(found), nil
}

// try matches a reading at a node. It returns the bytes that match, or else those that might have.
func (m *matcher) try(r reading, n cst.ID) (Span, bool) {
	node, first := &m.Nodes[n], r.patterns[0]
	m.unsure = false
	if first.hole == notHole && !first.hasKind(node.Kind) || node.Parent == cst.None {
		return Span{}, false
	}
	s := Span{Start: int(node.Start), End: int(node.End)}
	if len(r.patterns) == 1 {
		return s, m.node(first, n, func() bool { return true })
	}

	parent := &m.Nodes[node.Parent]
	s.End = int(parent.End)
	ok := m.node(first, n, func() bool {
		m.unsure = m.unsure || m.isFolded(node.Parent)
		return !m.isFolded(node.Parent) && m.list(r.patterns[1:], node.After, parent.After, func() bool { return true })
	})
	if ok {
		s.End = int(m.end)
	}
	return s, ok
}

func (m *matcher) isFolded(n cst.ID) bool { return m.folded != nil && m.folded[n] }

// step counts one step, and reports whether to go on.
func (m *matcher) step() bool {
	m.steps--
	switch {
	case m.err != nil:
	case m.steps < 0:
		m.err = ErrTooCostly
	case m.steps%(1<<16) == 0:
		m.err = context.Cause(m.ctx)
	}
	return m.err == nil
}

// node matches one pattern, which is not a run, with one node.
func (m *matcher) node(p *pattern, n cst.ID, rest func() bool) bool {
	node := &m.Nodes[n]
	if !m.step() || node.Start == node.End {
		return false
	}
	then := func() bool {
		m.end = node.End
		return rest()
	}
	switch {
	case p.hole != notHole:
		fits := (node.Named || p.hole == oneToken) && !isComment(node)
		return fits && m.bind(p.name, nodeRange{n, node.After}, then)
	case p.takesAnyBlock() && p.hasKind(node.Kind):
	case m.isFolded(n) && (p.hasKind(node.Kind) || p.first == m.Text[node.Start]):
		// Even the kind is in doubt: an empty set parses as a dictionary.
		m.unsure = true
		return false
	case !p.hasKind(node.Kind):
		return false
	case p.children == nil:
		return sameText(p.text, m.Source(n)) && then()
	}
	return m.list(p.children, n+1, node.After, then)
}

// list matches patterns with the siblings from one node up to the end of their
// parent. Keywords, punctuation and comments that the patterns do not mention
// are passed over, and so is whatever follows the last pattern.
func (m *matcher) list(patterns []*pattern, from, to cst.ID, rest func() bool) bool {
	if len(patterns) == 0 {
		return rest()
	}
	p, others := patterns[0], patterns[1:]
	switch {
	case p.optional:
		// If it is there, it is passed over like any punctuation.
		return m.list(others, from, to, rest)
	case p.hole == run:
		return m.run(p, others, from, to, rest)
	}
	for n := from; n < to; n = m.Nodes[n].After {
		if m.node(p, n, func() bool { return m.list(others, m.Nodes[n].After, to, rest) }) {
			return true
		}
		if isSignificant(&m.Nodes[n]) {
			break
		}
	}
	return false
}

// run matches a run with as few siblings as will let the other patterns match.
func (m *matcher) run(p *pattern, others []*pattern, from, to cst.ID, rest func() bool) bool {
	first := from
	for first < to && !isSignificant(&m.Nodes[first]) {
		first = m.Nodes[first].After
	}
	// The run ends before next, and stands for the nodes in taken.
	next, taken := from, nodeRange{first, first}
	for m.step() {
		more := taken.to
		for more < to && !isSignificant(&m.Nodes[more]) {
			more = m.Nodes[more].After
		}
		// A run at the end takes all that is left.
		mayEnd := len(others) > 0 || more == to
		if mayEnd && m.bind(p.name, taken, func() bool { return m.list(others, next, to, rest) }) {
			return true
		}
		if more == to {
			break
		}
		next = m.Nodes[more].After
		taken.to = next
	}
	return false
}

// bind lets a name stand for some nodes, unless it already stands for other code.
func (m *matcher) bind(name int, nodes nodeRange, rest func() bool) bool {
	if name == anonymous {
		return rest()
	}
	if m.bound[name] != (nodeRange{}) {
		return m.sameCode(m.bound[name], nodes) && rest()
	}
	m.bound[name] = nodes
	ok := rest()
	m.bound[name] = nodeRange{}
	return ok
}

// sameCode reports whether two ranges have the same tokens, whatever the space
// and comments between them.
func (m *matcher) sameCode(a, b nodeRange) bool {
	for m.step() {
		first, second := m.nextToken(&a), m.nextToken(&b)
		switch {
		case first == folded || second == folded:
			m.unsure = true
			return false
		case first == cst.None || second == cst.None:
			return first == second
		case !bytes.Equal(m.Source(first), m.Source(second)):
			return false
		}
	}
	return false
}

// folded is what nextToken returns at a folded node.
const folded cst.ID = cst.None - 1

// nextToken takes the first token from a range, or returns None.
func (m *matcher) nextToken(r *nodeRange) cst.ID {
	for r.from < r.to {
		n, node := r.from, &m.Nodes[r.from]
		switch {
		case m.isFolded(n):
			return folded
		case isComment(node), !node.Named && m.IsLeaf(n) && len(bytes.TrimSpace(m.Source(n))) == 0:
			r.from = node.After
		case isToken(m.Tree, n):
			r.from = node.After
			return n
		default:
			r.from++
		}
	}
	return cst.None
}

func isComment(node *cst.Node) bool { return node.Extra && !node.Error }

// isSignificant reports whether a shape must account for a node that lies among its patterns.
func isSignificant(node *cst.Node) bool {
	return node.Named && !isComment(node) && node.Start < node.End
}

// sameText compares a token of a shape with one of a file, whose lines may end in CRLF.
func sameText(want, got []byte) bool {
	if len(got) <= len(want) || len(got) > 2*len(want) || bytes.IndexByte(got, '\r') < 0 {
		return bytes.Equal(want, got)
	}
	return bytes.Equal(want, bytes.ReplaceAll(got, []byte("\r"), nil))
}
