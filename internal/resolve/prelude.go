package resolve

import (
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// The classes of a prelude that the evaluator asks for.
const (
	rootClass   = "_root_"   // has the members of every instance
	futureClass = "_future_" // wraps the result of an async function
)

// prelude returns the file that declares the standard types of f's language, or nil.
func (r *Resolver) prelude(f *File) *File {
	name := f.rules.Prelude
	p, known := r.preludes[name]
	if known {
		return p
	}
	text := scopes.Prelude(name)
	if text != nil {
		p = newFile(name, text, r.tree.Prelude(name, text))
	}
	if p != nil {
		p.isPrelude = true
	}
	r.preludes[name] = p
	return p
}

// inPrelude finds a standard name. One that is a keyword is declared with a
// final "_", and the cases of a standard enum need no qualifier.
func (r *Resolver) inPrelude(f *File, name string, only scopes.Only) []Meaning {
	p := r.prelude(f)
	if p == nil {
		return nil
	}
	for _, spelling := range []string{name, name + "_"} {
		found := r.declared(p, 0, spelling, anywhere, only)
		if len(found) > 0 {
			return found
		}
	}
	for _, id := range p.Named(name) {
		if p.Decls[id].Kind == scopes.Variant {
			return []Meaning{{Def: Def{p, id}}}
		}
	}
	return nil
}

// builtin returns a standard type with some type arguments.
func (r *Resolver) builtin(f *File, name string, args ...*value) *value {
	found := r.inPrelude(f, name, scopes.Types)
	if len(found) == 0 {
		return nil
	}
	return r.applyType(found[0], args)
}

// outsideMember returns a member of something outside the tree. The prelude may
// declare it as module_Name, as Name if it is standard, or as Name_external.
// A function that is declared as Name_call only gives its result to calls.
func (r *Resolver) outsideMember(outside *value, name string, only scopes.Only) []Meaning {
	spellings := []string{name + "_external"}
	if outside.res.Status == imports.Standard {
		spellings = []string{lastPart(outside.name) + "_" + name, name}
	}
	member := *outside
	member.name += "." + name
	for _, spelling := range spellings {
		found := r.inPrelude(outside.from, spelling, only)
		switch {
		case len(found) == 0:
		case found[0].Def.kind() == scopes.Macro:
			return append(found, Meaning{value: &member}) // a module may have a macro's name
		default:
			return found
		}
	}
	return []Meaning{{value: &member}}
}

// lastPart returns the last name of a path.
func lastPart(path string) string { return path[strings.LastIndexAny(path, `./:\`)+1:] }

// mayLackMembers reports whether a class is a prelude's stand-in for one of a library, as
// os_File is. A language's own types, and the interfaces, are declared whole.
func (d Def) mayLackMembers() bool {
	return d.File.isPrelude && !d.Is(scopes.Interface) && strings.Contains(strings.Trim(d.name(), "_"), "_")
}
