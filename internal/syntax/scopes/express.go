package scopes

import (
	"cmp"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// expressAll makes every reference, and what it is part of. Expressions are
// numbered first and filled in later, so that no depth of nesting recurses.
func (b *builder) expressAll() {
	for n := range cst.ID(len(b.tree.Nodes)) {
		note := &b.notes[n]
		if note.op == 0 {
			continue
		}
		f := &b.forms[note.op]
		name := f.slots[slotName]
		if name != 0 && name != n {
			b.notes[name].spent = true
		}
	}
	for n := range cst.ID(len(b.tree.Nodes)) {
		note := &b.notes[n]
		if note.op != 0 && !note.spent && Op(b.forms[note.op].capture.code) <= Assign {
			b.expr(n)
		}
	}
	for len(b.pending) > 0 {
		last := len(b.pending) - 1
		n := b.pending[last]
		b.pending = b.pending[:last]
		b.fill(n)
	}
}

// expr returns the number of a node's expression, or 0.
func (b *builder) expr(n cst.ID) ExprID {
	for n != 0 {
		note := &b.notes[n]
		switch {
		case note.expr != 0:
			return note.expr
		case note.op == 0 && note.decl == 0:
			return 0
		case note.op == 0:
			note.expr = b.add(Expr{Op: Declared, N: int32(note.decl), At: b.start(n), Scope: b.Decls[note.decl].Scope})
			b.Decls[note.decl].Expr = note.expr
			return note.expr
		}
		f := &b.forms[note.op]
		switch Op(f.capture.code) {
		case none:
			return 0
		case same:
			n = b.inner(f)
		default:
			note.expr = b.add(Expr{})
			b.pending = append(b.pending, n)
			return note.expr
		}
	}
	return 0
}

// inner returns the node that a wrapper stands for, or 0.
func (b *builder) inner(f *form) cst.ID {
	if f.slots[slotX] > f.node {
		return f.slots[slotX]
	}
	operands := b.operands(f.node)
	if len(operands) > 0 {
		return operands[0]
	}
	return 0
}

func (b *builder) add(e Expr) ExprID {
	id := ExprID(len(b.Exprs))
	b.Exprs = append(b.Exprs, e)
	if e.Op != 0 && e.Op <= Key {
		b.references = append(b.references, id)
	}
	return id
}

// stepped returns the member of x with a role, or x if there is no role.
func (b *builder) stepped(x ExprID, role *capture) ExprID {
	if role == nil || x == 0 {
		return x
	}
	return b.add(Expr{Op: Step, Name: role.text, X: x})
}

func (b *builder) list(nodes []cst.ID, parent ExprID) List {
	l := List{start: int32(len(b.lists))}
	for _, n := range nodes {
		item := b.expr(n)
		b.adopt(item, parent)
		b.lists = append(b.lists, item)
	}
	l.end = int32(len(b.lists))
	return l
}

func (b *builder) adopt(child, parent ExprID) {
	if child != 0 && b.Exprs[child].Parent == 0 {
		b.Exprs[child].Parent = parent
	}
}

func (b *builder) fill(n cst.ID) {
	id, f := b.notes[n].expr, &b.forms[b.notes[n].op]
	e := Expr{Op: Op(f.capture.code), Name: f.capture.text, At: b.start(n), Scope: b.notes[n].scope}
	operator := f.slots[slotOperator]
	if operator != 0 {
		f.slots[slotX] = max(b.tree.Previous(operator), 0)
	}
	e.X = b.stepped(b.expr(f.slots[slotX]), f.step)
	if e.X == 0 && e.Op == New && f.slots[slotX] != 0 {
		e.Op = Call // of something unknown, which is not the same as leaving the type out
	}
	name := f.slots[slotName]
	if e.Op == Name {
		name = cmp.Or(name, n)
	}
	switch {
	case name == 0:
	case e.Op == Call:
		e.X = b.callee(f, e)
	default:
		b.spell(&e, name)
	}
	if e.Op <= Key {
		b.references = append(b.references, id)
	}
	b.adopt(e.X, id)

	var args []cst.ID
	if f.slots[slotType] != 0 {
		args = append(args, f.slots[slotType])
		e.N = OfType
	}
	list := f.slots[slotArgs]
	if list != 0 {
		args = append(args, b.operands(list)...)
	}
	e.Args = b.list(append(args, f.args...), id)
	typeArgs := f.slots[slotTypeArgs]
	if typeArgs != 0 {
		e.TypeArgs = b.list(b.operands(typeArgs), id)
	}
	e.Parent, e.Context = b.Exprs[id].Parent, b.Exprs[id].Context
	b.Exprs[id] = e
}

// callee makes the reference of a call whose grammar has no node for it.
func (b *builder) callee(f *form, call Expr) ExprID {
	e := Expr{Op: Name, X: call.X, Scope: call.Scope}
	if f.slots[slotX] != 0 {
		e.Op = Member
	}
	b.spell(&e, f.slots[slotName])
	id := b.add(e)
	b.adopt(e.X, id)
	return id
}

func (b *builder) spell(e *Expr, name cst.ID) {
	e.Name, e.At = b.spelling(name)
	e.Only = b.notes[name].only
	// The mark of a macro was blanked, so that its arguments would be parsed.
	end := int(b.end(name))
	if b.blanks != nil && end+1 < len(b.text) && b.text[end] == '!' && b.text[end+1] != '=' {
		e.Only = Macros
	}
}
