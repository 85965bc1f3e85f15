package relate

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/resolve"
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

// A Step is an import or an export that a name passes through.
type Step struct {
	Place
	syntax.Binding
	// From is the import's path, and empty where the file offers a name of its own.
	From     string
	Reexport bool
}

func importStep(f *File, imp syntax.Import, b syntax.Binding) Step {
	return Step{Place{f, imp.Line}, b, imp.Path, imp.Reexport}
}

// Follow traces a name in f through aliases and re-exports.
func (e *Explorer) Follow(f *File, name string) (trails []Trail) {
	parts := syntax.SplitName(name)
	if len(parts) == 0 {
		return nil
	}
	e.noteUnresolved(f)
	for _, m := range e.meanings(f, parts, 0) {
		trails = append(trails, e.trailsTo(f, m)...)
	}
	isDefined := func(t Trail) bool { return t.Symbol != nil && !t.Symbol.Prototype }
	if slices.ContainsFunc(trails, isDefined) {
		trails = slices.DeleteFunc(trails, func(t Trail) bool { return !isDefined(t) })
	}
	if len(trails) == 0 {
		for _, d := range definitionsOf(f, name) {
			trails = append(trails, Trail{Definition: d})
		}
	}
	if len(trails) == 0 {
		e.noteErrors(f, 1, len(f.Text))
	}
	return trails
}

func (e *Explorer) trailsTo(f *File, m resolve.Meaning) []Trail {
	var trail Trail
	for step := m.Via; step != nil; step = step.Next {
		trail.Steps = append(trail.Steps, Step{Place{e.files[step.Path], step.Line}, step.Binding, step.From, step.Reexport})
	}
	trail.Steps = slices.Compact(trail.Steps)
	if !m.Def.InTree() {
		trail.Module = m.Module()
		last := len(trail.Steps) - 1
		if trail.Module.Status == imports.Unresolved && trail.Module.Why == "" && last >= 0 {
			trail.Module.Why = "no definition was found by way of " + e.filesBehind(trail.Steps[last])
		}
		return []Trail{trail}
	}
	trail.Definition = e.definitionOf(m.Def)
	if trail.Steps == nil && trail.File != f {
		trail.Steps = e.includeStep(f, trail.File.Path)
	}
	trails := []Trail{trail}
	for _, d := range e.implemented([]Definition{trail.Definition}) {
		if d != trail.Definition && trail.File != f {
			header := Step{Place: Place{trail.File, trail.Symbol.Line}, Binding: syntax.Binding{Name: d.Symbol.Name}}
			trails = append(trails, Trail{Steps: append(slices.Clip(trail.Steps), header), Definition: d})
		}
	}
	return trails
}

// filesBehind lists the files that the import of a step leads to.
func (e *Explorer) filesBehind(step Step) string {
	for _, imp := range step.File.Imports {
		if imp.Line == step.Line && imp.Path == step.From {
			return strings.Join(e.resolve(step.File, imp).Files, ", ")
		}
	}
	return step.File.Path
}

// includeStep returns the import of f that brings in all of a file, directly or not.
func (e *Explorer) includeStep(f *File, file string) []Step {
	for _, imp := range f.Imports {
		res := e.resolve(f, imp)
		if imp.Names == nil && res.Status == imports.Resolved && len(res.Files) == 1 && e.names.Includes(res.Files[0], file) {
			return []Step{importStep(f, imp, syntax.Binding{})}
		}
	}
	return nil
}

// leadsTo reports whether an import is sure to bring in a file.
func leadsTo(res imports.Resolution, file string) bool {
	return res.Status == imports.Resolved && slices.Contains(res.Files, file)
}
