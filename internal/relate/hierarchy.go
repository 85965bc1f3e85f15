package relate

import (
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// An Implementation is a subtype of a type, or a method that overrides another.
type Implementation struct {
	Definition
	// Class is Linked, or Possible if something outside the tree decides.
	Class Class
	// Depth counts the steps down from the target, from 1.
	Depth int
}

// Implementations returns the subtypes and implementers of a type, or the
// overriders of a method, through any number of steps. They are in scope, and
// in order of file and line.
func (e *Explorer) Implementations(t *Target) (found []Implementation) {
	filter, err := e.opts.Scope.Compile()
	if err != nil {
		e.fail(err)
		return nil
	}
	seen := map[Definition]bool{}
	add := func(sub Implementation) {
		if !seen[sub.Definition] && filter.Contains(sub.File.Path) {
			found = append(found, sub)
		}
		seen[sub.Definition] = true
	}
	for _, d := range t.All() {
		def := e.defOf(d)
		if d.File.Method == syntax.MethodLexer && lang.ByID(d.File.Language).NamesItsBases {
			for _, sub := range e.subtypesByName(d) {
				add(sub)
			}
			continue
		}
		if def.ID == 0 {
			e.noteUnresolved(d.File)
			continue
		}
		for _, sub := range e.names.Implementations(def) {
			next := Implementation{e.definitionOf(sub.Def), Possible, sub.Depth}
			if sub.Sure {
				next.Class = Linked
			}
			add(next)
		}
	}
	return found
}

// noteUnresolved records a file whose names had to be resolved, if they cannot be.
func (e *Explorer) noteUnresolved(f *File) {
	if e.files[f.Path] == f && e.names.File(f.Path) == nil {
		e.unsupported[f.Path] = true
	}
}

// Overridden returns the members of interfaces and base types that a method implements.
func (e *Explorer) Overridden(t *Target) (found []Definition) {
	for _, d := range t.All() {
		def := e.defOf(d)
		if def.ID == 0 {
			continue
		}
		for _, above := range e.definitionsOf(e.names.Overridden(def)) {
			if !slices.Contains(found, above) {
				found = append(found, above)
			}
		}
	}
	return found
}

// A Call is a name that a definition calls, or a function that it passes on.
type Call struct {
	Place
	Offset int
	Name   string
	// Class is Linked if it runs one of Targets, and Dispatch if those are
	// abstract. It is Other for what is outside the tree. Else it is Possible,
	// and any Targets are overloads that could not be told apart.
	Class   Class
	Targets []Definition
}

// Callees returns the calls in a definition, in order.
func (e *Explorer) Callees(d Definition) (calls []Call) {
	e.unfoldBodies([]Definition{d})
	lines := search.LineCounter{Text: d.File.Text}
	f := e.names.File(d.File.Path)
	if f == nil || e.files[d.File.Path] != d.File {
		return e.calleesByRole(d)
	}
	for _, c := range e.names.Calls(f, d.Symbol.Start, d.Symbol.End) {
		if c.Offset == d.Symbol.NameOffset {
			continue
		}
		call := Call{Place: Place{d.File, lines.Number(c.Offset)}, Offset: c.Offset, Name: c.Name, Class: c.Class}
		for _, target := range e.definitionsOf(c.Targets) {
			for _, defined := range e.implemented([]Definition{target}) {
				if !slices.Contains(call.Targets, defined) {
					call.Targets = append(call.Targets, defined)
				}
			}
		}
		calls = append(calls, call)
	}
	return calls
}

// calleesByRole returns the names that are called in a file whose names cannot be resolved.
func (e *Explorer) calleesByRole(d Definition) (calls []Call) {
	f := d.File
	if !f.HasRoles() {
		e.unsupported[f.Path] = true
		return nil
	}
	lines := search.LineCounter{Text: f.Text}
	for at, word := range words(f.Text[:d.Symbol.End], d.Symbol.Start) {
		role, _ := f.RoleAt(at)
		if role.Has(syntax.RoleCall) {
			calls = append(calls, Call{Place: Place{f, lines.Number(at)}, Offset: at, Name: word, Class: Possible})
		}
	}
	if f.Method == syntax.MethodLexer && e.files[f.Path] == f {
		e.bindByName(f, calls)
	}
	return calls
}
