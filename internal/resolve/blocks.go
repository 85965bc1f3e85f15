package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// judgeByBlocks classes a member that its receiver was not found to have. A
// block may give the target's interface to a type from outside the tree, or to
// every type, and such blocks can only be found from the interface.
func (t *Target) judgeByBlocks(f *File, id scopes.ExprID) Verdict {
	r, e, target := t.r, &f.Exprs[id], t.first()
	iface, blocks := t.interfaceAndBlocks()
	receivers := []*value{r.valueOf(f, e.X)}
	if receivers[0].is(static) {
		receivers = receivers[0].args
	}
	for _, m := range r.meaningsOf(f, id) {
		if m.Def.ID != 0 {
			return Verdict{Class: Possible}
		}
		receivers = append(slices.Clip(receivers), m.beyond) // what it points to
	}
	block := r.blockFor(blocks, receivers)
	if block.ID == 0 {
		return Verdict{Class: Possible}
	}
	found := membersIn(block, target.name(), e.Only, nil)
	if len(found) == 0 && iface.InTree() {
		found = membersIn(iface, target.name(), e.Only, nil)
	}
	if len(found) == 0 {
		return Verdict{Class: Possible}
	}
	return t.judgeDef(found[0].Def)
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
