package resolve

import (
	"iter"
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A site is the arguments of one call. The zero site is a call whose arguments are not known.
type site struct {
	file           *File
	args, typeArgs []scopes.ExprID
}

func siteOf(f *File, call scopes.ExprID) site {
	e := &f.Exprs[call]
	return site{f, f.List(e.Args), f.List(e.TypeArgs)}
}

// callOf returns the call or construction whose callee is a reference, or 0.
func callOf(f *File, id scopes.ExprID) scopes.ExprID {
	parent := f.Exprs[id].Parent
	e := &f.Exprs[parent]
	if e.Op == scopes.Index && e.X == id {
		id, parent = parent, e.Parent
	}
	e = &f.Exprs[parent]
	if (e.Op == scopes.Call || e.Op == scopes.New) && e.X == id {
		return parent
	}
	return 0
}

func isCallee(f *File, id scopes.ExprID) bool { return callOf(f, id) != 0 }

func (r *Resolver) valueOfCall(f *File, id scopes.ExprID) *value {
	x := f.Exprs[id].X
	callee := r.valueOf(f, x)
	found := r.meaningsOf(f, x)
	if len(found) > 0 && found[0].Def.Is(scopes.Unwraps) && len(siteOf(f, id).args) == 1 {
		return r.step(r.valueOf(f, siteOf(f, id).args[0]), roleTry)
	}
	// A field may come with a method that reads it.
	only := f.Exprs[x].Only
	wantsFunction := only == scopes.Functions || only == scopes.FunctionsFirst
	if wantsFunction && len(found) > 0 && found[0].Def.kind() == scopes.Variable {
		return callee
	}
	return r.apply(callee, siteOf(f, id))
}

// maxSignatures is the most signatures of one function whose results are all
// kept. Of more, the first is as good as any.
const maxSignatures = 4

// apply returns the result of calling a value.
func (r *Resolver) apply(callee *value, s site) *value {
	if !r.enter() {
		return nil
	}
	defer r.leave()
	switch callee.kindOf() {
	case nothing:
		return callee
	case union:
		return r.each(callee, func(choice *value) *value { return r.apply(choice, s) })
	case static:
		return r.construct(callee.args[0], s)
	case instance:
		if callee.def.kind() == scopes.Variant {
			return r.construct(callee, s)
		}
	}
	chosen, _ := r.choose(r.callables(callee), s)
	if len(chosen) == 0 {
		return nil
	}
	if len(chosen) > maxSignatures && !chosen[0].def.File.rules.Overloads {
		chosen = chosen[:1]
	}
	var results []*value
	for _, fn := range chosen {
		result := r.resultOf(fn.def)
		if result.isOpen() {
			result = r.substitute(result, r.infer(fn, s, false))
		}
		results = append(results, result)
	}
	return either(results...)
}

// callables returns the functions that calling a value may run.
func (r *Resolver) callables(v *value) []*value {
	if !r.enter() {
		return nil
	}
	defer r.leave()
	var inner []*value
	switch v.kindOf() {
	case function:
		return []*value{v}
	case overloaded:
		// An implementation is hidden by the signatures before it.
		first, last := v.args[0].def, len(v.args)-1
		if first.Is(scopes.Prototype) && !v.args[last].def.Is(scopes.Prototype) && !first.File.rules.Overloads {
			return v.args[:last]
		}
		return v.args
	case union, intersection:
		inner = v.args
	case module:
		if v.res.Status == imports.External {
			inner = []*value{r.valueOfMeanings(r.inPrelude(v.from, lastPart(v.name)+"_call", scopes.Functions))}
		}
	case parameter:
		inner = r.boundsOf(v.def)
	case static:
		inner = []*value{r.valueOfMeanings(r.roleOf(v.args[0], scopes.RoleConstructor))}
	case instance:
		inner = []*value{r.valueOfMeanings(r.roleOf(v, scopes.RoleCall))}
		if inner[0] == nil {
			inner = slices.DeleteFunc(slices.Clone(r.supertypes(v)), func(t *value) bool { return !t.is(function) })
			inner = append(inner, r.resultOfRole(r.roleOf(v, scopes.RoleDeref)))
		}
	}
	var found []*value
	for _, part := range inner {
		found = append(found, r.callables(part)...)
	}
	return found
}

// signatureOf returns the function that a lambda of some type stands for, or nil.
func (r *Resolver) signatureOf(t *value) *value {
	all := r.callables(t)
	if len(all) > 0 && !t.is(static) {
		return all[0]
	}
	if !t.is(instance) || !t.def.Is(scopes.Interface) || !t.def.File.rules.Overloads {
		return nil
	}
	// An interface with one method to implement is a function type.
	for _, class := range append([]*value{t}, r.supertypes(t)...) {
		if !class.is(instance) {
			continue
		}
		for member := range class.def.members() {
			if member.kind() == scopes.Function && member.Is(scopes.Abstract) {
				return functionOf(member, r.envOf(class))
			}
		}
	}
	return nil
}

// resultOf returns a function's result as it is written, or else as it is returned.
func (r *Resolver) resultOf(fn Def) *value {
	return r.results.get(r, fn, func() *value {
		f, decl := fn.File, fn.Decl()
		written := r.typeOf(f, decl.Type)
		if written != nil || len(decl.Returns) == 0 {
			return written
		}
		if decl.Type != 0 && !f.rules.ModuleValues {
			return nil
		}
		result := either(r.valuesOf(f, decl.Returns)...)
		if decl.Is(scopes.Async) {
			future := r.builtin(f, futureClass, r.step(result, scopes.RoleAwait))
			if future != nil {
				return future
			}
		}
		return result
	})
}

// construct returns the instance that a constructor's arguments make of a type.
func (r *Resolver) construct(t *value, s site) *value {
	if !t.is(instance) {
		return t
	}
	class := t.def
	params := r.typeParams(class)
	if len(s.typeArgs) > 0 {
		return instanceOf(class, r.typesOf(s.file, s.typeArgs)...)
	}
	if len(t.args) == 0 && len(params) > 0 && s.file != nil {
		e := r.inferFromConstructor(class, s)
		args := make([]*value, len(params))
		for i, param := range params {
			args[i], _ = e.lookup(param)
		}
		t = instanceOf(class, args...)
	}
	return t
}

func (r *Resolver) inferFromConstructor(class Def, s site) env {
	own := r.generic(class)
	var e env
	constructors, _ := r.choose(r.callables(staticOf(own)), s)
	if len(constructors) > 0 {
		fn := constructors[0]
		for param, arg := range r.pairs(fn, s) {
			e = r.unify(r.substitute(param, fn.env), r.valueOf(s.file, arg), e, false)
		}
		return e
	}
	// With no constructor, the arguments are fields.
	for i, arg := range s.args {
		var field Def
		key := &s.file.Exprs[arg]
		if key.Op == scopes.Key {
			found := r.ownMembers(own, key.Name, scopes.NoFunctions)
			if len(found) > 0 {
				field = found[0].Def
			}
		} else {
			field = class.field(i)
		}
		if field.kind() == scopes.Variable {
			e = r.unify(r.declValue(field), r.valueOf(s.file, arg), e, false)
		}
	}
	return e
}

// withTypeArguments gives a function, or each of its overloads, its own type arguments.
func (r *Resolver) withTypeArguments(v *value, args []*value) *value {
	if v.kind == overloaded {
		all := make([]*value, len(v.args))
		for i, fn := range v.args {
			all[i] = r.withTypeArguments(fn, args)
		}
		return compound(overloaded, all...)
	}
	fn := *v
	for i, param := range r.typeParams(v.def) {
		if i < len(args) && args[i] != nil {
			fn.env = fn.env.with(param, args[i])
		}
	}
	return &fn
}

// infer returns a function's type arguments at a call.
func (r *Resolver) infer(fn *value, s site, early bool) env {
	e := r.withTypeArguments(fn, r.typesOf(s.file, s.typeArgs)).env
	if self, ok := e.lookup(Def{}); ok && hasReceiver(fn.def) && !fn.unbound {
		// The receiver's type may be written as a type parameter.
		receiver := Def{fn.def.File, fn.def.Decl().Params[0]}
		if receiver.Decl().Type != 0 {
			if receiver.parent().Is(scopes.Static) {
				self = staticOf(self)
			}
			e = r.unify(r.declValue(receiver), self, e, early)
		}
	}
	for param, arg := range r.pairs(fn, s) {
		if !param.isOpen() {
			continue
		}
		v := r.valueOf(s.file, arg)
		switch {
		case v.is(tuple) && s.file.rules.SpreadsResults:
			v = v.arg(0)
		case param.is(parameter) && len(param.def.Decl().Supers) > 0:
			v = r.asKey(s.file, arg, v)
		}
		e = r.unify(param, v, e, early)
	}
	for _, param := range r.typeParams(fn.def) {
		fallback := param.Decl().Type
		if fallback != 0 {
			given, _ := e.lookup(param)
			e = append(env{{param, r.fill(given, r.substitute(r.typeOf(param.File, fallback), e))}}, e...)
		}
	}
	return e
}

// paramsOf returns the parameters that a call's arguments go to.
func (r *Resolver) paramsOf(fn *value) []Def {
	var params []Def
	for _, id := range fn.def.Decl().Params {
		param := Def{fn.def.File, id}
		isPassed := fn.unbound && !param.File.rules.ExplicitExports
		if param.kind() == scopes.Param && (!param.Is(scopes.Receiver) || isPassed) {
			params = append(params, param)
		}
	}
	return params
}

// paramType returns the written type of the argument at a place, before any substitution.
func (r *Resolver) paramType(params []Def, place int) *value {
	for i, param := range params {
		written := r.typeOf(param.File, param.Decl().Type)
		switch {
		case param.Is(scopes.Variadic):
			return r.itemOfRest(written, place-i)
		case i == place && !param.Is(scopes.Keywords):
			return written
		}
	}
	return nil
}

func (r *Resolver) itemOfRest(rest *value, place int) *value {
	for _, part := range append([]*value{rest}, rest.choices()...) {
		if part.is(intersection) {
			part = part.args[0]
		}
		if part.is(tuple) {
			return part.arg(place)
		}
	}
	return r.step(rest, scopes.RoleElement)
}

// pairs yields the written type of each argument's parameter, and the argument.
func (r *Resolver) pairs(fn *value, s site) iter.Seq2[*value, scopes.ExprID] {
	return func(yield func(*value, scopes.ExprID) bool) {
		params := r.paramsOf(fn)
		for place, arg := range s.args {
			e := &s.file.Exprs[arg]
			if e.Op == scopes.Spread {
				return
			}
			var written *value
			if e.Op != scopes.Key {
				written = r.paramType(params, place)
			} else {
				i := slices.IndexFunc(params, func(p Def) bool { return p.name() == e.Name })
				if i >= 0 {
					written = r.typeOf(params[i].File, params[i].Decl().Type)
				}
			}
			if !yield(written, arg) {
				return
			}
		}
	}
}
