package relate

import (
	"slices"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// CalleeTree returns what a target calls, to some depth. With goals, it keeps
// only the shortest ways by which the target reaches one of them.
func (e *Explorer) CalleeTree(t *Target, goals []*Target, depth int) *CallTree {
	known := map[Definition][]Implementation{}
	implementations := func(callee *Node) []Implementation {
		d := callee.Definition
		if len(goals) == 0 && e.names.IsMetEverywhere(e.defOf(d)) {
			callee.HasUnlisted = true
			return nil
		}
		if _, ok := known[d]; !ok {
			known[d] = e.Implementations(e.TargetOf(d))
		}
		if len(goals) > 0 {
			return known[d]
		}
		listed := worthListing(known[d])
		callee.HasUnlisted = len(listed) < len(known[d])
		return listed
	}
	// guesses, if it is set, holds the definitions that an unresolved call of each name may mean.
	var guesses map[string][]Definition
	expand := func(tree *CallTree, level []*Node) {
		needed := slices.Clone(t.All())
		for _, n := range level {
			needed = append(needed, n.Definition)
		}
		e.unfoldBodies(needed) // all at once, since the resolver starts again after each time
		for _, n := range level {
			bodies := []Definition{n.Definition}
			if n.Depth == 0 {
				bodies = t.All()
			}
			for _, d := range bodies {
				for _, call := range e.Callees(d) {
					if guesses != nil && call.Class == Possible && len(call.Targets) == 0 {
						call.Targets = e.guessCallees(call, guesses)
					}
					tree.addCall(n, call)
				}
			}
			// A way to a goal may also go through an overrider of an ordinary method.
			n.addImplementations(implementations, len(goals) > 0)
		}
	}
	follows := func(n *Node) bool { return n.Symbol.Kind.IsFunction() && !n.Symbol.Prototype }
	g := growth{expand: expand, follows: follows, least: Possible, width: maxFollowed}
	if len(goals) == 0 {
		return e.grow(g, []Definition{t.Definition}, depth)
	}
	tree := e.shortestPaths(g, t, goals, depth)
	if len(tree.Roots[0].Children) > 0 || len(tree.Unbound)+len(tree.Outside) == 0 {
		return tree
	}
	guesses = map[string][]Definition{}
	guessed := e.shortestPaths(g, t, goals, depth)
	if len(guessed.Roots[0].Children) > 0 {
		return guessed
	}
	return tree
}

// mostImplementations is how many of one method can follow it without burying the other callees.
const mostImplementations = 8

// worthListing returns all of a few implementations, or else those outside the tests, or else none.
func worthListing(all []Implementation) []Implementation {
	if len(all) <= mostImplementations {
		return all
	}
	own := slices.DeleteFunc(slices.Clone(all), Implementation.InTest)
	if len(own) > mostImplementations {
		return nil
	}
	return own
}

// A name with more than maxNamesakes functions says little, and each name costs a search.
const (
	maxNamesakes    = 3
	maxGuessedNames = 60
)

// guessCallees returns the functions that have the name of a call that is not resolved, if they are few.
func (e *Explorer) guessCallees(call Call, known map[string][]Definition) []Definition {
	defs, ok := known[call.Name]
	if ok || len(known) >= maxGuessedNames {
		return defs
	}
	for _, t := range e.Find(call.Name, guard.Target{Path: ".", IsDir: true}) {
		if t.Symbol.Kind.IsFunction() && t.File.Family() == call.File.Family() && !lang.IsTest(t.File.Path) {
			defs = append(defs, t.Definition)
		}
	}
	if len(defs) > maxNamesakes {
		defs = nil
	}
	known[call.Name] = defs
	return defs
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
func (n *Node) addImplementations(of func(*Node) []Implementation, ofEveryMethod bool) {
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
		for _, found := range of(callee) {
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
