package relate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/guard"
)

// A callGraph gives, for each function by number, those that it calls.
type callGraph [][]int

// explorer returns an explorer of a package that has the graph's functions in three files.
func (g callGraph) explorer(t *testing.T) *Explorer {
	t.Helper()
	texts := make([]strings.Builder, 3)
	for from, callees := range g {
		text := &texts[from%len(texts)]
		fmt.Fprintf(text, "func f%d() {\n", from)
		for _, to := range callees {
			fmt.Fprintf(text, "\tf%d()\n", to)
		}
		text.WriteString("}\n")
	}
	files := map[string]string{}
	for i := range texts {
		files[fmt.Sprintf("part%d.go", i)] = "package p\n" + texts[i].String()
	}
	return New(t.Context(), newTree(t, files), newParser(t), Options{Resolves: true, AlwaysFolds: len(g)%2 == 0})
}

func (g callGraph) reversed() callGraph {
	callers := make(callGraph, len(g))
	for from, callees := range g {
		for _, to := range callees {
			callers[to] = append(callers[to], from)
		}
	}
	return callers
}

// distances returns the fewest steps, from 1 to depth, by which each function is reached from the first.
func (g callGraph) distances(depth int) map[string]int {
	found := map[string]int{}
	level := []int{0}
	for steps := 1; steps <= depth; steps++ {
		var next []int
		for _, from := range level {
			for _, to := range g[from] {
				name := fmt.Sprint("f", to)
				if found[name] == 0 {
					found[name] = steps
					next = append(next, to)
				}
			}
		}
		level = next
	}
	return found
}

func distancesIn(tree *CallTree) map[string]int {
	found := map[string]int{}
	for _, n := range tree.Nodes() {
		if known := found[n.Symbol.Name]; known == 0 || n.Depth < known {
			found[n.Symbol.Name] = n.Depth
		}
	}
	return found
}

func function(e *Explorer, n int) []*Target {
	return e.Find(fmt.Sprint("f", n), guard.Target{Path: ".", IsDir: true})
}

func TestCallTreesAgreeWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 15 {
		const size, depth = 12, 4
		g := make(callGraph, size)
		for range 2 * size {
			from := random.IntN(size)
			g[from] = append(g[from], random.IntN(size))
		}
		e := g.explorer(t)
		for _, way := range []struct {
			grow  func(*Target, []*Target, int) *CallTree
			steps callGraph
		}{{e.CalleeTree, g}, {e.Callers, g.reversed()}} {
			want := way.steps.distances(depth)
			if got := distancesIn(way.grow(function(e, 0)[0], nil, depth)); !maps.Equal(got, want) {
				t.Fatalf("in %v, reached %v, want %v", way.steps, got, want)
			}
			goal := 1 + random.IntN(size-1)
			name := fmt.Sprint("f", goal)
			paths := way.grow(function(e, 0)[0], function(e, goal), depth)
			if got := distancesIn(paths)[name]; got != want[name] {
				t.Fatalf("in %v, the path to %s has %d steps, want %d", way.steps, name, got, want[name])
			}
			for _, n := range paths.Nodes() {
				if len(n.Children) == 0 && n.First == nil && n.Symbol.Name != name {
					t.Fatalf("in %v, a path to %s ends at %s", way.steps, name, n.Symbol.Name)
				}
			}
		}
	}
}

func TestALongChainEndsAtTheDepth(t *testing.T) {
	g := make(callGraph, 1000)
	for i := range g {
		g[i] = []int{(i + 1) % len(g)}
	}
	e := g.explorer(t)
	for _, tree := range []*CallTree{e.Callers(function(e, 0)[0], nil, 5), e.CalleeTree(function(e, 0)[0], nil, 5)} {
		if n := len(tree.Nodes()); n != 5 || !tree.Deeper {
			t.Errorf("%d nodes, and Deeper is %v", n, tree.Deeper)
		}
	}
}

func TestAPathMayPassThroughACallThatIsNotResolved(t *testing.T) {
	tree := newTree(t, map[string]string{"a.js": `
function start(parser) { step.call(null, parser) }
function step(parser) { parser.run() }
class Parser { run() { read() } }
function read() {}
`})
	e := New(t.Context(), tree, newParser(t), Options{Resolves: true})
	root := guard.Target{Path: ".", IsDir: true}
	var steps []string
	for _, n := range e.CalleeTree(e.Find("start", root)[0], e.Find("read", root), 5).Nodes() {
		steps = append(steps, n.Symbol.Name+" "+n.Class.String())
	}
	if got, want := strings.Join(steps, ", "), "step linked, run possible, read linked"; got != want {
		t.Errorf("the path is %q, want %q", got, want)
	}
}
