package resolve

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A Subtype is a type that extends or implements another, or a member that overrides another.
type Subtype struct {
	// Def is the class or member. For a type outside the tree, it is the extension that implements the other.
	Def Def
	// Sure is false if that rests on something outside the tree.
	Sure bool
	// Depth counts the steps between the two, from 1.
	Depth int

	// embeds marks a class that only takes the other's members.
	embeds bool
}

// Implementations returns the subtypes of a type, or the overriders of a member,
// through any number of steps, in order of file and offset.
func (r *Resolver) Implementations(d Def) []Subtype {
	r.begin()
	var found []Subtype
	if d.kind() == scopes.Alias {
		t := r.applyType(Meaning{Def: d}, nil)
		if t.is(instance) {
			d = t.def
		}
	}
	if d.isClass() {
		found = slices.Clone(r.below(d))
		if d.Is(scopes.Structural) && d.InTree() && d.File.rules.ExactSignatures {
			found = append(found, r.outsideEmbedders(d)...)
		}
		found = slices.DeleteFunc(found, func(s Subtype) bool { return s.embeds && d.Is(scopes.Interface) })
	} else {
		found = r.overriders(d)
	}
	slices.SortStableFunc(found, func(a, b Subtype) int {
		return cmp.Or(strings.Compare(a.Def.File.Path, b.Def.File.Path), int(a.Def.Decl().At-b.Def.Decl().At))
	})
	return found
}

func (r *Resolver) overriders(member Def) []Subtype {
	owner := r.ownerOf(member)
	var found []Subtype
	for _, sub := range r.below(owner) {
		r.begin()
		if sub.embeds {
			continue
		}
		candidates := membersIn(sub.Def, member.name(), scopes.Anything, nil)
		if sub.Def.isClass() {
			candidates = r.implicitMember(r.generic(sub.Def), member.name(), scopes.Anything)
			for _, block := range r.extensionsOf(sub.Def, true) {
				candidates = merge(candidates, membersIn(block, member.name(), scopes.Anything, nil))
			}
			for _, block := range r.blocksFor(owner) {
				if r.Same(r.extended(block, block.Decl().Type).defOf(), sub.Def) {
					candidates = merge(candidates, membersIn(block, member.name(), scopes.Anything, nil))
				}
			}
		}
		for _, m := range candidates {
			isKnown := slices.ContainsFunc(found, func(s Subtype) bool { return s.Def == m.Def })
			if !isKnown && m.Def.InTree() && !r.Same(m.Def, member) && r.standsFor(m.Def, member, sub.Def) {
				found = append(found, Subtype{Def: m.Def, Sure: sub.Sure, Depth: sub.Depth})
			}
		}
	}
	return found
}

func (v *value) defOf() Def {
	if v == nil {
		return Def{}
	}
	return v.def
}

// standsFor reports whether a class meets a supertype's member with one that it declares or inherits.
func (r *Resolver) standsFor(own, member, class Def) bool {
	if r.overrides(own, member) != no {
		return true
	}
	// It may inherit the member from a class that knows nothing of the interface.
	from, rules := r.ownerOf(own), own.File.rules
	iface := r.ownerOf(member)
	if r.Same(from, class) || rules.NeedsReceiver || !iface.Is(scopes.Interface) || r.isSubtype(iface, from) == yes {
		return false
	}
	return !rules.Overloads || r.sameParameters(functionOf(own, nil), functionOf(member, nil))
}

// below returns the classes that extend, implement or embed a class, nearest first.
func (r *Resolver) below(top Def) []Subtype {
	if !top.isClass() || top.name() == "" || !top.InTree() {
		return nil
	}
	return r.subtypes.get(r, top, func() []Subtype {
		queue := []Subtype{{Def: top, Sure: true}}
		seen := map[Def]bool{top: true}
		add := func(class Def, above Subtype) {
			if seen[class] || r.Same(class, top) {
				return
			}
			seen[class] = true
			sub := Subtype{Def: class, Sure: above.Sure, Depth: above.Depth + 1}
			if class.Is(scopes.Embeds) && !class.Is(scopes.Literal) || top.Is(scopes.Structural) {
				verdict := r.isSubtype(class, top)
				sub.embeds, sub.Sure = verdict == no, verdict != maybe
			}
			queue = append(queue, sub)
		}
		if top.Is(scopes.Structural) {
			for _, class := range r.withMemberOf(top) {
				add(class, queue[0])
			}
		}
		for next := 0; next < len(queue) && !r.tree.IsOver(); {
			above := queue[next]
			next++
			for _, class := range r.directlyBelow(above.Def) {
				add(class, above)
			}
		}
		return queue[1:]
	})
}

// namingFiles returns the files that may extend a class by its name, or by one that it is exported under.
func (r *Resolver) namingFiles(class Def) []*File {
	var files []*File
	t := r.NewTarget([]Def{class})
	for words, i := []string{class.name()}, 0; i < len(words); i++ {
		paths := r.mayExtend(class, words[i])
		r.tree.Prepare(paths)
		for _, file := range paths {
			f := r.File(file)
			if f == nil || slices.Contains(files, f) {
				continue
			}
			files = append(files, f)
			_, offered := t.Aliases(f, words)
			for _, name := range offered {
				if name == syntax.Default {
					name = lang.KnownAs(f.Path) // which an import must spell
				}
				if !slices.Contains(words, name) {
					words = append(words, name)
				}
			}
		}
	}
	return files
}

// mayExtend returns the files that may give a type a class as its supertype, by some name.
func (r *Resolver) mayExtend(class Def, name string) []string {
	f := class.File
	if f.rules.Extends == "" {
		return r.tree.Holding(f.facts.Family(), ".", name)
	}
	pattern := linePatternOf(f.rules.Extends)
	extends := func(_ string, text []byte) bool { return pattern.mentionIn(text, name) == mayDeclare }
	isOfPackage := f.rules.PackageNames && name == class.name()
	if isOfPackage && f.rules.Public == lang.IfCapitalized && !token.IsExported(name) {
		return slices.DeleteFunc(slices.Clone(r.siblings(f)), func(file string) bool { return !extends(file, r.tree.Text(file)) })
	}
	all := r.extenders.get(r, fileName{string(f.facts.Family()), name}, func() []string {
		return r.tree.Passing(f.facts.Family(), name, extends)
	})
	if !isOfPackage {
		return all
	}
	maySpell := r.tree.Imports().GoMaySpell(path.Dir(f.Path), f.facts.Package, name)
	files := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !maySpell(file, r.tree.Text(file)) })
	r.tree.Prepare(files)
	// Through an alias of the same name, a file need not import the class's own package.
	if slices.ContainsFunc(files, func(file string) bool { return r.File(file).hasAlias(name) }) {
		return all
	}
	return files
}

func (f *File) hasAlias(name string) bool {
	isAlias := func(id scopes.DeclID) bool { return f.Decls[id].Kind == scopes.Alias }
	return f != nil && slices.ContainsFunc(f.Named(name), isAlias)
}

// directlyBelow returns the classes that name a class as a supertype.
func (r *Resolver) directlyBelow(class Def) []Def {
	if !class.isClass() || class.name() == "" {
		return nil
	}
	var found []Def
	for _, f := range r.namingFiles(class) {
		for id := range scopes.DeclID(len(f.Decls)) {
			d := Def{f, id}
			if !r.names(d, class) {
				continue
			}
			if d.kind() == scopes.Extension {
				t := r.extended(d, d.Decl().Type)
				if t.is(instance) && t.def.InTree() {
					d = t.def
				}
			}
			found = append(found, d)
		}
	}
	return found
}

// names reports whether a class or an extension is written as a subtype of a class.
func (r *Resolver) names(d, class Def) bool {
	r.begin()
	switch {
	case d.kind() == scopes.Variant:
		return d.parent() == class && d.Decl().Body != 0 && d.File.rules.Overloads
	case d.kind() != scopes.Class && d.kind() != scopes.Extension, d.Is(scopes.Interface) && d.name() == "":
		return false
	}
	supers := r.typesOf(d.File, d.Decl().Supers)
	if d.Is(scopes.Literal) {
		// Only a literal that is declared to be of the type counts.
		holder := Def{d.File, d.File.Exprs[d.Decl().Expr].Context}
		supers = []*value{r.typeOf(d.File, holder.Decl().Type)}
		if holder.kind() != scopes.Variable {
			return false
		}
	}
	for _, super := range supers {
		if slices.ContainsFunc(super.parts(), func(t *value) bool { return t.is(instance) && r.Same(t.def, class) }) {
			return true
		}
	}
	return false
}

// blocksFor returns the extensions that implement an interface.
func (r *Resolver) blocksFor(iface Def) []Def {
	if iface.File.rules.Manifest == "" {
		return nil
	}
	return r.blocks.get(r, iface, func() []Def {
		var found []Def
		for _, f := range r.namingFiles(iface) {
			for id := range scopes.DeclID(len(f.Decls)) {
				d := Def{f, id}
				if d.kind() == scopes.Extension && r.names(d, iface) {
					found = append(found, d)
				}
			}
		}
		return found
	})
}

// withMemberOf returns the classes that declare one chosen member of an
// interface. Any class that conforms to it is among them, or below one.
func (r *Resolver) withMemberOf(iface Def) []Def {
	name, files := r.rarestMemberOf(iface)
	r.tree.Prepare(files)
	var found []Def
	for _, file := range files {
		f := r.File(file)
		if f == nil {
			continue
		}
		for _, id := range f.Named(name) {
			r.begin()
			isField := f.rules.ExactSignatures && f.Decls[id].Kind != scopes.Function
			owner := r.ownerOf(Def{f, id})
			if owner.isClass() && owner.name() != "" && !isField {
				found = append(found, owner)
			}
		}
	}
	return found
}

// rarestMemberOf chooses a member of an interface, and returns the files that may declare one of its name.
func (r *Resolver) rarestMemberOf(iface Def) (name string, files []string) {
	wanted, _ := r.requirements(iface)
	if len(wanted) == 0 {
		return "", nil
	}
	// A long name is likely to be a rare one.
	name = slices.MaxFunc(wanted, func(a, b Meaning) int { return len(a.Def.name()) - len(b.Def.name()) }).Def.name()
	if iface.File.rules.Declares == "" {
		return name, r.tree.Holding(iface.File.facts.Family(), ".", name)
	}
	return name, r.listing(iface.File, name)
}

// listing returns the files of f's family that hold a name other than after a dot, as one that declares a method does.
func (r *Resolver) listing(f *File, name string) []string {
	return r.listers.get(r, fileName{string(f.facts.Family()), name}, func() []string {
		return r.tree.Passing(f.facts.Family(), name, func(_ string, text []byte) bool {
			for at := range Occurrences(text, name) {
				if at > 0 && text[at-1] != '.' {
					return true
				}
			}
			return false
		})
	})
}

// IsMetEverywhere reports whether a method is that of an interface which so many
// files may meet, without naming it, that to find their types takes seconds.
func (r *Resolver) IsMetEverywhere(member Def) bool {
	const manyFiles = 100
	r.begin()
	owner := r.ownerOf(member)
	if !owner.Is(scopes.Structural) || owner.File.rules.Declares == "" {
		return false
	}
	_, files := r.rarestMemberOf(owner)
	return len(files) > manyFiles
}

// Overridden returns the members of supertypes and interfaces that a member stands for.
func (r *Resolver) Overridden(member Def) []Def {
	r.begin()
	owner := r.ownerOf(member)
	var candidates, found []Def
	supers := r.lineage(owner)
	block := member.parent()
	if block.kind() == scopes.Extension {
		supers = r.typesOf(block.File, block.Decl().Supers)
	}
	for _, super := range supers {
		if super.is(instance) {
			for _, m := range r.ownMembers(super, member.name(), scopes.Anything) {
				candidates = append(candidates, m.Def)
			}
		}
	}
	rules := member.File.rules
	if owner.ID != 0 && (rules.ExactSignatures || rules.ClassBodyNames) {
		files := r.listing(member.File, member.name())
		r.tree.Prepare(files)
		for _, file := range files {
			if r.File(file) == nil {
				continue
			}
			for _, id := range r.File(file).Named(member.name()) {
				d := Def{r.File(file), id}
				if d.parent().Is(scopes.Structural) {
					candidates = append(candidates, d)
				}
			}
		}
	}
	for _, d := range candidates {
		r.begin()
		if d.InTree() && !slices.Contains(found, d) && r.dispatches(member, d, member) == yes {
			found = append(found, d)
		}
	}
	return found
}

// dispatches is overrides, but also sees a member that only meets an interface in a
// subclass. It looks for one below the owner of asked, which is the one of the two
// that the question is about, so that one search serves all the others.
func (r *Resolver) dispatches(sub, super, asked Def) certainty {
	verdict := r.overrides(sub, super)
	iface, class := r.ownerOf(super), r.ownerOf(sub)
	rules := sub.File.rules
	mayInherit := iface.Is(scopes.Interface) && !class.Is(scopes.Interface) && !rules.NeedsReceiver
	if verdict == yes || sub.name() != super.name() || !mayInherit {
		return verdict
	}
	isExact := rules.ExactSignatures && sub.kind() == scopes.Function
	if isExact && r.sameSignature(functionOf(sub, nil), functionOf(super, nil)) == no {
		return no
	}
	for _, heir := range r.below(r.ownerOf(asked)) {
		r.begin()
		if !heir.Def.isClass() || r.isSubtype(heir.Def, iface) == no {
			continue
		}
		inherits := func(m Meaning) bool { return m.Def == sub }
		members := r.member(r.generic(heir.Def), sub.name(), scopes.Anything)
		if slices.ContainsFunc(members, inherits) && r.standsFor(sub, super, heir.Def) {
			return max(verdict, r.isSubtype(heir.Def, iface))
		}
	}
	return verdict
}
