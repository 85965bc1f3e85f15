// Package skim reads the structure of a source file from its tokens alone. It
// serves the languages that have no grammar, and all of them in a build
// without cgo.
//
// It cuts the tokens into statements, and asks of each whether it is a
// definition or an import. What is neither is an expression, in which it looks
// only for calls, new names and blocks of more statements. A dialect is the
// table of words, and the few functions, that fit this to one language.
//
// Nothing is ever rejected, so half-typed code loses at most the statement
// that is being typed. The time is linear: a look ahead is bounded or is
// followed by a step over what it saw, and nesting is bounded by maxDepth.
package skim

import (
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// A File is what was found in a text. Offsets count bytes. Its strings share the text's memory.
type File struct {
	// Package is the first package, namespace or library that the file declares.
	Package     string
	Definitions []Definition
	Imports     []Import
	Exports     []Export
	// Functions are the functions, named or not.
	Functions []lexer.Span
	// Marks are the text that is not plain code, in order of their start.
	Marks []Mark
	// Comments are in order.
	Comments []lexer.Span
	// Directives are the lines for a preprocessor, in order.
	Directives []lexer.Span
	// Flaws are text that no valid file holds, or that is nested too deeply to read.
	Flaws []lexer.Span

	// Steps counts the looks at a token, which is how the time is held linear without a clock.
	Steps int
}

// A Kind says what a definition is, in the words of syntax.Kind.
type Kind string

const (
	kindFunction  Kind = "function"
	kindMethod    Kind = "method"
	kindProperty  Kind = "property"
	kindClass     Kind = "class"
	kindStruct    Kind = "struct"
	kindInterface Kind = "interface"
	kindEnum      Kind = "enum"
	kindMember    Kind = "member"
	kindField     Kind = "field"
	kindType      Kind = "type"
	kindImpl      Kind = "impl"
	kindModule    Kind = "module"
	kindMacro     Kind = "macro"
	kindConstant  Kind = "constant"
	kindVariable  Kind = "variable"
	kindTest      Kind = "test"
)

// hasMembers reports whether a function in a definition of this kind is a method.
func (k Kind) hasMembers() bool {
	return k == kindClass || k == kindStruct || k == kindInterface || k == kindEnum || k == kindImpl
}

// A Definition is a named thing that is not local to a function, or a local function or type.
type Definition struct {
	Name string
	Kind Kind
	// Container is set where the definition names its owner, as a Go method does.
	Container string
	// Span includes the doc comment and attributes.
	lexer.Span
	// Head is the definition without those and without its body.
	Head       lexer.Span
	NameOffset int

	Test, Prototype bool
}

// An ImportKind says which rules an import's path follows, in the words of syntax.ImportKind.
type ImportKind string

const (
	importPackage       ImportKind = "package"
	importStatic        ImportKind = "static"
	importESM           ImportKind = "esm"
	importRequire       ImportKind = "require"
	importRelative      ImportKind = "require-relative"
	importDynamic       ImportKind = "dynamic"
	importUse           ImportKind = "use"
	importMod           ImportKind = "mod"
	importInclude       ImportKind = "include"
	importSystemInclude ImportKind = "system-include"
)

// An Import is a module, a namespace or a file that the text names.
type Import struct {
	Path     string
	Kind     ImportKind
	Offset   int
	Names    []Binding
	Reexport bool
}

// A Binding is a name that an import brings in. The name "*" stands for all of them.
type Binding struct{ Name, Alias string }

// An Export is a name that a module offers, and what the module itself calls it.
type Export struct {
	Name, Local string
	Offset      int
}

// A Role is the part that some text plays.
type Role uint8

// The roles. Zero is plain code.
const (
	RoleSymbol Role = iota + 1 // the name of a Definition
	RoleLocal                  // any other name being declared
	RoleCall
	RoleImport
	RoleComment
	RoleDocString
	RoleString
	RoleUnknown
)

// A Mark gives some text a role.
type Mark struct {
	lexer.Span
	Role Role
}

// Reads reports whether Read knows a language.
func Reads(id lang.ID) bool { return dialects()[id] != nil }

// Read reads a text in a language that Reads knows.
func Read(id lang.ID, text string) *File {
	scanned := lexer.For(id).Scan(text)
	r := &reader{
		dialect: dialects()[id](),
		File:    File{Comments: scanned.Comments, Directives: scanned.Directives, Flaws: scanned.Flaws},
		source:  text,
		tokens:  scanned.Tokens,
		roles:   make([]Role, len(scanned.Tokens)),
	}
	if r.directive != nil {
		for _, line := range scanned.Directives {
			r.directive(r, line)
		}
	}
	r.statements(span{0, len(r.tokens)}, place{})
	r.collectMarks(scanned.Skipped)
	slices.SortStableFunc(r.Imports, func(a, b Import) int { return a.Offset - b.Offset })
	return &r.File
}

// collectMarks adds the roles of the tokens, the comments and the skipped text to the marks.
func (r *reader) collectMarks(skipped []lexer.Span) {
	for i, t := range r.tokens {
		role := r.roles[i]
		if role == 0 && t.Kind == lexer.String {
			role = RoleString
		}
		switch {
		case role == 0:
		case role == RoleImport && i > 0 && r.roles[i-1] == RoleImport && !t.First:
			r.Marks[len(r.Marks)-1].End = int(t.End)
		default:
			r.Marks = append(r.Marks, Mark{lexer.Span{Start: int(t.Start), End: int(t.End)}, role})
		}
	}
	for _, comment := range r.Comments {
		r.Marks = append(r.Marks, Mark{comment, RoleComment})
	}
	for _, text := range skipped {
		r.Marks = append(r.Marks, Mark{text, RoleUnknown})
	}
	slices.SortFunc(r.Marks, func(a, b Mark) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return a.End - b.End
	})
}
