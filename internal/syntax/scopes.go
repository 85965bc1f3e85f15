package syntax

import (
	"context"
	"fmt"
	"sync"

	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A source is the tree that facts were read from. Facts have it only until they are cached.
type source struct {
	reader *reader
	tree   *grammar.Tree
}

// scopeReaders holds a func() (*scopes.Reader, error) for each reader that has been asked for scopes.
var scopeReaders sync.Map

func (r *reader) scopeReader() (*scopes.Reader, error) {
	load, _ := scopeReaders.LoadOrStore(r, sync.OnceValues(func() (*scopes.Reader, error) {
		return scopes.NewReader(r.grammar, r.queries)
	}))
	return load.(func() (*scopes.Reader, error))()
}

// ParseScopes is ParseInProcess, and also fills in Facts.Scopes if the language
// has a grammar and a query for them. It takes about twice as long.
func (p *Parser) ParseScopes(ctx context.Context, path string, text []byte) (*Facts, error) {
	id := languageOf(path, text)
	if methodOf(id) != MethodTreeSitter {
		return p.ParseInProcess(ctx, path, text)
	}
	return p.cached(ctx, "scopes "+string(id), text, func(ctx context.Context) (*Facts, error) {
		facts, err := read(ctx, id, text)
		if err != nil || facts.source.tree == nil {
			return facts, err
		}
		return facts, facts.readScopes(ctx)
	})
}

// readScopes fills in the Scopes of facts that still have their source.
func (f *Facts) readScopes(ctx context.Context) error {
	reader, err := f.source.reader.scopeReader()
	if err != nil {
		return fmt.Errorf("the %s scopes query: %w", f.Language, err)
	}
	if reader != nil {
		f.Scopes, err = reader.Read(ctx, f.source.tree)
	}
	return err
}
