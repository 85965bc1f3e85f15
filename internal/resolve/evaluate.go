package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// valueOf evaluates an expression.
func (r *Resolver) valueOf(f *File, id scopes.ExprID) *value {
	if id == 0 {
		return nil
	}
	return f.values.get(r, id, func() *value { return r.evaluate(f, id) })
}

func (r *Resolver) evaluate(f *File, id scopes.ExprID) *value {
	e := &f.Exprs[id]
	args := f.List(e.Args)
	switch e.Op {
	case scopes.Name, scopes.Member, scopes.Qualified:
		return r.valueOfReference(f, id)
	case scopes.Key, scopes.Assign:
		return r.valueOf(f, e.X)
	case scopes.Call:
		return r.valueOfCall(f, id)
	case scopes.New:
		if e.X == 0 {
			return r.expected(f, id)
		}
		t := r.typeOf(f, e.X)
		if t != nil || !f.rules.ModuleValues {
			return r.construct(t, siteOf(f, id))
		}
		return r.apply(r.valueOf(f, e.X), siteOf(f, id)) // a value may have a constructor's signature
	case scopes.Both:
		return staticOf(r.typeOf(f, id))
	case scopes.Cast:
		return r.valueOfCast(f, e)
	case scopes.Index:
		return r.valueOfIndex(f, id)
	case scopes.Step:
		return r.step(r.valueOf(f, e.X), e.Name)
	case scopes.Item:
		return r.valueOfItem(f, e)
	case scopes.Either:
		if len(args) > maxChoices {
			return either(append(r.valuesOf(f, args[:maxChoices]), nil)...)
		}
		return either(r.valuesOf(f, args)...)
	case scopes.Wider:
		return r.wider(r.valuesOf(f, args))
	case scopes.Tuple:
		return tupleOf(f, r.valuesOf(f, args))
	case scopes.Builtin:
		return r.valueOfBuiltin(f, e)
	case scopes.Self:
		return r.withExpected(r.valueOfSelf(f, e.Scope))
	case scopes.Super:
		return r.valueOfSuper(f, e.Scope)
	case scopes.SelfType:
		if f.rules.BareCalls {
			return r.typeOf(f, id) // it is called, and makes an instance
		}
		return staticOf(r.typeOf(f, id))
	case scopes.Import:
		return r.valueOfImport(f, e)
	case scopes.Declared:
		return r.valueOfMeaning(Meaning{Def: Def{f, scopes.DeclID(e.N)}})
	case scopes.Nothing:
		return nothingValue
	}
	return nil
}

func (r *Resolver) valuesOf(f *File, ids []scopes.ExprID) []*value {
	values := make([]*value, len(ids))
	for i, id := range ids {
		values[i] = r.valueOf(f, id)
	}
	return values
}

func tupleOf(f *File, items []*value) *value {
	t := compound(tuple, items...)
	t.from = f
	return t
}

func (r *Resolver) valueOfReference(f *File, id scopes.ExprID) *value {
	e, found := &f.Exprs[id], r.meaningsOf(f, id)
	holder := &f.Exprs[e.X]
	var v *value
	switch {
	case e.Op == scopes.Name && len(found) > 0 && found[0].Def.kind() >= scopes.Param && found[0].Def.File == f:
		seen := found
		if !found[0].Def.parent().isClass() {
			seen = reaching(found, e)
		}
		v = r.narrowed(f, narrowingsAt(f, e, e.Name, found), r.valueOfMeanings(seen))
	case e.Op == scopes.Member && (holder.Op == scopes.Name || holder.Op == scopes.Self):
		// A test may name a field, as it is written.
		written := string(f.text[min(holder.At, e.At):e.At]) + e.Name
		v = r.narrowed(f, narrowingsAt(f, e, written, nil), r.valueOfMeanings(found))
	default:
		v = r.valueOfMeanings(found)
	}
	if !isCallee(f, id) && f.rules.BareCalls && v.is(function) && !v.def.Is(scopes.Lambda) {
		return r.apply(v, site{})
	}
	return v
}

// valueOfMeanings returns the value of a name that may mean any of several things.
func (r *Resolver) valueOfMeanings(found []Meaning) *value {
	found = prefer(found, func(m Meaning) bool {
		return !m.Def.Is(scopes.Getter) == !slices.ContainsFunc(found, isGetter) || m.Def.kind() != scopes.Function
	})
	var functions, written, inferred []*value
	for _, m := range found {
		v := r.valueOfMeaning(m)
		switch {
		case v.is(alternative):
		case m.Def.kind() == scopes.Function && v.is(function) && v.def == m.Def:
			functions = append(functions, v)
		case m.Def.Decl().Type != 0 && v != nil:
			written = append(written, v)
		case v == nil && len(found) > 1 && m.Def.kind() == scopes.Variable && m.Def.Decl().Value == 0 && m.Def.parent().isClass():
			// A field that is declared empty holds what is assigned to it.
		default:
			inferred = append(inferred, v)
		}
	}
	if len(written) > 0 {
		// An assignment may say more than the written type, and never less.
		inferred = slices.DeleteFunc(inferred, func(v *value) bool { return v == nil })
	}
	switch len(functions) {
	case 0:
	case 1:
		written = append(written, functions[0])
	default:
		written = append(written, compound(overloaded, functions...))
	}
	if len(written)+len(inferred) == 0 {
		return nil
	}
	return either(append(written, inferred...)...)
}

func isGetter(m Meaning) bool { return m.Def.Is(scopes.Getter) }

func (r *Resolver) valueOfMeaning(m Meaning) *value {
	d := m.Def
	switch d.kind() {
	case 0:
		if m.value.is(module) && m.value.res.Status != imports.Resolved && !isOutside(m.value.res) {
			return nil
		}
		return m.value
	case scopes.Class:
		if d.Is(scopes.Literal) {
			return instanceOf(d)
		}
		return staticOf(instanceOf(d))
	case scopes.Variant:
		return instanceOf(d)
	case scopes.Module:
		return &value{kind: namespace, def: d, from: d.File}
	case scopes.Alias, scopes.TypeParam:
		return staticOf(r.applyType(m, nil))
	case scopes.Function:
		fn := functionOf(d, m.env)
		fn.unbound = m.unbound
		if d.Is(scopes.Getter) {
			return r.apply(fn, site{})
		}
		return fn
	case scopes.Param, scopes.Variable:
		v := r.substitute(r.declValue(d), m.env)
		if d.File.rules.ClassBodyNames && v.is(instance) && d.parent().isClass() && !d.Is(scopes.Implicit) {
			return r.step(v, roleGet)
		}
		return v
	}
	return nil
}

// valueOfSelf returns what self is in a scope: an instance, or in a static method its class.
func (r *Resolver) valueOfSelf(f *File, scope scopes.ScopeID) *value {
	inMethod, isStatic := false, false
	for ; scope != 0; scope = f.Scopes[scope].Parent {
		d := f.opener(scope)
		if receiver, ok := r.receiverOfLambda(d); ok {
			return receiver
		}
		var self *value
		switch {
		case d.kind() == scopes.Function && d.Decl().Owner != 0:
			isStatic = d.Is(scopes.Static)
			self = r.selfOf(r.ownerOf(d))
		case d.kind() == scopes.Function && !d.Is(scopes.Lambda):
			owner := d.parent()
			if !owner.isClass() && owner.kind() != scopes.Extension {
				return nil
			}
			inMethod, isStatic = true, d.Is(scopes.Static)
			continue
		case d.kind() == scopes.Extension:
			self = r.extended(d, d.Decl().Type)
			isStatic = isStatic || d.Is(scopes.Static)
		case d.isClass() && d.Is(scopes.Literal) && !inMethod:
			continue
		case d.isClass():
			self = r.selfOf(d)
			isStatic = isStatic || !inMethod && f.rules.OpenClasses
		default:
			continue
		}
		if isStatic {
			return staticOf(self)
		}
		return self
	}
	return nil
}

// withExpected adds to the self of a literal the members of the type that is expected of it.
func (r *Resolver) withExpected(self *value) *value {
	literal := self.defOf()
	if !literal.Is(scopes.Literal) {
		return self
	}
	wanted := r.expected(literal.File, literal.Decl().Expr)
	if !slices.ContainsFunc(wanted.parts(), func(t *value) bool { return t.defOf().InTree() }) {
		return self
	}
	return compound(intersection, wanted, self)
}

func (r *Resolver) selfOf(class Def) *value {
	switch class.kind() {
	case 0:
		return nil
	case scopes.Module:
		return r.valueOfMeaning(Meaning{Def: class})
	}
	self := r.generic(class)
	self.self, self.open = true, true
	return self
}

// valueOfSuper returns self as its supertypes see it.
func (r *Resolver) valueOfSuper(f *File, scope scopes.ScopeID) *value {
	self := r.valueOfSelf(f, scope)
	if self.is(static) {
		self = self.args[0]
	}
	if !self.is(instance) {
		return nil
	}
	supers := r.supertypes(self)
	root := r.builtin(f, rootClass)
	if root != nil {
		supers = append(slices.Clip(supers), root)
	}
	if len(supers) == 0 {
		return nil
	}
	return compound(intersection, supers...)
}

func (r *Resolver) valueOfCast(f *File, e *scopes.Expr) *value {
	written := f.List(e.Args)[0]
	t := r.typeOf(f, written)
	if !t.is(instance) || len(t.args) > 0 || len(r.typeParams(t.def)) == 0 {
		return t
	}
	// A pattern leaves out the type arguments that the value has.
	return r.withArgumentsOf(t.def, r.valueOf(f, e.X))
}

// withArgumentsOf returns the instance of a class or variant that a value is matched as.
func (r *Resolver) withArgumentsOf(class Def, v *value) *value {
	whole := class
	if class.kind() == scopes.Variant {
		whole = class.parent()
	}
	for _, choice := range v.choices() {
		same := r.viewAs(choice, whole)
		if same != nil {
			return instanceOf(class, same.args...)
		}
	}
	return instanceOf(class)
}

// sampledItems is how many items of a literal list decide the type of its elements, along with its last.
const sampledItems = 6

func (r *Resolver) valueOfBuiltin(f *File, e *scopes.Expr) *value {
	items := f.List(e.Args)
	switch {
	case e.N == scopes.OfType:
		return r.builtin(f, e.Name, r.typesOf(f, items)...)
	case len(items) == 0:
		return r.builtin(f, e.Name, r.typesOf(f, f.List(e.TypeArgs))...)
	}
	values := r.valuesOf(f, items[:min(len(items), sampledItems)])
	isTuple := e.Name == f.rules.Sequence && len(items) > 1 && len(items) <= sampledItems
	for i := range values {
		item := &f.Exprs[items[i]]
		if item.Op == scopes.Spread {
			isTuple = false
			values[i] = r.step(r.valueOf(f, item.X), scopes.RoleElement)
		}
	}
	if isTuple {
		return tupleOf(f, values)
	}
	bare := r.builtin(f, e.Name)
	if bare.is(instance) && len(r.typeParams(bare.def)) == 1 {
		if len(items) > sampledItems {
			values = append(values, r.valueOf(f, items[len(items)-1]))
		}
		values = []*value{either(values...)}
	}
	return r.builtin(f, e.Name, values...)
}

// wider returns the type of arithmetic on two values.
func (r *Resolver) wider(operands []*value) *value {
	for _, v := range operands {
		if len(r.roleOf(v, scopes.RoleText)) > 0 {
			return v
		}
	}
	if len(operands) != 2 || !operands[0].is(instance) || !operands[1].is(instance) {
		return nil
	}
	if r.viewAs(operands[0], operands[1].def) != nil {
		return operands[1]
	}
	return operands[0]
}
