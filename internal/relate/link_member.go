package relate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// ofMember judges a use of a method or field. Where nothing says what is before
// the dot, it is enough that the file knows the target's type.
func (l *linker) ofMember(f *File, ref reference) Link {
	scope := f.Enclosing(ref.at)
	var link Link
	var settled bool
	switch {
	case ref.opaque:
	case ref.bare():
		link, settled = l.bareMember(f, ref, scope)
	case len(ref.qualifiers) == 1 && slices.Contains([]string{"this", "self", "Self", "cls", "static"}, ref.qualifiers[0]):
		link, settled = l.ownMember(f, ref, scope)
	case !l.shadowed(f, ref.qualifiers[0], ref.at):
		link, settled = l.qualifiedMember(f, ref, scope)
	case len(ref.qualifiers) == 1:
		link, settled = l.memberOfLocal(f, ref)
	}
	if settled {
		return link
	}
	// A static method is called on its class, so list.get is not TypeToken.get.
	if head, _, _ := strings.Cut(l.target.Symbol.Signature, "("); f.family() == lang.Java && !ref.bare() && strings.Contains(" "+head, " static ") &&
		l.target.Symbol.Kind.IsFunction() && (ref.opaque || ref.qualifiers[len(ref.qualifiers)-1] != l.target.Symbol.Container) {
		return NameOnly
	}
	return l.reach(f)
}

// ownMember judges this.name by the type in which it is written.
func (l *linker) ownMember(f *File, ref reference, scope *syntax.Symbol) (Link, bool) {
	for s := scope; s != nil; s = parent(f, s) {
		owner := s.Name
		if s.Kind == syntax.KindMethod && s.Parent < 0 {
			owner = s.Container // as in View.prototype.render = function
		} else if s.Kind.IsFunction() {
			continue
		}
		if own := f.Find(owner + "." + ref.name); len(own) > 0 {
			return l.judge(f, []meaning{{file: f, symbol: own[0]}}), true
		}
		// Rust spreads a type's methods over several files.
		if s.Kind == syntax.KindImpl && slices.ContainsFunc(l.lookup(f, s.Name, s), l.owns) {
			return l.nearness(f), true
		}
	}
	return NameOnly, false
}

// isOwnRubyCall reports whether a method is called on its own class, or on self within it.
func (l *linker) isOwnRubyCall(f *File, ref reference) bool {
	t := l.target
	if role, _ := f.RoleAt(ref.at); ref.opaque || !role.Has(syntax.RoleCall) {
		return false
	}
	if !ref.bare() && !slices.Equal(ref.qualifiers, []string{"self"}) {
		return ref.qualifiers[len(ref.qualifiers)-1] == lastName(t.Symbol.Container)
	}
	s := f.Enclosing(ref.at)
	for s != nil && s.Kind.IsFunction() {
		s = parent(f, s)
	}
	return s != nil && s == parent(t.File, t.Symbol)
}

func (l *linker) bareMember(f *File, ref reference, scope *syntax.Symbol) (Link, bool) {
	if f.family() == lang.Java {
		if link, ok := l.ownMember(f, ref, scope); ok {
			return link, true
		}
	}
	// It may have been imported, as a static method or a variant can be.
	link := l.judge(f, slices.Concat(l.declared(f, ref.name, scope), l.throughWildcards(f, ref.name, scope, false)))
	if isKey(f, ref) {
		return link, link.Linked()
	}
	return link, link != NameOnly || f.family() != lang.Java
}

// qualifiedMember judges a name after a module or a type.
func (l *linker) qualifiedMember(f *File, ref reference, scope *syntax.Symbol) (Link, bool) {
	var found []meaning
	if f.family() == lang.Go && len(ref.qualifiers) == 1 {
		found = l.declared(f, ref.qualifiers[0], scope)
	} else if f.family() != lang.Go && (f.family() != lang.Rust || ref.static) {
		found = l.lookupPath(f, ref.qualifiers, scope)
	}
	for _, m := range found {
		switch {
		case l.owns(m):
			return l.nearness(f), true
		case m.symbol == nil && m.outside() && f.family() != lang.Go && !ref.static:
			return NameOnly, true // a library's value may hold anything
		case m.symbol == nil:
			return Elsewhere, true
		case m.symbol.Kind.IsType():
			return min(l.judge(f, l.member(m, ref.name)), l.ofOtherType(m.symbol.Kind == syntax.KindType)), true
		}
	}
	last := ref.qualifiers[len(ref.qualifiers)-1]
	return l.ofOtherType(false), ref.static && f.family() == lang.Rust && last != l.target.Symbol.Container
}

// memberOfLocal judges a name after a variable, by the variable's declaration.
func (l *linker) memberOfLocal(f *File, ref reference) (Link, bool) {
	for _, m := range l.typeOf(f, ref.qualifiers[0], ref.at) {
		switch {
		case l.owns(m):
			return l.nearness(f), true
		case m.outside():
			return NameOnly, true
		case m.symbol == nil || !m.symbol.Kind.IsType():
		case slices.ContainsFunc(l.member(m, ref.name), func(own meaning) bool { return !own.symbol.Prototype }):
			// That method may implement the target, or be overridden by it.
			if l.target.Symbol.Prototype || f.family() != lang.Go && f.family() != lang.Rust {
				return NameOnly, true
			}
			return Elsewhere, true
		}
	}
	return NameOnly, false
}

// ofOtherType judges a member that is named through another type, which may
// inherit it, unless it is in a Rust type's own impl block.
func (l *linker) ofOtherType(isAlias bool) Link {
	if p := parent(l.target.File, l.target.Symbol); !isAlias && p != nil && p.Kind == syntax.KindImpl && !strings.Contains(p.Signature, " for ") {
		return Elsewhere
	}
	return NameOnly
}

// isKey reports whether a bare name may be a field in a literal, as in T{name: 1}.
func isKey(f *File, ref reference) bool {
	return bytes.HasPrefix(f.Text[ref.at+len(ref.name):], []byte(":"))
}

func (l *linker) owns(m meaning) bool {
	return m.symbol != nil && slices.ContainsFunc(l.owner, m.same)
}
