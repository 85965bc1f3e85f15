package resolve

import (
	"bytes"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// This file says whether two types, or two signatures, are the same.

// sameClass reports whether two values are instances of one class, in the tree or outside it.
func (r *Resolver) sameClass(a, b *value) bool {
	if a.is(foreign) && b.is(foreign) {
		return a.name == b.name || (a.res.Why == presumed || b.res.Why == presumed) && lastPart(a.name) == lastPart(b.name)
	}
	return a.is(instance) && b.is(instance) && r.Same(a.def, b.def)
}

// mayBeRenamed reports whether two types are outside the tree and written in
// different languages, each of which has its own names for the standard types.
func mayBeRenamed(a, b *value) bool {
	rulesOf := func(t *value) *lang.Naming {
		switch {
		case t.is(instance) && !t.def.InTree():
			return t.def.File.rules
		case t.is(foreign) && t.from != nil:
			return t.from.rules
		}
		return nil
	}
	return rulesOf(a) != nil && rulesOf(b) != nil && rulesOf(a) != rulesOf(b)
}

// sameType compares two written types.
func (r *Resolver) sameType(a, b *value) certainty {
	if a == nil || b == nil || !r.enter() {
		return maybe
	}
	defer r.leave()
	switch {
	case a.kind == parameter || b.kind == parameter:
		if a.kind == b.kind && a.def == b.def {
			return yes
		}
		return maybe
	case mayBeRenamed(a, b):
		return maybe
	case a.kind != b.kind:
		return no
	case a.kind == function:
		return r.sameSignature(a, b)
	case a.kind == instance && a.def.name() == "" && b.def.name() == "":
		if a.def.isEmpty() != b.def.isEmpty() {
			return no
		}
		return maybe
	case (a.kind == instance || a.kind == foreign) && !r.sameClass(a, b), a.kind == tuple && len(a.args) != len(b.args):
		return no
	}
	same := yes
	for i := range min(len(a.args), len(b.args)) {
		same = min(same, r.sameType(a.args[i], b.args[i]))
	}
	return same
}

// sameSignature compares the parameters and the results of two functions.
func (r *Resolver) sameSignature(a, b *value) certainty {
	if (a.def.Decl().Type == 0) != (b.def.Decl().Type == 0) || a.def.File.rules.ExactSignatures && r.differInForm(a, b) {
		return no
	}
	same := r.compareParameters(a, b, func(t *value) *value { return t })
	if same == no || a.def.Decl().Type == 0 {
		return same
	}
	return min(same, r.sameType(r.substitute(r.resultOf(a.def), a.env), r.substitute(r.resultOf(b.def), b.env)))
}

// differInForm reports whether two signatures differ in what types leave out: pointers, and taking the rest.
func (r *Resolver) differInForm(a, b *value) bool {
	ours, theirs := append(r.paramsOf(a), a.def), append(r.paramsOf(b), b.def)
	return !slices.EqualFunc(ours, theirs, func(x, y Def) bool {
		m, isSure := r.pointersIn(x.File, x.Decl().Type)
		n, isAlsoSure := r.pointersIn(y.File, y.Decl().Type)
		return x.Is(scopes.Variadic) == y.Is(scopes.Variadic) && (m == n || !isSure || !isAlsoSure)
	})
}

// pointersIn counts the pointers in a written type, and reports whether no name in it may hide more.
func (r *Resolver) pointersIn(f *File, id scopes.ExprID) (n int, isSure bool) {
	if id == 0 || !r.enter() {
		return 0, false
	}
	defer r.leave()
	start := id
	for f.Exprs[start].X != 0 {
		start = f.Exprs[start].X
	}
	if bytes.HasSuffix(f.text[:f.Exprs[start].At], []byte("*")) {
		n++
	}
	isSure = !slices.ContainsFunc(r.meaningsOf(f, id), func(m Meaning) bool { return m.Def.InTree() && !m.Def.isClass() })
	for _, arg := range f.List(f.Exprs[id].Args) {
		inner, isInnerSure := r.pointersIn(f, arg)
		n, isSure = n+inner, isSure && isInnerSure
	}
	return n, isSure
}

// isEmpty reports whether a class has neither members nor supertypes.
func (d Def) isEmpty() bool {
	for range d.members() {
		return false
	}
	return len(d.Decl().Supers) == 0
}

// sameParameters reports whether one function could override or define the other.
func (r *Resolver) sameParameters(a, b *value) bool {
	erased := func(t *value) *value {
		if t.is(instance) && !r.has(t, scopes.RoleFinal) && !t.def.File.rules.Pointers {
			return instanceOf(t.def)
		}
		return t
	}
	if r.compareParameters(a, b, erased) == no {
		return false
	}
	// A type that is not known is still another than one that is spelled differently.
	ours, theirs := r.paramsOf(a), r.paramsOf(b)
	for i := range ours {
		x, y := r.substitute(r.declValue(ours[i]), a.env), r.substitute(r.declValue(theirs[i]), b.env)
		if x.is(parameter) != y.is(parameter) && a.def.parent() == b.def.parent() {
			return false
		}
		if (x == nil || y == nil) && !x.is(parameter) && !y.is(parameter) && writtenName(ours[i]) != writtenName(theirs[i]) {
			return false
		}
	}
	return true
}

func writtenName(d Def) string { return lastPart(spelling(d.File, d.Decl().Type)) }

func (r *Resolver) compareParameters(a, b *value, view func(*value) *value) certainty {
	ours, theirs := r.paramsOf(a), r.paramsOf(b)
	if len(ours) != len(theirs) {
		return no
	}
	same := yes
	for i := range ours {
		x := r.substitute(r.typeOf(ours[i].File, ours[i].Decl().Type), a.env)
		y := r.substitute(r.typeOf(theirs[i].File, theirs[i].Decl().Type), b.env)
		same = min(same, r.sameType(view(x), view(y)))
	}
	return same
}
