package explore

import (
	"cmp"
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/mode/find"
	"github.com/sigrep/sigrep/internal/rank"
)

const (
	// minWeight is the least weight of a definition that is worth a part of the first page.
	minWeight = 0.03
	// ampleWeight is that of one which may well be the answer.
	ampleWeight = 0.2
	// rivalWeight is that of one which is nearly as likely as the first, and worth as much room.
	rivalWeight = 0.4
	// minPlaces is how many of a ranking's places are shown, however unlikely they are.
	minPlaces = 3
	// briefLines is the length below which a function says little of how anything works.
	briefLines = 10
)

// choose returns the nodes whose source the first page shows,
// and the places of the ranking that are left for later pages.
func (g *graph) choose(req find.Request, ranked *find.Ranked) (shown, rest []*node) {
	pattern, room := req.Pattern, roomFor(g.env, req)
	g.ask(pattern, ranked.Places[0].Path)
	g.isQuestion = ranked.IsQuestion
	shown = g.connect(g.named(pattern, ranked), ranked.Answer)
	given := len(shown)
	if given == 0 {
		shown = g.likeliest(ranked.Places, room)
	}
	// Names that are to be connected leave no room for what else they call.
	if given < 2 {
		shown = append(shown, g.behind(shown)...)
	}
	// What was asked for by name keeps its order.
	slices.SortStableFunc(shown[given:], func(a, b *node) int { return cmp.Compare(b.weight, a.weight) })
	if given == 0 && g.isQuestion && req.Limit == 0 {
		room = g.roomToExplain(shown, room)
	}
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

// roomToExplain returns how many of some nodes, at most room, a page can show nearly whole.
func (g *graph) roomToExplain(nodes []*node, room int) int {
	const bytesPerLine = 55 // with its share of the comments, calls and tests
	lines := g.env.Budget / bytesPerLine
	for i, n := range nodes[:min(len(nodes), room)] {
		lines -= min(g.codeLines(n), longFunction*2/3)
		if lines < 0 {
			return min(max(i, minPlaces), room)
		}
	}
	return room
}

// likeliest returns the nodes of the first places of a ranking.
func (g *graph) likeliest(places []rank.Place, room int) (nodes []*node) {
	best := minWeight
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
		if n == nil || slices.Contains(nodes, n) || slices.ContainsFunc(nodes, isMember) {
			continue
		}
		if g.isQuestion {
			weight *= g.explains(n)
		}
		n.weight = weight
		best = max(best, weight)
		nodes = append(nodes, n)
	}
	for _, n := range nodes {
		n.weight = max(n.weight/best, minWeight)
	}
	return nodes
}

// explains says, from 0 to 1, how much a node's source can show of how something works.
func (g *graph) explains(n *node) float64 {
	const brief, inert = 0.3, 0.6
	share := brief + (1-brief)*min(float64(g.codeLines(n))/briefLines, 1)
	if n.isFunction() || n.kind == "function" || n.kind == "method" {
		return share
	}
	return share * inert
}
