package syntax

import (
	"context"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/notebook"
	"github.com/sigrep/sigrep/internal/syntax/embedded"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// CodeOf returns the code of a file, and its language: all of the text, unless
// the file is a component or a notebook.
func CodeOf(path string, text []byte) *embedded.Code {
	return embedded.Of(languageOf(path, text), text)
}

// hasTree reports whether this build can make a syntax tree of a language's files.
func hasTree(id lang.ID) bool {
	return grammar.Has(id) || embedded.IsHost(id) && grammar.Has(lang.JavaScript)
}

// extractEmbedded returns the facts of the code in a component or a notebook.
// Their language is that of the code, and their positions are those of the file.
func extractEmbedded(ctx context.Context, host lang.ID, text []byte) (*Facts, error) {
	code := embedded.Of(host, text)
	if !grammar.Has(code.Language) {
		return &Facts{Language: host, Method: MethodNone}, nil
	}
	r, err := readerFor(code.Language)
	if err != nil {
		return nil, err
	}
	tree, err := code.Parse(ctx)
	if err != nil {
		return nil, err
	}
	if len(tree.Errors) > 0 {
		best, err := r.readBest(ctx, tree)
		if err != nil {
			return nil, err
		}
		tree = best.parsed
	}
	x, err := r.read(ctx, code.Project(tree))
	if err != nil {
		return nil, err
	}
	if host == lang.Notebook {
		for i := range x.facts.Symbols {
			x.facts.Symbols[i].Signature = notebook.Unescape(x.facts.Symbols[i].Signature)
		}
	}
	return x.facts, nil
}
