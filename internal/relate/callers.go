package relate

import (
	"slices"

	"github.com/sigrep/sigrep/internal/syntax"
)

// Callers returns what calls a target, to some depth. With goals, it keeps only
// the shortest ways by which one of them reaches the target.
func (e *Explorer) Callers(t *Target, goals []*Target, depth int) *CallTree {
	g := e.callerGrowth(map[Definition]*Target{t.Definition: t}, len(goals) > 0)
	if len(goals) > 0 {
		return e.shortestPaths(g, t, goals, depth)
	}
	return e.grow(g, []Definition{t.Definition}, depth)
}

// callerGrowth grows a tree of callers. roots has the targets of its roots.
// Unless exact, the roots get every dispatched call that impact shows.
func (e *Explorer) callerGrowth(roots map[Definition]*Target, exact bool) growth {
	known := map[Definition][]Use{}
	expand := func(_ *CallTree, level []*Node) {
		var targets []*Target
		var asked []Definition
		for _, n := range level {
			if _, ok := known[n.Definition]; ok {
				continue
			}
			t := roots[n.Definition]
			if t == nil {
				t = e.TargetOf(n.Definition)
			}
			targets, asked = append(targets, t), append(asked, n.Definition)
		}
		for i, uses := range e.uses(targets, e.mayLink(targets)) {
			known[asked[i]] = uses
		}
		for _, n := range level {
			e.addCallers(n, known[n.Definition], exact || n.Depth > 0)
		}
	}
	// Nothing names a file's top-level code, and only a test runner calls a test.
	follows := func(n *Node) bool { return n.Symbol != nil && !n.Symbol.Test && isNamed(n.Symbol) }
	return growth{expand: expand, follows: follows, least: Possible, width: maxFollowed}
}

// addCallers gives a node the callers among its uses. If exact, a dispatched
// call counts only as far as it can really run the node.
func (e *Explorer) addCallers(n *Node, uses []Use, exact bool) {
	for _, u := range uses {
		if exact && u.Class == Dispatch && !u.Override {
			u.Class = e.dispatchTo(n.Definition, u)
		}
		if runs(u, n) {
			n.child(Definition{u.File, callerOf(u)}).addSite(u.Site())
		}
	}
	sortCallers(n.Children)
}

// dispatchTo returns how surely a dispatched use leads to a method. A call of
// one of its overriders does not. A call through an interface from outside the
// tree, such as an iterator's, could run too many methods to say much of this one.
func (e *Explorer) dispatchTo(d Definition, u Use) Class {
	f := e.names.File(u.File.Path)
	if f == nil {
		return Dispatch
	}
	for _, call := range e.names.Calls(f, u.Offset, u.Offset+1) {
		overrides := func(called Definition) bool { return slices.Contains(e.Overridden(e.TargetOf(called)), d) }
		switch {
		case call.Class == Other:
			return Possible
		case call.Class == Linked && slices.ContainsFunc(e.definitionsOf(call.Targets), overrides):
			return Other
		}
	}
	return Dispatch
}

// runs reports whether a use may lead to running a node: it is a call, or takes a
// function as a value. Of a constructor, or a type that is only a step on the way,
// what counts is making one, or extending it.
func runs(u Use, n *Node) bool {
	switch {
	case u.Class < Possible, u.Foreign, u.Override:
		return false
	case u.Role.Has(syntax.RoleCall):
		return true
	case u.Role.Has(syntax.RoleImport | syntax.RoleExport):
		return false
	case u.Role.Has(syntax.RoleDeclaration):
		return u.Class == Linked && u.In != nil && u.In.NameOffset != u.Offset // a parameter that names a fixture
	}
	if n.Symbol.Kind.IsType() && n.Depth > 0 || (&Target{Definition: n.Definition}).Constructs() != nil {
		return u.In != nil && u.In.Kind.IsType() && u.Offset < u.In.HeadEnd
	}
	return true
}

// callerOf returns the definition whose code a use is in, or nil at the top level.
func callerOf(u Use) *syntax.Symbol {
	if u.In == nil || u.In.Kind == syntax.KindModule || u.In.Kind == syntax.KindImpl {
		return nil
	}
	return u.In
}
