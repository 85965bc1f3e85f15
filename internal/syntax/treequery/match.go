package treequery

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// Capture is a node that a pattern reported.
type Capture struct {
	Name int // index into Query.Captures
	Node cst.ID
}

// maxDepth stops a recursive rule from following hostile nesting off the stack.
const maxDepth = 400

// goal is what remains to be matched once the current child has matched.
type goal struct {
	children []*pattern
	node     cst.ID
	then     int // index into matcher.goals, or one of the two below
}

const (
	thenReport = -1
	thenCount  = -2 // inside a test, where a match is only counted
)

type matcher struct {
	ctx      context.Context
	tree     *cst.Tree
	report   func(pattern int, captures []Capture)
	number   int
	captures []Capture
	probed   []Capture // the captures of the last match inside a test
	goals    []goal
	matches  int
	depth    int
	steps    uint
	stopped  bool
}

// Run calls report for every match, in preorder of the matched nodes and then
// in the order of the patterns. The captures are valid only during the call.
// It fails only when ctx ends, with ctx's cause.
func (q *Query) Run(ctx context.Context, tree *cst.Tree, report func(pattern int, captures []Capture)) error {
	m := &matcher{ctx: ctx, tree: tree, report: report}
	for n := range tree.Nodes {
		for _, m.number = range q.byKind[tree.Nodes[n].Kind] {
			m.match(q.patterns[m.number], cst.ID(n), thenReport)
		}
		if m.stopped {
			return context.Cause(ctx)
		}
	}
	return nil
}

func (m *matcher) match(p *pattern, n cst.ID, then int) {
	m.steps++
	if m.steps%(1<<14) == 0 && m.ctx.Err() != nil {
		m.stopped = true
	}
	node := &m.tree.Nodes[n]
	switch {
	case m.stopped || m.depth == maxDepth || node.Missing:
		return
	case p.kinds != nil:
		if !slices.Contains(p.kinds, node.Kind) {
			return
		}
	case p.choices == nil:
		if !node.Named || node.Extra && !node.Error {
			return
		}
	}
	m.depth++
	kept, before := len(m.captures), m.matches
	if m.passes(p.tests, n) {
		for _, name := range p.captures {
			m.captures = append(m.captures, Capture{name, n})
		}
		if p.choices == nil {
			m.pursue(goal{p.children, n, then})
		}
		for i := 0; i < len(p.choices) && m.matches == before; i++ {
			m.match(p.choices[i], n, then)
		}
	}
	m.captures = m.captures[:kept]
	m.depth--
}

func (m *matcher) pursue(g goal) {
	for len(g.children) == 0 {
		if g.then < 0 {
			m.matches++
			if g.then == thenReport {
				m.report(m.number, m.captures)
			} else {
				m.probed = append(m.probed[:0], m.captures...)
			}
			return
		}
		g = m.goals[g.then]
	}
	p, rest := g.children[0], goal{g.children[1:], g.node, g.then}
	then, before := len(m.goals), m.matches
	m.goals = append(m.goals, rest)
	nodes := m.tree.Nodes
	for c := g.node + 1; c < nodes[g.node].After; c = nodes[c].After {
		if p.first && (!nodes[c].Named || nodes[c].Extra) {
			continue
		}
		if p.field == 0 || p.field == nodes[c].Field {
			m.match(p, c, then)
		}
		if p.first {
			break
		}
	}
	m.goals = m.goals[:then]
	if p.optional && m.matches == before {
		m.pursue(rest)
	}
}

func (m *matcher) passes(tests []test, n cst.ID) bool {
	for i := range tests {
		if !m.holds(&tests[i], n) {
			return false
		}
	}
	return true
}

func (m *matcher) holds(t *test, n cst.ID) bool {
	switch t.op {
	case "is":
		text := m.tree.Source(n)
		return slices.ContainsFunc(t.texts, func(s string) bool { return s == string(text) })
	case "match":
		return t.regexp.Match(m.tree.Source(n))
	case "not":
		return !m.probe(t.pattern, n)
	case "in":
		return m.probe(t.pattern, m.tree.Nodes[n].Parent)
	case "after":
		n = m.tree.Previous(n)
		found := m.probe(t.pattern, n)
		for i := 0; found && i < len(t.earlier); i++ {
			n = m.tree.Previous(n)
			found = m.probe(t.earlier[i], n)
		}
		return found
	default:
		return m.probe(t.pattern, m.tree.Next(n))
	}
}

func (m *matcher) probe(p *pattern, n cst.ID) bool {
	if n == cst.None {
		return false
	}
	before := m.matches
	m.match(p, n, thenCount)
	found := m.matches > before
	m.matches = before
	if found {
		m.captures = append(m.captures, m.probed[len(m.captures):]...)
	}
	return found
}
