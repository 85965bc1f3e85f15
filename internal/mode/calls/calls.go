// Package calls answers the modes callers and callees: the tree of what leads to
// a definition, or of what it leads to.
//
// A step is a call, or a function that is passed on as a value. One that goes
// through an interface is marked dispatch, and one that is not resolved is marked
// possible. An unmarked step is certain.
package calls

import (
	"cmp"
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
)

// A Request names a definition, and how far to go from it.
type Request struct {
	subject.Request
	Depth int
	// To names the symbol to which the shortest paths are wanted.
	To string
}

const (
	maxDepth = 5
	// pathDepth is how far a path is looked for when no depth is given.
	pathDepth = 10
)

// A direction is what tells the two modes apart.
type direction struct {
	name, opposite string
	grow           func(e *relate.Explorer, t *relate.Target, goals []*relate.Target, depth int) *relate.CallTree
	// layOut returns the ways to show a tree, and count sums it up.
	layOut func(b *report.Builder, t *relate.Target, tree *relate.CallTree, isPath bool) []report.Layout
	count  func(b *report.Builder, t *relate.Target, tree *relate.CallTree) message.Message
}

// The modes.
var (
	Callers = newMode(direction{"callers", "callees", (*relate.Explorer).Callers, layOutCallers, countCallers})
	Callees = newMode(direction{"callees", "callers", (*relate.Explorer).CalleeTree, layOutCallees, countCallees})
)

func newMode(d direction) mode.Mode { return mode.New(d.name, d.run) }

func (d direction) run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	s, err := subject.New(ctx, env, d.name, req.Request)
	switch {
	case err != nil:
		return nil, err
	case req.Depth > maxDepth:
		return nil, message.DepthTooLarge.Err(req.Depth, maxDepth)
	case len(req.To) > subject.MaxSymbolBytes:
		return nil, message.SymbolTooLong.Err(len(req.To), subject.MaxSymbolBytes)
	case !s.NamesDefinition():
		return nil, message.CallsNeedSubject.Err(d.name, request.Args{Mode: d.name, Symbol: "Store.List"}.Call())
	}
	return s.WithTarget(func(t *relate.Target) (*mode.Answer, error) {
		if req.To != "" {
			return d.paths(s, t, req.To, cmp.Or(req.Depth, pathDepth))
		}
		return d.tree(s, t, cmp.Or(req.Depth, 1)), nil
	})
}

func (d direction) tree(s *subject.Subject, t *relate.Target, depth int) *mode.Answer {
	b := s.Report
	tree := d.grow(s.Explorer, t, nil, depth)
	d.discloseUnfollowed(s, tree)
	discloseUnlisted(s, tree)
	switch {
	case tree.Deeper && depth < maxDepth:
		b.Suggest(message.OneStepFurther.With(), s.Env.Again(func(a *request.Args) { a.Depth = depth + 1 }))
	case len(tree.Roots[0].Children) == 0 && d.name == "callers":
		b.Note(message.CallersNotSeen.With())
		b.Suggest(message.EveryUse.With(), s.Env.Again(func(a *request.Args) { a.Mode, a.Depth = "impact", 0 }))
	}
	return b.Done(d.count(b, t, tree), d.layOut(b, t, tree, false)...)
}

// paths answers with the shortest ways between a target and whatever has the name to.
func (d direction) paths(s *subject.Subject, t *relate.Target, to string, depth int) (*mode.Answer, error) {
	b := s.Report
	goals := s.Find(to, guard.Target{Path: ".", IsDir: true})
	if len(goals) == 0 {
		return nil, mode.NothingFound(message.NoDefinition.Err(to, s.Env.Fresh(request.Args{Pattern: to, Literal: true})))
	}
	tree := d.grow(s.Explorer, t, goals, depth)
	from, into := message.Of(b.Parsed(t.File).Qualified(t.Symbol)), message.Of(to)
	if d.name == "callers" {
		from, into = into, from
	}
	layouts := d.layOut(b, t, tree, true)
	nodes := tree.Nodes()
	if len(nodes) == 0 {
		d.discloseUnfollowed(s, tree)
		b.Partial(message.StoppedAtDepth.With(depth).If(tree.Deeper))
		var names []message.Message
		for _, name := range namesOf(tree.Unbound) {
			names = append(names, report.Word(name))
		}
		b.Note(message.UnboundNotFollowed.With(len(tree.Unbound), message.ListOf(names)).If(names != nil))
		b.Suggest(message.OtherDirection.With(), s.Env.Again(func(a *request.Args) { a.Mode = d.opposite }))
		return b.Done(message.NoCallPath.With(from, into), layouts...), nil
	}
	steps, weakest := 0, relate.Possible
	for _, n := range nodes {
		if len(n.Children) == 0 && n.First == nil {
			steps, weakest = n.Depth, max(weakest, n.Weakest())
		}
	}
	if weakest == relate.Possible {
		return b.Done(message.MayReach.With(from, into, steps), layouts...), nil
	}
	return b.Done(message.Reaches.With(from, into, steps), layouts...), nil
}

// discloseUnfollowed says that a level had more nodes than could be followed.
func (d direction) discloseUnfollowed(s *subject.Subject, tree *relate.CallTree) {
	if len(tree.Unfollowed) > 0 {
		s.Report.Partial(message.NotFollowed.With(len(tree.Unfollowed)))
		first := s.Env.About(d.name, tree.Unfollowed[0].File.Path, "", tree.Unfollowed[0].Symbol.Line)
		s.Report.Suggest(message.FollowOne.With(), first)
	}
}

// discloseUnlisted offers the implementations that were left out of a tree.
func discloseUnlisted(s *subject.Subject, tree *relate.CallTree) {
	nodes := tree.Nodes()
	i := slices.IndexFunc(nodes, func(n *relate.Node) bool { return n.HasUnlisted })
	if i >= 0 {
		s.Report.Suggest(message.ListUnlisted.With(), s.About("implementations", nodes[i].Definition))
	}
}

// A tally counts the distinct definitions in a tree, each by its surest step.
type tally struct {
	direct  map[relate.Class]int
	further int
	depth   int
}

func tallyOf(tree *relate.CallTree) tally {
	t := tally{direct: map[relate.Class]int{}}
	seen := map[relate.Definition]bool{tree.Roots[0].Definition: true}
	for _, n := range tree.Roots[0].Children {
		seen[n.Definition] = true
		t.direct[n.Class]++
	}
	for _, n := range tree.Nodes() {
		if !seen[n.Definition] {
			seen[n.Definition] = true
			t.further++
			t.depth = max(t.depth, n.Depth)
		}
	}
	return t
}

// describe puts the unsure steps and the further ones after the count of those that are linked.
func (t tally) describe(linked message.Message) message.Message {
	return message.Join(message.Commas, linked,
		message.ByDispatch.With(t.direct[relate.Dispatch]).If(t.direct[relate.Dispatch] > 0),
		message.PossibleSteps.With(t.direct[relate.Possible]).If(t.direct[relate.Possible] > 0),
		message.FurtherSteps.With(t.further, t.depth).If(t.further > 0))
}

// remarks say why a node's own steps are not below it.
func remarks(n *relate.Node) message.Message {
	switch {
	case n.First != nil && isAbove(n.First, n):
		return message.Recursive.With()
	case n.First != nil && len(n.First.Children) > 0:
		return message.FollowedElsewhere.With()
	case n.HasUnlisted:
		return message.HasUnlisted.With()
	case n.IsUnfollowed:
		return message.Unfollowed.With()
	}
	return message.Message{}
}

func isAbove(above, n *relate.Node) bool {
	for n != nil && n != above {
		n = n.Parent
	}
	return n != nil
}
