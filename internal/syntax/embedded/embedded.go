// Package embedded finds the code inside files that are not code throughout:
// Vue, Svelte and Astro components, and Jupyter notebooks.
//
// Such a file is a host. Its code is written out as one text that an ordinary
// grammar parses, and the tree is then projected back, so that every offset is
// one in the host. Overlays say what the rest of the host is.
package embedded

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A Span is a half-open range of bytes.
type Span = grammar.Span

// Code is the code of one host.
type Code struct {
	// Language may be one without a grammar, or empty if it is not known.
	Language lang.ID
	Text     []byte

	host     []byte
	overlays []grammar.Overlay
	// expressions are the parts of Text that come from a template, with their delimiters.
	expressions []Span
	// from holds the bytes of the host that each byte of Text stands for. It is
	// nil if every byte keeps its place.
	from []hostSpan
	// faults are the parts of the host that could not be read.
	faults []Span
}

type hostSpan struct{ start, end int32 }

// IsHost reports whether the files of a language hold code in another.
func IsHost(language lang.ID) bool {
	return language == lang.Vue || language == lang.Svelte || language == lang.Astro || language == lang.Notebook
}

// Of returns the code in a text. Unless the language is a host, that is all of it.
func Of(language lang.ID, text []byte) *Code {
	switch {
	case language == lang.Notebook:
		return notebookCode(text)
	case IsHost(language):
		return componentCode(language, text)
	}
	return &Code{Language: language, Text: text, host: text}
}

// Unread returns the parts of the host that may be code, but are not in Text.
func (c *Code) Unread() (parts [][]byte) {
	for _, overlay := range c.overlays {
		if overlay.Is == grammar.Unread || overlay.Is == grammar.Tokens {
			parts = append(parts, c.host[overlay.Start:overlay.End])
		}
	}
	return parts
}

// InHost returns the bytes of the host that a span of the code stands for.
func (c *Code) InHost(s Span) Span {
	switch {
	case len(c.from) == 0:
		return s
	case s.Start >= len(c.from):
		end := int(c.from[len(c.from)-1].end)
		return Span{Start: end, End: end}
	case s.Start == s.End:
		return Span{Start: int(c.from[s.Start].start), End: int(c.from[s.Start].start)}
	}
	return Span{Start: int(c.from[s.Start].start), End: int(c.from[s.End-1].end)}
}

// DropUnsound takes out of Text the expressions of a template that do not parse
// in the code's language, which must have a grammar. They are read as plain
// tokens, and so cannot harm the scripts.
func (c *Code) DropUnsound(ctx context.Context) error {
	for _, expression := range c.expressions {
		alone, err := grammar.For(c.Language).Parse(ctx, c.Text[expression.Start:expression.End])
		if err != nil {
			return err
		}
		if len(alone.Errors) > 0 {
			blank(c.Text, expression)
			inside := Span{Start: expression.Start + 1, End: expression.End - 1}
			c.overlays = append(c.overlays, grammar.Overlay{Span: inside, Is: grammar.Tokens})
		}
	}
	c.expressions = nil
	return nil
}

// Parse returns the tree of the code, whose language must have a grammar.
func (c *Code) Parse(ctx context.Context) (*grammar.Tree, error) {
	g := grammar.For(c.Language)
	tree, err := g.Parse(ctx, c.Text)
	if err != nil || len(tree.Errors) == 0 || len(c.expressions) == 0 {
		return tree, err
	}
	if err := c.DropUnsound(ctx); err != nil {
		return nil, err
	}
	return g.Parse(ctx, c.Text)
}

// Project returns a tree of the code as a tree of the host.
func (c *Code) Project(tree *grammar.Tree) *grammar.Tree {
	projected := &grammar.Tree{Tree: &cst.Tree{Nodes: slices.Clone(tree.Nodes), Text: c.host}, Prepared: tree.Prepared}
	for i := range projected.Nodes {
		node := &projected.Nodes[i]
		s := c.InHost(Span{Start: int(node.Start), End: int(node.End)})
		node.Start, node.End = uint32(s.Start), uint32(s.End)
	}
	for _, overlay := range tree.Overlays {
		projected.Overlays = append(projected.Overlays, grammar.Overlay{Span: c.InHost(overlay.Span), Is: overlay.Is})
	}
	projected.Overlays = append(projected.Overlays, c.overlays...)
	for _, fault := range tree.Errors {
		projected.Errors = append(projected.Errors, c.InHost(fault))
	}
	projected.Errors = append(projected.Errors, c.faults...)
	slices.SortStableFunc(projected.Errors, func(a, b Span) int { return a.Start - b.Start })

	if c.from != nil {
		projected.Text = c.onlyCode()
		projected.Prepared = projected.Text
	}
	return projected
}

// onlyCode returns the host with spaces for all but its code and its line ends.
func (c *Code) onlyCode() []byte {
	text := blanked(c.host)
	for i, from := range c.from {
		if !ascii.IsSpace(c.Text[i]) {
			copy(text[from.start:from.end], c.host[from.start:from.end])
		}
	}
	return text
}

func blanked(text []byte) []byte {
	text = slices.Clone(text)
	blank(text, Span{End: len(text)})
	return text
}

// blank fills a span with spaces, but for its line ends.
func blank(text []byte, s Span) {
	for at := s.Start; at < s.End; at++ {
		if text[at] != '\n' {
			text[at] = ' '
		}
	}
}
