package resolve

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A Step is an import or an export that a name passes through.
type Step struct {
	Path string
	Line int
	syntax.Binding
	// From is the import's path, and empty where the file offers a name of its own.
	From     string
	Reexport bool
	Next     *Step
}

// via puts a step in front of the way to each meaning.
func via(step Step, found []Meaning) []Meaning {
	found = slices.Clone(found)
	for i := range found {
		first := step
		first.Next = found[i].Via
		found[i].Via = &first
	}
	return found
}

// after puts a whole way in front of the way to each meaning.
func after(way *Step, found []Meaning) []Meaning {
	if way == nil {
		return found
	}
	return via(*way, after(way.Next, found))
}

// A binding is one name of one import.
type binding struct {
	imp *syntax.Import
	syntax.Binding
}

func (b binding) step(f *File) Step {
	return Step{Path: f.Path, Line: b.imp.Line, Binding: b.Binding, From: b.imp.Path, Reexport: b.imp.Reexport}
}

// bindingsIn returns the imports in a scope that bind a name, which may be the wildcard.
func (r *Resolver) bindingsIn(f *File, scope scopes.ScopeID, name string) []binding {
	if f.bindings != nil {
		return f.bindings[scopeName{scope: scope, name: name}]
	}
	f.bindings = map[scopeName][]binding{}
	for i := range f.facts.Imports {
		imp := &f.facts.Imports[i]
		key := scopeName{scope: importScope(f, imp)}
		for _, b := range r.namesOf(f, imp) {
			// Importing a.b binds a.
			key.name, _, _ = strings.Cut(b.Local(), ".")
			f.bindings[key] = append(f.bindings[key], binding{imp, b})
		}
	}
	return f.bindings[scopeName{scope: scope, name: name}]
}

func importScope(f *File, imp *syntax.Import) scopes.ScopeID {
	scope := f.ScopeAt(imp.Offset)
	for scope != 0 && (f.opener(scope).Is(scopes.Literal) || int(f.Scopes[scope].Start) == imp.Offset) {
		scope = f.Scopes[scope].Parent
	}
	return scope
}

// namesOf returns the names that an import binds, also if it spells none.
func (r *Resolver) namesOf(f *File, imp *syntax.Import) []syntax.Binding {
	switch {
	case imp.Names != nil:
		return imp.Names
	case imp.Kind == syntax.ImportMod:
		return []syntax.Binding{{Name: syntax.Wildcard, Alias: imp.Path}}
	case f.rules.PackageNames:
		name := r.tree.Imports().GoName(f.Path, *imp)
		return []syntax.Binding{{Name: syntax.Wildcard, Alias: name}}
	}
	return nil
}

// imported returns what the imports of a scope bind to a name.
func (r *Resolver) imported(f *File, scope scopes.ScopeID, name string, only scopes.Only) []Meaning {
	if f.rules.Reach == lang.Program && f.rules.Separator == "" {
		return nil // loading a file binds nothing that was not in reach
	}
	var found []Meaning
	for _, b := range r.bindingsIn(f, scope, name) {
		if !b.imp.Reexport || !f.rules.ExplicitExports {
			found = merge(found, admitted(r.follow(f, b), only))
		}
	}
	return found
}

func admitted(found []Meaning, only scopes.Only) []Meaning {
	refused := func(m Meaning) bool { return m.Def.ID != 0 && !admits(only, m.Def.Decl()) }
	if slices.ContainsFunc(found, refused) {
		return slices.DeleteFunc(slices.Clone(found), refused)
	}
	return found
}

// anyNamespace stands for an import, which takes a name in every namespace.
const anyNamespace = scopes.Labels + 1

// follow returns what one binding of an import stands for.
func (r *Resolver) follow(f *File, b binding) []Meaning {
	return f.followed.get(r, b, func() []Meaning {
		imp := *b.imp
		top, _, dotted := strings.Cut(b.Alias, ".")
		if dotted {
			imp.Path = top
		}
		found := r.moduleAt(f, imp)
		switch {
		case f.rules.Separator != "":
		case b.Name != syntax.Wildcard:
			found = r.walk(found, b.Name)
		case imp.Kind == syntax.ImportRequire && b.Alias != "":
			found = r.required(found)
		}
		if len(found) == 0 {
			found = unknownMeaning
		}
		return via(b.step(f), found)
	})
}

// required adds to a module the one value that it exports in place of names.
func (r *Resolver) required(modules []Meaning) []Meaning {
	whole := onlyDeclared(r.walk(modules, syntax.Default))
	return merge(whole, modules)
}

// moduleAt returns what the path of an import names.
func (r *Resolver) moduleAt(f *File, imp syntax.Import) []Meaning {
	scope := importScope(f, &imp)
	if imp.Kind == syntax.ImportUse && f.rules.Reach == lang.OwnFile {
		// The path may start at anything in scope, such as an enum.
		parts := strings.Split(imp.Path, f.rules.Separator)
		found := r.inModuleAround(f, scope, parts[0])
		if len(found) > 0 {
			return r.walk(found, parts[1:]...)
		}
	}
	return r.resolvePath(f, scope, imp)
}

// inModuleAround finds a type or module that is named within the module around a scope.
func (r *Resolver) inModuleAround(f *File, scope scopes.ScopeID, name string) []Meaning {
	for ; ; scope = f.Scopes[scope].Parent {
		found := r.offered(f, scope, name, anywhere, scopes.Types)
		if slices.ContainsFunc(found, isFound) {
			return found
		}
		if scope == 0 || f.opener(scope).kind() == scopes.Module {
			return nil
		}
	}
}

// resolvePath asks the import resolver for a path, and follows its end into the file.
func (r *Resolver) resolvePath(f *File, scope scopes.ScopeID, imp syntax.Import) []Meaning {
	if f.isPrelude {
		return nil
	}
	res := r.tree.Imports().Resolve(f.Path, imp, modulesAround(f, scope)...)
	separator := f.rules.Separator
	if res.Status != imports.Resolved && separator != "" && f.rules.Reach == lang.Program {
		parts := strings.Split(strings.TrimPrefix(imp.Path, separator), separator)
		last := len(parts) - 1
		found := r.global(f, strings.Join(parts[:last], "."), parts[last], anyNamespace)
		if len(found) > 0 {
			return found
		}
	}
	rest, name := res.Rest, imp.Path
	if isOutside(&res) && separator != "" {
		parts := strings.Split(imp.Path, separator)
		name, rest = parts[0], parts[1:]
	}
	res.Rest = nil
	return r.walk([]Meaning{{value: &value{kind: module, res: &res, name: name, from: f}}}, rest...)
}

func isOutside(res *imports.Resolution) bool {
	return res.Status == imports.Standard || res.Status == imports.External
}

// modulesAround names the modules that are written around a scope, outermost first.
func modulesAround(f *File, scope scopes.ScopeID) []string {
	var names []string
	for ; scope != 0; scope = f.Scopes[scope].Parent {
		opener := f.opener(scope)
		if opener.kind() == scopes.Module {
			names = slices.Insert(names, 0, opener.name())
		}
	}
	return names
}

// walk follows a path of names from each of some modules or types.
func (r *Resolver) walk(found []Meaning, names ...string) []Meaning {
	for _, name := range names {
		var next []Meaning
		for _, m := range found {
			if m.Def.kind() != scopes.Function && m.Def.kind() != scopes.Macro || len(found) == 1 {
				next = merge(next, after(m.Via, r.member(r.valueOfMeaning(m), name, anyNamespace)))
			}
		}
		found = next
	}
	return found
}

// startPath reads a name that is in no scope as the start of a path that is spelled out.
func (r *Resolver) startPath(f *File, e *scopes.Expr) []Meaning {
	if f.rules.Separator != "" && f.rules.Reach == lang.Package && r.isOutsideClass(f, e) {
		res := &imports.Resolution{Status: imports.External, Why: presumed}
		return []Meaning{{value: &value{kind: module, res: res, name: e.Name, from: f}}}
	}
	if f.rules.Reach == lang.Included && r.isOutsideNamespace(f, e) {
		return []Meaning{{value: &value{kind: module, res: &imports.Resolution{Status: imports.External}, name: e.Name, from: f}}}
	}
	if f.rules.Separator == "" || f.Exprs[e.Parent].Op != scopes.Member || f.rules.Reach == lang.Program {
		return nil
	}
	if f.rules.Reach == lang.Package {
		return []Meaning{{value: &value{kind: prefix, name: e.Name, from: f}}}
	}
	return r.resolveSpelled(f, e.Scope, e.Name)
}

// presumed is the reason of a class that is taken to be outside the tree.
const presumed = "no file is named after it"

// isOutsideClass reports whether a name that is in no scope is spelled as a
// class, and no file is named after it. A wildcard or the language brought it.
func (r *Resolver) isOutsideClass(f *File, e *scopes.Expr) bool {
	first, _ := utf8.DecodeRuneInString(e.Name)
	isClass := unicode.IsUpper(first) && (e.Only == scopes.Types || strings.ToUpper(e.Name) != e.Name)
	if !isClass || f.isPrelude || len(r.tree.Imports().Named(e.Name+path.Ext(f.Path))) > 0 {
		return false
	}
	// The import resolver may know of a file with another name.
	spelled := strings.TrimPrefix(f.facts.Package+f.rules.Separator+e.Name, f.rules.Separator)
	return len(r.tree.Imports().Resolve(f.Path, syntax.Import{Kind: syntax.ImportPackage, Path: spelled}).Rest) == 0
}

// isOutsideNamespace reports whether a name that is in no scope starts a path, is
// spelled as a namespace, and is no namespace or macro of the tree.
func (r *Resolver) isOutsideNamespace(f *File, e *scopes.Expr) bool {
	if e.Only != scopes.Types || f.Exprs[e.Parent].Op != scopes.Member || strings.ToLower(e.Name) != e.Name || f.isPrelude {
		return false
	}
	return !slices.ContainsFunc(r.tree.Holding(f.facts.Family(), ".", e.Name), func(file string) bool {
		text := r.tree.Text(file)
		for at := range Occurrences(text, e.Name) {
			line := text[bytes.LastIndexByte(text[:at], '\n')+1 : at]
			isInPath := bytes.HasPrefix(text[at+len(e.Name):], []byte("::"))
			if !isInPath && (bytes.Contains(line, []byte("namespace")) || bytes.Contains(line, []byte("define"))) {
				return true
			}
		}
		return false
	})
}

// qualified returns what a name means after the path of a namespace. The path
// starts at the root, at an import, or else in the file's own namespace.
func (r *Resolver) qualified(f *File, e *scopes.Expr) []Meaning {
	separator, namespace := f.rules.Separator, &f.Exprs[e.X]
	if e.X == 0 {
		return r.resolveSpelled(f, e.Scope, e.Name)
	}
	path := namespace.Name + separator + e.Name
	if !bytes.HasSuffix(f.text[:namespace.At], []byte(separator)) {
		first, rest, _ := strings.Cut(path, separator)
		path = strings.TrimPrefix(f.facts.Package+separator+path, separator)
		for _, b := range r.bindingsIn(f, 0, first) {
			path = b.imp.Path + separator + rest
		}
	}
	return r.resolveSpelled(f, e.Scope, path)
}

// resolveSpelled returns what a path means that code spells in place of importing it.
func (r *Resolver) resolveSpelled(f *File, scope scopes.ScopeID, path string) []Meaning {
	return r.resolvePath(f, scope, syntax.Import{Kind: syntax.ImportUse, Path: path})
}

// extendPath adds a name to the start of a path.
func (r *Resolver) extendPath(start *value, name string) []Meaning {
	f := start.from
	path := start.name + f.rules.Separator + name
	found := r.resolvePath(f, 0, syntax.Import{Kind: syntax.ImportPackage, Path: path})
	if len(found) > 0 && (found[0].Def.ID != 0 || found[0].value.is(module) && found[0].value.res.Status == imports.Standard) {
		return found
	}
	return []Meaning{{value: &value{kind: prefix, name: path, from: f}}}
}

// moduleMember returns what a file or a package offers under a name.
func (r *Resolver) moduleMember(m *value, name string, only scopes.Only) []Meaning {
	res := m.res
	switch {
	case isOutside(res):
		return r.outsideMember(m, name, only)
	case res.Status != imports.Resolved:
		return []Meaning{{value: m}}
	case res.Dir != "" && len(res.Files) > 0 && m.from.rules.Reach == lang.Package:
		return meaningsOfDefs(r.inPackage(res.Dir, res.Files, name), only)
	}
	var found []Meaning
	for _, file := range res.Files {
		found = merge(found, r.fileMember(file, name, only))
	}
	// Another build may take the name from another file.
	for _, other := range res.Also {
		if len(found) > 0 && r.mentionOf(m.from, other.File, name) != absent {
			found = append(slices.Clip(found), Meaning{value: &value{kind: alternative, name: other.File}})
		}
	}
	if slices.ContainsFunc(found, isFound) {
		return found
	}
	if inner, ok := r.tree.Imports().Submodule(*res, name); ok {
		return []Meaning{{value: &value{kind: module, res: &inner, name: m.name + "." + name, from: m.from}}}
	}
	return found
}

func (r *Resolver) fileMember(file, name string, only scopes.Only) []Meaning {
	f := r.File(file)
	switch {
	case f == nil:
		return unknownMeaning
	case f.rules.ExplicitExports:
		return likeliest(admitted(r.exported(f, name), only), only)
	}
	found := r.offered(f, 0, name, anywhere, only)
	if len(found) > 0 || f.rules.Separator == "" || f.rules.Reach != lang.OwnFile {
		return found
	}
	// It may be the module above, or a macro that was put at the root.
	isLost := func(m Meaning) bool { return m.file() == "" }
	above := slices.DeleteFunc(r.resolveSpelled(f, 0, name), isLost)
	if len(above) > 0 {
		return above
	}
	return r.global(f, "", name, scopes.Macros)
}

func meaningsOfDefs(defs []Def, only scopes.Only) []Meaning {
	var found []Meaning
	for _, d := range defs {
		if admits(only, d.Decl()) {
			found = append(found, Meaning{Def: d})
		}
	}
	return found
}

// exported returns what a module with explicit exports offers under a name.
func (r *Resolver) exported(f *File, name string) []Meaning {
	found := r.exportedByName(f, name)
	if len(found) > 0 {
		return found
	}
	found = r.throughWildcards(f, 0, name, anyNamespace)
	if len(found) > 0 {
		return found
	}
	// The one value of a CommonJS module has its names, and is its default.
	whole := r.exportedByName(f, syntax.Default)
	if len(whole) > 0 && name != syntax.Default {
		return onlyDeclared(r.walk(whole, name))
	}
	return nil
}

func (r *Resolver) exportedByName(f *File, name string) []Meaning {
	return f.exported.get(r, name, func() []Meaning {
		var found []Meaning
		for _, x := range f.facts.Exports {
			if x.Name != name {
				continue
			}
			behind := r.behindExport(f, x)
			if x.Local != x.Name && x.Local != "" || len(behind) > 0 && behind[0].Via != nil {
				behind = via(Step{Path: f.Path, Line: x.Line, Binding: syntax.Binding{Name: x.Local, Alias: x.Name}}, behind)
			}
			found = merge(found, behind)
		}
		for _, b := range r.bindingsIn(f, 0, name) {
			if b.imp.Reexport {
				found = merge(found, r.follow(f, b))
			}
		}
		return found
	})
}

func (r *Resolver) behindExport(f *File, x syntax.Export) []Meaning {
	// A member of an exported object is declared on the line of its export.
	for _, name := range []string{x.Local, x.Name, "exports"} {
		for _, id := range f.Named(name) {
			d := Def{f, id}
			isMember := d.parent().Is(scopes.Literal) && f.Exprs[d.Decl().Value].Op != scopes.Name
			isWritten := isMember || x.Local == "" && d.Decl().Scope == 0
			if isWritten && f.lineAt(d.Decl().At) == x.Line {
				return []Meaning{{Def: d}}
			}
		}
	}
	found := r.explicit(f, 0, cmp.Or(x.Local, x.Name), anywhere, anyNamespace)
	if len(found) > 0 {
		return found
	}
	return unknownMeaning
}

// valueOfImport returns the module that a call loads, or with no path the file's own.
func (r *Resolver) valueOfImport(f *File, e *scopes.Expr) *value {
	if e.Name == "" {
		return &value{kind: module, res: &imports.Resolution{Status: imports.Resolved, Files: []string{f.Path}}, from: f}
	}
	return r.valueOfMeanings(r.required(r.moduleAt(f, syntax.Import{Kind: syntax.ImportRequire, Path: e.Name})))
}
