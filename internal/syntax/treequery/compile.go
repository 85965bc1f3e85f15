// Package treequery finds patterns in a syntax tree.
//
// Tree-sitter's own query compiler analyses the grammar's parse table, which
// costs more than a whole reply may take, and its patterns cannot recurse. This
// one only looks names up. The notation is close to tree-sitter's:
//
//	(kind child...)   a node with such children, in any order
//	(a|b)  (_)  "if"  either kind; any named node; a token
//	field: pattern    a child that fills the field
//	. pattern         the first named child
//	pattern?          a child that may be absent
//	[p q]             p, or q if p does not match
//	pattern @capture  reports the node
//	$rule = pattern   names a pattern for use as $rule, also in itself
//
// These stand among the children and test the node itself:
//
//	(#is "a" "b")  (#match "regexp")   its text
//	(#not p)  (#no p)                  it does not match p; no child does
//	(#in p)  (#after p)  (#before p)   its parent, previous or next sibling matches p
//
// (#after p q) also wants the sibling before that to match q. The last three
// keep what they capture. A pattern is reported once for each way
// it matches. Strings have no escapes, and may be quoted with ' instead. A
// comment runs from ; to the end of the line.
package treequery

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// Query is a compiled list of patterns, safe for concurrent use.
type Query struct {
	// Captures holds the capture names, indexed by Capture.Name.
	Captures []string
	// Unknown lists the kinds and fields that the grammar lacks. They match
	// nothing, so that related grammars can share patterns.
	Unknown []string

	patterns []*pattern
	byKind   [][]int // the patterns that can match a node of each kind
}

type pattern struct {
	kinds    []uint16 // nil: any named node
	choices  []*pattern
	children []*pattern
	tests    []test
	captures []int

	// How the pattern is placed in its parent.
	field           uint16
	first, optional bool
}

type test struct {
	op      string
	texts   []string
	regexp  *regexp.Regexp
	pattern *pattern
	// earlier are the further patterns of #after.
	earlier []*pattern
}

// absent is the number of a kind or field that the grammar lacks.
const absent = 1<<16 - 1

type compiler struct {
	*Query
	words   *cst.Vocabulary
	rest    string
	rules   map[string]*pattern
	err     error
	errorAt int // how much of the source was left
}

// Compile reads the patterns in source.
func Compile(source string, words *cst.Vocabulary) (*Query, error) {
	query := &Query{byKind: make([][]int, words.KindCount)}
	c := &compiler{Query: query, words: words, rest: source, rules: map[string]*pattern{}}
	for c.more() {
		start := c.rest
		if c.take("$") {
			rule := c.rule(c.word())
			if c.take("=") {
				if rule.choices != nil {
					c.fail("the rule is defined twice")
				}
				rule.choices = []*pattern{c.pattern()}
				continue
			}
			c.rest = start
		}
		c.patterns = append(c.patterns, c.pattern())
	}
	if c.err != nil {
		return nil, fmt.Errorf("line %d: %w", 1+strings.Count(source[:len(source)-c.errorAt], "\n"), c.err)
	}
	for name, rule := range c.rules {
		if rule.choices == nil {
			return nil, fmt.Errorf("$%s is not defined", name)
		}
	}
	for i, p := range c.patterns {
		c.index(p, i)
	}
	return c.Query, nil
}

func (c *compiler) index(p *pattern, number int) {
	for _, choice := range p.choices {
		c.index(choice, number)
	}
	add := func(kind int) {
		if kind != absent && !slices.Contains(c.byKind[kind], number) {
			c.byKind[kind] = append(c.byKind[kind], number)
		}
	}
	for _, kind := range p.kinds {
		add(int(kind))
	}
	if p.choices == nil && p.kinds == nil {
		for kind := range c.byKind {
			add(kind)
		}
	}
}

func (c *compiler) pattern() *pattern {
	p := &pattern{}
	switch {
	case c.take("("):
		c.node(p)
	case c.take("["):
		for c.until("]") {
			p.choices = append(p.choices, c.pattern())
		}
	case c.take("$"):
		p.choices = []*pattern{c.rule(c.word())}
	default:
		p.kinds = []uint16{c.lookUp(c.words.Kinds, `"`+c.quoted())}
	}
	p.optional = c.take("?")
	for c.take("@") {
		name := c.word()
		if !slices.Contains(c.Captures, name) {
			c.Captures = append(c.Captures, name)
		}
		p.captures = append(p.captures, slices.Index(c.Captures, name))
	}
	return p
}

func (c *compiler) node(p *pattern) {
	for more := true; more; more = c.take("|") {
		kind := c.word()
		if kind != "_" {
			p.kinds = append(p.kinds, c.lookUp(c.words.Kinds, kind))
		}
	}
	for c.until(")") {
		if c.take("(#") {
			p.tests = append(p.tests, c.test())
		} else {
			p.children = append(p.children, c.child())
		}
	}
}

func (c *compiler) child() *pattern {
	first := c.take(".")
	var field uint16
	if c.more() && isWordByte(c.rest[0]) {
		field = c.lookUp(c.words.Fields, c.word())
		c.expect(":")
	}
	p := c.pattern()
	p.first, p.field = first, field
	return p
}

func (c *compiler) test() test {
	t := test{op: c.word()}
	switch t.op {
	case "is":
		for c.until(")") {
			t.texts = append(t.texts, c.quoted())
		}
		return t
	case "match":
		var err error
		if t.regexp, err = regexp.Compile(c.quoted()); err != nil {
			c.fail("%w", err)
		}
	case "no":
		t.op, t.pattern = "not", &pattern{children: []*pattern{c.child()}}
	case "after":
		t.pattern = c.pattern()
		for c.until(")") {
			t.earlier = append(t.earlier, c.pattern())
		}
		return t
	case "not", "in", "before":
		t.pattern = c.pattern()
	default:
		c.fail("unknown test #%s", t.op)
	}
	c.expect(")")
	return t
}

func (c *compiler) rule(name string) *pattern {
	if c.rules[name] == nil {
		c.rules[name] = &pattern{}
	}
	return c.rules[name]
}

func (c *compiler) lookUp(names map[string]uint16, name string) uint16 {
	if id, ok := names[name]; ok {
		return id
	}
	c.Unknown = append(c.Unknown, name)
	return absent
}
