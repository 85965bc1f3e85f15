package resolve

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// roleAny is the member that stands for every name, as in a record of strings.
const roleAny = "_any_"

// member returns what a name means after a value and a dot.
func (r *Resolver) member(v *value, name string, only scopes.Only) []Meaning {
	if !r.enter() {
		return unknownMeaning
	}
	defer r.leave()
	switch v.kindOf() {
	case nothing:
		return nil
	case union:
		var found []Meaning
		for _, choice := range v.args {
			found = merge(found, r.member(choice, name, only))
		}
		return found
	case intersection:
		return r.memberOfAny(v.args, nil, name, only)
	case parameter:
		bounds := r.boundsOf(v.def)
		if len(bounds) == 0 && v.def.InTree() && v.def.File.rules.Overloads && !v.def.File.rules.Pointers {
			bounds = append(bounds, r.builtin(v.def.File, rootClass))
		}
		return r.memberOfAny(bounds, v, name, only)
	case lookup:
		return r.member(r.step(v.args[0], scopes.RoleIndex), name, only)
	case condition:
		return r.member(either(v.args[2:]...), name, only)
	case module:
		return r.moduleMember(v, name, only)
	case prefix:
		return r.extendPath(v, name)
	case namespace:
		return r.namespaceMember(v, name, only)
	case foreign:
		return []Meaning{{beyond: v}}
	case tuple:
		if i, err := strconv.Atoi(name); err == nil {
			return []Meaning{{value: v.arg(i)}}
		}
		return r.member(r.asSequence(v), name, only)
	case static:
		return r.staticMember(v.args[0], name, only)
	case function:
		found := r.ownMembers(instanceOf(v.def), name, only)
		if len(found) > 0 {
			return found
		}
		decorated := r.decorated(v.def)
		if decorated.is(instance) && decorated.def.InTree() && !scopes.IsRole(name) {
			return r.member(decorated, name, only)
		}
	case instance:
		return r.instanceMember(v, name, only, false)
	}
	return unknownMeaning
}

// decorated returns what the outermost decorator of a function makes of it.
func (r *Resolver) decorated(fn Def) *value {
	return r.apply(r.valueOf(fn.File, fn.Decl().Value), site{})
}

// memberOfAny returns the member of the first type that has it. self, if set,
// is the type parameter that the types are the bounds of.
func (r *Resolver) memberOfAny(types []*value, self *value, name string, only scopes.Only) []Meaning {
	var rest []Meaning
	for _, t := range types {
		found := r.member(t, name, only)
		if !slices.ContainsFunc(found, isFound) {
			rest = merge(rest, found)
			continue
		}
		if self == nil {
			return found
		}
		found = slices.Clone(found)
		for i := range found {
			found[i].env = append(env{{Def{}, self}}, found[i].env...)
		}
		return found
	}
	if len(rest) == 0 {
		return unknownMeaning
	}
	return rest
}

func (r *Resolver) boundsOf(param Def) []*value {
	var bounds []*value
	for _, super := range param.Decl().Supers {
		t := r.typeOf(param.File, super)
		if !t.is(parameter) || t.def != param {
			bounds = append(bounds, t)
		}
	}
	return bounds
}

// asSequence returns a tuple as a list of any of its items.
func (r *Resolver) asSequence(t *value) *value {
	if t.from == nil {
		return nil
	}
	return r.builtin(t.from, t.from.rules.Sequence, either(t.args...))
}

func (r *Resolver) namespaceMember(v *value, name string, only scopes.Only) []Meaning {
	f, inner := v.def.File, v.def.Decl().Inner
	found := r.offered(f, inner, name, anywhere, only)
	switch {
	case len(found) > 0:
		return found
	case f.isPrelude:
		return []Meaning{{beyond: v}}
	case f.rules.Reach >= lang.Included && v.from != nil:
		found := r.global(v.from, r.pathOfScope(f, inner), name, only)
		if len(found) > 0 {
			return found
		}
		// The tree may have added to a standard namespace.
		standard := r.inPrelude(f, v.def.name(), scopes.Types)
		if len(standard) > 0 {
			return r.member(r.valueOfMeaning(standard[0]), name, only)
		}
		return r.anywhereInProgram(v.from, []string{r.pathOfScope(f, inner)}, name, only)
	case f.rules.Separator != "" && name == "super":
		return r.resolveSpelled(f, inner, name)
	}
	return nil
}

func (r *Resolver) staticMember(t *value, name string, only scopes.Only) []Meaning {
	var found []Meaning
	switch t.kindOf() {
	case instance:
		found = r.instanceMember(t, name, only, true)
	case foreign:
		if len(t.args) > 0 && t.from.rules.Pointers {
			return unknownMeaning // it may be one of the arguments
		}
		return r.outsideMember(&value{kind: module, res: t.res, name: t.name, from: t.from}, name, only)
	default:
		found = r.member(t, name, only)
	}
	found = slices.Clone(found)
	for i := range found {
		found[i].unbound = !found[i].Def.Is(scopes.Static)
	}
	return found
}

// instanceMember finds a member in a class, its supertypes, what it points to, and the root of all classes.
func (r *Resolver) instanceMember(v *value, name string, only scopes.Only, isStatic bool) []Meaning {
	f := v.def.File
	found, beyond := r.inheritedMember(v, name, only, isStatic)
	if len(found) == 0 && name != scopes.RoleDeref && name != roleAny && name != scopes.RoleConstructor {
		target, _ := r.inheritedMember(v, scopes.RoleDeref, scopes.Anything, false)
		if len(target) > 0 && !isStatic {
			return r.member(r.valueOfMeanings(target), name, only)
		}
		root := r.builtin(f, rootClass)
		if root.is(instance) {
			found, _ = r.inheritedMember(root, name, only, isStatic)
		}
		if len(found) == 0 && !scopes.IsRole(name) {
			found, _ = r.inheritedMember(v, roleAny, scopes.Anything, false)
		}
	}
	if len(found) == 0 {
		return beyond
	}
	for i := range found {
		found[i].env = append(env{{Def{}, v}}, found[i].env...)
	}
	return found
}

// inheritedMember finds a member in a class and its supertypes. If there is
// none, beyond says what is known of the supertypes that are not in the tree.
func (r *Resolver) inheritedMember(v *value, name string, only scopes.Only, isStatic bool) (found, beyond []Meaning) {
	rules := v.def.File.rules
	pick := func(class *value) []Meaning {
		own := r.ownMembers(class, name, only)
		if rules.NeedsReceiver && !isStatic && only == scopes.Functions {
			own = slices.DeleteFunc(own, func(m Meaning) bool { return !hasReceiver(m.Def) })
		}
		if !rules.Overloads {
			own = prefer(own, func(m Meaning) bool { return m.Def.Is(scopes.Static) == isStatic })
		}
		return likeliest(own, only)
	}
	found = pick(v)
	if isSettled(found, rules) || name == scopes.RoleConstructor && rules.Overloads {
		return found, nil
	}
	if v.def.File.isPrelude {
		beyond = []Meaning{{beyond: v}}
	}
	for i, super := range r.supertypes(v) {
		switch {
		case super.is(foreign) || super.is(instance) && super.def.File.isPrelude && !v.def.File.rules.NeedsReceiver:
			beyond = merge(beyond, []Meaning{{beyond: v}})
		case !super.is(instance) && !super.is(function):
			beyond = merge(beyond, unknownMeaning)
		}
		if super.is(instance) {
			inherited := pick(super)
			if i == 0 && v.def.Is(scopes.Defined) {
				inherited = slices.DeleteFunc(slices.Clone(inherited), func(m Meaning) bool { return m.Def.Decl().Owner != 0 })
			}
			found = r.inherit(found, inherited, rules)
		}
		if isSettled(found, rules) {
			break
		}
	}
	return found, beyond
}

// isSettled reports whether no supertype can change what was found.
func isSettled(found []Meaning, rules *lang.Naming) bool {
	if len(found) == 0 {
		return false
	}
	d := found[0].Def
	return !d.Is(scopes.Implicit) && (d.kind() != scopes.Function || !collectsOverloads(rules))
}

// collectsOverloads reports whether a class has the overloads of its supertypes beside its own.
func collectsOverloads(rules *lang.Naming) bool {
	return rules.Overloads && rules.Reach == lang.Package
}

// inherit adds a supertype's members to those that were found below it.
func (r *Resolver) inherit(found, inherited []Meaning, rules *lang.Naming) []Meaning {
	switch {
	case len(found) == 0:
		return inherited
	case len(inherited) == 0:
		return found
	case found[0].Def.Is(scopes.Implicit) && slices.ContainsFunc(inherited, isGetter):
		return inherited // it was only assigned to
	case found[0].Def.Is(scopes.Implicit) && inherited[0].Def.kind() != scopes.Function:
		return merge(inherited, found) // it is the same field, with another value
	case !collectsOverloads(rules):
		return found
	}
	below := found
	for _, m := range inherited {
		overrides := func(own Meaning) bool {
			return r.sameParameters(functionOf(own.Def, own.env), functionOf(m.Def, m.env))
		}
		if m.Def.InTree() && !m.Def.Is(scopes.Private) && !slices.ContainsFunc(below, overrides) {
			found = append(found, m)
		}
	}
	return found
}

func hasReceiver(fn Def) bool {
	params := fn.Decl().Params
	return len(params) > 0 && fn.File.Decls[params[0]].Is(scopes.Receiver)
}

// ownMembers returns the members of a class that it does not inherit.
func (r *Resolver) ownMembers(v *value, name string, only scopes.Only) []Meaning {
	class := v.def
	f, e := class.File, r.envOf(v)
	var found []Meaning
	if class.isClass() {
		for _, part := range partsInFile(class) {
			found = append(found, membersIn(part, name, only, e)...)
		}
	}
	for i, m := range found {
		if m.Def.isClass() && m.Def.Is(scopes.Prototype) {
			found[i].Def = r.definitionOfClass(m.Def)
		}
	}
	if len(found) == 0 && f.rules.OpenClasses && class.InTree() && !scopes.IsRole(name) {
		found = r.global(f, joinPath(r.pathOf(class), class.name()), name, only)
	}
	if len(found) == 0 && class.name() != "" {
		found = r.attachedMembers(v, name, only)
	}
	for _, extension := range r.extensionsOf(class, len(found) == 0) {
		found = append(found, membersIn(extension, name, only, r.envOfExtension(extension, v))...)
	}
	// Assignments to a field matter only if nothing else says what it holds.
	isWritten := func(m Meaning) bool { return m.Def.Decl().Type != 0 || m.Def.kind() == scopes.Function }
	if slices.ContainsFunc(found, isWritten) && !f.rules.ClassBodyNames {
		found = prefer(found, isWritten)
	}
	return prefer(found, func(m Meaning) bool { return !m.Def.implementsBlock() })
}

// definitionOfClass returns the one class that a forward declaration stands for, or else itself.
func (r *Resolver) definitionOfClass(prototype Def) Def {
	return cmp.Or(r.forwards.get(r, prototype, func() Def {
		found := r.definitionsOf(prototype)
		if len(found) == 1 {
			return found[0]
		}
		return Def{}
	}), prototype)
}

// implementsBlock reports whether d is in a block that makes a class implement an interface.
func (d Def) implementsBlock() bool {
	return d.ID != 0 && d.parent().kind() == scopes.Extension && len(d.parent().Decl().Supers) > 0
}

// partsInFile returns a class, and the others of its name in its scope that merge with it.
func partsInFile(class Def) []Def {
	parts, f := []Def{class}, class.File
	if class.name() == "" || !class.Is(scopes.Interface) && !f.rules.OpenClasses && !f.rules.ExplicitExports {
		return parts
	}
	for _, id := range f.declaredIn(class.Decl().Scope, class.name()) {
		other := Def{f, id}
		if other != class && (other.isClass() || other.kind() == scopes.Module) {
			parts = append(parts, other)
		}
	}
	return parts
}

func membersIn(block Def, name string, only scopes.Only, e env) []Meaning {
	var found []Meaning
	for _, id := range block.File.declaredIn(block.Decl().Inner, name) {
		d := &block.File.Decls[id]
		isParameter := d.Kind == scopes.Param || d.Kind == scopes.TypeParam && !d.Is(scopes.Abstract)
		if !isParameter && admits(only, d) && (d.Kind != scopes.Alias || !d.Is(scopes.Unpacked)) {
			found = append(found, Meaning{Def: Def{block.File, id}, env: e})
		}
	}
	return found
}

// members yields the declarations in the scope that d opens.
func (d Def) members() iter.Seq[Def] {
	return func(yield func(Def) bool) {
		f, inner := d.File, d.Decl().Inner
		for id := d.ID + 1; int(id) < len(f.Decls) && f.Decls[id].At < f.Scopes[inner].End; id++ {
			if f.Decls[id].Scope == inner && !yield(Def{f, id}) {
				return
			}
		}
	}
}
