package relate

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// resolve finds the files that one of f's imports names.
func (e *Explorer) resolve(f *File, imp syntax.Import) imports.Resolution {
	key := importOf{f.Path, imp.Offset, imp.Path}
	res, ok := e.names.resolved[key]
	if !ok {
		res = e.resolver().Resolve(f.Path, imp, inlineModules(f, imp)...)
		e.names.resolved[key] = res
	}
	return res
}

// inlineModules names the Rust modules that are written around an import.
func inlineModules(f *File, imp syntax.Import) (names []string) {
	for s := importScope(f, imp); s != nil && f.family() == lang.Rust; s = parent(f, s) {
		if s.Kind == syntax.KindModule {
			names = slices.Insert(names, 0, s.Name)
		}
	}
	return names
}

// importScope returns the function or module to which an import is confined, or nil.
func importScope(f *File, imp syntax.Import) *syntax.Symbol {
	s := f.Enclosing(imp.Offset)
	for s != nil && (s.NameOffset > imp.Offset || !s.Kind.IsFunction() && (s.Kind != syntax.KindModule || f.family() == lang.PHP)) {
		s = parent(f, s)
	}
	return s
}

// lookup returns what a bare name means within a scope of f.
func (e *Explorer) lookup(f *File, name string, scope *syntax.Symbol) []meaning {
	return e.names.once(question{where: f.Path, name: name, scope: scope}, func() []meaning {
		if found := e.declared(f, name, scope); found != nil {
			return found
		}
		if found := e.inPackage(f, name); found != nil {
			return found
		}
		if found := e.throughWildcards(f, name, scope, false); found != nil {
			return found
		}
		if f.family() == lang.Rust {
			if res := e.resolver().Resolve(f.Path, syntax.Import{Kind: syntax.ImportUse, Path: name}); res.Status != imports.Unresolved {
				return []meaning{{module: res}}
			}
		}
		return nil
	})
}

// declared returns what f itself defines or imports under a name.
func (e *Explorer) declared(f *File, name string, scope *syntax.Symbol) (found []meaning) {
	for _, imp := range f.Imports {
		if !imp.Reexport || f.family() != lang.JavaScript {
			found = append(found, e.bound(f, imp, name, scope)...)
		}
	}
	var inner []meaning
	for i := range f.Symbols {
		s := &f.Symbols[i]
		if s.Name != name || !isNamed(s) || found != nil && s.Kind == syntax.KindModule || isMember(f, s) && !s.Kind.IsType() {
			continue
		}
		if p := parent(f, s); p == nil || p.Kind == syntax.KindModule && f.family() == lang.PHP {
			found = append(found, meaning{file: f, symbol: s})
		} else if encloses(p, scope) {
			inner = append(inner, meaning{file: f, symbol: s})
		}
	}
	if inner != nil {
		return inner
	}
	return found
}

// bound returns what an import binds to a name, if anything.
func (e *Explorer) bound(f *File, imp syntax.Import, name string, scope *syntax.Symbol) (found []meaning) {
	for _, b := range imp.Names {
		if b.Local() == name && encloses(importScope(f, imp), scope) {
			found = append(found, e.follow(f, imp, b)...)
		} else if top, _, dotted := strings.Cut(b.Alias, "."); dotted && top == name { // import a.b binds a
			imp.Path = top
			return e.follow(f, imp, b)
		}
	}
	if imp.Names == nil && (imp.Kind == syntax.ImportMod && imp.Path == name ||
		f.family() == lang.Go && e.resolver().GoName(imp.Path, e.resolve(f, imp)) == name) {
		return e.follow(f, imp, syntax.Binding{Name: syntax.Wildcard})
	}
	return found
}

// follow returns what one binding of an import stands for.
func (e *Explorer) follow(f *File, imp syntax.Import, b syntax.Binding) []meaning {
	found := e.imported(f, imp)
	switch family := f.family(); {
	case b.Name == syntax.Wildcard && family == lang.JavaScript && imp.Kind == syntax.ImportRequire:
		// The value of module.exports may be one function or class.
		found = append(slices.DeleteFunc(e.members(found, syntax.Default), func(m meaning) bool { return m.symbol == nil }), found...)
	case b.Name != syntax.Wildcard && (family == lang.JavaScript || family == lang.Python):
		found = e.members(found, b.Name)
	}
	return via(importStep(f, imp, b), found)
}

// imported returns what the path of an import names.
func (e *Explorer) imported(f *File, imp syntax.Import) []meaning {
	if parts := strings.Split(imp.Path, "::"); f.family() == lang.Rust && imp.Kind == syntax.ImportUse && !isRustRoot(parts[0]) {
		// The path may start at anything in scope, such as an enum.
		if found := e.lookup(f, parts[0], importScope(f, imp)); found != nil {
			return e.members(found, parts[1:]...)
		}
	}
	return e.named(e.resolve(f, imp))
}

func isRustRoot(name string) bool {
	return name == "crate" || name == "self" || name == "super" || name == ""
}

func (e *Explorer) named(res imports.Resolution) []meaning {
	rest := res.Rest
	res.Rest = nil
	return e.members([]meaning{{module: res}}, rest...)
}

// inPackage finds a name among the files that f sees without an import.
func (e *Explorer) inPackage(f *File, name string) (found []meaning) {
	switch f.family() {
	case lang.Go:
		found = e.definedIn(path.Dir(f.Path)+"/", e.resolver().FilesIn(path.Dir(f.Path), ".go"), name)
	case lang.Java:
		found = e.named(e.resolver().Resolve(f.Path, syntax.Import{Kind: syntax.ImportPackage, Path: strings.TrimPrefix(f.Package+"."+name, ".")}))
	case lang.PHP:
		found = e.named(e.resolver().Resolve(f.Path, syntax.Import{Kind: syntax.ImportUse, Path: f.Package + `\` + name}))
	}
	found = slices.DeleteFunc(slices.Clone(found), func(m meaning) bool { return m.symbol == nil || m.file.Package != f.Package })
	if len(found) == 0 {
		return nil
	}
	return found
}

// definedIn finds a top-level name in the files of a package.
func (e *Explorer) definedIn(pkg string, files []string, name string) []meaning {
	return e.names.once(question{where: pkg, name: name}, func() (found []meaning) {
		for _, file := range files {
			if path.Ext(file) == ".java" && lang.Stem(file) != name || !mayDefine(file, e.text(file), name) {
				continue
			}
			if f := e.file(file); f != nil {
				for i := range f.Symbols {
					if s := &f.Symbols[i]; s.Name == name && s.Container == "" {
						found = append(found, meaning{file: f, symbol: s})
					}
				}
			}
		}
		return found
	})
}

// throughWildcards finds a name in the modules whose every name f takes or passes on.
func (e *Explorer) throughWildcards(f *File, name string, scope *syntax.Symbol, reexports bool) []meaning {
	for _, imp := range f.Imports {
		if !slices.Contains(imp.Names, syntax.Binding{Name: syntax.Wildcard}) || !encloses(importScope(f, imp), scope) ||
			f.family() == lang.JavaScript && (!reexports || name == syntax.Default && imp.Kind == syntax.ImportESM) {
			continue
		}
		// A module outside the tree may or may not have the name.
		modules := slices.DeleteFunc(slices.Clone(e.imported(f, imp)), meaning.outside)
		if found := e.members(modules, name); len(found) > 0 {
			return via(importStep(f, imp, syntax.Binding{Name: syntax.Wildcard}), found)
		}
	}
	return nil
}

// members follows a path of names from each of some modules or types.
func (e *Explorer) members(found []meaning, names ...string) []meaning {
	for _, name := range names {
		var next []meaning
		for _, m := range found {
			for _, member := range e.member(m, name) {
				member.trail = slices.Concat(m.trail, member.trail)
				if !slices.ContainsFunc(next, member.same) {
					next = append(next, member)
				}
			}
		}
		found = next
	}
	return found
}

func (m meaning) same(other meaning) bool {
	return m.symbol == other.symbol && m.module.Dir == other.module.Dir && slices.Equal(m.module.Files, other.module.Files)
}

func (e *Explorer) member(m meaning, name string) (found []meaning) {
	switch files := m.module.Files; {
	case m.outside():
		return []meaning{{module: m.module}}
	case m.symbol != nil && m.symbol.Kind == syntax.KindModule && m.file.family() == lang.Rust:
		return e.lookup(m.file, name, m.symbol)
	case m.symbol != nil:
		for i := range m.file.Symbols {
			if s := &m.file.Symbols[i]; s.Name == name && s.Container == m.symbol.Name {
				found = append(found, meaning{file: m.file, symbol: s})
			}
		}
		return found
	case m.module.Dir != "" && len(files) > 0:
		return e.definedIn(m.module.Dir, files, name)
	case len(files) > 0:
		if f := e.file(files[0]); f != nil && f.family() == lang.JavaScript {
			return e.exported(f, name)
		} else if f != nil {
			found = e.lookup(f, name, nil)
		}
	}
	if len(found) == 0 {
		if res, ok := e.resolver().Submodule(m.module, name); ok {
			return []meaning{{module: res}}
		}
	}
	return found
}

// exported returns what a JavaScript module offers under a name.
func (e *Explorer) exported(f *File, name string) []meaning {
	return e.names.once(question{where: f.Path, name: name, exported: true}, func() (found []meaning) {
		for _, x := range f.Exports {
			if x.Name != name {
				continue
			}
			for _, m := range e.exportedValue(f, x) {
				if m.file != f || x.Local != x.Name && x.Local != "" {
					m.trail = append([]Step{{Place: Place{f, x.Line}, Binding: syntax.Binding{Name: x.Local, Alias: x.Name}}}, m.trail...)
				}
				found = append(found, m)
			}
		}
		for _, imp := range f.Imports {
			if imp.Reexport {
				found = append(found, e.bound(f, imp, name, nil)...)
			}
		}
		if found == nil {
			return e.throughWildcards(f, name, nil, true)
		}
		return found
	})
}

// exportedValue returns what is behind an export. A value with no symbol of its
// own is given one, so that there is a place to show.
func (e *Explorer) exportedValue(f *File, x syntax.Export) []meaning {
	if found := e.lookup(f, x.Local, nil); found != nil {
		return found
	}
	for i := range f.Symbols {
		if s := &f.Symbols[i]; s.Line == x.Line && (s.Name == x.Name || s.Name == x.Local) {
			return []meaning{{file: f, symbol: s}}
		}
	}
	return []meaning{{file: f, symbol: &syntax.Symbol{Name: x.Name, Kind: syntax.KindVariable, Line: x.Line, StartLine: x.Line, EndLine: x.Line, Parent: -1, NameOffset: -1}}}
}

// lookupPath returns what a qualified name means within a scope of f.
func (e *Explorer) lookupPath(f *File, names []string, scope *syntax.Symbol) []meaning {
	if len(names) == 0 {
		return nil
	}
	spelled := syntax.Import{Kind: syntax.ImportUse, Offset: -1}
	if scope != nil {
		spelled.Offset = scope.End - 1
	}
	switch family := f.family(); {
	case len(names) == 1 && (family != lang.Rust || !isRustRoot(names[0])):
		return e.lookup(f, names[0], scope)
	case family == lang.Rust && isRustRoot(names[0]):
		spelled.Path = strings.Join(names, "::")
		return e.named(e.resolve(f, spelled))
	case family == lang.PHP && names[0] == "":
		spelled.Path = strings.Join(names, `\`)
		return e.named(e.resolve(f, spelled))
	case family == lang.JavaScript && names[0] == "exports":
		return e.members(e.exported(f, names[1]), names[2:]...)
	case family == lang.JavaScript && len(names) > 2 && names[0] == "module" && names[1] == "exports":
		return e.lookupPath(f, names[1:], scope)
	case family == lang.Go:
		// Only an import qualifies a name, and that spares reading the package.
		return e.members(e.declared(f, names[0], scope), names[1:]...)
	}
	found := e.lookup(f, names[0], scope)
	if f.family() == lang.PHP && len(definitions(found)) == 0 {
		if below := e.belowNamespace(f, names); below != nil {
			return below
		}
	}
	if found == nil && f.family() == lang.Java {
		spelled.Path = strings.Join(names, ".")
		return slices.DeleteFunc(e.named(e.resolve(f, spelled)), meaning.outside)
	}
	return e.members(found, names[1:]...)
}

// belowNamespace finds a PHP name that starts with an imported namespace, or with one inside the file's own.
func (e *Explorer) belowNamespace(f *File, names []string) []meaning {
	class := f.Package + `\` + names[0]
	for _, imp := range f.Imports {
		if len(imp.Names) == 1 && imp.Names[0].Local() == names[0] {
			class = imp.Path
		}
	}
	for i, name := range names[1:] {
		class += `\` + name
		if res := e.resolver().Resolve(f.Path, syntax.Import{Kind: syntax.ImportUse, Path: class}); res.Status == imports.Resolved {
			return e.members(e.named(res), names[i+2:]...)
		}
	}
	return nil
}
