package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// typeOf evaluates an expression that is written as a type, to the value of its instances.
func (r *Resolver) typeOf(f *File, id scopes.ExprID) *value {
	if id == 0 {
		return nil
	}
	return f.types.get(r, id, func() *value { return r.evaluateType(f, id) })
}

func (r *Resolver) typesOf(f *File, ids []scopes.ExprID) []*value {
	types := make([]*value, len(ids))
	for i, id := range ids {
		types[i] = r.typeOf(f, id)
	}
	return types
}

func (r *Resolver) evaluateType(f *File, id scopes.ExprID) *value {
	e := &f.Exprs[id]
	args := f.List(e.Args)
	switch e.Op {
	case scopes.Member:
		qualifier := &f.Exprs[e.X]
		if scopes.IsRole(e.Name) {
			return r.project(r.typeOf(f, e.X), e.Name)
		} else if qualifier.Only == scopes.Types && f.rules.ExplicitExports && !r.isModule(f, e.X) {
			return r.valueOfMeanings(r.member(r.typeOf(f, e.X), e.Name, scopes.Anything))
		}
		return r.typeOfReference(f, id, nil)
	case scopes.Name, scopes.Qualified:
		return r.typeOfReference(f, id, nil)
	case scopes.Index:
		return r.typeOfReference(f, e.X, args)
	case scopes.Key:
		return r.typeOf(f, e.X)
	case scopes.Step:
		return r.project(r.typeOf(f, e.X), e.Name)
	case scopes.Lookup:
		return r.lookUp(r.typeOf(f, e.X), r.asKey(f, args[0], r.typeOf(f, args[0])))
	case scopes.Match:
		return r.match(r.typesOf(f, args))
	case scopes.Either:
		return either(r.typesOf(f, args)...)
	case scopes.Both:
		return compound(intersection, r.typesOf(f, args)...)
	case scopes.Tuple:
		return tupleOf(f, r.typesOf(f, args))
	case scopes.Builtin:
		if f.rules.ClassBodyNames && f.isQuoted(id) {
			return nil // a type in quotes that could not be read
		}
		return r.builtin(f, e.Name, r.typesOf(f, args)...)
	case scopes.SelfType:
		return r.typeOfSelf(f, e.Scope)
	case scopes.TypeOf:
		return r.valueOf(f, e.X)
	case scopes.ClassOf:
		return r.each(r.typeOf(f, e.X), staticOf)
	case scopes.Declared:
		return r.applyType(Meaning{Def: Def{f, scopes.DeclID(e.N)}}, nil)
	case scopes.Nothing:
		return nothingValue
	}
	return instancesOf(r.valueOf(f, id))
}

// asKey gives the value of an expression its text, if it is a string that may name a member.
func (r *Resolver) asKey(f *File, id scopes.ExprID, v *value) *value {
	if !f.rules.ExplicitExports || !v.is(instance) || !f.isQuoted(id) {
		return v
	}
	key := *v
	key.name = f.literal(id)
	return &key
}

func (r *Resolver) isModule(f *File, id scopes.ExprID) bool {
	v := r.valueOf(f, id)
	return v.is(module) || v.is(namespace)
}

// instancesOf returns the type that a value stands for, if it is a class.
func instancesOf(v *value) *value {
	var types []*value
	for _, choice := range v.choices() {
		switch {
		case choice.is(static):
			types = append(types, choice.args[0])
		case choice.is(function) && choice.def.File.rules.ExplicitExports && !choice.def.Is(scopes.Lambda):
			types = append(types, instanceOf(choice.def))
		default:
			types = append(types, nil)
		}
	}
	return either(types...)
}

func (r *Resolver) typeOfSelf(f *File, scope scopes.ScopeID) *value {
	for ; scope != 0; scope = f.Scopes[scope].Parent {
		d := f.opener(scope)
		switch {
		case d.kind() == scopes.Extension:
			return r.extended(d, d.Decl().Type)
		case d.kind() == scopes.Class && !d.Is(scopes.Literal):
			return r.selfOf(d)
		}
	}
	return nil
}

// typeOfReference returns the type that a name stands for, with some type arguments.
func (r *Resolver) typeOfReference(f *File, id scopes.ExprID, args []scopes.ExprID) *value {
	op := f.Exprs[id].Op
	if op == 0 || op > scopes.Qualified {
		return r.typeOf(f, id)
	}
	found := prefer(r.meaningsOf(f, id), func(m Meaning) bool { return m.Def.ID != 0 && admits(scopes.Types, m.Def.Decl()) })
	found = prefer(found, func(m Meaning) bool { return m.Def.kind() == scopes.Class })
	if len(found) == 0 {
		return nil
	}
	m := found[0]
	var types []*value
	for _, arg := range args {
		place := len(types)
		key := &f.Exprs[arg]
		if key.Op == scopes.Key {
			place = slices.IndexFunc(r.typeParams(m.Def), func(p Def) bool { return p.name() == key.Name })
		}
		if place >= 0 {
			types = append(types, make([]*value, max(place+1-len(types), 0))...)
			types[place] = r.asKey(f, arg, r.typeOf(f, arg))
		}
	}
	return r.applyType(m, types)
}

// applyType returns the type that a meaning stands for, with some type arguments.
func (r *Resolver) applyType(m Meaning, args []*value) *value {
	d := m.Def
	switch d.kind() {
	case 0:
		if m.value.is(module) && isOutside(m.value.res) {
			t := compound(foreign, args...)
			t.name, t.res, t.from = m.value.name, m.value.res, m.value.from
			return t
		}
		return nil
	case scopes.Class, scopes.Variant:
		return instanceOf(d, args...)
	case scopes.Module:
		return r.valueOfMeaning(m)
	case scopes.TypeParam:
		return r.substitute(parameterOf(d), m.env)
	case scopes.Alias:
		return r.instantiate(r.typeOf(d.File, d.Decl().Type), m, args)
	case scopes.Function:
		if d.name() == "" {
			return functionOf(d, nil)
		}
		if d.File.rules.ExplicitExports {
			return instanceOf(d) // a function that is used as a class
		}
	case scopes.Variable, scopes.Param:
		// A variable may hold a class, or be an alias in all but name.
		t := instancesOf(r.valueOfMeaning(m))
		if t.is(instance) && len(t.args) == 0 {
			return instanceOf(t.def, args...)
		} else if t != nil && len(args) == 0 && !t.is(union) {
			return t
		}
		if d.kind() == scopes.Variable && d.File.rules.ClassBodyNames {
			return r.instantiate(r.typeOf(d.File, d.Decl().Value), m, args)
		}
	}
	return nil
}

// instantiate gives the type behind an alias the alias's type arguments.
func (r *Resolver) instantiate(t *value, alias Meaning, args []*value) *value {
	with := &value{def: alias.Def, args: args, env: alias.env}
	e := r.envOf(with)
	for _, param := range r.typeParams(alias.Def) {
		e = e.with(param, nil) // it is left to be inferred
	}
	return r.substitute(t, e)
}

// unify adds to e the type arguments that make a parameter's type fit a value.
// With early set it leaves out the results of lambdas, which may depend on them.
func (r *Resolver) unify(param, v *value, e env, early bool) env {
	if !param.isOpen() || v == nil || v.kind == nothing || !r.enter() {
		return e
	}
	defer r.leave()
	switch param.kind {
	case parameter:
		if _, ok := e.lookup(param.def); ok {
			return e
		}
		if early && v.is(function) && v.def.Is(scopes.Lambda) {
			return e
		}
		e = e.with(param.def, v)
		for _, bound := range r.boundsOf(param.def) {
			e = r.unify(bound, v, e, early)
		}
	case union:
		before := len(e)
		for _, choice := range param.args {
			if !choice.is(parameter) {
				e = r.unify(choice, v, e, early)
			}
		}
		for _, choice := range param.args {
			if choice.is(parameter) && len(e) == before {
				e = r.unify(choice, v, e, early)
			}
		}
	case intersection:
		for _, part := range param.args {
			e = r.unify(part, v, e, early)
		}
	case static, tuple:
		for i := 0; i < len(param.args) && v.kind == param.kind; i++ {
			e = r.unify(param.args[i], v.arg(i), e, early)
		}
	case function:
		return r.unifyResults(param, v, e, early)
	case instance:
		for _, choice := range v.choices() {
			e = r.unifyInstances(param, choice, e, early)
		}
	}
	return e
}

func (r *Resolver) unifyResults(param, v *value, e env, early bool) env {
	if early && v.is(function) && v.def.Is(scopes.Lambda) && v.def.Decl().Type == 0 {
		return e
	}
	wanted := r.substitute(r.resultOf(param.def), param.env)
	if !wanted.isOpen() {
		return e
	}
	return r.unify(wanted, r.apply(v, site{}), e, early)
}

func (r *Resolver) unifyInstances(param, v *value, e env, early bool) env {
	same := r.viewAs(v, param.def)
	if same != nil && param.def.name() != "" {
		for i, arg := range param.args {
			e = r.unify(arg, same.arg(i), e, early)
		}
		return e
	}
	if v.is(function) || v.is(overloaded) {
		wanted := r.signatureOf(param)
		if wanted != nil {
			return r.unifyResults(wanted, v, e, early)
		}
		return e
	}
	if param.def.name() == "" {
		// An unnamed type is matched member by member.
		for member := range param.def.members() {
			if member.kind() == scopes.Variable && member.Decl().Type != 0 {
				wanted := r.substitute(r.declValue(member), param.env)
				e = r.unify(wanted, r.valueOfMeanings(r.implicitMember(v, member.name(), scopes.Anything)), e, early)
			}
		}
		return e
	}
	// What has no standard supertype may still have its roles.
	for _, role := range []string{scopes.RoleElement, scopes.RoleIndex, "_enter_"} {
		if param.def.File.isPrelude && len(r.roleOf(param, role)) > 0 {
			e = r.unify(r.step(param, role), r.step(v, role), e, early)
		}
	}
	return e
}

// viewAs returns a value as an instance of its class or of one of its supertypes, or nil.
func (r *Resolver) viewAs(v *value, class Def) *value {
	if v.is(tuple) {
		v = r.asSequence(v)
	}
	if v.is(parameter) {
		for _, bound := range r.boundsOf(v.def) {
			if bound.is(instance) {
				same := r.viewAs(bound, class)
				if same != nil {
					return same
				}
			}
		}
	}
	if !v.is(instance) {
		return nil
	}
	if r.Same(v.def, class) {
		return v
	}
	for _, super := range r.lineage(v.def) {
		if super.is(instance) && r.Same(super.def, class) {
			return r.substitute(super, r.envOf(v))
		}
	}
	return nil
}
