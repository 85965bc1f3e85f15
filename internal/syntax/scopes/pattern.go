package scopes

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// maxPatternDepth is far more nesting than a person writes in one pattern.
const maxPatternDepth = 32

// plainName returns the name that a pattern binds, if it takes nothing apart.
func (b *builder) plainName(pattern cst.ID) (cst.ID, bool) {
	for b.notes[pattern].shape != 0 {
		f := &b.forms[b.notes[pattern].shape]
		kind := shape(f.capture.code)
		if kind == shapeName {
			return cmp.Or(f.slots[slotName], pattern), true
		}
		parts := b.parts(f)
		if kind != shapeSame || len(parts) != 1 {
			break
		}
		pattern = parts[0]
	}
	return 0, false
}

// parts returns the patterns within a pattern.
func (b *builder) parts(f *form) []cst.ID {
	if f.slots[slotX] != 0 {
		return []cst.ID{f.slots[slotX]}
	}
	if f.args != nil {
		return f.args
	}
	parts := b.operands(cmp.Or(f.slots[slotArgs], f.node))
	return slices.DeleteFunc(parts, func(n cst.ID) bool { return n == f.slots[slotType] })
}

// unpack declares a variable like part for each name in a pattern that matches a value.
func (b *builder) unpack(pattern cst.ID, value ExprID, part Decl, depth int) {
	if b.notes[pattern].shape == 0 || depth > maxPatternDepth {
		return
	}
	f := &b.forms[b.notes[pattern].shape]
	derived := Expr{X: value, At: b.start(pattern), Scope: b.notes[pattern].scope}
	switch shape(f.capture.code) {
	case shapeName:
		b.bind(cmp.Or(f.slots[slotName], pattern), value, part)
	case shapeField:
		name := f.slots[slotName]
		derived.Op, derived.Only = Member, b.notes[name].only
		derived.Name, derived.At = b.spelling(name)
		b.notes[name].spent = true
		inner := f.slots[slotX]
		if inner != 0 {
			b.unpack(inner, b.add(derived), part, depth+1)
			return
		}
		part.Flags |= Unpacked
		b.bind(name, b.add(derived), part)
	case shapeTuple, shapeVariant:
		derived.Op = Item
		variant := f.slots[slotType]
		if variant != 0 {
			derived.Args = b.list([]cst.ID{variant}, 0)
		}
		next := pattern + 1
		for _, inner := range b.parts(f) {
			// A place may be left empty, so it is the commas that count.
			for ; next < inner; next = b.tree.Nodes[next].After {
				if b.text[b.start(next):b.end(next)] == "," {
					derived.N++
				}
			}
			b.unpack(inner, b.add(derived), part, depth+1)
		}
	case shapeCast:
		derived.Op, derived.Args = Cast, b.list([]cst.ID{f.slots[slotType]}, 0)
		value = b.add(derived)
		fallthrough
	case shapeSame:
		for _, inner := range b.parts(f) {
			b.unpack(inner, value, part, depth+1)
		}
	}
}

func (b *builder) bind(name cst.ID, value ExprID, d Decl) {
	d.Name, d.At = b.spelling(name)
	d.Value = value
	if b.notes[name].flags&Implicit != 0 {
		d.Flags, d.Scope = d.Flags|Implicit, b.around(d.Scope, Class)
	}
	b.notes[name].spent = true
	b.Decls = append(b.Decls, d)
}
