package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// withExtensions adds to what a member expression means the extensions that are
// in scope and fit its receiver. A member hides them, unless it is a function
// that does not take the call's arguments.
func (r *Resolver) withExtensions(f *File, e *scopes.Expr, members []Meaning) []Meaning {
	if !f.rules.Extensions {
		return members
	}
	receiver := r.valueOf(f, e.X)
	hides := func(m Meaning) bool {
		call := &f.Exprs[e.Parent]
		if m.Def.kind() != scopes.Function || call.Op != scopes.Call || &f.Exprs[call.X] != e {
			return isFound(m)
		}
		return r.takes(functionOf(m.Def, m.env), siteOf(f, e.Parent))
	}
	if slices.ContainsFunc(members, hides) {
		return members
	}
	var found []Meaning
	for _, m := range r.extensionsInScope(f, e) {
		owner := r.typeOf(m.Def.File, m.Def.Decl().Owner)
		if receiver == nil && !owner.is(parameter) {
			return merge(members, unknownMeaning) // it may as well be a member
		}
		if r.fitOf(receiver, owner, m.Def.File).certainty != no || receiver.is(static) {
			m.env = r.unify(owner, receiver, nil, false)
			found = append(found, m)
		}
	}
	if len(found) == 0 {
		return members
	}
	return prefer(found, func(m Meaning) bool { return r.sameClass(receiver, r.typeOf(m.Def.File, m.Def.Decl().Owner)) })
}

// extensionsInScope returns those of a reference's name in the innermost scope
// that has any. Other things of that name do not hide them.
func (r *Resolver) extensionsInScope(f *File, e *scopes.Expr) []Meaning {
	owned := func(found []Meaning) []Meaning {
		return slices.DeleteFunc(slices.Clone(found), func(m Meaning) bool { return m.Def.Decl().Owner == 0 })
	}
	found := owned(r.lookup(f, e.Scope, e.Name, e.At, scopes.Anything))
	if len(found) > 0 && found[0].Def.Decl().Scope != 0 {
		return found
	}
	found = merge(found, owned(r.explicit(f, 0, e.Name, anywhere, scopes.Anything)))
	found = merge(found, owned(r.inOwnPackage(f, e.Name, scopes.Anything)))
	found = merge(found, owned(r.throughWildcards(f, 0, e.Name, scopes.Anything)))
	return merge(found, owned(r.inPrelude(f, e.Name, scopes.Anything)))
}

// receiverOfLambda returns what self is in a lambda whose type gives it a receiver, as that of apply does.
func (r *Resolver) receiverOfLambda(fn Def) (receiver *value, ok bool) {
	if !fn.Is(scopes.Lambda) || !fn.File.rules.Extensions {
		return nil, false
	}
	wanted := r.contextualSignature(fn)
	if wanted == nil || wanted.def.Decl().Owner == 0 {
		return nil, false
	}
	return r.substitute(r.typeOf(wanted.def.File, wanted.def.Decl().Owner), wanted.env), true
}

// withReceivers corrects what the scopes say that a bare name means. The members
// of a lambda's receiver hide all but locals, and an extension takes self as its receiver.
func (r *Resolver) withReceivers(f *File, id scopes.ExprID, found []Meaning) []Meaning {
	e := &f.Exprs[id]
	if !f.rules.Extensions || e.Only == scopes.Types || len(found) > 0 && isInBody(found[0].Def) {
		return found
	}
	for scope := e.Scope; scope != 0 && !f.opener(scope).isClass(); scope = f.Scopes[scope].Parent {
		receiver, ok := r.receiverOfLambda(f.opener(scope))
		if !ok {
			continue
		}
		members := r.implicitMember(receiver, e.Name, e.Only)
		if len(members) > 0 {
			return members
		}
		isMethod := len(found) > 0 && found[0].Def.parent().isClass() && found[0].Def.kind() == scopes.Function
		if isMethod && !receiver.defOf().InTree() {
			return unknownMeaning // the receiver may have one of that name too
		}
	}
	found = slices.Clone(found)
	for i, m := range found {
		if m.Def.Decl().Owner != 0 && m.env == nil {
			found[i].env = r.unify(r.typeOf(m.Def.File, m.Def.Decl().Owner), r.valueOfSelf(f, e.Scope), nil, false)
		}
	}
	return found
}

// isInBody reports whether d is declared neither at the top of a file nor as a member.
func isInBody(d Def) bool { return d.Decl().Scope != 0 && !d.parent().isClass() }
