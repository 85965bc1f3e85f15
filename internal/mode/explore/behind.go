package explore

import (
	"math"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/relate"
)

const (
	// faultShare is the part of a definition's weight that passes to a function that it
	// calls. More passes for a question, whose answer goes on where its words stop.
	faultShare    = 0.12
	questionShare = 0.3
	// fittingCallee multiplies that for a function that has a word of the pattern in its name.
	fittingCallee = 2.5
	// A function that calls more than fewCallees passes less to each.
	fewCallees = 6
	// ampleLines is the length from which a function gets all of its share.
	ampleLines = 30
	// A function of up to wrapperLines that makes one call only hands its work on.
	wrapperLines = 4
	// maxWrappers is how many of those are seen through in a row.
	maxWrappers = 3
)

// A spreader passes the weight of some nodes on to the functions that do their work.
type spreader struct {
	*graph
	share float64
	gains map[*node]float64
	found []*node // those that had no weight
}

// behind returns the functions that do the work of some nodes: those that they call,
// and the members of a type. Those that are among the nodes only gain weight.
func (g *graph) behind(nodes []*node) []*node {
	s := &spreader{graph: g, share: faultShare, gains: map[*node]float64{}}
	if g.isQuestion {
		s.share = questionShare
	}
	for _, from := range nodes {
		s.spread(from, from.weight*s.share, maxWrappers)
		if !from.isType() {
			continue
		}
		for _, member := range g.members(from) {
			s.give(member, from.weight*faultShare, message.MemberOf.With(quote.Word(from.name)))
		}
	}
	for n, gain := range s.gains {
		n.weight += gain * (1 - n.weight)
	}
	return s.found
}

// spread gives some weight to each function that a node calls, through a number of wrappers.
func (s *spreader) spread(from *node, weight float64, wrappers int) {
	why := message.CalledBy
	if from.isFunction() && from.Symbol.Prototype {
		why = message.ImplementsNamed
	}
	callees := s.resolved(from)
	weight *= min(math.Sqrt(fewCallees/float64(len(callees))), 1)
	for _, to := range callees {
		s.give(to, weight, why.With(quote.Word(from.name)))
		if wrappers > 0 && weight >= minWeight && s.isWrapper(to) {
			s.spread(to, weight, wrappers-1)
		}
	}
}

// resolved returns the functions that a node is known to call.
func (g *graph) resolved(from *node) (nodes []*node) {
	for _, e := range g.callees(from) {
		if e.class != relate.Possible && e.to != nil && e.to.isFunction() {
			nodes = append(nodes, e.to)
		}
	}
	return nodes
}

func (g *graph) isWrapper(n *node) bool {
	return !n.Symbol.Prototype && g.codeLines(n) <= wrapperLines && len(g.resolved(n)) == 1
}

// give gives a function some weight, or less if it is short.
func (s *spreader) give(n *node, weight float64, why message.Message) {
	weight *= min(float64(s.codeLines(n))/ampleLines, 1)
	if s.askedIn(n.name) > 0 {
		weight *= fittingCallee
	}
	if weight < minWeight || n.Symbol.Prototype {
		return
	}
	if n.weight == 0 && s.gains[n] == 0 {
		n.why = why
		s.found = append(s.found, n)
	}
	s.gains[n] = max(s.gains[n], weight)
}
