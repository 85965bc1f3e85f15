package resolve

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// This file classes the names that lead to no declaration in the tree.

// judgeBeyond classes a member that a value can only have from outside the tree.
func (t *Target) judgeBeyond(receiver *value) Class {
	r, target := t.r, t.first()
	if target.ID == 0 && t.wasMember && receiver.is(foreign) && receiver.res.Why == presumed {
		return Possible
	}
	if !t.isMember() || target.ID == 0 {
		return Other
	}
	owner, rules := r.ownerOf(target), target.File.rules
	isWrapper := receiver.is(foreign) && len(receiver.args) > 0
	switch {
	case rules.Extensions && target.Decl().Owner != 0:
		return Possible // it may be in scope in a way that was not followed
	case rules.NeedsReceiver && (target.implementsBlock() || owner.Is(scopes.Interface) || isWrapper):
		return Possible // an interface may be implemented for any type, and a wrapper may pass calls on
	case !owner.isClass() || receiver.is(foreign) && lastPart(receiver.name) == owner.name() && receiver.res.Why == presumed:
		return Possible
	case receiver.is(instance) && receiver.def.InTree():
		if r.isSubtype(owner, receiver.def) != no {
			return Dispatch
		}
		if rules.Overloads || rules.NeedsReceiver {
			return Other
		}
		return Possible // it may be a mixin, or be given the member at run time
	}
	class := Other
	for _, super := range r.lineage(owner) {
		if r.sameClass(super, receiver) && !owner.Is(scopes.Embeds) {
			return Dispatch
		}
		if !rules.NeedsReceiver && (super == nil || !super.def.InTree() && (super.is(foreign) || receiver.is(foreign))) {
			class = Possible
		}
	}
	if receiver.is(foreign) && rules.Structural || isWrapper && (rules.ModuleValues || rules.Pointers) {
		return Possible
	}
	return class
}

// judgeOutside classes a name that an import takes from outside the tree.
func (t *Target) judgeOutside(outside *value) Class {
	target := t.first()
	switch {
	case target.ID == 0 && outside.res.Why == presumed:
		return Possible
	case target.ID == 0:
	case outside.res.Why == presumed && strings.HasPrefix(outside.name+".", t.outermostName()+"."):
		return Possible
	case target.implementsBlock() || target.File.rules.NeedsReceiver && target.parent().Is(scopes.Interface):
		return Possible
	case outside.res.Status == imports.External:
		// The path may lead back into the tree in a way that only the build knows.
		parts := strings.FieldsFunc(outside.name, func(r rune) bool { return strings.ContainsRune(`./:\`, r) })
		if slices.Contains(parts[:max(len(parts)-1, 0)], lang.KnownAs(target.File.Path)) {
			return Possible
		}
	}
	return Other
}

// outermostName returns the name of the top-level declaration that the target is, or is in.
func (t *Target) outermostName() string {
	d := t.first()
	for d.parent().ID != 0 {
		d = d.parent()
	}
	return d.name()
}

// judgeUnknown classes a reference that was not resolved, which its form may still rule out.
func (t *Target) judgeUnknown(f *File, id scopes.ExprID) Class {
	e, target := &f.Exprs[id], t.first()
	switch {
	case e.Op == scopes.Member && f.Exprs[e.X].Op == scopes.Self && !t.isMember() && !f.rules.OpenClasses:
		return Other
	case target.ID == 0:
	case e.Op == scopes.Key && target.kind() != scopes.Variable && target.kind() != scopes.Variant && !target.Is(scopes.Abstract):
		return Other
	case e.Op == scopes.Name && t.isMember() && !f.rules.ImplicitSelf && target.kind() != scopes.Variant && !t.isExported():
		return Other
	case e.Op != scopes.Member || t.isMember():
	case !f.rules.ModuleValues && t.r.isValue(f, e.X):
		return Other
	case f.rules.ExplicitExports || f.rules.OpenClasses:
	case f.Exprs[e.X].Op != scopes.Import && t.r.valueOf(f, e.X).defOf().isClass():
		return Other
	}
	return Possible
}

// isExported reports whether a member of a literal may be imported by its name.
func (t *Target) isExported() bool { return t.first().parent().Is(scopes.Literal) }

// isValue reports whether an expression is sure to be no module or type.
func (r *Resolver) isValue(f *File, id scopes.ExprID) bool {
	e := &f.Exprs[id]
	switch e.Op {
	case 0:
		return false
	case scopes.Name, scopes.Member:
		found := r.meaningsOf(f, id)
		return len(found) > 0 && found[0].Def.kind() >= scopes.Param || e.Op == scopes.Member && r.isValue(f, e.X)
	case scopes.Index, scopes.Step:
		return r.isValue(f, e.X)
	}
	return true
}
