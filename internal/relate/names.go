package relate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A meaning is what a name stands for: a definition, or else a module, which
// may be outside the tree.
type meaning struct {
	file   *File
	symbol *syntax.Symbol
	module imports.Resolution
	// trail is the imports and exports that led here.
	trail []Step
}

func (m meaning) outside() bool { return m.symbol == nil && m.module.Status != imports.Resolved }

// A Step is an import or an export that a name passes through.
type Step struct {
	Place
	syntax.Binding
	// From is the import's path, and empty where the file offers a name of its own.
	From     string
	Reexport bool
}

func importStep(f *File, imp syntax.Import, b syntax.Binding) Step {
	return Step{Place{f, imp.Line}, b, imp.Path, imp.Reexport}
}

// via puts a step in front of each trail.
func via(step Step, found []meaning) []meaning {
	found = slices.Clone(found)
	for i := range found {
		found[i].trail = append([]Step{step}, found[i].trail...)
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

// A local is a variable or parameter, from its declaration to the end of its block.
type local struct{ at, end int }

// shadowed reports whether a local has the name at an offset.
func (e *Explorer) shadowed(f *File, name string, at int) bool {
	_, ok := e.localAt(f, name, at)
	return ok
}

// localAt returns where the local that has the name at an offset is declared.
func (e *Explorer) localAt(f *File, name string, at int) (int, bool) {
	if f.family() == lang.PHP {
		return 0, false // its variables have a sigil
	}
	q := question{where: f.Path, name: name}
	locals, ok := e.names.locals[q]
	if !ok {
		for at := range occurrences(f.Text, name) {
			if role, _ := f.RoleAt(at); role == syntax.RoleDeclaration && symbolAt(f, at) == nil && !isFragment(f, at, name) {
				if fn, ok := f.FunctionAt(at); ok {
					locals = append(locals, local{at, blockEnd(f, at, fn.End)})
				}
			}
		}
		e.names.locals[q] = locals
	}
	for _, l := range slices.Backward(locals) {
		if l.at <= at && at < l.end && !initialises(f, f.Text[l.at:at]) {
			return l.at, true
		}
	}
	return 0, false
}

// blockEnd returns where the braces around a declaration close, or limit.
func blockEnd(f *File, at, limit int) int {
	if family := f.family(); family == lang.Python || family == lang.Ruby {
		return limit
	}
	// A brace on the declaration's own line may close a pattern: { a, b } = c.
	if i := bytes.IndexByte(f.Text[at:limit], '\n'); i >= 0 {
		opened := bytes.Count(f.Text[at:at+i], []byte("{")) - bytes.Count(f.Text[at:at+i], []byte("}"))
		depth := max(opened, 0)
		for at += i; at < limit; at++ {
			c := f.Text[at]
			if c != '{' && c != '}' {
				continue
			}
			switch role, _ := f.RoleAt(at); {
			case role.Has(prose):
			case c == '{':
				depth++
			case depth == 0 && !continuesPattern(f.Text[at+1:limit]):
				return at
			default:
				depth = max(depth-1, 0)
			}
		}
	}
	return limit
}

func continuesPattern(afterBrace []byte) bool {
	rest := bytes.TrimLeft(afterBrace, " ")
	return len(rest) > 0 && strings.IndexByte("=:),", rest[0]) >= 0
}

// initialises reports whether the text from a declaration to a use makes the
// use part of its type or its first value, as in url := url.Parse(s).
func initialises(f *File, between []byte) bool {
	rest := bytes.TrimLeftFunc(between, isWordRune)
	assigns := len(rest) > 0 && (f.family() == lang.Go || string(bytes.TrimSpace(rest)) == ":")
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
	if f.byNameOffset == nil {
		f.byNameOffset = map[int]*syntax.Symbol{}
		for i := range slices.Backward(f.Symbols) {
			f.byNameOffset[f.Symbols[i].NameOffset] = &f.Symbols[i]
		}
	}
	return f.byNameOffset[at]
}
