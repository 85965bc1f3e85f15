package resolve

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// This file finds the Go types that meet an interface with methods from outside
// the tree, which no search for a method's name leads to.

// qualifiedEmbed matches a line that embeds a type of another package, and captures both names.
var qualifiedEmbed = regexp.MustCompile(`^(?:.*\bstruct ?\{)?\s*\*?(\w+)\.([A-Z]\w*)\s*(?:$|\}|\x60)`)

// outsideEmbedders returns the types that meet an interface through what they embed from
// outside the tree, and the types that embed those. Where the methods of what is
// embedded are not known, a type must be seen to have a third of the interface's.
func (r *Resolver) outsideEmbedders(iface Def) (found []Subtype) {
	wanted, _ := r.requirements(iface)
	holdsStandardLibrary := r.tree.Imports().Resolve(iface.File.Path, syntax.Import{Path: "io"}).Status == imports.Resolved
	if len(wanted) == 0 || holdsStandardLibrary {
		return nil
	}
	add := func(class Def, depth int) bool {
		r.begin()
		verdict := r.isSubtype(class, iface)
		isLikely := verdict == yes || verdict == maybe && 3*r.countMet(class, wanted) >= len(wanted)
		if isLikely {
			found = append(found, Subtype{Def: class, Sure: verdict == yes, Depth: depth})
		}
		return isLikely
	}
	files := r.mayEmbedFromOutside(iface.File, wanted)
	r.tree.Prepare(files)
	for _, file := range files {
		for _, class := range r.embeddingFromOutside(r.File(file)) {
			if r.Same(class, iface) || !add(class, 1) {
				continue
			}
			for _, heir := range r.below(class) {
				if !r.Same(heir.Def, iface) {
					add(heir.Def, heir.Depth+1)
				}
			}
		}
	}
	return found
}

// countMet returns how many of some members a class surely has.
func (r *Resolver) countMet(class Def, wanted []Meaning) (count int) {
	for _, m := range wanted {
		if r.meets(r.generic(class), m) == yes {
			count++
		}
	}
	return count
}

// embeddingFromOutside returns the named types of a file, which may be nil, that embed one from outside the tree.
func (r *Resolver) embeddingFromOutside(f *File) (classes []Def) {
	if f == nil {
		return nil
	}
	isOutside := func(super *value) bool { return super.is(foreign) || super.is(instance) && !super.def.InTree() }
	for id := range scopes.DeclID(len(f.Decls)) {
		class := Def{f, id}
		if !class.isClass() || class.name() == "" {
			continue
		}
		r.begin()
		if slices.ContainsFunc(r.lineage(class), isOutside) {
			classes = append(classes, class)
		}
	}
	return classes
}

// mayEmbedFromOutside returns the files that embed a standard interface which has
// one of some methods, or embed any type of another package and declare one of them.
func (r *Resolver) mayEmbedFromOutside(from *File, wanted []Meaning) []string {
	offering := r.standardOffering(from, wanted)
	return r.tree.Passing(from.facts.Family(), "type", func(_ string, text []byte) bool {
		declares := slices.ContainsFunc(wanted, func(m Meaning) bool {
			return bytes.Contains(text, []byte(") "+m.Def.name()+"("))
		})
		if !declares && len(offering) == 0 {
			return false
		}
		for line := range bytes.Lines(text) {
			line, _, _ = bytes.Cut(line, []byte("//"))
			// Most lines are ruled out without the pattern.
			if bytes.IndexByte(line, '.') < 0 || bytes.IndexByte(line, '(') >= 0 {
				continue
			}
			names := qualifiedEmbed.FindSubmatch(line)
			if names != nil && (declares || offering[string(names[1])+"_"+string(names[2])]) {
				return true
			}
		}
		return false
	})
}

// standardOffering returns the prelude's names for the standard interfaces that have any of some methods.
func (r *Resolver) standardOffering(from *File, wanted []Meaning) map[string]bool {
	offering := map[string]bool{}
	prelude := r.prelude(from)
	if prelude == nil {
		return nil
	}
	for id := range scopes.DeclID(len(prelude.Decls)) {
		standard := Def{prelude, id}
		if !standard.isClass() || !standard.Is(scopes.Interface) {
			continue
		}
		r.begin()
		has := func(m Meaning) bool { return r.meets(r.generic(standard), m) == yes }
		if slices.ContainsFunc(wanted, has) {
			offering[standard.name()] = true
		}
	}
	return offering
}
