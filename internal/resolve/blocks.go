package resolve

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// judgeByBlocks classes a member that its receiver was not found to have. A block
// may give the target's interface to a type from outside the tree, or to every
// type, and such blocks can only be found from the interface.
func (t *Target) judgeByBlocks(f *File, id scopes.ExprID) Verdict {
	iface, blocks := t.interfaceAndBlocks()
	member := t.r.memberByBlocks(f, id, iface, blocks)
	if member.ID == 0 {
		return Verdict{Class: Possible}
	}
	return t.judgeDef(member)
}

// calledByBlocks returns the method that a call runs because such a block gives it
// to the receiver. It returns the zero Def unless just one interface does.
func (r *Resolver) calledByBlocks(f *File, id scopes.ExprID) (called Def) {
	e := &f.Exprs[id]
	isDeclared := func(m Meaning) bool { return m.Def.ID != 0 }
	if f.rules.InterfaceWord == "" || e.Op != scopes.Member || slices.ContainsFunc(r.meaningsOf(f, id), isDeclared) {
		return Def{}
	}
	for _, unit := range r.unitsInReach(f) {
		for _, iface := range r.interfacesWith(f, unit, e.Name) {
			member := r.memberByBlocks(f, id, iface, r.blocksFor(iface))
			if member.ID != 0 && called.ID != 0 && member != called {
				return Def{}
			}
			called = cmp.Or(called, member)
		}
	}
	return called
}

// unitsInReach returns the unit of a file and those that it imports from. An
// interface must be in scope for its methods to be called, so it is in one of them.
func (r *Resolver) unitsInReach(f *File) []string {
	return r.units.get(r, f, func() []string {
		units := []string{r.unitOf(f.rules, f.Path)}
		for _, imp := range f.facts.Imports {
			for _, file := range r.tree.Imports().Resolve(f.Path, imp).Files {
				units = append(units, r.unitOf(f.rules, file))
			}
		}
		slices.Sort(units)
		return slices.Compact(units)
	})
}

// interfacesWith returns the interfaces of a unit, in from's language, that declare a method.
func (r *Resolver) interfacesWith(from *File, unit, method string) []Def {
	return r.interfaces.get(r, fileName{unit, method}, func() (found []Def) {
		head := []byte(from.rules.FunctionWord + " " + method)
		for _, file := range r.tree.Holding(from.facts.Family(), unit, from.rules.InterfaceWord) {
			if !bytes.Contains(r.tree.Text(file), head) || r.File(file) == nil {
				continue
			}
			f := r.File(file)
			for _, id := range f.Named(method) {
				owner := Def{f, id}.parent()
				if owner.Is(scopes.Interface) {
					found = append(found, owner)
				}
			}
		}
		return found
	})
}

// memberByBlocks returns what a member expression means if it is that of an
// interface which one of some blocks gives to its receiver, or else the zero Def.
func (r *Resolver) memberByBlocks(f *File, id scopes.ExprID, iface Def, blocks []Def) Def {
	e := &f.Exprs[id]
	receivers := []*value{r.valueOf(f, e.X)}
	if receivers[0].is(static) {
		receivers = receivers[0].args
	}
	for _, m := range r.meaningsOf(f, id) {
		if m.Def.ID != 0 {
			return Def{}
		}
		receivers = append(slices.Clip(receivers), m.beyond) // what it points to
	}
	block := r.blockFor(blocks, receivers)
	if block.ID == 0 {
		return Def{}
	}
	found := membersIn(block, e.Name, e.Only, nil)
	if len(found) == 0 && iface.InTree() {
		found = membersIn(iface, e.Name, e.Only, nil)
	}
	if len(found) == 0 {
		return Def{}
	}
	return found[0].Def
}

// interfaceAndBlocks returns the interface that the target is in or implements, and the blocks that implement it.
func (t *Target) interfaceAndBlocks() (Def, []Def) {
	iface := t.first().parent()
	if t.first().implementsBlock() {
		block := iface
		iface = t.r.typeOf(block.File, block.Decl().Supers[0]).defOf()
		if !iface.InTree() {
			return Def{}, nil // other blocks may be outside the tree too
		}
	}
	if !iface.Is(scopes.Interface) {
		return Def{}, nil
	}
	return iface, t.r.blocksFor(iface)
}

// blockFor returns the one block that is for the first of some receivers to have
// any, or else the only block if that is for every type. It may return the zero Def.
func (r *Resolver) blockFor(blocks []Def, receivers []*value) Def {
	typeOf := func(block Def) *value { return r.extended(block, block.Decl().Type) }
	for _, receiver := range receivers {
		// The prelude has one class for all primitives, so it cannot tell their blocks apart.
		fitting := slices.DeleteFunc(slices.Clone(blocks), func(block Def) bool {
			return !r.sameClass(typeOf(block), receiver) || r.has(receiver, scopes.RolePrimitive)
		})
		switch len(fitting) {
		case 0:
		case 1:
			return fitting[0]
		default:
			return Def{}
		}
	}
	isKnown := receivers[0].is(instance) || receivers[0].is(foreign)
	if isKnown && len(blocks) == 1 && typeOf(blocks[0]).is(parameter) {
		return blocks[0]
	}
	return Def{}
}
