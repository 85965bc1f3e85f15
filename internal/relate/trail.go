package relate

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Trail is the way from a name in a file to what it stands for.
type Trail struct {
	// Steps are the imports and exports on the way.
	Steps []Step
	// It ends at a definition, or if Symbol is nil, at a module.
	Definition
	Module imports.Resolution
}

// Follow traces a name in f through aliases and re-exports.
func (e *Explorer) Follow(f *File, name string) (trails []Trail) {
	parts := syntax.SplitName(name)
	if len(parts) == 0 {
		return nil
	}
	if f.Method != syntax.MethodTreeSitter {
		e.unsupported[f.Path] = true
	}
	found := e.binding(f, parts)
	if defs := definitions(found); len(defs) > 0 && defs[0].File != f {
		for _, d := range e.implemented(defs) {
			if !slices.Contains(defs, d) {
				header := Step{Place: Place{defs[0].File, defs[0].Symbol.Line}, Binding: syntax.Binding{Name: d.Symbol.Name}}
				found = append(found, meaning{file: d.File, symbol: d.Symbol, trail: append(slices.Clip(found[0].trail), header)})
			}
		}
	}
	defined := slices.ContainsFunc(found, func(m meaning) bool { return m.symbol != nil && !m.symbol.Prototype })
	for _, m := range found {
		if defined && (m.symbol == nil || m.symbol.Prototype) {
			continue
		}
		trails = append(trails, Trail{slices.Compact(m.trail), Definition{m.file, m.symbol}, m.module})
	}
	if len(trails) == 0 {
		for _, d := range definitionsOf(f, name) {
			trails = append(trails, Trail{Definition: d})
		}
	}
	// An import whose module lacks the name is a dead end worth showing.
	for _, imp := range f.Imports {
		if len(trails) == 0 && slices.ContainsFunc(imp.Names, func(b syntax.Binding) bool { return b.Name == name || b.Alias == name }) {
			why := "no definition was found by way of " + strings.Join(e.resolve(f, imp).Files, ", ")
			trails = append(trails, Trail{Steps: []Step{importStep(f, imp, syntax.Binding{Name: name})}, Module: imports.Resolution{Status: imports.Unresolved, Why: why}})
		}
	}
	if len(trails) == 0 {
		e.noteErrors(f, 1, len(f.Text))
	}
	return trails
}
