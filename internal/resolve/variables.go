package resolve

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// This file finds what a variable holds: by its declaration, by what is later
// assigned to it, and by the tests around a use.

// declValue returns the value of a variable or a parameter.
func (r *Resolver) declValue(d Def) *value {
	return r.declValues.get(r, d, func() *value {
		v := r.writtenOrGiven(d)
		if d.kind() == scopes.Variable && d.File.hasAttached(d.name()) && !d.parent().isClass() {
			return compound(intersection, staticOf(instanceOf(d)), v)
		}
		return v
	})
}

func (f *File) hasAttached(name string) bool {
	if f.attachedTo == nil {
		f.attachedTo = map[string]bool{}
		for i := range f.Decls {
			owner := f.Decls[i].Owner
			if owner != 0 && f.rules.ExplicitExports {
				f.attachedTo[f.Exprs[owner].Name] = true
			}
		}
	}
	return name != "" && f.attachedTo[name]
}

func (r *Resolver) writtenOrGiven(d Def) *value {
	f, decl := d.File, d.Decl()
	written := r.typeOf(f, decl.Type)
	switch {
	case written != nil && hasGaps(written) && d.kind() == scopes.Variable:
		return r.fill(written, r.valueOf(f, decl.Value))
	case written != nil:
		return written
	case decl.Is(scopes.Receiver):
		return r.valueOfSelf(f, decl.Scope)
	case decl.Is(scopes.Injected) && r.provider(d).ID != 0:
		return r.step(r.apply(functionOf(r.provider(d), nil), site{}), scopes.RoleYield)
	case decl.Kind == scopes.Param:
		v := cmp.Or(r.contextualParam(d), r.inheritedParam(d))
		if v != nil {
			return v
		}
		// A default says nothing of what else is passed.
		return either(r.valueOf(f, decl.Value), nil)
	}
	v := r.valueOf(f, decl.Value)
	if decl.Value == 0 || v.is(nothing) || r.isEmptyContainer(v) {
		return r.assigned(d, v)
	}
	return v
}

// hasGaps reports whether a written type leaves an argument to be inferred, as Vec<_> does.
func hasGaps(t *value) bool {
	return t.is(instance) && slices.ContainsFunc(t.args, func(arg *value) bool { return arg == nil || hasGaps(arg) })
}

// fill takes what a written type leaves out from the value that has that type.
func (r *Resolver) fill(written, v *value) *value {
	if written == nil {
		return v
	}
	if !hasGaps(written) || !v.is(instance) {
		return written
	}
	same := r.viewAs(v, written.def)
	if same == nil && r.has(written, roleTry) && r.has(v, scopes.RoleElement) {
		// A list of results is collected as one result with a list.
		same = instanceOf(written.def, instanceOf(v.def, r.step(r.step(v, scopes.RoleElement), roleTry)))
	}
	args := make([]*value, len(written.args))
	for i, arg := range written.args {
		args[i] = r.fill(arg, same.arg(i))
	}
	return instanceOf(written.def, args...)
}

// inheritedParam returns the type that a parameter has in the method that its own overrides.
func (r *Resolver) inheritedParam(param Def) *value {
	method := param.parent()
	class := method.parent()
	if !param.File.rules.ClassBodyNames || !class.isClass() || r.isConstructor(method) {
		return nil
	}
	for _, super := range r.lineage(class) {
		if !super.is(instance) {
			continue
		}
		for _, m := range r.ownMembers(super, method.name(), scopes.Functions) {
			for _, other := range r.paramsOf(functionOf(m.Def, m.env)) {
				if other.name() == param.name() && other.Decl().Type != 0 {
					return r.substitute(r.declValue(other), m.env)
				}
			}
		}
	}
	return nil
}

// isEmptyContainer reports whether a value is a standard container of items that are not known yet.
func (r *Resolver) isEmptyContainer(v *value) bool {
	if !v.is(instance) || !v.def.File.isPrelude || len(r.typeParams(v.def)) == 0 {
		return false
	}
	item := v.arg(len(r.typeParams(v.def)) - 1)
	return item == nil || item.is(parameter) && !item.def.InTree()
}

// assigned returns what is later assigned to a variable that starts empty, or put in it.
func (r *Resolver) assigned(d Def, empty *value) *value {
	f := d.File
	var values, items []*value
	for _, id := range f.Named(d.name()) {
		a := Def{f, id}
		switch {
		case a.kind() != scopes.Assignment || !r.assignsTo(a, d):
		case a.Is(scopes.Variadic):
			items = append(items, r.valueOf(f, a.Decl().Value))
		default:
			values = append(values, r.valueOf(f, a.Decl().Value))
		}
	}
	if len(items) > 0 && empty.is(instance) {
		args := make([]*value, len(r.typeParams(empty.def)))
		args[len(args)-1] = either(items...)
		values = append(values, instanceOf(empty.def, args...))
	}
	if len(values) == 0 {
		return empty
	}
	return either(values...)
}

func (r *Resolver) assignsTo(assignment, variable Def) bool {
	a := assignment.Decl()
	if a.Is(scopes.Implicit) {
		return a.Scope == variable.Decl().Scope // both are in one class
	}
	found := r.lookup(assignment.File, a.Scope, a.Name, a.At, scopes.Anything)
	return slices.ContainsFunc(found, func(m Meaning) bool { return m.Def == variable })
}

// reaching returns the assignments whose value a use may see: the last one that
// is sure to have run, and those after it. One with a written type stays first.
func reaching(found []Meaning, use *scopes.Expr) []Meaning {
	if len(found) < 2 {
		return found
	}
	var seen []Meaning
	for _, m := range found {
		d := m.Def.Decl()
		switch {
		case d.From > use.At && d.Is(scopes.Repeated) && d.At > use.At:
			seen = append(seen, Meaning{}) // its value may depend on the use
		case d.From > use.At && m.Def.File.isInClosure(use.Scope, d.Scope):
			seen = append(seen, m)
		case d.From > use.At:
		case use.At < d.Until:
			seen = append(slices.DeleteFunc(seen, func(m Meaning) bool { return m.Def.Decl().Type == 0 }), m)
		default:
			seen = append(seen, m)
		}
	}
	if !slices.ContainsFunc(seen, isFound) {
		return found
	}
	return seen
}

// isInClosure reports whether a scope is in a function that is in another scope, and so may run at any time.
func (f *File) isInClosure(scope, outer scopes.ScopeID) bool {
	for ; scope != outer && scope != 0; scope = f.Scopes[scope].Parent {
		if f.opener(scope).kind() == scopes.Function {
			return true
		}
	}
	return false
}

// narrowingsAt returns the tests that hold of a name at a use, earliest first.
// found are the name's declarations, if it is a variable.
func narrowingsAt(f *File, use *scopes.Expr, name string, found []Meaning) (tests []*scopes.Decl) {
	for scope := use.Scope; ; scope = f.Scopes[scope].Parent {
		for _, id := range f.declaredIn(scope, name) {
			d := &f.Decls[id]
			if d.Kind != scopes.Narrowing || use.At < d.From || d.Until <= use.At {
				continue
			}
			assignedSince := func(m Meaning) bool { return d.From < m.Def.Decl().From && m.Def.Decl().From <= use.At }
			if !slices.ContainsFunc(found, assignedSince) {
				tests = append(tests, d)
			}
		}
		if scope == 0 || len(found) > 0 && scope == found[0].Def.Decl().Scope {
			break
		}
	}
	slices.SortStableFunc(tests, func(a, b *scopes.Decl) int { return int(a.From - b.From) })
	return tests
}

// narrowed returns what is left of a value after some tests.
func (r *Resolver) narrowed(f *File, tests []*scopes.Decl, v *value) *value {
	for _, test := range tests {
		t := r.typeOf(f, test.Type)
		if t.is(tuple) {
			t = either(t.args...)
		}
		if test.Type == 0 {
			t = r.valueOf(f, test.Value)
		}
		switch {
		case t == nil:
		case test.Is(scopes.Negated):
			v = r.without(v, t)
		case test.Type != 0:
			v = t
		case slices.ContainsFunc(t.parts(), func(part *value) bool { return part.defOf().InTree() }):
			// A guard may say less than is known already, so it only adds.
			v = compound(intersection, t, v)
		}
	}
	return v
}

// without returns the choices of a union that are not of a type.
func (r *Resolver) without(v, t *value) *value {
	kept := slices.DeleteFunc(slices.Clone(v.choices()), func(choice *value) bool {
		return slices.ContainsFunc(t.choices(), func(class *value) bool {
			return class.is(instance) && choice.is(instance) && r.viewAs(choice, class.def) != nil
		})
	})
	if len(kept) == 0 {
		return v
	}
	return either(kept...)
}
