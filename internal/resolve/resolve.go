// Package resolve finds which declaration a name means, as a compiler would,
// without reading the whole program.
//
// To resolve Get in
//
//	a.Open().Get()
//
// it looks a up in the scopes around it, evaluates a's type, finds the member
// Open of that type, evaluates Open's result, and finds Get there. Only the
// files that those steps lead to are parsed. One evaluator serves every
// language: package scopes gives it each file's declarations and expressions,
// and lang.Naming the rules that differ.
//
// A Def is a declaration in its file. A value is what is known of an expression:
// mostly its type, but it may be a class, a function or a module. A Meaning is
// one thing that a name may stand for. What lies outside the tree is known only
// by name, apart from the standard types in each language's prelude.
//
// Unknown is a value like any other, and nothing is concluded from it. Work is
// remembered, ends on cycles, and is bounded in steps and never in time, so the
// same questions in the same order have the same answers.
package resolve

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A Tree gives a resolver its files, each in one state.
type Tree interface {
	// Text returns a file's text, or nil.
	Text(path string) []byte
	// Facts returns a file's text and its facts with their scopes, or nil facts.
	Facts(path string) ([]byte, *syntax.Facts)
	// Prelude is Facts for a text that is not in the tree.
	Prelude(name string, text []byte) *syntax.Facts
	// Holding returns the files of a family below a directory that hold a word, sorted.
	Holding(family lang.ID, dir, word string) []string
	// Passing is Holding for the whole tree, less the files whose text fails a test, which may be run concurrently.
	Passing(family lang.ID, word string, test func(path string, text []byte) bool) []string
	// Prepare says that Facts is about to be asked for some files.
	Prepare(paths []string)
	Imports() *imports.Resolver
	// IsOver reports whether the call has been cancelled, or is out of time. The
	// resolver then gives up, so the tree must see that its answers are called partial.
	IsOver() bool
}

// The bounds on one question. Real code needs a hundredth of either.
const (
	maxSteps = 500_000
	maxDepth = 10_000
)

// A Resolver answers questions about one state of a tree. It belongs to one goroutine.
type Resolver struct {
	tree     Tree
	files    map[string]*File // nil for one that has no scopes
	preludes map[string]*File

	steps, depth int

	closures    map[string][]string
	includes    map[string][]string
	mentions    map[string]*fileMentions
	wildcarded  memo[scopeName, []Meaning]
	declarers   memo[fileName, []string] // by family and name
	listers     memo[fileName, []string] // likewise
	extenders   memo[fileName, []string] // likewise
	neighbours  memo[fileName, []string]
	packaged    memo[fileName, []Def]
	declValues  memo[Def, *value]
	results     memo[Def, *value]
	signatures  memo[Def, *value]
	lineages    memo[Def, []*value]
	extensions  memo[Def, []Def]
	blocks      memo[Def, []Def]
	interfaces  memo[fileName, []Def] // by unit and method
	units       memo[*File, []string]
	parameters  memo[Def, []Def]
	owners      memo[Def, Def]
	forwards    memo[Def, Def]
	subtypes    memo[Def, []Subtype]
	conformance memo[[2]Def, certainty]
}

type fileName struct{ path, name string }

type scopeName struct {
	file  *File
	scope scopes.ScopeID
	name  string
	only  scopes.Only
}

// New returns a resolver for a tree.
func New(tree Tree) *Resolver {
	return &Resolver{
		tree: tree, files: map[string]*File{}, preludes: map[string]*File{},
		includes: map[string][]string{}, closures: map[string][]string{}, mentions: map[string]*fileMentions{},
	}
}

// begin starts a question, with a full allowance of steps, or with none once the call is over.
func (r *Resolver) begin() {
	r.steps = 0
	if r.tree.IsOver() {
		r.steps = maxSteps
	}
}

// enter takes a step, and reports whether that is allowed. If so, leave must follow.
func (r *Resolver) enter() bool {
	r.steps++
	if r.steps > maxSteps || r.depth >= maxDepth {
		return false
	}
	r.depth++
	return true
}

func (r *Resolver) leave() { r.depth-- }

// A memo remembers answers. A question that is asked again while it is being
// worked out has the zero answer, which ends a cycle.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(r *Resolver, key K, work func() V) V {
	answer, known := (*m)[key]
	if known || !r.enter() {
		return answer
	}
	defer r.leave()
	if *m == nil {
		*m = memo[K, V]{}
	}
	(*m)[key] = answer
	answer = work()
	(*m)[key] = answer
	return answer
}

// A File is a parsed file, and what has been worked out about it.
type File struct {
	Path string
	*scopes.Table

	text      []byte
	facts     *syntax.Facts
	rules     *lang.Naming
	isPrelude bool

	byOffset []scopes.DeclID
	byScope  map[string]map[scopes.ScopeID][]scopes.DeclID
	bindings map[scopeName][]binding
	meanings memo[scopes.ExprID, []Meaning]
	values   memo[scopes.ExprID, *value]
	types    memo[scopes.ExprID, *value]
	followed memo[binding, []Meaning]
	exported memo[string, []Meaning]
	// attachedTo holds the names that declarations give as their Owner.
	attachedTo map[string]bool
	// attached holds the results of attachedNamed.
	attached map[string]map[string][]Def
	// extensions holds the file's extensions by the name of what they extend.
	extensions map[string][]Def
}

// File returns a file of the tree, or nil if its names cannot be resolved.
func (r *Resolver) File(path string) *File {
	f, known := r.files[path]
	if known {
		return f
	}
	if lang.MayBeSource(path) {
		text, facts := r.tree.Facts(path)
		f = newFile(path, text, facts)
	}
	r.files[path] = f
	return f
}

func newFile(path string, text []byte, facts *syntax.Facts) *File {
	if facts == nil || facts.Scopes == nil || lang.NamingOf(facts.Family()) == nil {
		return nil
	}
	return &File{
		Path: path, Table: facts.Scopes, text: text, facts: facts,
		rules:   cmp.Or(lang.NamingOf(facts.Language), lang.NamingOf(facts.Family())),
		byScope: map[string]map[scopes.ScopeID][]scopes.DeclID{},
	}
}

// hasOverloads reports whether functions of one name are different functions in f.
func (f *File) hasOverloads() bool {
	return f.rules.Overloads && f.facts.Language != f.rules.WithoutOverloads
}

// declaredIn returns the declarations of a name in one scope, in source order.
func (f *File) declaredIn(scope scopes.ScopeID, name string) []scopes.DeclID {
	index, known := f.byScope[name]
	if known {
		return index[scope]
	}
	for _, id := range f.Named(name) {
		if index == nil {
			index = map[scopes.ScopeID][]scopes.DeclID{}
		}
		for in := f.Decls[id].Scope; ; in = f.Scopes[in].Parent {
			index[in] = append(index[in], id)
			if in == 0 || !f.opener(in).Is(scopes.Spills) {
				break
			}
		}
	}
	f.byScope[name] = index
	return index[scope]
}

// opener returns the declaration that opens a scope. That of a plain block has no kind.
func (f *File) opener(scope scopes.ScopeID) Def { return Def{f, f.Scopes[scope].Decl} }

// A Def is a declaration in its file. The zero Def is none.
type Def struct {
	File *File
	ID   scopes.DeclID
}

// Decl returns the declaration, which is empty for the zero Def.
func (d Def) Decl() *scopes.Decl {
	if d.ID == 0 {
		return &scopes.NoDecl
	}
	return &d.File.Decls[d.ID]
}

// Is reports whether the declaration has any of some flags.
func (d Def) Is(flags scopes.Flags) bool { return d.Decl().Is(flags) }

// InTree reports whether d is a declaration in a file of the tree.
func (d Def) InTree() bool { return d.ID != 0 && !d.File.isPrelude }

func (d Def) kind() scopes.Kind { return d.Decl().Kind }

func (d Def) name() string { return d.Decl().Name }

func (d Def) isClass() bool { return d.kind() == scopes.Class || d.kind() == scopes.Variant }

// parent returns the declaration that opens the scope that d is in.
func (d Def) parent() Def {
	if d.ID == 0 {
		return Def{}
	}
	return d.File.opener(d.Decl().Scope)
}

// DefAt returns the declaration whose name is at an offset of a file, or the zero Def.
func (r *Resolver) DefAt(path string, offset int) Def {
	f := r.File(path)
	if f == nil {
		return Def{}
	}
	ids := f.declsByOffset()
	i, found := slices.BinarySearchFunc(ids, offset, func(id scopes.DeclID, at int) int { return int(f.Decls[id].At) - at })
	if !found {
		return Def{}
	}
	return Def{f, ids[i]}
}

// declsByOffset returns the declarations whose names are written in the file, in the order of those.
func (f *File) declsByOffset() []scopes.DeclID {
	if f.byOffset != nil {
		return f.byOffset
	}
	for id := scopes.DeclID(1); int(id) < len(f.Decls); id++ {
		if f.Decls[id].Name != "" && f.Decls[id].Kind <= scopes.Macro {
			f.byOffset = append(f.byOffset, id)
		}
	}
	slices.SortStableFunc(f.byOffset, func(a, b scopes.DeclID) int { return cmp.Compare(f.Decls[a].At, f.Decls[b].At) })
	return f.byOffset
}
