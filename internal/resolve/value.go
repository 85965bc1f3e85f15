package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A kind says what a value is.
type kind uint8

const (
	unknown      kind = iota
	nothing           // null, or the result of what does not return
	instance          // of the class def, with args for its type parameters
	static            // the type args[0] itself
	function          // def
	overloaded        // any of the functions in args, as the arguments decide
	parameter         // an instance of the type parameter def
	projection        // the member with the role name of args[0], once that is known
	lookup            // the member of args[0] that the type args[1] names, once both are known
	condition         // a conditional type, once args[0] is known
	tuple             // args, in order
	union             // any of args
	intersection      // all of args
	namespace         // the module def, which is part of a file
	module            // a file or package; or outside the tree, whatever has the path name
	foreign           // an instance of the type outside the tree that has the path name
	prefix            // the start of a path that may lead to a module
	alternative       // what the file name has in another build
)

// A value is what is known of an expression. A type is the value of its
// instances. Values are never changed, and nil is the unknown one.
type value struct {
	kind kind
	def  Def
	args []*value
	// env holds the type arguments of what is around a function or an unnamed class.
	env env
	// name is also the text of a string that is passed as a key.
	name string
	res  *imports.Resolution
	// from is the file in which a module or a prefix was named.
	from *File
	// self marks the type of self, which a subtype's receiver replaces.
	self bool
	// unbound marks a method whose receiver is still to be passed.
	unbound bool
	// open says that substituting for type parameters may change it.
	open bool
}

var nothingValue = &value{kind: nothing}

func (v *value) is(k kind) bool { return v.kindOf() == k }

func (v *value) kindOf() kind {
	if v == nil {
		return unknown
	}
	return v.kind
}

func (v *value) isOpen() bool { return v != nil && v.open }

// isPending reports whether a type waits for a type parameter to be replaced.
func (v *value) isPending() bool {
	return v.is(parameter) || v.is(projection) || v.is(lookup) || v.is(condition)
}

// arg returns one of the arguments, which is unknown if there is none.
func (v *value) arg(i int) *value {
	if v == nil || i < 0 || i >= len(v.args) {
		return nil
	}
	return v.args[i]
}

func compound(k kind, args ...*value) *value {
	return &value{kind: k, args: args, open: slices.ContainsFunc(args, (*value).isOpen)}
}

func instanceOf(class Def, args ...*value) *value {
	v := compound(instance, args...)
	v.def = class
	v.open = v.open || class.name() == ""
	return v
}

func staticOf(t *value) *value {
	switch t.kindOf() {
	case unknown, namespace, module:
		return t
	}
	return compound(static, t)
}

func functionOf(def Def, e env) *value { return &value{kind: function, def: def, env: e, open: true} }

func parameterOf(def Def) *value { return &value{kind: parameter, def: def, open: true} }

// maxChoices bounds a union. Past it, the rest is unknown.
const maxChoices = 24

// either returns the union of some values, without nulls and repeats.
func either(values ...*value) *value {
	var choices []*value
	for _, v := range values {
		for _, choice := range v.choices() {
			if len(choices) >= maxChoices {
				choice = nil
			}
			if !choice.is(nothing) && !slices.ContainsFunc(choices, choice.equals) {
				choices = append(choices, choice)
			}
		}
	}
	switch len(choices) {
	case 0:
		return nothingValue
	case 1:
		return choices[0]
	}
	return compound(union, choices...)
}

// choices returns the parts of a union, or else the value alone.
func (v *value) choices() []*value {
	if v.is(union) {
		return v.args
	}
	return []*value{v}
}

// equals reports whether two values are plainly the same. It looks one level deep.
func (v *value) equals(other *value) bool {
	alike := func(a, b *value) bool {
		return a == b || a != nil && b != nil && a.kind == b.kind && a.def == b.def && a.name == b.name && a.res == b.res
	}
	if v == other || !alike(v, other) {
		return v == other
	}
	return len(v.env)+len(other.env) == 0 && slices.EqualFunc(v.args, other.args, func(a, b *value) bool {
		return a == b || alike(a, b) && len(a.args)+len(b.args) == 0
	})
}

// An env gives the types of type parameters. The zero Def stands for the type of self.
type env []typeArgument

type typeArgument struct {
	param Def
	to    *value
}

func (e env) lookup(param Def) (*value, bool) {
	for _, a := range e {
		if a.param == param {
			return a.to, true
		}
	}
	return nil, false
}

// with returns e and one more argument, unless the parameter has one already.
func (e env) with(param Def, to *value) env {
	if _, ok := e.lookup(param); ok {
		return e
	}
	return append(slices.Clip(e), typeArgument{param, to})
}

// substitute replaces the type parameters in a value.
func (r *Resolver) substitute(v *value, e env) *value {
	if !v.isOpen() || len(e) == 0 {
		return v
	}
	if !r.enter() {
		return nil
	}
	defer r.leave()
	if v.kind == parameter {
		if to, ok := e.lookup(v.def); ok {
			return to
		}
		return v
	}
	if receiver, ok := e.lookup(Def{}); ok && v.self {
		return receiver
	}
	args := make([]*value, len(v.args))
	for i, arg := range v.args {
		args[i] = r.substitute(arg, e)
	}
	switch v.kind {
	case union:
		return either(args...)
	case projection:
		return r.project(args[0], v.name)
	case lookup:
		return r.lookUp(args[0], args[1])
	case condition:
		return r.match(args)
	}
	result := *v
	result.args = args
	closure := v.kind == function || v.kind == instance && v.def.name() == ""
	result.open = closure || v.self || slices.ContainsFunc(args, (*value).isOpen)
	if closure {
		result.env = r.compose(v.env, e)
	}
	return &result
}

// compose returns the env that substitutes as inner and then outer do.
func (r *Resolver) compose(inner, outer env) env {
	var both env
	for _, a := range inner {
		both = append(both, typeArgument{a.param, r.substitute(a.to, outer)})
	}
	for _, a := range outer {
		both = both.with(a.param, a.to)
	}
	return both
}

// project returns the member of a type that has a role. For a type parameter
// that waits until the parameter is replaced.
func (r *Resolver) project(t *value, role string) *value {
	if t.isPending() {
		return &value{kind: projection, name: role, args: []*value{t}, open: true}
	}
	return r.step(t, role)
}

// envOf returns the type arguments of an instance.
func (r *Resolver) envOf(v *value) env {
	e := v.env
	for i, param := range r.typeParams(v.def) {
		fallback := param.Decl().Type
		if i < len(v.args) && v.args[i] != nil {
			e = e.with(param, v.args[i])
		} else if fallback != 0 {
			e = e.with(param, r.substitute(r.typeOf(param.File, fallback), e))
		}
	}
	return e
}

// generic returns a class's instance with its own type parameters for arguments.
func (r *Resolver) generic(class Def) *value {
	var args []*value
	for _, param := range r.typeParams(class) {
		args = append(args, parameterOf(param))
	}
	return instanceOf(class, args...)
}

// typeParams returns the type parameters of a class, an alias or a function.
func (r *Resolver) typeParams(d Def) []Def {
	if d.ID == 0 {
		return nil
	}
	return r.parameters.get(r, d, func() []Def {
		decl, f := d.Decl(), d.File
		if decl.Kind == scopes.Variant {
			return r.typeParams(d.parent())
		}
		var params []Def
		for _, id := range decl.TypeParams {
			params = append(params, Def{f, id})
		}
		if decl.Kind == scopes.Class && decl.Is(scopes.Interface) {
			params = append(params, associatedTypes(d)...)
		}
		if len(params) > 0 || !f.rules.ClassBodyNames {
			return params
		}
		// Where type parameters are declared apart, a class has those that its bases mention.
		for _, super := range slices.Backward(decl.Supers) {
			mentioned := r.mentionedParams(f, super)
			params = slices.DeleteFunc(params, func(p Def) bool { return slices.Contains(mentioned, p) })
			params = slices.Concat(mentioned, params)
		}
		if decl.Kind == scopes.Variable {
			params = r.mentionedParams(f, decl.Value)
		}
		return params
	})
}

// associatedTypes returns the types that an interface leaves to its implementers.
func associatedTypes(class Def) []Def {
	var found []Def
	for member := range class.members() {
		if member.kind() == scopes.TypeParam && member.Is(scopes.Abstract) {
			found = append(found, member)
		}
	}
	return found
}

func (r *Resolver) mentionedParams(f *File, id scopes.ExprID) []Def {
	if !r.enter() {
		return nil
	}
	defer r.leave()
	var found []Def
	for _, arg := range f.List(f.Exprs[id].Args) {
		inner := r.mentionedParams(f, arg)
		op := f.Exprs[arg].Op
		if op == scopes.Name || op == scopes.Member {
			t := r.typeOf(f, arg)
			if t.is(parameter) {
				inner = []Def{t.def}
			}
		}
		for _, param := range inner {
			if !slices.Contains(found, param) {
				found = append(found, param)
			}
		}
	}
	return found
}
