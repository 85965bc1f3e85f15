// Package grammar gives the best syntax tree that a language's tree-sitter
// grammar can make of a text.
//
// A grammar knows no preprocessor, lags behind its language, and has inputs
// that are slow or fatal. So the text is rewritten before the grammar sees it:
//
//   - Preparing is done to every text, such as blanking C's annotation macros.
//   - A mend is tried only on a text with syntax errors. It turns a form that
//     the grammar does not know into one that it does.
//   - Sanitizing comes last, and removes what would crash or hang the grammar.
//
// No rewriting moves a byte, so offsets in a tree are offsets in the original
// text, and names are read from there.
package grammar

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/offsets"
	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// A Grammar parses one language. It is safe for concurrent use.
type Grammar struct {
	Language lang.ID
	*cst.Vocabulary

	parser *cst.Grammar
	rules
}

// rules say how the texts of a language are rewritten. Any may be absent.
type rules struct {
	prepare func(*draft)
	mend    func(*draft)
	// sanitize may also add to the end of the text.
	sanitize func(*draft)
	// opening must come before any code.
	opening string
}

func rulesOf(language lang.ID) rules {
	switch language {
	case lang.Go:
		return rules{mend: mendGo}
	case lang.JavaScript:
		return rules{prepare: prepareJavaScript, mend: mendJavaScript}
	case lang.TypeScript, lang.TSX:
		return rules{prepare: prepareJavaScript, mend: mendTypeScript}
	case lang.Python:
		return rules{prepare: preparePython, mend: mendPython}
	case lang.Rust:
		return rules{prepare: prepareRust, mend: mendRust}
	case lang.Java:
		return rules{mend: mendJava}
	case lang.Kotlin:
		return rules{prepare: prepareKotlin, mend: mendKotlin, sanitize: sanitizeKotlin}
	case lang.C:
		return rules{prepare: prepareC, mend: mendC}
	case lang.CPP:
		return rules{prepare: prepareCPP, mend: mendCPP}
	case lang.Ruby:
		return rules{mend: mendRuby, sanitize: sanitizeRuby}
	case lang.PHP:
		return rules{mend: mendPHP, opening: "<?php\n"}
	}
	return rules{}
}

// loaded holds the grammars that have been asked for.
var loaded = struct {
	sync.Mutex
	grammars map[lang.ID]*Grammar
}{grammars: map[lang.ID]*Grammar{}}

// Has reports whether this build has a grammar for a language.
func Has(language lang.ID) bool { return generated[language] != nil }

// For returns the grammar of a language, or nil if this build has none.
func For(language lang.ID) *Grammar {
	if !Has(language) {
		return nil
	}
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.grammars[language] == nil {
		parser := cst.NewGrammar(generated[language]())
		loaded.grammars[language] = &Grammar{language, &parser.Vocabulary, parser, rulesOf(language)}
	}
	return loaded.grammars[language]
}

// A Span is a half-open range of bytes.
type Span = offsets.Span

// An Overlay says what some text is that the grammar did not see as written.
type Overlay struct {
	Span
	Is Meaning
}

// A Meaning is what the text of an Overlay is.
type Meaning uint8

// The meanings of overlaid text.
const (
	Unread Meaning = iota // code that is not in the tree
	Call                  // the name of something called
	Comment
	Import // all of an import
	Export // the keyword of an export
	Tokens // what a C macro is given or stands for, which need not be code of any form
	Markup // the text and tags of a template
	Data   // what a notebook holds besides its code and prose
)

// A Tree is a syntax tree, and an account of how it differs from its text.
type Tree struct {
	*cst.Tree
	// Prepared is the text as the grammar saw it.
	Prepared []byte
	Overlays []Overlay
	// Errors are the places that did not parse, in order. An empty one is where
	// a token is missing, or where the parser lost its way.
	Errors []Span

	// faults are the errors that were rewritten away.
	faults []Span
}

// Parse returns the tree of a text. It fails as [worker.Pool.Parse] does.
func (g *Grammar) Parse(ctx context.Context, text []byte) (*Tree, error) {
	d := &draft{original: text, text: text}
	prepareAny(d)
	if g.prepare != nil {
		g.prepare(d)
	}
	tree, err := g.parse(ctx, d)
	if err != nil || g.mend == nil {
		return tree, err
	}

	// One error can hide the next.
	const rounds = 3
	for range rounds {
		if len(tree.Errors) == 0 {
			break
		}
		d = tree.draft()
		g.mend(d)
		if bytes.Equal(d.text, tree.Prepared) {
			break
		}
		mended, err := g.parse(ctx, d)
		if err != nil {
			return nil, err
		}
		if mended.damage() > tree.damage() {
			break
		}
		tree = mended
	}
	return tree, nil
}

// Reparse parses a changed copy of a tree's prepared text. The faults are the
// text that the change was made for, and are among the new tree's errors.
func (g *Grammar) Reparse(ctx context.Context, old *Tree, changed []byte, faults ...Span) (*Tree, error) {
	d := old.draft()
	d.text = changed
	for _, fault := range faults {
		d.overlay(fault, Unread)
	}
	tree, err := g.parse(ctx, d)
	if err != nil {
		return nil, err
	}
	tree.faults = slices.Concat(old.faults, faults)
	tree.Errors = append(tree.Errors, tree.faults...)
	slices.SortStableFunc(tree.Errors, func(a, b Span) int { return a.Start - b.Start })
	return tree, nil
}

func (g *Grammar) parse(ctx context.Context, d *draft) (*Tree, error) {
	if g.sanitize != nil {
		g.sanitize(d)
	}
	nodes, err := parsers().Parse(ctx, string(g.Language), g.parser, d.text)
	if err != nil {
		return nil, err
	}
	parsed := &cst.Tree{Nodes: nodes}
	size := len(d.original)
	if len(d.text) > size {
		for i := range parsed.Nodes {
			node := &parsed.Nodes[i]
			node.Start, node.End = min(node.Start, uint32(size)), min(node.End, uint32(size))
		}
	}
	parsed.Text = d.original
	return &Tree{Tree: parsed, Prepared: d.text[:size:size], Overlays: d.overlays, Errors: errorsIn(parsed)}, nil
}

// draft starts a further rewriting of the text that the tree was made from.
func (t *Tree) draft() *draft {
	return &draft{original: t.Text, text: t.Prepared, overlays: slices.Clone(t.Overlays), errors: t.Errors}
}
