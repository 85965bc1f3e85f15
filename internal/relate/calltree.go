package relate

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Node is a definition in a tree of calls. Its parent is what it calls, in a
// tree of callers, and what calls it, in a tree of callees.
type Node struct {
	// Definition has no Symbol for the top-level code of a file.
	Definition
	// Class is that of the surest site, and Depth is 0 for a root.
	Class Class
	Depth int
	// Sites are the lines that tie it to its parent, in order.
	Sites    []Site
	Parent   *Node
	Children []*Node
	// First, if set, is where the same definition is already in the tree, with its children.
	First *Node
	// Implements is set on a callee that is reached as an implementation of that member.
	Implements *Node
	// HasUnlisted marks a callee with so many implementations that some or all are left out.
	HasUnlisted bool
	// IsUnfollowed marks a node that is among its tree's Unfollowed.
	IsUnfollowed bool

	// byDefinition finds the children while they are being added.
	byDefinition map[Definition]*Node
}

// A Site is a line with a call, or with a function that is passed on as a value.
type Site struct {
	Place
	Offset int
	Name   string
	Class  Class
	Role   syntax.Role
}

// Site returns where a use is, and what it is.
func (u Use) Site() Site { return Site{u.Place, u.Offset, u.Name, u.Class, u.Role} }

// Weakest returns the least sure step on the way from the root to n.
func (n *Node) Weakest() Class {
	weakest := Linked
	for ; n != nil; n = n.Parent {
		weakest = min(weakest, n.Class)
	}
	return weakest
}

// A CallTree holds what calls some definitions, or what they call.
type CallTree struct {
	Roots []*Node
	// Unfollowed are the nodes above the last level whose own calls were not
	// looked for, as their level had too many.
	Unfollowed []*Node
	// Unbound are the calls that lead to no known definition, and Outside those
	// that lead out of the tree. Only a tree of callees has them.
	Unbound, Outside []Site
	// Deeper says that the last level has nodes that could be followed.
	Deeper bool
}

// Nodes returns every node but the roots, each before its children.
func (t *CallTree) Nodes() (nodes []*Node) {
	var visit func(*Node)
	visit = func(n *Node) {
		for _, child := range n.Children {
			nodes = append(nodes, child)
			visit(child)
		}
	}
	for _, root := range t.Roots {
		visit(root)
	}
	return nodes
}

// The most nodes of one level that are followed. Possible steps get fewer, as a
// common name has many, and most are wrong.
const (
	maxFollowed         = 150
	maxPossibleFollowed = 15
)

// A growth builds a tree breadth first, so that each definition is followed
// once, from where it is nearest to a root.
type growth struct {
	// expand gives each node of a level its children.
	expand func(tree *CallTree, level []*Node)
	// follows reports whether a node can have children.
	follows func(*Node) bool
	// goal, if set, ends the growth at the first level that has such a node.
	goal func(*Node) bool
	// least is the least sure class of step that is followed.
	least Class
	// width is the most nodes of one level that are followed.
	width int
}

func (e *Explorer) grow(g growth, roots []Definition, depth int) *CallTree {
	tree := &CallTree{}
	first := map[Definition]*Node{}
	for _, d := range roots {
		first[d] = &Node{Definition: d, Class: Linked}
		tree.Roots = append(tree.Roots, first[d])
	}
	level := tree.Roots
	for reached := 1; len(level) > 0 && e.ctx.Err() == nil; reached++ {
		g.expand(tree, level)
		var children []*Node
		for _, n := range level {
			children = append(children, n.Children...)
		}
		// Of two ways to one definition, the surer is followed.
		slices.SortStableFunc(children, func(a, b *Node) int { return cmp.Compare(b.Weakest(), a.Weakest()) })
		level = nil
		for _, n := range children {
			earlier := first[n.Definition]
			switch {
			case !g.follows(n) || n.Weakest() < g.least:
			case earlier != nil:
				n.First = earlier
			default:
				first[n.Definition] = n
				level = append(level, n)
			}
		}
		if g.goal != nil && slices.ContainsFunc(children, func(n *Node) bool { return g.goal(n) && n.Weakest() >= g.least }) {
			break
		}
		if reached == depth {
			tree.Deeper = len(level) > 0
			break
		}
		level = tree.narrow(level, g.width)
	}
	e.fail(e.ctx.Err())
	return tree
}

// narrow returns the nodes of a level that are followed, and records the rest. The surest come first.
func (t *CallTree) narrow(level []*Node, width int) (kept []*Node) {
	possible := 0
	for _, n := range level {
		if n.Weakest() == Possible {
			possible++
		}
		if len(kept) < width && possible <= maxPossibleFollowed {
			kept = append(kept, n)
		} else {
			n.IsUnfollowed = true
			t.Unfollowed = append(t.Unfollowed, n)
		}
	}
	return kept
}

// child returns n's child for a definition, which it adds if need be.
func (n *Node) child(d Definition) *Node {
	if n.byDefinition == nil {
		n.byDefinition = map[Definition]*Node{}
	}
	if n.byDefinition[d] == nil {
		n.byDefinition[d] = &Node{Definition: d, Depth: n.Depth + 1, Parent: n}
		n.Children = append(n.Children, n.byDefinition[d])
	}
	return n.byDefinition[d]
}

func (n *Node) addSite(site Site) {
	n.Sites = append(n.Sites, site)
	n.Class = max(n.Class, site.Class)
}

// sortCallers puts the surest first, and among them the product's own code before tests.
func sortCallers(nodes []*Node) {
	lateness := map[*Node]int{}
	for _, n := range nodes {
		switch {
		case n.InTest():
			lateness[n] = 2
		case lang.PurposeOf(n.File.Path) != 0:
			lateness[n] = 1
		}
		if n.Class == Possible {
			lateness[n] += 3
		}
	}
	slices.SortStableFunc(nodes, func(a, b *Node) int { return cmp.Or(lateness[a]-lateness[b], cmp.Compare(b.Class, a.Class)) })
}

// prune keeps only the shortest ways from a root to a goal.
func (t *CallTree) prune(isGoal func(*Node) bool) {
	leads := map[*Node]bool{}
	nodes := t.Nodes()
	// Deepest first, and at one depth a node before those that repeat it.
	slices.SortStableFunc(nodes, func(a, b *Node) int {
		return cmp.Or(b.Depth-a.Depth, compareBool(a.First != nil, b.First != nil))
	})
	for _, n := range nodes {
		repeatsWay := n.First != nil && n.First.Depth == n.Depth && leads[n.First]
		if leads[n] || isGoal(n) || repeatsWay {
			leads[n], leads[n.Parent] = true, true
		}
	}
	for _, n := range slices.Concat(nodes, t.Roots) {
		n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return !leads[child] })
		if isGoal(n) {
			n.First = nil
		}
	}
}

// shortestPaths grows a tree until it reaches any of the goals, and keeps the ways to
// them. A way with a possible step counts only if there is no surer one.
func (e *Explorer) shortestPaths(g growth, from *Target, goals []*Target, depth int) (tree *CallTree) {
	isGoal := func(n *Node) bool {
		for s := n.Symbol; s != nil; s = parent(n.File, s) {
			d := Definition{n.File, s}
			// A type stands for its methods, and a function for those written inside it.
			if slices.ContainsFunc(goals, func(goal *Target) bool { return slices.Contains(goal.All(), d) }) {
				return true
			}
		}
		return false
	}
	g.goal = isGoal
	for _, g.least = range []Class{Dispatch, Possible} {
		tree = e.grow(g, []Definition{from.Definition}, depth)
		unsure := slices.ContainsFunc(tree.Nodes(), func(n *Node) bool { return n.Class == Possible })
		tree.prune(func(n *Node) bool { return n.Depth > 0 && isGoal(n) && n.Weakest() >= g.least })
		if len(tree.Roots[0].Children) > 0 || !unsure {
			break
		}
	}
	return tree
}
