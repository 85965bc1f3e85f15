package resolve

import (
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A Meaning is one thing that a name may stand for: a declaration, or else a
// module, something outside the tree, or something unknown.
type Meaning struct {
	Def Def
	// Via is the first of the imports and exports that led here.
	Via *Step

	value *value // if there is no Def
	// env and unbound are those of the value of a member.
	env     env
	unbound bool
	// beyond is the value that was found to lack the member, which must then
	// come from outside the tree.
	beyond *value
}

// unknownMeaning says that a name may mean anything. No meaning at all says
// only that it was not found.
var unknownMeaning = []Meaning{{}}

func (m Meaning) isUnknown() bool { return m.Def.ID == 0 && m.value == nil && m.beyond == nil }

func isFound(m Meaning) bool { return m.Def.ID != 0 || m.value != nil }

// onlyDeclared returns those of some meanings that are declarations.
func onlyDeclared(found []Meaning) []Meaning {
	return slices.DeleteFunc(slices.Clone(found), func(m Meaning) bool { return m.Def.ID == 0 })
}

// anywhere is the offset of a use that sees all of a scope.
const anywhere = math.MaxInt32

// admits reports whether a reference with a restriction can mean a declaration.
func admits(only scopes.Only, d *scopes.Decl) bool {
	switch {
	case only == scopes.Labels || d.Kind > scopes.Macro:
		return false
	case d.Kind == scopes.Macro:
		return only == scopes.Macros || only == anyNamespace || d.Is(scopes.Hoisted)
	case only == scopes.Macros:
		return false
	case only == scopes.Types:
		return d.Kind != scopes.Function && d.Kind < scopes.Param
	case only == scopes.Functions:
		return d.Kind == scopes.Function || d.Is(scopes.Getter)
	case only == scopes.NoFunctions:
		return d.Kind != scopes.Function
	}
	return true
}

// prefer keeps the meanings that pass a test, unless none does.
func prefer(found []Meaning, test func(Meaning) bool) []Meaning {
	if len(found) < 2 || !slices.ContainsFunc(found, test) {
		return found
	}
	return slices.DeleteFunc(slices.Clone(found), func(m Meaning) bool { return !test(m) })
}

// likeliest settles a name that is declared in several ways in one place.
func likeliest(found []Meaning, only scopes.Only) []Meaning {
	switch only {
	case scopes.Types, anyNamespace:
		return found
	case scopes.FunctionsFirst:
		return prefer(found, func(m Meaning) bool { return m.Def.kind() == scopes.Function })
	}
	found = prefer(found, func(m Meaning) bool { return m.Def.kind() != scopes.Alias && !m.Def.Is(scopes.Interface) })
	return prefer(found, func(m Meaning) bool { return m.Def.ID != 0 || m.value.is(alternative) })
}

// lookup returns what a bare name means at an offset of a scope.
func (r *Resolver) lookup(f *File, scope scopes.ScopeID, name string, at int32, only scopes.Only) []Meaning {
	// Without an implicit self, a class's names are seen only from its own body.
	inBody := true
	var namespaces []string
	for ; scope != 0; scope = f.Scopes[scope].Parent {
		opener := f.opener(scope)
		var found []Meaning
		switch opener.kind() {
		case scopes.Class, scopes.Variant, scopes.Extension:
			found = r.inClass(opener, name, at, only, inBody)
		case scopes.Module:
			if f.rules.Reach == lang.Included {
				namespaces = append(namespaces, r.pathOfScope(f, scope))
			}
			found = r.offered(f, scope, name, at, only)
		default:
			found = r.offered(f, scope, name, at, only)
			if len(found) == 0 && f.rules.ImplicitSelf && opener.isPastOwner(at) {
				found = r.implicitMember(r.valueOfSelf(f, scope), name, only)
			}
		}
		if len(found) == 0 && f.rules.Reach == lang.Included && opener.isPastOwner(at) {
			found = r.inOwners(opener, name, only)
		}
		if len(found) > 0 {
			return found
		}
		inBody = inBody && at < opener.Decl().Body && opener.kind() == scopes.Function
	}
	found := r.offered(f, 0, name, at, only)
	if len(found) > 0 {
		return found
	}
	found = r.inPrelude(f, name, only)
	if len(found) > 0 {
		return found
	}
	if only == scopes.Macros {
		return r.global(f, "", name, only)
	}
	if f.rules.Reach == lang.Included {
		return r.anywhereInProgram(f, append(namespaces, ""), name, only)
	}
	return nil
}

// isPastOwner reports whether d is declared outside its class, and has named both before an offset.
func (d Def) isPastOwner(at int32) bool {
	owner := d.Decl().Owner
	return owner != 0 && at > max(d.Decl().At, d.File.Exprs[owner].At)
}

// inOwners finds a bare name in the classes that a declaration belongs in, though it is written outside them.
func (r *Resolver) inOwners(d Def, name string, only scopes.Only) []Meaning {
	const deepest = 8
	for range deepest {
		d = r.ownerOf(d)
		if !d.isClass() {
			break
		}
		found := r.implicitMember(r.generic(d), name, only)
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// inClass finds a bare name in the scope of a class.
func (r *Resolver) inClass(class Def, name string, at int32, only scopes.Only, inBody bool) []Meaning {
	f, decl := class.File, class.Decl()
	var found []Meaning
	for _, m := range r.declared(f, decl.Inner, name, at, only) {
		isOwn := f.rules.ClassBodyNames && inBody && m.Def.Decl().At < at && m.Def.Decl().From <= at && !m.Def.encloses(at)
		if isOwn || m.Def.kind() == scopes.TypeParam && !m.Def.Is(scopes.Abstract) {
			found = append(found, m)
		}
	}
	if len(found) > 0 || !f.rules.ImplicitSelf || at < decl.Body {
		return found
	}
	if !f.rules.OpenClasses {
		return r.implicitMember(r.generic(class), name, only)
	}
	// The methods of self are seen, and only the constants of the classes around it.
	self := r.valueOfSelf(f, f.ScopeAt(int(at)))
	if self.defOf() == class || self.is(static) && self.args[0].def == class {
		return r.implicitMember(self, name, only)
	}
	if only == scopes.Anything || only == scopes.Types {
		return r.implicitMember(r.generic(class), name, only)
	}
	return nil
}

func (d Def) encloses(at int32) bool {
	inner := d.Decl().Inner
	return inner != 0 && d.File.Scopes[inner].Start <= at && at < d.File.Scopes[inner].End
}

// implicitMember finds a member that is named without its receiver. One that
// may be inherited from outside the tree gives way to the scopes around.
func (r *Resolver) implicitMember(self *value, name string, only scopes.Only) []Meaning {
	return onlyDeclared(r.member(self, name, only))
}

// declared returns the declarations of a name in one scope that a use at an offset sees.
func (r *Resolver) declared(f *File, scope scopes.ScopeID, name string, at int32, only scopes.Only) []Meaning {
	var found []Meaning
	opener := f.opener(scope).Decl()
	for _, id := range f.declaredIn(scope, name) {
		d := &f.Decls[id]
		switch {
		case !admits(only, d) && !d.Is(scopes.Unpacked) || d.Owner != 0 && !f.rules.Extensions || d.Is(scopes.Implicit):
		case d.Kind == scopes.Alias && d.Is(scopes.Unpacked):
			if at >= d.From && !(Def{f, id}).encloses(at) {
				found = append(found, r.meaningsOf(f, d.Value)...)
			}
		case !admits(only, d):
		case d.Is(scopes.Ordered) || d.Kind == scopes.Param:
			if at >= d.From {
				found = append(found[:0], Meaning{Def: Def{f, id}})
			}
		case d.Kind == scopes.Variable && opener.Kind == scopes.Function && at < opener.Body:
			// A function's locals are not seen from its head.
		default:
			found = append(found, Meaning{Def: Def{f, id}})
		}
	}
	return found
}

// offered returns what a name means by way of one scope: what it declares or
// imports, and for a module what the other files of that module declare.
func (r *Resolver) offered(f *File, scope scopes.ScopeID, name string, at int32, only scopes.Only) []Meaning {
	found := r.explicit(f, scope, name, at, only)
	isModule := scope == 0 || f.opener(scope).kind() == scopes.Module
	if isModule && f.rules.Reach >= lang.Included && !f.isPrelude && mayContinue(f, found) {
		found = merge(found, r.global(f, r.pathOfScope(f, scope), name, only))
		if len(found) == 0 && scope == 0 && f.facts.Package != "" {
			found = r.global(f, "", name, only)
		}
	}
	if len(found) == 0 && scope == 0 && f.rules.Reach == lang.Package && !f.isPrelude {
		found = r.inOwnPackage(f, name, only)
	}
	if len(found) == 0 && !f.rules.ExplicitExports {
		found = r.throughWildcards(f, scope, name, only)
	}
	return likeliest(found, only)
}

// mayContinue reports whether other files may add to what one file has under a name.
func mayContinue(f *File, found []Meaning) bool {
	if len(found) == 0 {
		return true
	}
	last := found[len(found)-1].Def
	return f.hasOverloads() && last.kind() == scopes.Function && !last.Is(scopes.Private)
}

// explicit returns what a scope itself declares or imports under a name.
func (r *Resolver) explicit(f *File, scope scopes.ScopeID, name string, at int32, only scopes.Only) []Meaning {
	imported := r.imported(f, scope, name, only)
	declared := r.declared(f, scope, name, at, only)
	if len(imported) == 0 {
		return declared
	}
	// An import may be written as a variable, or have one to fall back on.
	declared = slices.DeleteFunc(declared, func(m Meaning) bool { return m.Def.kind() == scopes.Variable })
	return merge(imported, declared)
}

// merge returns the meanings of both lists, each once.
func merge(a, b []Meaning) []Meaning {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, m := range b {
		same := func(other Meaning) bool {
			return other.Def == m.Def && other.value == m.value && other.beyond == m.beyond
		}
		if !slices.ContainsFunc(a, same) {
			a = append(a, m)
		}
	}
	return a
}

// meaningsOf returns what a reference may mean, overloads included.
func (r *Resolver) meaningsOf(f *File, id scopes.ExprID) []Meaning {
	return f.meanings.get(r, id, func() []Meaning {
		e := &f.Exprs[id]
		switch e.Op {
		case scopes.Name:
			if e.Only == scopes.Functions && slices.Contains(f.rules.Delegates, e.Name) {
				return r.delegate(f, e)
			}
			found := r.withReceivers(f, id, r.lookup(f, e.Scope, e.Name, e.At, e.Only))
			if len(found) > 0 {
				return found
			}
			return r.startPath(f, e)
		case scopes.Member:
			return r.withExtensions(f, e, r.member(r.receiverOf(f, id), e.Name, e.Only))
		case scopes.Qualified:
			return r.qualified(f, e)
		case scopes.Key:
			return r.meaningsOfKey(f, e)
		}
		return nil
	})
}

// receiverOf returns what a member is taken from. Of an interface that only
// makes values, as Default does, that is the type which the call must give.
func (r *Resolver) receiverOf(f *File, id scopes.ExprID) *value {
	v := r.valueOf(f, f.Exprs[id].X)
	if v.is(static) && r.has(v.args[0], roleExpected) {
		return staticOf(r.expected(f, callOf(f, id)))
	}
	return v
}

// delegate returns the class whose constructor another constructor calls by a keyword.
func (r *Resolver) delegate(f *File, e *scopes.Expr) []Meaning {
	class := r.valueOfSelf(f, e.Scope).defOf()
	if e.Name != f.rules.Delegates[0] {
		class = r.valueOfSuper(f, e.Scope).arg(0).defOf()
	}
	return []Meaning{{Def: class}}
}

// meaningsOfKey returns the member that labels an argument or a part of a literal.
func (r *Resolver) meaningsOfKey(f *File, key *scopes.Expr) []Meaning {
	parent := &f.Exprs[key.Parent]
	switch parent.Op {
	case scopes.New:
		made := r.typeOf(f, parent.X)
		if parent.X == 0 {
			made = r.valueOf(f, key.Parent)
		}
		if made == nil {
			return unknownMeaning
		}
		if len(r.roleOf(made, scopes.RoleIndex)) == 0 {
			return r.member(made, key.Name, key.Only)
		}
	case scopes.Call:
		callee := r.valueOf(f, parent.X)
		if callee.is(static) && len(r.roleOf(callee, scopes.RoleConstructor)) == 0 {
			return r.member(callee.args[0], key.Name, key.Only)
		}
		return r.keyOfArgument(callee, key)
	case scopes.Index:
		return r.member(r.typeOf(f, parent.X), key.Name, scopes.Types)
	}
	return r.lookup(f, key.Scope, key.Name, key.At, key.Only)
}

// keyOfArgument finds the parameter with a key's name, or else that member of the first parameter.
func (r *Resolver) keyOfArgument(callee *value, key *scopes.Expr) []Meaning {
	for _, fn := range r.callables(callee) {
		params := r.paramsOf(fn)
		for _, param := range params {
			if param.name() == key.Name {
				return []Meaning{{Def: param, env: fn.env}}
			}
		}
		if len(params) > 0 && fn.def.File.rules.Structural {
			return r.member(r.substitute(r.declValue(params[0]), fn.env), key.Name, key.Only)
		}
	}
	return unknownMeaning
}
