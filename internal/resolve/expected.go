package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// expected returns the type that the place of an expression asks for. That is
// how a lambda's parameters, and a literal with no type, come by theirs.
func (r *Resolver) expected(f *File, id scopes.ExprID) *value {
	if id == 0 || !r.enter() {
		return nil
	}
	defer r.leave()
	e := &f.Exprs[id]
	if e.Parent == 0 {
		return r.expectedOfDecl(Def{f, e.Context})
	}
	parent := &f.Exprs[e.Parent]
	args := f.List(parent.Args)
	switch parent.Op {
	case scopes.Call, scopes.New:
		if parent.X != id {
			return r.expectedOfArgument(f, e.Parent, id)
		}
	case scopes.Key:
		found := r.meaningsOf(f, e.Parent)
		if len(found) > 0 && found[0].Def.parent().isClass() && f.Exprs[parent.Parent].Op != 0 {
			return r.valueOfMeanings(found)
		}
		return r.expected(f, e.Parent)
	case scopes.Cast:
		return r.typeOf(f, args[0])
	case scopes.Assign:
		if parent.X == id {
			return r.valueOf(f, args[0])
		}
	case scopes.Spread:
		whole := &f.Exprs[parent.Parent]
		if whole.Op == scopes.New && f.rules.NeedsReceiver {
			return r.typeOf(f, whole.X) // it gives the rest of the fields
		}
	case scopes.Either:
		return r.expected(f, e.Parent)
	case scopes.Builtin, scopes.Tuple:
		whole := r.expected(f, e.Parent)
		if whole.is(tuple) {
			return whole.arg(slices.Index(args, id))
		}
		return r.step(whole, scopes.RoleElement)
	}
	return nil
}

// expectedOfDecl returns the type of a variable's value, or of what a function returns.
func (r *Resolver) expectedOfDecl(d Def) *value {
	if d.ID == 0 {
		return nil
	}
	written := r.typeOf(d.File, d.Decl().Type)
	if d.kind() != scopes.Function {
		if written == nil {
			return r.expectedOfMember(d)
		}
		return written
	}
	if written == nil {
		wanted := r.contextualSignature(d)
		if wanted != nil && wanted.def.Decl().Type != 0 {
			written = r.substitute(r.resultOf(wanted.def), wanted.env)
		}
	}
	return r.step(written, scopes.RoleAwait)
}

// expectedOfMember returns the type that a member of a literal has in the type expected of the literal.
func (r *Resolver) expectedOfMember(d Def) *value {
	literal := d.parent()
	if !literal.Is(scopes.Literal) {
		return nil
	}
	whole := r.expected(d.File, literal.Decl().Expr)
	if whole == nil {
		return nil
	}
	found := r.implicitMember(whole, d.name(), scopes.Anything)
	found = slices.DeleteFunc(found, func(m Meaning) bool { return m.Def == d })
	if len(found) == 0 {
		return r.step(whole, scopes.RoleIndex)
	}
	return r.valueOfMeanings(found)
}

func (r *Resolver) expectedOfArgument(f *File, call, arg scopes.ExprID) *value {
	e, s := &f.Exprs[call], siteOf(f, call)
	callee := r.valueOf(f, e.X)
	if e.Op == scopes.New {
		made := r.typeOf(f, e.X)
		if e.X == 0 {
			made = r.valueOf(f, call)
		}
		if made.is(instance) && len(s.typeArgs) > 0 {
			made = instanceOf(made.def, r.typesOf(f, s.typeArgs)...)
		}
		callee = staticOf(made)
		if len(r.callables(callee)) == 0 {
			return r.step(made, scopes.RoleElement) // a part of a literal
		}
	}
	chosen, _ := r.choose(r.callables(callee), s)
	for _, fn := range chosen {
		for param, id := range r.pairs(fn, s) {
			if id == arg && param != nil {
				return r.substitute(param, r.withExpectedResult(fn, r.inferWithout(fn, s, arg), f, call))
			}
		}
	}
	return nil
}

// inferWithout infers a call's type arguments from all its arguments but one.
func (r *Resolver) inferWithout(fn *value, s site, arg scopes.ExprID) env {
	s.args = slices.Clone(s.args)
	s.args[slices.Index(s.args, arg)] = 0
	return r.infer(fn, s, true)
}

// withExpectedResult adds the type arguments that only the place of a call gives.
func (r *Resolver) withExpectedResult(fn *value, e env, f *File, call scopes.ExprID) env {
	if fn.def.Decl().Type == 0 {
		return e
	}
	result := r.resultOf(fn.def)
	if !result.is(instance) || !r.substitute(result, e).isOpen() || result.self {
		return e
	}
	return r.unify(result, r.expected(f, call), e, true)
}

// contextualSignature returns the function type that is expected of a function, or nil.
func (r *Resolver) contextualSignature(fn Def) *value {
	return r.signatures.get(r, fn, func() *value {
		wanted := r.expected(fn.File, fn.Decl().Expr)
		if wanted == nil {
			wanted = r.expectedOfMember(fn)
		}
		for _, choice := range wanted.choices() {
			signature := r.signatureOf(choice)
			if signature != nil && signature.def != fn {
				return signature
			}
		}
		return nil
	})
}

// contextualParam returns the type that a parameter has from where its function is written.
func (r *Resolver) contextualParam(param Def) *value {
	fn := param.parent()
	wanted := r.contextualSignature(fn)
	if wanted == nil {
		return nil
	}
	place := slices.Index(r.paramsOf(functionOf(fn, nil)), param)
	if place < 0 || param.Is(scopes.Variadic) {
		return nil
	}
	return r.substitute(r.paramType(r.paramsOf(wanted), place), wanted.env)
}
