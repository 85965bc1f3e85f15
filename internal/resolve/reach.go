package resolve

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// This file finds the names that a file sees in other files without importing them.

func (f *File) lineAt(offset int32) int { return search.LineNumber(f.text, int(offset)) }

// declaring yields those of some files that may declare a name.
func (r *Resolver) declaring(from *File, files []string, name string) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, file := range files {
			if r.mentionOf(from, file, name) != mayDeclare {
				continue
			}
			f := r.File(file)
			if f != nil && !yield(f) {
				return
			}
		}
	}
}

// siblings returns the files of a file's language in its directory.
func (r *Resolver) siblings(f *File) []string {
	key := fileName{path.Dir(f.Path), path.Ext(f.Path)}
	return r.neighbours.get(r, key, func() []string { return r.tree.Imports().FilesIn(key.path, key.name) })
}

// inOwnPackage finds a top-level name in the other files of f's package.
func (r *Resolver) inOwnPackage(f *File, name string, only scopes.Only) []Meaning {
	if f.rules.Separator != "" && only != scopes.Functions {
		// Where the path of a name is that of its file, the package may span directories.
		spelled := strings.TrimPrefix(f.facts.Package+f.rules.Separator+name, f.rules.Separator)
		res := r.tree.Imports().Resolve(f.Path, syntax.Import{Kind: syntax.ImportPackage, Path: spelled})
		if res.Status == imports.Resolved && len(res.Rest) <= 1 {
			other := r.File(res.Files[0])
			switch {
			case other == nil || other.facts.Package != f.facts.Package:
			case len(res.Rest) == 0: // the name stands for the files themselves
				return []Meaning{{value: &value{kind: module, res: &res, name: spelled, from: f}}}
			default:
				return meaningsOfDefs(r.inPackage(spelled, res.Files, name), only)
			}
		}
	}
	defs := slices.Clone(r.inPackage(path.Dir(f.Path)+"/", r.siblings(f), name))
	defs = slices.DeleteFunc(defs, func(d Def) bool { return d.File.facts.Package != f.facts.Package })
	return meaningsOfDefs(defs, only)
}

// inPackage finds a top-level name in the files of a package.
func (r *Resolver) inPackage(key string, files []string, name string) []Def {
	return r.packaged.get(r, fileName{key, name}, func() []Def {
		var found []Def
		if len(files) == 0 || lang.NamingOf(lang.FamilyOf(files[0])) == nil {
			return nil
		}
		for f := range r.declaring(&File{rules: lang.NamingOf(lang.FamilyOf(files[0]))}, files, name) {
			for _, m := range r.declared(f, 0, name, anywhere, scopes.Anything) {
				found = append(found, m.Def)
			}
			if len(found) >= maxVariants && !f.rules.Overloads && !slices.ContainsFunc(found, Def.isClass) {
				break
			}
		}
		return found
	})
}

// maxVariants is enough of the declarations that a constant or a function has, one
// for each platform, to tell its type. The variants of a class each have their own members.
const maxVariants = 3

// mostClosures is how many files have all that they include remembered, which can be thousands each.
const mostClosures = 64

// included yields the files that one includes, directly or not, nearest first. It reads no more of them than it must.
func (r *Resolver) included(start string) iter.Seq[string] {
	if all, ok := r.closures[start]; ok {
		return slices.Values(all)
	}
	return func(yield func(string) bool) {
		all, seen := []string{start}, map[string]bool{start: true}
		for i := 0; i < len(all); i++ {
			for _, next := range r.includesOf(all[i]) {
				if seen[next] {
					continue
				}
				seen[next] = true
				all = append(all, next)
				if !yield(next) {
					return
				}
			}
		}
		if len(r.closures) >= mostClosures {
			clear(r.closures)
		}
		r.closures[start] = all[1:]
	}
}

// Includes reports whether one file is another, or includes it through any number of steps.
func (r *Resolver) Includes(file, other string) bool {
	if file == other {
		return true
	}
	for each := range r.included(file) {
		if each == other {
			return true
		}
	}
	return false
}

func (r *Resolver) includesOf(file string) []string {
	files, known := r.includes[file]
	if known {
		return files
	}
	scanned, _ := imports.Scan(file, r.tree.Text(file))
	for _, imp := range scanned {
		res := r.tree.Imports().Resolve(file, imp)
		if res.Status == imports.Resolved || len(res.Files) == 1 {
			files = append(files, res.Files...)
		}
	}
	r.includes[file] = files
	return files
}

// maxParts bounds the files that are read for one class, which a namespace of
// a whole program can be.
const maxParts = 8

// global finds a name within a path of namespaces, in the files within f's reach.
func (r *Resolver) global(f *File, within, name string, only scopes.Only) []Meaning {
	var found []Meaning
	parts := 0
	for other := range r.inReach(f, name) {
		here := r.declaredWithin(other, within, name, only, f.rules.Reach == lang.Included)
		found = append(found, here...)
		if len(here) == 0 || here[0].Def.kind() == scopes.Function || here[0].Def.Is(scopes.Prototype) {
			continue
		}
		parts++
		if !f.rules.OpenClasses && f.rules.Reach == lang.Included || parts == maxParts {
			break
		}
	}
	return found
}

func (r *Resolver) inReach(f *File, name string) iter.Seq[*File] {
	if f.isPrelude {
		return slices.Values([]*File{f})
	}
	if f.rules.Reach != lang.Included {
		return r.declaringAnywhere(f, name)
	}
	return func(yield func(*File) bool) {
		if !yield(f) {
			return
		}
		for file := range r.included(f.Path) {
			if r.mentionOf(f, file, name) == absent {
				continue
			}
			other := r.File(file)
			if other != nil && !yield(other) {
				return
			}
		}
	}
}

// declaringAnywhere yields the files of f's family that may declare a name, with those that are named after it first.
func (r *Resolver) declaringAnywhere(f *File, name string) iter.Seq[*File] {
	files := r.declarers.get(r, fileName{string(f.facts.Family()), name}, func() []string { return r.findDeclarers(f, name) })
	return func(yield func(*File) bool) {
		for _, file := range files {
			other := r.File(file)
			if other != nil && !yield(other) {
				return
			}
		}
	}
}

func (r *Resolver) findDeclarers(f *File, name string) []string {
	declares := linePatternOf(f.rules.Declares)
	files := r.tree.Passing(f.facts.Family(), strings.TrimRight(name, "?!="), func(_ string, text []byte) bool {
		return declares.mentionIn(text, name) == mayDeclare
	})
	rank := func(file string) int {
		if strings.EqualFold(strings.ReplaceAll(lang.Stem(file), "_", ""), name) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(files, func(a, b string) int { return rank(a) - rank(b) })
	return files
}

// declaredWithin returns a file's declarations of a name that have a path of namespaces.
func (r *Resolver) declaredWithin(f *File, within, name string, only scopes.Only, private bool) []Meaning {
	var found []Meaning
	for _, id := range f.Named(name) {
		d := Def{f, id}
		hidden := d.Is(scopes.Private) && !private || d.Decl().Owner != 0 && !d.isClass() && !f.rules.OpenClasses
		isParam := d.kind() == scopes.Param || d.kind() == scopes.TypeParam
		if hidden || isParam || !admits(only, d.Decl()) || r.pathOf(d) != within {
			continue
		}
		if d.kind() == scopes.Alias && d.Is(scopes.Unpacked) {
			found = append(found, r.meaningsOf(f, d.Decl().Value)...)
		} else {
			found = append(found, Meaning{Def: d})
		}
	}
	return found
}

// anywhereInProgram finds a name that no included file declares, if only one
// file defines it within any of some namespaces.
func (r *Resolver) anywhereInProgram(f *File, namespaces []string, name string, only scopes.Only) []Meaning {
	if f.isPrelude {
		return nil
	}
	var found []Meaning
	for other := range r.declaringAnywhere(f, name) {
		var here []Meaning
		for _, within := range namespaces {
			here = append(here, r.declaredWithin(other, within, name, only, false)...)
		}
		here = slices.DeleteFunc(here, func(m Meaning) bool { return m.Def.Is(scopes.Prototype) })
		if len(here) > 0 && len(found) > 0 {
			return unknownMeaning
		}
		found = append(found, here...)
	}
	return found
}

// local is the path of what is declared in a function or a block.
const local = "\x00"

// pathOf returns the names of the namespaces and classes around a declaration, joined by dots.
func (r *Resolver) pathOf(d Def) string {
	around := r.pathOfScope(d.File, d.Decl().Scope)
	switch {
	case d.Decl().Owner == 0:
		return around
	case d.isClass() && d.File.rules.OpenClasses:
		// Finding the owner would mean finding this class's siblings, and so on.
		return joinPath(around, spelling(d.File, d.Decl().Owner))
	}
	owner := r.ownerOf(d)
	if owner.ID != 0 {
		return joinPath(r.pathOf(owner), owner.name())
	}
	return joinPath(around, spelling(d.File, d.Decl().Owner))
}

func (r *Resolver) pathOfScope(f *File, scope scopes.ScopeID) string {
	if scope == 0 {
		return strings.ReplaceAll(f.facts.Package, `\`, ".")
	}
	opener := f.opener(scope)
	switch {
	case !opener.isClass() && opener.kind() != scopes.Module && opener.kind() != scopes.Extension:
		return local
	case opener.Is(scopes.Spills) || opener.kind() == scopes.Extension:
		return r.pathOfScope(f, f.Scopes[scope].Parent)
	}
	return joinPath(r.pathOf(opener), opener.name())
}

func joinPath(around, name string) string {
	if around == "" {
		return name
	}
	return around + "." + name
}

// spelling returns the names of a path expression, joined by dots.
func spelling(f *File, id scopes.ExprID) string {
	var names []string
	for ; id != 0; id = f.Exprs[id].X {
		name := f.Exprs[id].Name
		if name != "" {
			names = append(names, name)
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// provider finds the function whose result a test framework passes to a parameter.
func (r *Resolver) provider(param Def) Def {
	f, user := param.File, param.parent()
	pick := func(found []Meaning) Def {
		for _, m := range found {
			if m.Def.Is(scopes.Provider) && m.Def != user {
				return m.Def
			}
		}
		return Def{}
	}
	var found []Meaning
	class := user.parent()
	if class.isClass() {
		found = r.member(r.generic(class), param.name(), scopes.Anything)
	}
	d := pick(slices.Concat(found, r.offered(f, 0, param.name(), anywhere, scopes.Anything)))
	if d.ID != 0 {
		return d
	}
	for dir := path.Dir(f.Path); ; dir = path.Dir(dir) {
		file := path.Join(dir, f.rules.Providers)
		if slices.Contains(r.tree.Imports().Named(f.rules.Providers), file) && r.File(file) != nil {
			d := pick(r.offered(r.File(file), 0, param.name(), anywhere, scopes.Anything))
			if d.ID != 0 {
				return d
			}
		}
		if dir == path.Dir(dir) {
			return Def{}
		}
	}
}
