package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A node is a definition, or a place of the ranking that no parser takes for one.
type node struct {
	// Definition is zero for such a place.
	relate.Definition
	file              quote.File
	text              []byte
	name, kind        string
	first, head, last int // its lines, and the one that opens it
	// focus holds the lines that matter, the most telling first.
	focus  []int
	weight float64 // 1 for the definition that matters most
	why    message.Message

	edges    []edge
	expanded bool // edges has been worked out
}

func (n *node) isFunction() bool { return n.Symbol != nil && n.Symbol.Kind.IsFunction() }
func (n *node) isType() bool     { return n.Symbol != nil && n.Symbol.Kind.IsType() }

// An edge is the first call of a name in a definition. It leads to nothing if the name is not resolved.
type edge struct {
	to    *node
	name  string
	line  int
	class relate.Class
}

// A graph makes the nodes of one exploration, each once.
type graph struct {
	ctx        context.Context
	env        *mode.Env
	tree       search.Tree
	scope      search.Scope
	filter     *search.Filter
	explorer   *relate.Explorer
	nodes      map[spot]*node
	files      map[*relate.File]quote.File
	outlines   map[string]*outline.Outline
	asked      map[words.Key]bool // the words of the pattern's first line
	isQuestion bool               // the reply is to explain, and so shows fewer definitions and more of each
	abstract   int                // functions whose implementations were looked for
}

// A spot identifies a node.
type spot struct {
	path string
	head int
	name string
}

func newGraph(ctx context.Context, env *mode.Env, scope search.Scope) (*graph, error) {
	filter, err := scope.Compile()
	if err != nil {
		return nil, err
	}
	tree, err := env.WholeTree(ctx)
	if err != nil {
		return nil, err
	}
	g := &graph{
		ctx: ctx, env: env, tree: tree, scope: scope, filter: filter,
		nodes: map[spot]*node{}, files: map[*relate.File]quote.File{}, outlines: map[string]*outline.Outline{},
	}
	g.explorer = env.Explorer(ctx, g.tree, scope, scope.Starts()[0])
	return g, nil
}

// ask notes the words of a pattern's first line, less those of the path that
// answers it best, which say nothing of where to look in that file.
func (g *graph) ask(pattern, path string) {
	g.asked = map[words.Key]bool{}
	lead, _, _ := strings.Cut(strings.TrimSpace(pattern), "\n")
	for _, word := range words.Parts(lead) {
		g.asked[words.KeyOf(word)] = !words.IsFiller(word)
	}
	for _, word := range words.Parts(path) {
		delete(g.asked, words.KeyOf(word))
	}
}

// askedIn counts those words in a name.
func (g *graph) askedIn(name string) (count int) {
	for _, word := range words.Parts(name) {
		if g.asked[words.KeyOf(word)] {
			count++
		}
	}
	return count
}

// nodeOf returns the node of a definition.
func (g *graph) nodeOf(d relate.Definition) *node {
	s := d.Symbol
	at := spot{d.File.Path, s.Line, s.Name}
	if g.nodes[at] == nil {
		g.nodes[at] = &node{
			Definition: d, file: g.stateOf(d.File), text: d.File.Text,
			name: s.Name, kind: string(s.Kind), first: s.StartLine, head: s.Line, last: s.EndLine,
		}
	}
	return g.nodes[at]
}

func (g *graph) stateOf(f *relate.File) quote.File {
	_, known := g.files[f]
	if !known {
		g.files[f] = quote.FileOf(f.Path, f.Text)
	}
	return g.files[f]
}

// leastTelling is the worth from which a line of a place's excerpt matters.
const leastTelling = 0.4

// nodeAt returns the node of a place, or nil if its file has changed since it was ranked.
// With parse, it is the parser's definition there, if there is one.
func (g *graph) nodeAt(p *rank.Place, parse bool) *node {
	var n *node
	if parse {
		n = g.definitionAt(p)
	}
	if n == nil {
		n = g.plainNode(p)
	}
	if n == nil || !n.why.IsZero() {
		return n
	}
	n.why = mode.Why(p.Why)
	for _, line := range p.Excerpt {
		if line.Worth >= leastTelling {
			n.focus = append(n.focus, line.Number)
		}
	}
	return n
}

func (g *graph) definitionAt(p *rank.Place) *node {
	if p.Head.Number == 0 || !syntax.HasRoles(p.Path) {
		return nil
	}
	f, err := g.explorer.Open(p.Path)
	if err != nil || g.stateOf(f).Digest != p.Digest {
		return nil
	}
	for i := range f.Symbols {
		s := &f.Symbols[i]
		if s.Line == p.Head.Number && strings.HasSuffix(p.Symbol, s.Name) && mode.IsDefinition(s) {
			return g.nodeOf(relate.Definition{File: f, Symbol: s})
		}
	}
	return nil
}

func (g *graph) plainNode(p *rank.Place) *node {
	name := p.Symbol[strings.LastIndexByte(p.Symbol, '.')+1:]
	at := spot{p.Path, cmp.Or(p.Head.Number, p.Excerpt[0].Number), name}
	if g.nodes[at] != nil {
		return g.nodes[at]
	}
	text, err := g.env.ReadText(p.Path)
	if err != nil || quote.DigestOf(text) != p.Digest {
		return nil
	}
	n := &node{
		file: quote.File{Path: p.Path, Digest: p.Digest}, text: text,
		name: p.Symbol, kind: p.Kind, first: p.Line, head: at.head, last: p.EndLine,
	}
	if p.Symbol == "" { // a window holds only the lines that have a word, and needs some around them
		const around = 4
		n.first = max(n.first-around, 1)
		n.last = min(n.last+around, len(g.outlineOf(n).Lines))
	}
	g.nodes[at] = n
	return n
}

func (g *graph) outlineOf(n *node) *outline.Outline {
	path := n.file.Path
	if g.outlines[path] == nil {
		g.outlines[path] = new(outline.Outline)
		g.outlines[path].Read(path, n.text)
	}
	return g.outlines[path]
}

// codeLines counts the lines of a node that are neither blank nor comment.
func (g *graph) codeLines(n *node) (count int) {
	lines := g.outlineOf(n).Lines
	for _, line := range lines[min(n.head-1, len(lines)):min(n.last, len(lines))] {
		if line.Kind != outline.Blank && line.Kind != outline.Comment {
			count++
		}
	}
	return count
}

// callees returns the calls of a function, in order, less those that leave the scope.
// An abstract function leads to its implementations instead.
func (g *graph) callees(n *node) []edge {
	if n.expanded || !n.isFunction() {
		return n.edges
	}
	n.expanded = true
	if n.Symbol.Prototype {
		n.edges = g.implementations(n)
		return n.edges
	}
	for _, call := range g.explorer.Callees(n.Definition) {
		e := edge{name: call.Name, line: call.Line, class: call.Class}
		if len(call.Targets) > 0 && g.filter.Contains(call.Targets[0].File.Path) {
			e.to = g.nodeOf(call.Targets[0])
		}
		isKnown := slices.ContainsFunc(n.edges, func(other edge) bool { return other.to == e.to && other.name == e.name })
		isUnresolved := len(call.Targets) == 0 && call.Class == relate.Possible
		if !isKnown && e.to != n && (e.to != nil || isUnresolved) {
			n.edges = append(n.edges, e)
		}
	}
	return n.edges
}

// maxAbstract is how many abstract functions are followed. Each takes a search of the tree.
const maxAbstract = 6

func (g *graph) implementations(n *node) (edges []edge) {
	if g.abstract == maxAbstract {
		return nil
	}
	g.abstract++
	for _, found := range g.explorer.Implementations(g.explorer.TargetOf(n.Definition)) {
		if g.filter.Contains(found.File.Path) && !lang.IsTest(found.File.Path) {
			class := min(found.Class, relate.Dispatch)
			edges = append(edges, edge{to: g.nodeOf(found.Definition), name: n.name, line: n.head, class: class})
		}
	}
	return edges
}

// members returns the functions that a type's own file defines for it, or else the node itself.
func (g *graph) members(n *node) []*node {
	if !n.isType() {
		return []*node{n}
	}
	var members []*node
	for i := range n.File.Symbols {
		s := &n.File.Symbols[i]
		if s.Container == n.Symbol.Name && s.Kind.IsFunction() && !s.Test {
			members = append(members, g.nodeOf(relate.Definition{File: n.File, Symbol: s}))
		}
	}
	return members
}
