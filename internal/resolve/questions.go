package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// Module returns where an import led, for a meaning that is no declaration in the tree.
func (m Meaning) Module() imports.Resolution {
	switch {
	case m.value.is(module):
		return *m.value.res
	case m.Def.ID != 0 && !m.Def.InTree():
		return imports.Resolution{Status: imports.Standard}
	}
	return imports.Resolution{Status: imports.Unresolved}
}

// Lookup returns what a qualified name means in a file, or to those who import
// the file. With a line, it prefers what the name means there.
func (r *Resolver) Lookup(f *File, parts []string, line int) []Meaning {
	r.begin()
	isUseful := func(m Meaning) bool { return m.Def.InTree() && !m.Def.isLocal() || m.value.is(module) || m.Via != nil }
	useful := func(found []Meaning) []Meaning {
		return slices.DeleteFunc(slices.Clone(found), func(m Meaning) bool { return !isUseful(m) })
	}
	written := func(keep func(at int32) bool) []Meaning {
		for at := range Occurrences(f.text, parts[len(parts)-1]) {
			for _, id := range f.References(at, at+1) {
				isSpelled := len(parts) == 1 || f.Exprs[f.Exprs[id].X].Name == parts[len(parts)-2]
				if !isSpelled || !keep(int32(at)) {
					continue
				}
				r.begin()
				found, _ := r.chosen(f, id)
				found = useful(found)
				if len(found) > 0 {
					return found
				}
			}
		}
		return nil
	}
	found := written(func(at int32) bool { return line > 0 && f.lineAt(at) == line })
	if len(found) > 0 {
		return found
	}
	starts := r.offered(f, 0, parts[0], anywhere, anyNamespace)
	if len(starts) == 0 && f.rules.ExplicitExports {
		starts = r.exported(f, parts[0])
	}
	// It may be imported in a function, or under an alias.
	for i := range f.facts.Imports {
		for _, b := range f.facts.Imports[i].Names {
			if len(starts) == 0 && (b.Name == parts[0] || b.Alias == parts[0]) {
				starts = r.follow(f, binding{&f.facts.Imports[i], b})
			}
		}
	}
	found = useful(r.walk(starts, parts[1:]...))
	if len(found) > 0 {
		return found
	}
	return written(func(int32) bool { return true })
}

// isLocal reports whether d is a parameter, or a variable in a function.
func (d Def) isLocal() bool {
	owner := d.parent()
	isMember := d.Decl().Scope == 0 || owner.isClass() || owner.kind() == scopes.Module || owner.kind() == scopes.Extension
	isParam := d.kind() == scopes.Param || d.kind() == scopes.TypeParam && !d.Is(scopes.Abstract)
	return isParam || d.kind() == scopes.Variable && !isMember
}

// Imported returns what the path of one of a file's imports names.
func (r *Resolver) Imported(importer string, imp syntax.Import) []Meaning {
	r.begin()
	f := r.File(importer)
	if f == nil {
		return nil
	}
	return r.moduleAt(f, imp)
}

// Offers reports whether a module of the tree has a path of names.
func (r *Resolver) Offers(importer string, res imports.Resolution, names ...string) bool {
	r.begin()
	from := r.File(importer)
	if from == nil {
		return true // nothing says otherwise
	}
	found := r.walk([]Meaning{{value: &value{kind: module, res: &res, from: from}}}, names...)
	return slices.ContainsFunc(found, func(m Meaning) bool { return m.Def.InTree() || m.Module().Status == imports.Resolved })
}

// Members returns the members with a name that a type declares or inherits.
func (r *Resolver) Members(class Def, name string) []Def {
	r.begin()
	var found []Def
	for _, m := range r.member(r.applyType(Meaning{Def: class}, nil), name, anyNamespace) {
		if m.Def.InTree() && m.Def.name() == name {
			found = append(found, m.Def)
		}
	}
	return found
}

// Definitions returns the definitions of what a prototype in another file declares.
func (r *Resolver) Definitions(prototype Def) []Def {
	r.begin()
	return r.definitionsOf(prototype)
}

func (r *Resolver) definitionsOf(prototype Def) []Def {
	f := prototype.File
	if !prototype.Is(scopes.Prototype) || f.rules.Reach != lang.Included {
		return nil
	}
	name := prototype.name()
	if r.isConstructor(prototype) {
		name = r.ownerOf(prototype).name()
	}
	var found []Def
	for other := range r.declaringAnywhere(f, name) {
		for _, id := range other.Named(prototype.name()) {
			d := Def{other, id}
			if !d.Is(scopes.Prototype) && r.Same(d, prototype) {
				found = append(found, d)
			}
		}
	}
	return found
}

// A Call is a name that is called, or a function that is named.
type Call struct {
	Offset int
	Name   string
	// Class is Linked if it runs one of Targets, Dispatch if those only describe
	// what runs, Other if that is outside the tree, and else Possible.
	Class   Class
	Targets []Def
}

// Calls returns the calls in a range of a file's bytes, in order.
func (r *Resolver) Calls(f *File, start, end int) []Call {
	var calls []Call
	for _, id := range f.References(start, end) {
		r.begin()
		e := &f.Exprs[id]
		isCalled := isCallee(f, id)
		isQualifier := f.Exprs[e.Parent].Op == scopes.Member && f.Exprs[e.Parent].X == id && !f.rules.BareCalls
		isQualifier = isQualifier && !slices.Contains(f.rules.Invokers, f.Exprs[e.Parent].Name)
		role, _ := f.facts.RoleAt(int(e.At))
		if role.Has(syntax.RoleImport) || e.Op == scopes.Key || e.Only == scopes.Labels {
			continue
		}
		if !isCalled && e.Only == scopes.Types {
			continue
		}
		call := r.callAt(f, id, isCalled, isQualifier)
		if isCalled && call.Class != Text || len(call.Targets) > 0 {
			calls = append(calls, call)
		}
	}
	return calls
}

func (r *Resolver) callAt(f *File, id scopes.ExprID, isCalled, isQualifier bool) Call {
	e := &f.Exprs[id]
	call := Call{Offset: int(e.At), Name: e.Name}
	found, sure := r.chosen(f, id)
	if isCalled {
		given := r.calledByBlocks(f, id)
		if given.ID != 0 {
			found = []Meaning{{Def: given}}
		}
	}
	if len(found) == 0 {
		found = unknownMeaning
	}
	for _, m := range found {
		class := Other
		d := m.Def
		if d.Is(scopes.Unpacked) || d.kind() == scopes.Variable && d.isLocal() && isCalled {
			// A local may hold a function that has a name.
			v := r.valueOfMeaning(m)
			if v.is(function) && v.def.name() != "" {
				d = v.def
			}
		}
		holdsFunction := d.written().kind() == scopes.Function
		isFunction := d.kind() == scopes.Function && (!isQualifier || d.Is(scopes.Getter)) || holdsFunction && !isQualifier
		switch {
		case !isCalled && !isFunction || m.value.is(alternative):
			continue
		case m.isUnknown() || d.ID == 0 && m.beyond == nil && !isOutside(new(m.Module())):
			class = Possible
		case !d.InTree():
		case d.isLocal() && !holdsFunction:
			class = Possible
		case d.isClass():
			class = Linked
			call.Targets = append(call.Targets, r.constructorsAt(f, id, d)...)
		default:
			class = Linked
			if d.Is(scopes.Abstract) || d.parent().Is(scopes.Interface) {
				class = Dispatch
			}
			call.Targets = append(call.Targets, d)
		}
		call.Class = max(call.Class, class)
	}
	if !sure {
		call.Class = Possible
	}
	return call
}

// written returns the function or class that is written as a variable's value, or the zero Def.
func (d Def) written() Def {
	if d.ID == 0 || d.File.Exprs[d.Decl().Value].Op != scopes.Declared {
		return Def{}
	}
	return Def{d.File, scopes.DeclID(d.File.Exprs[d.Decl().Value].N)}
}

// constructorsAt returns the constructors that a call of a class may run, or else the class.
func (r *Resolver) constructorsAt(f *File, id scopes.ExprID, class Def) []Def {
	var found []Def
	chosen, _ := r.choose(r.callables(staticOf(instanceOf(class))), siteOf(f, callOf(f, id)))
	for _, fn := range chosen {
		if fn.def.InTree() {
			found = append(found, fn.def)
		}
	}
	if len(found) == 0 {
		return []Def{class}
	}
	return found
}
