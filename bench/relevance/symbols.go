package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// An agreement counts the functions and types that a parser finds, by what the
// ranking's outline says of the line that names each.
type agreement struct{ all, sameName, sameEnd, invented int }

// measureSymbols compares the outline with tree-sitter, by language.
func measureSymbols(ctx context.Context, trees []string) error {
	var mu sync.Mutex
	byLanguage := map[lang.ID]agreement{}
	parser := syntax.NewParser(0)
	for _, dir := range trees {
		err := eachText(ctx, dir, func(hit *search.Hit) {
			if !syntax.HasGrammar(hit.Path) {
				return
			}
			facts, err := parser.ParseInProcess(ctx, hit.Path, hit.Text)
			if err != nil {
				return
			}
			var o outline.Outline
			o.Read(hit.Path, hit.Text)
			mu.Lock()
			defer mu.Unlock()
			byLanguage[facts.Language] = byLanguage[facts.Language].add(facts, &o)
		})
		if err != nil {
			return err
		}
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "language\tdefinitions\tsame name\tand same end\tunknown to the parser")
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		a := byLanguage[language]
		percent := func(n int) float64 { return 100 * float64(n) / float64(max(a.all, 1)) }
		fmt.Fprintf(out, "%s\t%d\t%.1f%%\t%.1f%%\t%.1f%%\n",
			language, a.all, percent(a.sameName), percent(a.sameEnd), percent(a.invented))
	}
	return out.Flush()
}

func (a agreement) add(facts *syntax.Facts, o *outline.Outline) agreement {
	named := map[int]bool{}
	for _, sym := range facts.Symbols {
		named[sym.Line-1] = true
		if sym.Prototype || sym.Kind == syntax.KindTest || !sym.Kind.IsFunction() && !sym.Kind.IsType() {
			continue
		}
		_, nested := facts.FunctionAt(sym.Start - 1)
		if nested {
			continue // the outline leaves these to the function around them
		}
		a.all++
		block := o.Within[sym.Line-1]
		if block >= 0 && o.Blocks[block].Head == sym.Line-1 && strings.Contains(sym.Name, string(o.Lines[sym.Line-1].Name)) {
			a.sameName++
			if o.Blocks[block].Last == sym.EndLine-1 {
				a.sameEnd++
			}
		}
	}
	for _, block := range o.Blocks {
		if !named[block.Head] && o.Lines[block.Head].Kind != outline.Value {
			a.invented++
		}
	}
	return a
}
