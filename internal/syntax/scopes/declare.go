package scopes

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// declareAll makes the scopes and declarations, in one pass from the root.
func (b *builder) declareAll() {
	slices.SortStableFunc(b.defs, func(x, y int32) int { return int(b.forms[x].node - b.forms[y].node) })
	b.Scopes = []Scope{{End: math.MaxInt32}}
	b.Decls = slices.Grow(b.Decls, len(b.defs))
	next := 0
	for n := range cst.ID(len(b.tree.Nodes)) {
		note := &b.notes[n]
		if n > 0 {
			note.scope = b.notes[b.tree.Nodes[n].Parent].scope
		}
		if note.marks&markScope != 0 {
			note.scope = b.open(n, note.scope, 0)
		}
		around := note.scope
		for ; next < len(b.defs) && b.forms[b.defs[next]].node == n; next++ {
			b.declare(&b.forms[b.defs[next]], around)
		}
	}
	// Declaration i+1 is now that of definition i. Their parts refer to each other.
	for i, index := range b.defs {
		b.complete(DeclID(i+1), &b.forms[index])
		d := &b.Decls[i+1]
		if d.Is(Documented) && (d.Type == 0 || b.isList(b.forms[index].slots[slotType])) {
			d.Type = cmp.Or(b.documentedType(d, b.forms[index].node), d.Type)
		}
	}
	for n := range cst.ID(len(b.tree.Nodes)) {
		if b.notes[n].marks&(markSuper|markReturn) != 0 {
			b.attach(n)
		}
	}
	for id := range DeclID(len(b.Decls)) {
		d := &b.Decls[id]
		if d.Kind == bound {
			b.addBounds(d)
		} else if d.Name != "" {
			b.names = append(b.names, entry{d.Name, id})
		}
	}
}

// isList reports whether a written type is a list that says nothing of its items.
func (b *builder) isList(n cst.ID) bool {
	written := strings.TrimPrefix(b.text[b.start(n):b.end(n)], "?")
	return written == "array" || written == "iterable"
}

func (b *builder) open(n cst.ID, parent ScopeID, decl DeclID) ScopeID {
	b.Scopes = append(b.Scopes, Scope{Start: b.start(n), End: b.end(n), Parent: parent, Decl: decl})
	return ScopeID(len(b.Scopes) - 1)
}

func (b *builder) declare(f *form, scope ScopeID) {
	id, note := DeclID(len(b.Decls)), &b.notes[f.node]
	d := Decl{Kind: Kind(f.capture.code), Flags: note.flags, At: b.start(f.node), Scope: scope, Parts: &noParts}
	name := f.slots[slotName]
	if name != 0 {
		d.Name, d.At = b.spelling(name)
		d.Flags |= b.notes[name].flags
		b.notes[name].spent = b.notes[name].spent || d.Kind < Assignment
		for _, alias := range b.aliases[name] {
			b.names = append(b.names, entry{alias, id})
		}
	}
	if f.named != nil {
		d.Name = f.named.text
	}
	switch {
	case d.Is(Hoisted) && d.Kind == Macro:
		d.Scope = 0
	case d.Is(Hoisted):
		d.Scope = b.around(scope, Function, Module)
	case d.Is(Implicit):
		d.Scope = b.around(scope, Class)
	}
	if d.Kind <= TypeParam || d.Kind == bound {
		d.Parts = new(Parts)
		d.Inner = b.open(f.node, scope, id)
		d.Body = b.bodyOf(f.node)
		note.scope = d.Inner
	}
	if d.Kind < Assignment {
		note.decl = cmp.Or(note.decl, id)
	}
	b.Decls = append(b.Decls, d)
}

// around returns the nearest scope that a declaration of some kinds opens, or the file's.
func (b *builder) around(scope ScopeID, kinds ...Kind) ScopeID {
	for scope != 0 && !slices.Contains(kinds, b.Decls[b.Scopes[scope].Decl].Kind) {
		scope = b.Scopes[scope].Parent
	}
	return scope
}

func (b *builder) bodyOf(n cst.ID) int32 {
	field, hasField := b.grammar.Fields["body"]
	for c := range b.tree.Children(n) {
		if hasField && b.tree.Nodes[c].Field == field || b.notes[c].marks&markBody != 0 {
			return b.start(c)
		}
	}
	return 0
}

// complete gives a declaration its expressions, its range and its place in its owner.
func (b *builder) complete(id DeclID, f *form) {
	written, value := b.expr(f.slots[slotType]), b.stepped(b.expr(f.slots[slotValue]), f.step)
	d := &b.Decls[id]
	d.Type, d.Value, d.Owner = written, value, b.expr(f.slots[slotOwner])
	// A function's name for itself is not where the function is put.
	isOwnName := d.Scope != 0 && b.Scopes[d.Scope].Decl == b.notes[f.slots[slotValue]].decl && b.Scopes[d.Scope].Decl != 0
	if value != 0 && b.Exprs[value].Context == 0 && !isOwnName {
		b.Exprs[value].Context = id
	}
	if d.Kind == Class && written != 0 {
		d.Supers, d.Type = []ExprID{written}, 0
	}
	if d.Kind >= Param {
		d.From, d.Until = b.reach(f)
	}
	owner := &b.Decls[b.Scopes[d.Scope].Decl]
	switch {
	case b.Scopes[d.Scope].Decl == 0:
	case d.Kind == Param:
		owner.Params = append(owner.Params, id)
	case d.Kind == TypeParam && !d.Is(Abstract) && (owner.Body == 0 || d.At < owner.Body):
		owner.TypeParams = append(owner.TypeParams, id)
	case d.Is(Positional):
		d.Name = strconv.Itoa(len(owner.Params))
		owner.Params = append(owner.Params, id)
	}
	pattern := f.slots[slotPattern]
	if pattern == 0 {
		return
	}
	if name, ok := b.plainName(pattern); ok {
		d.Name, d.At = b.spelling(name)
		d.Flags |= b.notes[name].flags
		b.notes[name].spent = true
		return
	}
	whole := b.add(Expr{Op: Declared, N: int32(id), At: d.At, Scope: d.Scope})
	part := Decl{Kind: Variable, Flags: d.Flags & Ordered, From: d.From, Until: d.Until, Scope: d.Scope, Parts: &noParts}
	b.unpack(pattern, whole, part, 0)
}

// reach returns where a variable's value is known, and where its branch ends.
func (b *builder) reach(f *form) (from, until int32) {
	region := f.slots[slotRegion]
	if region != 0 {
		return b.start(region), b.end(region)
	}
	after := f.slots[slotAfter]
	if after != 0 {
		return b.end(after), b.end(b.tree.Nodes[after].Parent)
	}
	for _, part := range []slot{slotName, slotPattern, slotType, slotValue} {
		if f.slots[part] != 0 {
			from = max(from, b.end(f.slots[part]))
		}
	}
	// Past a few levels a node is in an expression, and the search would be quadratic.
	const levels = 8
	branch := f.node
	for range levels {
		branch = max(b.tree.Nodes[branch].Parent, 0)
		if b.notes[branch].marks&markBranch != 0 {
			return from, b.end(branch)
		}
	}
	return from, math.MaxInt32
}

// attach gives a supertype to its class, or a returned value to its function.
func (b *builder) attach(n cst.ID) {
	e := b.expr(n)
	scope := b.notes[max(b.tree.Nodes[n].Parent, 0)].scope
	if b.notes[n].marks&markSuper != 0 {
		class := b.around(scope, Class, Extension, TypeParam, bound)
		if class != 0 {
			d := &b.Decls[b.Scopes[class].Decl]
			d.Supers = append(d.Supers, e)
		}
		return
	}
	function := b.around(scope, Function)
	if function != 0 {
		id := b.Scopes[function].Decl
		b.Decls[id].Returns = append(b.Decls[id].Returns, e)
		if e != 0 {
			b.Exprs[e].Context = cmp.Or(b.Exprs[e].Context, id)
		}
	}
}

// addBounds gives the bounds of a where clause to the type parameter that it names.
func (b *builder) addBounds(clause *Decl) {
	for scope := clause.Scope; scope != 0; scope = b.Scopes[scope].Parent {
		for _, id := range b.Decls[b.Scopes[scope].Decl].TypeParams {
			param := &b.Decls[id]
			if param.Name == clause.Name {
				param.Supers = append(param.Supers, clause.Supers...)
				return
			}
		}
	}
}
