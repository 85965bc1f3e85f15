package relate

import (
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A meaning is what a name stands for: a definition, or else a module, which
// may be outside the tree.
type meaning struct {
	file   *File
	symbol *syntax.Symbol
	module imports.Resolution
	// trail is the imports and exports that led here.
	trail []Place
}

func (m meaning) outside() bool { return m.symbol == nil && m.module.Status != imports.Resolved }

// via puts a step in front of each trail.
func via(f *File, line int, found []meaning) []meaning {
	found = slices.Clone(found)
	for i := range found {
		found[i].trail = append([]Place{{f, line}}, found[i].trail...)
	}
	return found
}

// A question asks what a name means in a file, in a package, or to importers.
type question struct {
	where, name string
	scope       *syntax.Symbol
	exported    bool
}

type answer struct {
	found []meaning
	// doubtful marks an answer that is being worked out, or that relied on one.
	doubtful bool
}

// names remembers answers, and ends cycles of re-exports.
type names struct {
	answers       map[question]answer
	doubted       []question
	depth, doubts int
	locals        map[question][]local
	resolved      map[importOf]imports.Resolution
}

type importOf struct {
	file   string
	offset int
	path   string
}

func newNames() *names {
	return &names{answers: map[question]answer{}, locals: map[question][]local{}, resolved: map[importOf]imports.Resolution{}}
}

// maxDepth bounds a chain of re-exports, and with it the stack.
const maxDepth = 200

// once answers a question that is asked again while open with nothing. That
// leaves the outermost answer right, but not those within the cycle, so they
// are forgotten at the end.
func (n *names) once(q question, work func() []meaning) []meaning {
	if a, ok := n.answers[q]; ok || n.depth > maxDepth {
		if a.doubtful || !ok {
			n.doubts++
		}
		return a.found
	}
	n.answers[q] = answer{doubtful: true}
	before := n.doubts
	n.depth++
	found := slices.Clip(work())
	n.depth--
	doubtful := n.doubts != before && n.depth > 0
	if n.answers[q] = (answer{found, doubtful}); doubtful {
		n.doubted = append(n.doubted, q)
	}
	if n.depth == 0 {
		for _, q := range n.doubted {
			delete(n.answers, q)
		}
		n.doubted = nil
	}
	return found
}

func parent(f *File, s *syntax.Symbol) *syntax.Symbol {
	if s.Parent < 0 {
		return nil
	}
	return &f.Symbols[s.Parent]
}

// encloses reports whether inner is outer or lies in it. Nil is the whole file.
func encloses(outer, inner *syntax.Symbol) bool {
	return outer == nil || inner != nil && outer.Start <= inner.Start && inner.End <= outer.End
}

// isMember reports whether a symbol belongs to a type or an object.
func isMember(f *File, s *syntax.Symbol) bool {
	if p := parent(f, s); p != nil && p.Name == s.Container {
		return p.Kind != syntax.KindModule && !p.Kind.IsFunction() || s.Kind == syntax.KindMethod || s.Kind == syntax.KindField
	}
	return s.Container != ""
}

// isNamed reports whether code can refer to a symbol by its name.
func isNamed(s *syntax.Symbol) bool {
	return s.Kind != syntax.KindImpl && s.Kind != syntax.KindTest && s.Kind != syntax.KindHeading && s.Name != "_"
}

// A local is a variable or parameter, from its declaration to its function's end.
type local struct{ at, end int }

// shadowed reports whether a local has the name at an offset.
func (e *Explorer) shadowed(f *File, name string, at int) bool {
	if f.family() == syntax.PHP {
		return false // its variables have a sigil
	}
	q := question{where: f.Path, name: name}
	locals, ok := e.names.locals[q]
	if !ok {
		for at := range occurrences(f.Text, name) {
			if role, _ := f.RoleAt(at); role == syntax.RoleDeclaration && symbolAt(f, at) == nil {
				if fn, ok := f.FunctionAt(at); ok {
					locals = append(locals, local{at, fn.End})
				}
			}
		}
		e.names.locals[q] = locals
	}
	return slices.ContainsFunc(locals, func(l local) bool { return l.at <= at && at < l.end && !initialises(f.Text[l.at:at]) })
}

// initialises reports whether the text from a declaration to a use makes the
// use part of its first value, as in url := url.Parse(s).
func initialises(between []byte) bool {
	assigns := false
	for i, c := range between {
		if c == '\n' || c == ';' || c == '{' {
			return false
		}
		assigns = assigns || c == '=' && (i+1 == len(between) || between[i+1] != '>')
	}
	return assigns
}

// symbolAt returns the symbol whose name is written at an offset, or nil.
func symbolAt(f *File, at int) *syntax.Symbol {
	for i := range f.Symbols {
		if s := &f.Symbols[i]; s.NameOffset == at {
			return s
		}
	}
	return nil
}
