package resolve

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// This file takes values apart: by an index, a key or a place in a pattern.

func (r *Resolver) valueOfIndex(f *File, id scopes.ExprID) *value {
	e := &f.Exprs[id]
	key := ""
	args := f.List(e.Args)
	if len(args) == 1 {
		key = f.literal(args[0])
	}
	place, err := strconv.Atoi(key)
	isPlace := err == nil
	return r.each(r.valueOf(f, e.X), func(v *value) *value {
		switch {
		case v.is(static) || v.is(module):
			return staticOf(r.typeOf(f, id))
		case v.is(function) || v.is(overloaded):
			return r.withTypeArguments(v, r.typesOf(f, f.List(e.Args)))
		case isPlace && v.is(tuple):
			return v.arg(place)
		case isPlace && len(r.roleOf(v, roleFields)) > 0:
			return r.fieldAt(v, place)
		case key != "" && len(r.roleOf(v, roleFields)) > 0:
			return r.valueOfMeanings(r.implicitMember(v, key, scopes.NoFunctions))
		}
		item := r.step(v, scopes.RoleIndex)
		if item != nil || !f.rules.Pointers || !v.is(instance) || !v.def.InTree() {
			return item
		}
		return v
	})
}

// literal returns the digits of an expression that is a whole number, the text
// of one that is a short string, or else "".
func (f *File) literal(id scopes.ExprID) string {
	if f.Exprs[id].Op != scopes.Builtin {
		return ""
	}
	const longest = 100
	text := f.text[f.Exprs[id].At:]
	text = text[:min(len(text), longest)]
	if f.isQuoted(id) {
		return string(text[1 : 1+max(bytes.IndexByte(text[1:], text[0]), 0)])
	}
	end := slices.IndexFunc(text, func(b byte) bool { return !ascii.IsDigit(b) })
	return string(text[:max(end, 0)])
}

func (f *File) isQuoted(id scopes.ExprID) bool {
	text := f.text[f.Exprs[id].At:]
	return len(text) > 0 && (text[0] == '"' || text[0] == '\'')
}

// valueOfItem returns what one place of a pattern takes from a value.
func (r *Resolver) valueOfItem(f *File, e *scopes.Expr) *value {
	whole := r.valueOf(f, e.X)
	variant := f.List(e.Args)
	if len(variant) > 0 {
		t := r.typeOf(f, variant[0])
		if !t.is(instance) {
			return nil
		}
		matched := r.withArgumentsOf(t.def, whole)
		return r.valueOfMeanings(r.ownMembers(matched, strconv.Itoa(int(e.N)), scopes.Anything))
	}
	return r.each(whole, func(v *value) *value {
		if v.is(tuple) {
			return v.arg(int(e.N))
		}
		element := r.step(v, scopes.RoleElement)
		if element == nil && v.is(instance) && (f.rules.Pointers || len(r.roleOf(v, roleFields)) > 0) {
			return r.fieldAt(v, int(e.N))
		}
		return element
	})
}

// fieldAt returns the value of the field at a place in its class.
func (r *Resolver) fieldAt(v *value, place int) *value {
	if !v.is(instance) {
		return nil
	}
	return r.valueOfMeaning(Meaning{Def: v.def.field(place), env: r.envOf(v)})
}

// field returns the field at a place in a class, or the zero Def.
func (d Def) field(place int) Def {
	for member := range d.members() {
		if member.kind() != scopes.Variable || member.Is(scopes.Implicit) {
			continue
		}
		if place == 0 {
			return member
		}
		place--
	}
	return Def{}
}

// anyField returns what a key that is not known takes from a literal.
func (r *Resolver) anyField(literal *value) *value {
	var values []*value
	for place := range sampledItems {
		if literal.def.field(place).ID != 0 {
			values = append(values, r.fieldAt(literal, place))
		}
	}
	if len(values) == 0 {
		return nil
	}
	return either(values...)
}

// lookUp returns the type of the member that a key names. For a type
// parameter that waits until the parameter is replaced.
func (r *Resolver) lookUp(t, key *value) *value {
	switch {
	case t.isPending() || key.isPending():
		return &value{kind: lookup, args: []*value{t, key}, open: true}
	case key.is(instance) && key.name != "":
		return r.valueOfMeanings(r.implicitMember(t, key.name, scopes.Anything))
	}
	return r.step(t, scopes.RoleIndex)
}

// match evaluates a conditional type, whose arguments are a type, a pattern
// that infers types from it, and the results if it does and does not fit.
func (r *Resolver) match(args []*value) *value {
	subject, pattern, then, otherwise := args[0], args[1], args[2], args[3]
	if subject.isPending() {
		return &value{kind: condition, args: args, open: true}
	}
	return r.each(subject, func(choice *value) *value {
		inferred := r.unify(pattern, choice, nil, false)
		if len(inferred) > 0 {
			return r.substitute(then, inferred)
		}
		return either(then, otherwise) // the pattern may fit in a way that is not known here
	})
}
