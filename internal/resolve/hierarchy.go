package resolve

import (
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// Same reports whether two declarations declare one thing, as a prototype and
// its definition do, or the variants of a function for two platforms.
func (r *Resolver) Same(a, b Def) bool {
	switch {
	case a == b:
		return a.ID != 0
	case a.ID == 0 || b.ID == 0 || a.File.rules != b.File.rules:
		return false
	case a.File == b.File && a.Decl().Value != 0 && a.Decl().Value == b.Decl().Value:
		return a.File.Exprs[a.Decl().Value].Op == scopes.Declared // two names of one function
	case a.name() != b.name() || a.name() == "" || !a.InTree() || !b.InTree() || !r.samePlace(a, b):
		return false
	}
	rules := a.File.rules
	isFunction := a.kind() == scopes.Function
	switch {
	case isFunction != (b.kind() == scopes.Function):
		return rules.ModuleValues && !rules.OpenClasses && a.kind() >= scopes.Function && b.kind() >= scopes.Function
	case !isFunction:
		mayMerge := a.isClass() == b.isClass() || rules.Pointers || rules.ExplicitExports
		return mayMerge && (a.kind() == scopes.Macro) == (b.kind() == scopes.Macro)
	case !a.File.hasOverloads() || !b.File.hasOverloads():
		return a.Is(scopes.Static) == b.Is(scopes.Static) || rules.Pointers
	}
	return rules.Pointers && r.sameParameters(functionOf(a, nil), functionOf(b, nil))
}

// samePlace reports whether two declarations are in one scope, class, package or namespace.
func (r *Resolver) samePlace(a, b Def) bool {
	f, rules := a.File, a.File.rules
	if a.File == b.File && a.Decl().Scope == b.Decl().Scope && a.Decl().Owner == 0 && b.Decl().Owner == 0 {
		return !a.Is(scopes.Ordered)
	}
	switch rules.Reach {
	case lang.OwnFile:
		isInherent := !a.implementsBlock() && !b.implementsBlock()
		return isInherent && r.ownerOf(a).ID != 0 && r.ownerOf(a) == r.ownerOf(b)
	case lang.Package:
		beside := path.Dir(f.Path) == path.Dir(b.File.Path) && f.facts.Package == b.File.facts.Package
		sameOwner := spelling(f, a.Decl().Owner) == spelling(b.File, b.Decl().Owner)
		return beside && a.Decl().Scope == 0 && b.Decl().Scope == 0 && sameOwner
	}
	within := r.pathOf(a)
	if within != r.pathOf(b) || slices.Contains([]byte(within), local[0]) {
		return false
	}
	if a.File == b.File || rules.OpenClasses {
		return true
	}
	// Two files may each define a name of their own.
	if !a.Is(scopes.Prototype) && !b.Is(scopes.Prototype) {
		return false
	}
	if b.Is(scopes.Prototype) {
		a, b = b, a
	}
	isVisible := r.Includes(b.File.Path, a.File.Path)
	return isVisible || !a.Is(scopes.Private) && !b.Is(scopes.Private) && !r.hasOtherPrototype(b, a)
}

// hasOtherPrototype reports whether a definition has a header of its own, which makes one in another header a namesake.
func (r *Resolver) hasOtherPrototype(definition, prototype Def) bool {
	if lang.Stem(prototype.File.Path) == lang.Stem(definition.File.Path) || len(r.includers(prototype)) == 0 {
		return false
	}
	visible := r.global(definition.File, r.pathOf(definition), definition.name(), scopes.Anything)
	return slices.ContainsFunc(visible, func(m Meaning) bool {
		return m.Def.Is(scopes.Prototype) && m.Def.File != definition.File
	})
}

// includers returns the definitions of what a prototype declares, in the files that include it.
func (r *Resolver) includers(prototype Def) []Def {
	var found []Def
	f, name := prototype.File, prototype.name()
	for other := range r.declaringAnywhere(f, name) {
		for _, id := range other.Named(name) {
			d := Def{other, id}
			if d.kind() == prototype.kind() && !d.Is(scopes.Prototype) && other != f && r.Includes(other.Path, f.Path) {
				found = append(found, d)
			}
		}
	}
	return found
}

// supertypes returns all the supertypes of an instance, in the order in which members are looked for.
func (r *Resolver) supertypes(v *value) []*value {
	all := r.lineage(v.def)
	if len(all) == 0 {
		return nil
	}
	e := r.envOf(v)
	supers := make([]*value, len(all))
	for i, super := range all {
		supers[i] = r.substitute(super, e)
	}
	return supers
}

// lineage returns all the supertypes of a class, in terms of its own type
// parameters. Each comes after all that extend it.
func (r *Resolver) lineage(class Def) []*value {
	if !class.isClass() {
		return nil
	}
	return r.lineages.get(r, class, func() []*value {
		direct := r.directSupertypes(class)
		var all []*value
		if class.Is(scopes.Embeds) {
			all = slices.Clone(direct) // the shallowest member wins
		}
		for _, super := range direct {
			if !class.Is(scopes.Embeds) {
				all = append(all, super)
			}
			if super.is(instance) {
				all = append(all, r.supertypes(super)...)
			}
		}
		if !class.Is(scopes.Embeds) {
			slices.Reverse(all)
		}
		var kept []*value
		for _, super := range all {
			repeats := func(other *value) bool { return other == super || r.sameClass(other, super) }
			if !slices.ContainsFunc(kept, repeats) && (super == nil || super.def != class) {
				kept = append(kept, super)
			}
		}
		if !class.Is(scopes.Embeds) {
			slices.Reverse(kept)
		}
		return kept
	})
}

func (r *Resolver) directSupertypes(class Def) []*value {
	var supers []*value
	if class.kind() == scopes.Variant {
		supers = append(supers, r.generic(class.parent()))
	}
	for _, part := range r.partsOf(class) {
		for _, written := range part.Decl().Supers {
			t := r.typeOf(part.File, written)
			if t.is(intersection) || t.is(union) {
				supers = append(supers, t.args...)
			} else {
				supers = append(supers, t)
			}
		}
	}
	if class.File.rules.LastSuperFirst {
		slices.Reverse(supers)
		// An interface hides nothing.
		slices.SortStableFunc(supers, func(a, b *value) int { return interfaceRank(a) - interfaceRank(b) })
	}
	for _, extension := range r.extensionsOf(class, true) {
		for _, written := range extension.Decl().Supers {
			supers = append(supers, r.implemented(extension, written, class))
		}
	}
	return supers
}

func interfaceRank(t *value) int {
	if t.is(instance) && t.def.Is(scopes.Interface) {
		return 1
	}
	return 0
}

// partsOf returns the declarations that together make a class.
func (r *Resolver) partsOf(class Def) []Def {
	parts := partsInFile(class)
	if class.File.rules.OpenClasses && class.InTree() && class.name() != "" {
		for _, m := range r.global(class.File, r.pathOf(class), class.name(), scopes.Types) {
			if m.Def.File != class.File {
				parts = append(parts, m.Def)
			}
		}
	}
	return parts
}

// implemented returns the interface that an extension gives a class, with the
// types that the extension's own members choose for it.
func (r *Resolver) implemented(extension Def, written scopes.ExprID, class Def) *value {
	f := extension.File
	t := r.typeOf(f, written)
	if !t.is(instance) {
		return t
	}
	params := r.typeParams(t.def)
	args := make([]*value, len(params))
	copy(args, t.args)
	for i, param := range params {
		chosen := membersIn(extension, param.name(), scopes.Types, nil)
		if len(chosen) > 0 {
			args[i] = r.applyType(chosen[0], nil)
		}
	}
	return r.substitute(instanceOf(t.def, args...), r.envOfExtension(extension, r.generic(class)))
}

// isSubtype says whether an instance of one class is one of another too.
func (r *Resolver) isSubtype(sub, super Def) certainty {
	if !sub.isClass() || !super.isClass() {
		return no
	}
	if r.Same(sub, super) {
		return yes
	}
	isStructural := super.Is(scopes.Structural)
	if r.viewAs(r.generic(sub), super) != nil && (!sub.Is(scopes.Embeds) || sub.Is(scopes.Literal)) || r.isRoot(super) {
		return yes
	}
	if sub.Is(scopes.Literal) {
		for _, wanted := range r.expected(sub.File, sub.Decl().Expr).parts() {
			if r.viewAs(wanted, super) != nil {
				return yes
			}
		}
	}
	if isStructural {
		return r.conforms(sub, super)
	}
	return no
}

// parts returns the choices of a union and the parts of an intersection, or else the value alone.
func (v *value) parts() []*value {
	if !v.is(union) && !v.is(intersection) {
		return []*value{v}
	}
	var all []*value
	for _, arg := range v.args {
		all = append(all, arg.parts()...)
	}
	return all
}

// requirements returns the members that an interface asks for, and whether those are all.
func (r *Resolver) requirements(iface Def) (members []Meaning, complete bool) {
	complete = true
	whole := r.generic(iface)
	for _, class := range append([]*value{whole}, r.supertypes(whole)...) {
		if !class.is(instance) || !class.def.Is(scopes.Interface) {
			complete = complete && class.is(instance) && class.def.File.isPrelude && !iface.File.rules.ExactSignatures
			continue
		}
		for member := range class.def.members() {
			isValue := member.kind() == scopes.Function || member.kind() == scopes.Variable
			if isValue && member.name() != "" && !member.Is(scopes.Optional|scopes.Implicit) && !scopes.IsRole(member.name()) {
				members = append(members, Meaning{Def: member, env: r.envOf(class)})
			}
		}
	}
	return members, complete
}

// conforms says whether a class has all that an interface asks for.
func (r *Resolver) conforms(class, iface Def) certainty {
	return r.conformance.get(r, [2]Def{class, iface}, func() certainty {
		wanted, complete := r.requirements(iface)
		verdict := yes
		if !complete {
			verdict = maybe
		}
		self := r.generic(class)
		for _, m := range wanted {
			verdict = min(verdict, r.meets(self, m))
			if verdict == no {
				break
			}
		}
		return verdict
	})
}

func (r *Resolver) meets(self *value, wanted Meaning) certainty {
	found := r.member(self, wanted.Def.name(), scopes.Anything)
	switch {
	case len(found) == 0, found[0].Def.ID == 0 && r.hasOnlyKnownMembers(self):
		return no
	case found[0].Def.ID == 0:
		return maybe
	case !self.def.File.rules.ExactSignatures:
		return yes
	case found[0].Def.kind() != scopes.Function || !visibleFrom(wanted.Def, found[0].Def):
		return no
	case r.sameSignature(functionOf(found[0].Def, found[0].env), functionOf(wanted.Def, wanted.env)) == no:
		return no
	}
	return yes
}

// hasOnlyKnownMembers reports whether a Go type has no members but those that are declared in the tree or the prelude.
func (r *Resolver) hasOnlyKnownMembers(class *value) bool {
	mayHide := func(super *value) bool { return !super.is(instance) || super.def.mayLackMembers() }
	return class.def.File.rules.ExactSignatures && !slices.ContainsFunc(r.supertypes(class), mayHide)
}

// visibleFrom reports whether a member that is private to its package can be met by another.
func visibleFrom(member, other Def) bool {
	return !member.Is(scopes.Private) || path.Dir(member.File.Path) == path.Dir(other.File.Path)
}

// overrides says whether calling one member may run another.
func (r *Resolver) overrides(sub, super Def) certainty {
	isKin := sub.File.facts.Family() == super.File.facts.Family()
	if !isKin || sub.name() != super.name() || sub.name() == scopes.RoleConstructor {
		return no
	}
	rules := sub.File.rules
	if !rules.ModuleValues && (sub.kind() == scopes.Function) != (super.kind() == scopes.Function) && !sub.Is(scopes.Getter) {
		return no
	}
	isHiddenField := super.kind() != scopes.Function && !super.File.rules.OverridesFields
	if rules.Overloads && (super.Is(scopes.Static|scopes.Private) || isHiddenField) {
		return no
	}
	lower, upper := r.ownerOf(sub), r.ownerOf(super)
	block := sub.parent()
	if block.kind() == scopes.Extension && rules.NeedsReceiver {
		// Only the block that names an interface implements its members.
		for _, t := range r.typesOf(block.File, block.Decl().Supers) {
			if t.is(instance) && r.Same(t.def, upper) {
				return yes
			}
		}
		return no
	}
	if r.Same(lower, upper) {
		return no
	}
	verdict := r.isSubtype(lower, upper)
	if verdict == no && rules.Structural && upper.Is(scopes.Interface) && !upper.Is(scopes.Structural) && lower.isClass() {
		verdict = min(r.conforms(lower, upper), maybe)
	}
	if verdict == no || !rules.Overloads || sub.kind() != scopes.Function {
		return verdict
	}
	inherited := functionOf(super, nil)
	seen := r.viewAs(r.generic(lower), upper)
	if seen != nil {
		inherited.env = r.envOf(seen)
	}
	if !r.sameParameters(functionOf(sub, nil), inherited) {
		return no
	}
	return verdict
}
