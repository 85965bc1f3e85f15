package relate

import "github.com/sigrep/sigrep/internal/syntax"

// Callers returns what calls a target, to some depth. With goals, it keeps only
// the shortest ways by which one of them reaches the target.
func (e *Explorer) Callers(t *Target, goals []*Target, depth int) *CallTree {
	g := e.callerGrowth(map[Definition]*Target{t.Definition: t})
	if len(goals) > 0 {
		return e.shortestPaths(g, t, goals, depth)
	}
	return e.grow(g, []Definition{t.Definition}, depth)
}

// callerGrowth grows a tree of callers. roots has the targets of its roots.
func (e *Explorer) callerGrowth(roots map[Definition]*Target) growth {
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
		for i, uses := range e.uses(targets, nil) {
			known[asked[i]] = uses
		}
		for _, n := range level {
			n.addCallers(known[n.Definition])
		}
	}
	// Nothing names a file's top-level code, and only a test runner calls a test.
	follows := func(n *Node) bool { return n.Symbol != nil && !n.Symbol.Test && isNamed(n.Symbol) }
	return growth{expand: expand, follows: follows, least: Possible, width: maxFollowed}
}

func (n *Node) addCallers(uses []Use) {
	for _, u := range uses {
		if runs(u, n.Definition) {
			n.child(Definition{u.File, callerOf(u)}).addSite(u.Site())
		}
	}
	sortCallers(n.Children)
}

// runs reports whether a use may lead to running a definition: it is a call, or
// takes a function as a value. Of a type, only the making of one counts.
func runs(u Use, d Definition) bool {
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
	return !d.Symbol.Kind.IsType() && (&Target{Definition: d}).Constructs() == nil
}

// callerOf returns the definition whose code a use is in, or nil at the top level.
func callerOf(u Use) *syntax.Symbol {
	if u.In == nil || u.In.Kind == syntax.KindModule || u.In.Kind == syntax.KindImpl {
		return nil
	}
	return u.In
}
