package main

import (
	"context"
	"errors"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// An asker puts questions to one checkout.
type asker struct {
	tree   search.Tree
	parser *syntax.Parser
	// implementations says to ask for subtypes and overriders, and not for uses.
	implementations bool
}

func newAsker(root string, implementations bool) (*asker, error) {
	settings := config.Default()
	settings.Root, settings.Cache = root, "off"
	tree, err := local.Open(settings)
	return &asker{tree, syntax.NewParser(4 * syntax.DefaultCacheBytes), implementations}, err
}

// classes returns the class of each line that is shown for a label's definition.
func (a *asker) classes(ctx context.Context, l label) (map[place]string, error) {
	e := relate.New(ctx, a.tree, a.parser, relate.Options{Resolves: true})
	f, err := e.Open(l.definition.path)
	if err != nil {
		return nil, err
	}
	targets := e.FindAt(f, l.definition.line, "")
	if len(targets) != 1 {
		return nil, errors.New("no single definition is there")
	}
	classes := map[place]string{}
	if a.implementations {
		for _, found := range e.Implementations(targets[0]) {
			classes[place{found.File.Path, found.Symbol.Line}] = found.Class.String()
		}
	} else {
		for _, u := range e.Uses(targets[0]) {
			classes[place{u.File.Path, u.Line}] = u.Class.String()
		}
	}
	_, err = e.Gaps()
	return classes, err
}
