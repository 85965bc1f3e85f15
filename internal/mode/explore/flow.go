package explore

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/relate"
)

// A step is a call, in the order of the reply.
type step struct {
	from *node
	edge
	depth int
}

// mayReach reports whether an edge leads to a node, or could: it is unresolved,
// and has the node's name.
func (e edge) mayReach(n *node) bool {
	return e.to == n || e.class == relate.Possible && e.name == n.name && n.Symbol != nil
}

// flow returns at most room calls: all those between some nodes, and then those
// from the weightiest to other functions. It also returns those functions.
// Each call's line becomes one of the lines that matter in its caller.
func (g *graph) flow(shown []*node, room int) (steps []step, called []*node) {
	edges := map[*node][]edge{}
	for _, from := range shown {
		edges[from] = g.between(from, shown, room)
		room -= len(edges[from])
		for _, e := range slices.Backward(edges[from]) {
			from.focus = slices.Insert(from.focus, min(1, len(from.focus)), e.line)
		}
	}
	const callers, calleesEach = 3, 5
	for _, from := range shown[:min(len(shown), callers)] {
		more := g.beyond(from, shown, min(room, calleesEach))
		room -= len(more)
		edges[from] = append(edges[from], more...)
		slices.SortStableFunc(edges[from], func(a, b edge) int { return a.line - b.line })
	}

	visited := map[*node]bool{}
	var visit func(from *node, depth int)
	visit = func(from *node, depth int) {
		if visited[from] {
			return
		}
		visited[from] = true
		for _, e := range edges[from] {
			steps = append(steps, step{from, e, depth})
			if !slices.Contains(shown, e.to) {
				called = append(called, e.to)
			}
			visit(e.to, depth+1)
		}
	}
	// The flow starts at what nothing else calls. What is left after that is in a cycle.
	for _, n := range shown {
		isCalled := func(from *node) bool { return slices.ContainsFunc(edges[from], func(e edge) bool { return e.to == n }) }
		if !slices.ContainsFunc(shown, isCalled) {
			visit(n, 0)
		}
	}
	for _, n := range shown {
		visit(n, 0)
	}
	return steps, called
}

// between returns at most room calls from a node to some others.
func (g *graph) between(from *node, shown []*node, room int) (edges []edge) {
	for _, e := range g.callees(from) {
		i := slices.Index(shown, e.to)
		if i < 0 {
			// Only the name says that it is this definition.
			i = slices.IndexFunc(shown, func(n *node) bool { return n != from && e.mayReach(n) })
			e.class = relate.Possible
		}
		isKnown := i >= 0 && slices.ContainsFunc(edges, func(other edge) bool { return other.to == shown[i] })
		if i >= 0 && !isKnown && len(edges) < room {
			e.to = shown[i]
			edges = append(edges, e)
		}
	}
	return edges
}

// beyond returns at most room resolved calls from a node to the longest functions that are not shown.
func (g *graph) beyond(from *node, shown []*node, room int) (edges []edge) {
	for _, e := range g.callees(from) {
		const accessorLines = 3 // a function that is no longer only gets or sets
		isResolved := e.to != nil && e.to.isFunction() && e.class != relate.Possible
		if isResolved && !slices.Contains(shown, e.to) && (e.class == relate.Dispatch || g.codeLines(e.to) > accessorLines) {
			edges = append(edges, e)
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int {
		return cmp.Or(cmp.Compare(b.to.weight, a.to.weight), g.codeLines(b.to)-g.codeLines(a.to))
	})
	return edges[:min(len(edges), room)]
}
