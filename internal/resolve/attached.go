package resolve

import (
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// This file ties a class to the members that are written outside it: one by
// one, as Go's methods are, or in blocks, as in Rust.

// attachedMembers returns the members that are declared outside a class, and name it as their owner.
func (r *Resolver) attachedMembers(v *value, name string, only scopes.Only) []Meaning {
	class := v.def
	var found []Meaning
	collect := func(f *File) {
		byOwner := f.attachedNamed(name)
		for _, d := range slices.Concat(byOwner[class.name()], byOwner[""]) {
			if admits(only, d.Decl()) && r.Same(r.ownerOf(d), class) {
				found = append(found, Meaning{Def: d, env: r.unify(r.typeOf(f, d.Decl().Owner), v, nil, false)})
			}
		}
	}
	collect(class.File)
	if len(found) == 0 && class.InTree() && class.File.rules.PackageNames && !class.Is(scopes.Interface) {
		for _, file := range r.siblings(class.File) {
			mayAttach := file != class.File.Path && r.mentionOf(class.File, file, name) == mayDeclare &&
				r.mentionOf(class.File, file, class.name()) != absent
			if mayAttach && r.File(file) != nil {
				collect(r.File(file))
			}
		}
	}
	return found
}

// attachedNamed returns the declarations of a name that are outside their owner, by the
// owner's name. Those of which only the resolver can tell the owner are under "".
func (f *File) attachedNamed(name string) map[string][]Def {
	byOwner, known := f.attached[name]
	if known {
		return byOwner
	}
	byOwner = map[string][]Def{}
	isClass := func(id scopes.DeclID) bool { return f.Decls[id].Kind == scopes.Class }
	for _, id := range f.Named(name) {
		if f.Decls[id].Owner == 0 {
			continue
		}
		owner := spelling(f, f.Decls[id].Owner)
		if !f.rules.PackageNames || !slices.ContainsFunc(f.declaredIn(0, owner), isClass) {
			owner = ""
		}
		byOwner[owner] = append(byOwner[owner], Def{f, id})
	}
	if f.attached == nil {
		f.attached = map[string]map[string][]Def{}
	}
	f.attached[name] = byOwner
	return byOwner
}

// ownerOf returns the class that a declaration is a member of, or the zero Def.
func (r *Resolver) ownerOf(d Def) Def {
	if d.ID == 0 {
		return Def{}
	}
	f, written := d.File, d.Decl().Owner
	if written == 0 {
		parent := d.parent()
		if parent.kind() != scopes.Extension {
			if parent.isClass() && d.kind() != scopes.Param {
				return parent
			}
			return Def{}
		}
		d, written = parent, parent.Decl().Type
	}
	return r.owners.get(r, d, func() Def {
		t := r.extended(d, written)
		if t.is(instance) || t.is(namespace) {
			return t.def
		}
		// Any function or variable may be given members.
		for _, m := range r.meaningsOf(f, written) {
			if m.Def.kind() == scopes.Variable || m.Def.kind() == scopes.Function {
				return m.Def
			}
		}
		return Def{}
	})
}

// extended returns the type that an extension or an attached member adds to.
func (r *Resolver) extended(d Def, written scopes.ExprID) *value {
	f := d.File
	if written == 0 && d.kind() == scopes.Extension {
		return r.valueOfSelf(f, d.Decl().Scope).arg(0)
	}
	if f.rules.ExplicitExports {
		found := r.meaningsOf(f, written)
		if len(found) > 0 && !found[0].Def.isClass() {
			return nil
		}
	}
	return r.typeOf(f, written)
}

// extensionsOf returns the blocks that add to a class: those in its own file,
// and if everywhere is set, those in the rest of its unit too.
func (r *Resolver) extensionsOf(class Def, everywhere bool) []Def {
	f := class.File
	if !class.isClass() || class.name() == "" || f.rules.Manifest == "" && !f.rules.OpenClasses {
		return nil
	}
	found := r.extensionsIn(f, class)
	if !everywhere || f.isPrelude || f.rules.Manifest == "" {
		return found
	}
	return append(slices.Clip(found), r.extensions.get(r, class, func() []Def {
		var more []Def
		files := r.tree.Holding(f.facts.Family(), r.unitOf(f.rules, f.Path), class.name())
		for other := range r.declaring(f, files, class.name()) {
			if other != f {
				more = append(more, r.extensionsIn(other, class)...)
			}
		}
		return more
	})...)
}

func (r *Resolver) extensionsIn(f *File, class Def) []Def {
	if f.extensions == nil {
		f.extensions = map[string][]Def{}
		for id := range scopes.DeclID(len(f.Decls)) {
			d := Def{f, id}
			if d.kind() == scopes.Extension {
				name := lastPart(spelling(f, d.Decl().Type))
				if d.Decl().Type == 0 {
					name = d.parent().name()
				}
				f.extensions[name] = append(f.extensions[name], d)
			}
		}
	}
	var found []Def
	for _, d := range f.extensions[class.name()] {
		t := r.extended(d, d.Decl().Type)
		if t.is(instance) && r.Same(t.def, class) {
			found = append(found, d)
		}
	}
	return found
}

// unitOf returns the directory of the nearest manifest above a file.
func (r *Resolver) unitOf(rules *lang.Naming, file string) string {
	nearest := "."
	for _, manifest := range r.tree.Imports().Named(rules.Manifest) {
		dir := path.Dir(manifest)
		if guard.Within(dir, file) && guard.Within(nearest, dir) {
			nearest = dir
		}
	}
	return nearest
}

// envOfExtension returns the type arguments that an extension has for an instance.
func (r *Resolver) envOfExtension(extension Def, v *value) env {
	return r.unify(r.extended(extension, extension.Decl().Type), v, nil, false)
}
