package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/find"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/relate"
)

const (
	// maxNames is the most names that are connected.
	maxNames = 8
	// maxMeanings is how many definitions of one name are tried.
	maxMeanings = 4
	// maxHops is the most calls on a path between two names, besides those of a function's own name.
	maxHops = 5
	// maxExpanded bounds the functions whose calls are resolved, in looking for one path.
	maxExpanded = 120
	// linkWeight is the weight of a definition that is shown because it joins two others.
	linkWeight = 0.5
)

// namePattern matches a name, perhaps qualified, perhaps in backquotes or with empty parentheses.
var namePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^`?([\\pL_$][\\pL\\pN_$]*(?:(?:\\.|::|#)[\\pL_$][\\pL\\pN_$]*)*[?!]?)(?:\\(\\))?`?$")
})

// namesIn returns the names of a pattern that is nothing but a list of them.
func namesIn(pattern string) (names []string) {
	for _, field := range strings.Fields(strings.NewReplacer(",", " ", ";", " ", "->", " ", "→", " ").Replace(pattern)) {
		m := namePattern().FindStringSubmatch(field)
		switch {
		case field == "and" || field == "to":
		case m == nil || words.IsFiller(field) || len(names) == maxNames:
			return nil
		case !slices.Contains(names, m[1]):
			names = append(names, m[1])
		}
	}
	return names
}

// A given is a name of the pattern, and the definitions that it may mean.
type given struct {
	name     string
	meanings []*node
}

// named returns what a pattern's names mean, or nil if it is better read as words.
func (g *graph) named(pattern string, ranked *find.Ranked) (list []given) {
	names := namesIn(pattern)
	isList := strings.ContainsAny(pattern, ",;>→`(")
	for _, name := range names {
		// A plain word is a name only if the ranking found a definition of just that name.
		isDefined := func(p rank.Place) bool { return strings.HasSuffix("."+p.Symbol, "."+name) }
		if !isList && len(words.Parts(name)) == 1 && !slices.ContainsFunc(ranked.Places, isDefined) {
			return nil
		}
	}
	var unknown []message.Term
	for _, name := range names {
		meanings := g.meanings(name, ranked.Places)
		if len(meanings) == 0 {
			unknown = append(unknown, message.Term(name))
			continue
		}
		list = append(list, given{name, meanings})
	}
	if len(list) > 0 && len(unknown) > 0 {
		ranked.Answer.Note(message.NoDefinitionFoundOf.With(message.ListOf(unknown)))
	}
	return list
}

// meanings returns the likeliest definitions of a name. Those that the ranking found come first.
func (g *graph) meanings(name string, places []rank.Place) (nodes []*node) {
	for _, t := range g.explorer.Find(name, guard.Target{Path: ".", IsDir: true}) {
		if g.filter.Contains(t.File.Path) {
			nodes = append(nodes, g.nodeOf(t.Definition))
		}
	}
	position := func(n *node) uint { // the last of all, for one that was not ranked
		return uint(slices.IndexFunc(places, func(p rank.Place) bool { return p.Path == n.file.Path && p.Head.Number == n.head }))
	}
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(position(a), position(b)) })
	return nodes
}

// connect returns a definition for each name, followed by those that join them.
func (g *graph) connect(names []given, answer *mode.Answer) []*node {
	var links []*node
	for i := 1; i < len(names); i++ {
		// A name is joined to the nearest before it that it can be.
		var path []*node
		for j := i - 1; j >= 0 && path == nil; j-- {
			path = g.join(&names[j], &names[i])
		}
		if path == nil {
			answer.Note(message.NoPathFound.With(message.Term(names[i].name), maxHops))
		}
		links = append(links, path...)
	}
	var nodes []*node
	for _, name := range names {
		n := name.meanings[0]
		n.weight, n.why = 1, message.WhyNamed.With()
		others := len(name.meanings) - 1
		if others > 0 {
			n.why = message.Join(message.Semicolons, n.why, message.OtherMeanings.With(others))
		}
		if !slices.Contains(nodes, n) {
			nodes = append(nodes, n)
		}
	}
	for _, n := range links {
		if !slices.Contains(nodes, n) {
			n.weight, n.why = linkWeight, message.JoinsThem.With()
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// join returns the functions by which one name calls the other, or else one that calls both.
// It moves the meanings that are joined to the front.
func (g *graph) join(a, b *given) []*node {
	for _, ends := range [][2]*given{{a, b}, {b, a}} {
		path := g.path(ends[0].starts(g), ends[1].starts(g))
		if path != nil {
			ends[0].prefer(g, path[0])
			ends[1].prefer(g, path[len(path)-1])
			return path
		}
	}
	return g.commonCaller(a.meanings[0], b.meanings[0])
}

// starts returns the nodes that stand for a name: its likeliest meanings, and their members.
func (name *given) starts(g *graph) (nodes []*node) {
	for _, n := range name.meanings[:min(len(name.meanings), maxMeanings)] {
		nodes = append(nodes, n)
		if n.isType() {
			nodes = append(nodes, g.members(n)...)
		}
	}
	return nodes
}

func (name *given) prefer(g *graph, end *node) {
	i := slices.IndexFunc(name.meanings, func(n *node) bool { return n == end || slices.Contains(g.members(n), end) })
	name.meanings[0], name.meanings[i] = name.meanings[i], name.meanings[0]
}

// path returns a shortest path of calls from one of some nodes to one of some others.
// Only its last call may be unresolved, and then it is by the name of its goal.
func (g *graph) path(from, to []*node) []*node {
	caller := map[*node]*node{}
	back := func(n *node) (path []*node) {
		for ; n != nil; n = caller[n] {
			path = append(path, n)
		}
		slices.Reverse(path)
		return path
	}
	var possible []*node
	for _, n := range from {
		caller[n] = nil
	}
	level, expanded := slices.Clone(from), 0
	for range maxHops {
		var next []*node
		for i := 0; i < len(level) && expanded < maxExpanded; i++ {
			n := level[i]
			expanded++
			for _, e := range g.callees(n) {
				goal := slices.IndexFunc(to, e.mayReach)
				_, seen := caller[e.to]
				switch {
				case goal >= 0 && e.class != relate.Possible:
					return append(back(n), to[goal])
				case goal >= 0 && possible == nil:
					possible = append(back(n), to[goal])
				case e.to == nil || seen:
				case e.to.name == n.name: // an overload or an implementation is no further away
					caller[e.to] = n
					level = slices.Insert(level, i+1, e.to)
				default:
					caller[e.to] = n
					next = append(next, e.to)
				}
			}
		}
		level = next
	}
	return possible
}

// commonCaller returns the shortest function of the product that uses two definitions.
func (g *graph) commonCaller(a, b *node) []*node {
	users := func(n *node) (nodes []*node) {
		for _, use := range g.explorer.Uses(g.explorer.TargetOf(n.Definition)) {
			if use.Class >= relate.Dispatch && use.In != nil && !use.In.Test && lang.PurposeOf(use.File.Path) == 0 {
				nodes = append(nodes, g.nodeOf(relate.Definition{File: use.File, Symbol: use.In}))
			}
		}
		return nodes
	}
	ofA := users(a)
	if len(ofA) == 0 {
		return nil
	}
	ofB := users(b)
	if slices.Contains(ofA, b) || slices.Contains(ofB, a) {
		return []*node{a, b} // one uses the other, though not by a call
	}
	both := slices.DeleteFunc(ofB, func(n *node) bool { return !slices.Contains(ofA, n) })
	if len(both) == 0 {
		return nil
	}
	return []*node{slices.MinFunc(both, func(x, y *node) int { return (x.last - x.first) - (y.last - y.first) })}
}
