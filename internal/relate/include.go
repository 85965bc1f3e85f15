package relate

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// includesOf returns the files that a C file includes.
func (e *Explorer) includesOf(path string) []string {
	files, ok := e.includes[path]
	if ok {
		return files
	}
	text, err := e.read(e.ctx, path)
	if err != nil {
		e.miss(path, err)
	}
	scanned, _ := imports.Scan(path, text)
	for _, imp := range scanned {
		if res := e.resolver().Resolve(path, imp); res.Status == imports.Resolved {
			files = append(files, res.Files...)
		}
	}
	e.includes[path] = files
	return files
}

// included yields a file and all that it includes, directly or not, nearest first.
func (e *Explorer) included(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{path: true}
		for queue := []string{path}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, next := range e.includesOf(queue[0]) {
				if !seen[next] {
					seen[next] = true
					queue = append(queue, next)
				}
			}
		}
	}
}

func (e *Explorer) includesAny(path string, headers []string) bool {
	for file := range e.included(path) {
		if slices.Contains(headers, file) {
			return true
		}
	}
	return false
}

func isHeader(file string) bool {
	return lang.FamilyOf(file) == lang.C && !strings.HasPrefix(strings.ToLower(path.Ext(file)), ".c")
}

// isStatic reports whether a definition is private to its C source file.
func isStatic(d Definition) bool {
	return d.File.family() == lang.C && !isHeader(d.File.Path) && !isMember(d.File, d.Symbol) &&
		(strings.HasPrefix(d.Symbol.Signature, "static ") || d.Symbol.Kind == syntax.KindMacro || d.Symbol.Kind.IsType() && d.File.Language == lang.C)
}

// declaring returns the files through which C code can know a target: its own,
// and those of the files with a prototype.
func (e *Explorer) declaring(t *Target, files []*File) []string {
	own := []string{t.File.Path}
	if isStatic(t.Definition) {
		return own
	}
	var all, reached []string
	for _, f := range files {
		if f.family() == lang.C && slices.ContainsFunc(f.Symbols, func(s syntax.Symbol) bool { return declares(&s, t) }) {
			all = append(all, f.Path)
			if e.includesAny(t.File.Path, []string{f.Path}) {
				reached = append(reached, f.Path)
			}
		}
	}
	// Where the definition includes a prototype, others may be of a namesake.
	if len(reached) > 0 {
		return append(own, reached...)
	}
	return append(own, all...)
}

func declares(s *syntax.Symbol, t *Target) bool {
	return s.Prototype && s.Name == t.Symbol.Name && (s.Container == t.Symbol.Container || s.Container != "" && strings.HasSuffix(t.Symbol.Container, s.Container))
}

// implemented replaces C prototypes by the definitions in the files that
// include them, if there are any.
func (e *Explorer) implemented(defs []Definition) []Definition {
	if len(defs) == 0 || slices.ContainsFunc(defs, func(d Definition) bool { return !d.Symbol.Prototype || d.File.family() != lang.C }) {
		return defs
	}
	prototype := defs[0]
	found := e.findBelow(prototype.Symbol.Name, []string{(&Target{Definition: prototype}).name()}, guard.Target{Path: ".", IsDir: true})
	found = slices.DeleteFunc(found, func(d Definition) bool {
		return d.Symbol.Prototype || d.File.family() != lang.C || isStatic(d) && d.File.Path != prototype.File.Path ||
			!declares(prototype.Symbol, &Target{Definition: d}) || !e.includesAny(d.File.Path, []string{prototype.File.Path})
	})
	if len(found) == 0 {
		return defs
	}
	return found
}

// throughIncludes finds a name in the nearest header that has it.
func (e *Explorer) throughIncludes(f *File, name string) (found []meaning) {
	for path := range e.included(f.Path) {
		if path == f.Path || !mayDefine(path, e.text(path), name) {
			continue
		}
		header := e.file(path)
		if header == nil {
			continue
		}
		for _, d := range definitionsOf(header, name) {
			found = append(found, meaning{file: header, symbol: d.Symbol})
		}
		if found == nil {
			continue
		}
		for _, imp := range f.Imports {
			if res := e.resolve(f, imp); res.Status == imports.Resolved && e.includesAny(res.Files[0], []string{path}) {
				return via(importStep(f, imp, syntax.Binding{}), found)
			}
		}
		return found
	}
	return nil
}
