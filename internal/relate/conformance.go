package relate

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax"
)

// A Mismatch is a method that implemented a member of an interface or base type
// before a change, and no longer does, or an interface's new member that a type lacks.
type Mismatch struct {
	// Type is what no longer satisfies the Interface.
	Type, Interface Definition
	// Member is the interface's, and Method the type's. Method has no Symbol if the type has none.
	Member, Method Definition
}

// asBefore returns an explorer that sees some files with other texts. It finds
// files by what they hold now, which is enough for a hierarchy around a changed method.
func (e *Explorer) asBefore(others map[string]*File) *Explorer {
	e.resolver()
	before := New(e.ctx, e.tree, e.parser, e.opts)
	before.resolver, before.paths = e.resolver, e.paths
	for path, f := range others {
		before.held.Store(path, f.Text)
	}
	return before
}

// counterpart returns the definitions that this explorer's side has for one of the other side.
func (e *Explorer) counterpart(d Definition) (found []Definition) {
	f := e.file(d.File.Path)
	if f == nil {
		return nil
	}
	for i := range f.Symbols {
		s := &f.Symbols[i]
		if s.Qualified() == d.Symbol.Qualified() && s.Kind == d.Symbol.Kind {
			found = append(found, Definition{f, s})
		}
	}
	// Of overloads, the one that is as it was.
	return without(found, func(other Definition) bool { return other.Symbol.Signature != d.Symbol.Signature })
}

// ownerOf returns the type of a method, which may be declared in another file of its package.
func (e *Explorer) ownerOf(d Definition) (Definition, bool) {
	owner := parent(d.File, d.Symbol)
	if owner != nil {
		return Definition{d.File, owner}, owner.Kind.IsType() || owner.Kind == syntax.KindImpl
	}
	for _, owner := range e.definitionsMeant(d.File, []string{lastName(d.Symbol.Container)}, 0) {
		if owner.Symbol.Kind.IsType() {
			return owner, true
		}
	}
	return Definition{}, false
}

// mismatches finds what the touched methods no longer agree with.
func (e *Explorer) mismatches(before *Explorer, touches []*Touch) (found []Mismatch) {
	for _, t := range touches {
		if t.Symbol.Kind != syntax.KindMethod || t.How == Changed {
			continue
		}
		var own []Mismatch
		switch {
		case t.How == Added && t.Symbol.Prototype:
			own = e.lostImplementers(before, t)
		case t.How == NewSignature:
			own = slices.Concat(e.lostSupers(before, t), e.lostOverriders(before, t))
		case t.How == Removed:
			own = e.lostSupers(before, t)
		}
		for _, m := range own {
			if !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
		t.mismatches = own
	}
	return found
}

// formerDispatches returns the calls in unchanged files that could run a method
// through an interface before its change. They need not do so any more, which is
// just why they matter.
func (e *Explorer) formerDispatches(before *Explorer, t *Touch, changed map[string]*File) (uses []Use) {
	if t.Symbol.Kind != syntax.KindMethod || !t.Breaks() {
		return nil
	}
	for _, was := range before.counterpart(t.Definition) {
		for _, u := range before.Uses(before.TargetOf(was)) {
			isIndirect := u.Class == Dispatch || u.Class == Possible
			if !isIndirect || u.Role.Has(syntax.RoleDeclaration) || changed[u.File.Path] != nil {
				continue
			}
			f := e.file(u.File.Path)
			if f != nil {
				u.File, u.In, u.Of = f, f.Enclosing(u.Offset), Definition{}
				uses = append(uses, u)
			}
		}
	}
	return uses
}

// lostSupers returns the members that a method implemented, and no longer does.
func (e *Explorer) lostSupers(before *Explorer, t *Touch) (found []Mismatch) {
	for _, was := range before.counterpart(t.Definition) {
		for _, above := range before.Overridden(before.TargetOf(was)) {
			for _, member := range e.counterpart(above) {
				m, ok := e.mismatchOf(before, was, member)
				// A removed method may only have left its place to one that is inherited.
				if ok && (m.Method.Symbol != nil || !e.satisfies(m.Type, m.Interface) || e.lacks(m.Type, member)) {
					found = append(found, m)
				}
			}
		}
	}
	return found
}

// lostOverriders returns the methods that implemented a member, and no longer do.
func (e *Explorer) lostOverriders(before *Explorer, t *Touch) (found []Mismatch) {
	for _, was := range before.counterpart(t.Definition) {
		for _, below := range before.Implementations(before.TargetOf(was)) {
			if m, ok := e.mismatchOf(before, below.Definition, t.Definition); ok && below.Class == Linked {
				found = append(found, m)
			}
		}
	}
	return found
}

// mismatchOf reports whether what has become of a method from before fails to implement a member.
func (e *Explorer) mismatchOf(before *Explorer, was, member Definition) (m Mismatch, ok bool) {
	m.Member = member
	for _, method := range e.counterpart(was) {
		// With overloads, any one of the member's name will do.
		isMember := func(above Definition) bool {
			return above.File == member.File && above.Symbol.Qualified() == member.Symbol.Qualified()
		}
		if slices.ContainsFunc(e.Overridden(e.TargetOf(method)), isMember) {
			return m, false
		}
		m.Method = method
	}
	owner, hadOwner := before.ownerOf(was)
	m.Interface, ok = e.ownerOf(member)
	if !hadOwner || !ok || len(e.counterpart(owner)) == 0 {
		return m, false
	}
	m.Type = e.counterpart(owner)[0]
	return m, true
}

// lostImplementers returns the types that lack a member which is new to their interface.
func (e *Explorer) lostImplementers(before *Explorer, t *Touch) (found []Mismatch) {
	owner, ok := e.ownerOf(t.Definition)
	if !ok {
		return nil
	}
	for _, was := range before.counterpart(owner) {
		for _, below := range before.Implementations(before.TargetOf(was)) {
			for _, now := range e.counterpart(below.Definition) {
				isAbstract := now.Symbol.Kind == syntax.KindInterface || hasPrototype(now)
				if below.Class == Linked && !isAbstract && e.lacks(now, t.Definition) {
					found = append(found, Mismatch{Type: now, Interface: owner, Member: t.Definition})
				}
			}
		}
	}
	return found
}

// hasPrototype reports whether a type leaves any of its own methods to its subtypes.
func hasPrototype(class Definition) bool {
	return strings.Contains(class.Symbol.Signature, "abstract ") ||
		slices.ContainsFunc(class.File.Symbols, func(s syntax.Symbol) bool {
			return s.Prototype && s.Container == class.Symbol.Name
		})
}

func (e *Explorer) satisfies(class, super Definition) bool {
	return slices.ContainsFunc(e.Implementations(e.TargetOf(super)), func(i Implementation) bool { return i.Definition == class })
}

// lacks reports whether a type has nothing by an abstract member's name but that member.
func (e *Explorer) lacks(class, member Definition) bool {
	def := e.defOf(class)
	if def.ID == 0 || !member.Symbol.Prototype {
		return false
	}
	own := e.definitionsOf(e.names.Members(def, member.Symbol.Name))
	return !slices.ContainsFunc(own, func(d Definition) bool { return d != member })
}
