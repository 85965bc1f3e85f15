package scopes

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// This file reads the types that a doc comment gives with tags, as in
// "@param Store[] $all" and "@returns {?Store}".

var typeTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@(param|returns?|var|type)\s+(?:\{([^{}\n]+)\}|((?:[^\s<]|<[^\n$]*>)+))(?:[ \t]+[\[$.&]*(\w+))?`)
})

// documentedType returns the type that the doc comment gives a declaration, or 0.
func (b *builder) documentedType(d *Decl, node cst.ID) ExprID {
	tags := []string{"var", "type"}
	switch d.Kind {
	case Function:
		tags = []string{"return", "returns"}
	case Param:
		tags = []string{"param"}
		node = b.tree.Nodes[b.tree.Nodes[node].Parent].Parent
	}
	for _, tag := range typeTag().FindAllStringSubmatch(b.commentBefore(node), -1) {
		if slices.Contains(tags, tag[1]) && (d.Kind != Param || tag[4] == d.Name) {
			return b.parseType(tag[2]+tag[3], Expr{At: d.At, Scope: d.Scope}, 0)
		}
	}
	return 0
}

// commentBefore returns the doc comment of a node, or of the statement that starts on its line.
func (b *builder) commentBefore(n cst.ID) string {
	const levels = 4
	for range levels {
		if n <= 0 {
			break
		}
		previous := b.tree.Previous(n)
		if previous != cst.None && b.tree.Nodes[previous].Extra && strings.HasPrefix(b.text[b.start(previous):], "/**") {
			return b.text[b.start(previous):b.end(previous)]
		}
		parent := b.tree.Nodes[n].Parent
		if b.start(n)-b.start(parent) > 100 || strings.ContainsAny(b.text[b.start(parent):b.start(n)], "\n({") {
			break
		}
		n = parent
	}
	return ""
}

// parseType reads a type such as "?A", "A|B[]" or "Map<K, V>". Its names are no references.
func (b *builder) parseType(text string, e Expr, depth int) ExprID {
	text = strings.Trim(text, " ?!=")
	parseAll := func(texts []string) List {
		var items []ExprID
		for _, item := range texts {
			items = append(items, b.parseType(item, e, depth+1))
		}
		b.lists = append(b.lists, items...)
		return List{int32(len(b.lists) - len(items)), int32(len(b.lists))}
	}
	name, rest, isGeneric := strings.Cut(text, "<")
	name = strings.TrimSuffix(name, ".")
	args := splitOutside(strings.TrimSuffix(rest, ">"), ',')
	whole := e
	choices := splitOutside(text, '|')
	switch {
	case depth > maxPatternDepth:
		return 0
	case len(choices) > 1:
		whole.Op, whole.Args = Either, parseAll(choices)
	case strings.HasSuffix(text, "[]"):
		whole.Op, whole.Args = Tuple, parseAll([]string{strings.TrimSuffix(text, "[]")})
	case isGeneric && slices.Contains([]string{"array", "list", "iterable"}, name):
		whole.Op, whole.Args = Tuple, parseAll(args[len(args)-1:])
	case isGeneric:
		whole.Op, whole.X, whole.Args = Index, b.parseType(name, e, depth+1), parseAll(args)
	case slices.Contains([]string{"null", "undefined", "void", "false"}, name):
		whole.Op = Nothing
	case slices.Contains([]string{"self", "static", "this", "$this"}, name):
		whole.Op = SelfType
	default:
		whole.Op, whole.Name = Name, name
	}
	b.Exprs = append(b.Exprs, whole)
	return ExprID(len(b.Exprs) - 1)
}

// splitOutside splits a text at a mark that is not within angle brackets.
func splitOutside(text string, mark byte) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch {
		case text[i] == '<':
			depth++
		case text[i] == '>':
			depth--
		case text[i] == mark && depth == 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}
