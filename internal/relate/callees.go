package relate

import "github.com/sigrep/sigrep/internal/syntax"

// CalleeTree returns what a target calls, to some depth. With goals, it keeps
// only the shortest ways by which the target reaches one of them.
func (e *Explorer) CalleeTree(t *Target, goals []*Target, depth int) *CallTree {
	known := map[Definition][]Implementation{}
	implementations := func(d Definition) []Implementation {
		if _, ok := known[d]; !ok {
			known[d] = e.Implementations(e.TargetOf(d))
		}
		return known[d]
	}
	expand := func(tree *CallTree, level []*Node) {
		for _, n := range level {
			bodies := []Definition{n.Definition}
			if n.Depth == 0 {
				bodies = t.All()
			}
			for _, d := range bodies {
				for _, call := range e.Callees(d) {
					tree.addCall(n, call)
				}
			}
			// A way to a goal may also go through an overrider of an ordinary method.
			n.addImplementations(implementations, len(goals) > 0)
		}
	}
	follows := func(n *Node) bool { return n.Symbol.Kind.IsFunction() && !n.Symbol.Prototype }
	g := growth{expand: expand, follows: follows, least: Possible, width: maxFollowed}
	if len(goals) > 0 {
		return e.shortestPaths(g, t, goals, depth)
	}
	return e.grow(g, []Definition{t.Definition}, depth)
}

func (t *CallTree) addCall(n *Node, call Call) {
	role, _ := call.File.RoleOf(call.Offset, call.Offset+len(call.Name))
	site := Site{call.Place, call.Offset, call.Name, call.Class, role}
	switch {
	case call.Class == Other:
		t.Outside = append(t.Outside, site)
	case len(call.Targets) == 0:
		t.Unbound = append(t.Unbound, site)
	}
	for _, d := range call.Targets {
		n.child(d).addSite(site)
	}
}

// addImplementations puts after each abstract callee of n the methods that a call of it may run.
func (n *Node) addImplementations(of func(Definition) []Implementation, ofEveryMethod bool) {
	direct := map[Definition]bool{}
	for _, callee := range n.Children {
		direct[callee.Definition] = true
	}
	var children []*Node
	for _, callee := range n.Children {
		children = append(children, callee)
		isVirtual := callee.Class == Dispatch || ofEveryMethod && callee.Class == Linked
		if !isVirtual || callee.Symbol.Kind != syntax.KindMethod {
			continue
		}
		for _, found := range of(callee.Definition) {
			if !direct[found.Definition] {
				direct[found.Definition] = true
				children = append(children, &Node{
					Definition: found.Definition, Class: min(found.Class, Dispatch), Depth: callee.Depth,
					Sites: callee.Sites, Parent: n, Implements: callee,
				})
			}
		}
	}
	n.Children = children
}
