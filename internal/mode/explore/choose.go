package explore

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode/find"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/relate"
)

const (
	// minWeight is the least weight of a definition that is worth a part of the first page.
	minWeight = 0.03
	// ampleWeight is that of one which is a serious rival of the first.
	ampleWeight = 0.2
	// minPlaces is how many of a ranking's places are shown, however unlikely they are.
	minPlaces = 3
	// calleeShare is the part of a definition's weight that passes to a function that it calls.
	calleeShare = 0.12
	// namedCallee multiplies that where the function's name has a word of the pattern.
	namedCallee = 2.5
)

// choose returns the nodes whose source the first page shows, at most room of them,
// and the places of the ranking that are left for later pages.
func (g *graph) choose(pattern string, ranked *find.Ranked, room int) (shown, rest []*node) {
	shown = g.connect(g.named(pattern, ranked), ranked.Answer)
	given := len(shown)
	if given == 0 {
		shown = g.likeliest(ranked.Places, room)
	}
	// Names that are to be connected leave no room for what else they call.
	if given < 2 {
		shown = append(shown, g.behind(shown, pattern)...)
	}
	// What was asked for by name keeps its order. So does the best place.
	fixed := min(max(given, 1), len(shown))
	slices.SortStableFunc(shown[fixed:], func(a, b *node) int { return cmp.Compare(b.weight, a.weight) })
	if len(shown) > room {
		rest = slices.Clone(shown[room:max(given, room)])
		shown = shown[:room]
	}
	for i := range ranked.Places[:min(len(ranked.Places), maxLater+room)] {
		n := g.nodeAt(&ranked.Places[i], false)
		if n != nil {
			rest = append(rest, n)
		}
	}
	return shown, rest
}

// likeliest returns the nodes of the first places of a ranking.
func (g *graph) likeliest(places []rank.Place, room int) (nodes []*node) {
	for i := range places {
		weight := min(math.Sqrt(places[i].Chance/places[0].Chance), 1)
		if len(nodes) == room || len(nodes) >= minPlaces && weight < minWeight {
			break
		}
		// Tests and documents do not fill up a page about the product.
		if weight < ampleWeight && lang.PurposeOf(places[i].Path) != lang.PurposeOf(places[0].Path) {
			continue
		}
		n := g.nodeAt(&places[i], true)
		// A type adds little to one of its members.
		isMember := func(other *node) bool { return n.isType() && slices.Contains(g.members(n), other) }
		if n != nil && !slices.Contains(nodes, n) && !slices.ContainsFunc(nodes, isMember) {
			n.weight = max(weight, minWeight)
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// behind returns the functions that do the work of some nodes: those that they
// call, and the members of a type. A longer function counts for more.
func (g *graph) behind(nodes []*node, pattern string) (found []*node) {
	asked := map[words.Key]bool{}
	lead, _, _ := strings.Cut(strings.TrimSpace(pattern), "\n")
	for _, word := range words.Parts(lead) {
		asked[words.KeyOf(word)] = !words.IsFiller(word)
	}
	offer := func(n, from *node, why message.Code) {
		if n == nil || !n.isFunction() || n.Symbol.Prototype || slices.Contains(nodes, n) {
			return
		}
		const ampleLines = 15
		weight := from.weight * calleeShare * min(float64(g.codeLines(n))/ampleLines, 1)
		if slices.ContainsFunc(words.Parts(n.name), func(word string) bool { return asked[words.KeyOf(word)] }) {
			weight *= namedCallee
		}
		if weight < minWeight {
			return
		}
		if !slices.Contains(found, n) {
			n.why = why.With(quote.Word(from.name))
			found = append(found, n)
		}
		n.weight += weight
	}
	for _, from := range nodes {
		for _, e := range g.callees(from) {
			switch {
			case e.class == relate.Possible:
			case from.Symbol.Prototype:
				offer(e.to, from, message.ImplementsNamed)
			default:
				offer(e.to, from, message.CalledBy)
			}
		}
		for _, member := range g.members(from) {
			offer(member, from, message.MemberOf)
		}
	}
	return found
}
