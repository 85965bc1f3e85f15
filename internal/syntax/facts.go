// Package syntax turns the text of one file into facts: its symbols, imports
// and exports, and the role that each byte plays.
//
// A language is read by the best method that the build has for it: a
// tree-sitter grammar, or else the built-in reader, which works from a lexer.
// Config files are read by their keys and Markdown by its headings, and the rest
// goes to Universal Ctags if that is installed.
//
// Offsets count bytes from 0 and their ranges are half open. Lines count from 1,
// end at "\n", and their ranges include both ends.
package syntax

import (
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/fold"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// Method says how facts were found, and so how much they can tell.
type Method string

// The methods. Ask Facts.HasRoles and Facts.HasSymbols for what one can tell.
const (
	MethodTreeSitter Method = "tree-sitter"
	MethodLexer      Method = "lexer" // the built-in reader of languages that have no grammar
	MethodKeys       Method = "keys"
	MethodHeadings   Method = "headings"
	MethodCtags      Method = "ctags" // where ctags reports no end line, indentation decides it
	MethodNone       Method = "none"
)

// Facts describes one text. It is shared between callers and must not be changed.
type Facts struct {
	// Language is a language of package lang, or what ctags calls the
	// language in lower case, or empty.
	Language lang.ID
	Method   Method
	// Package is the package, or the first namespace, that the file declares.
	Package string
	// Symbols are in source order, each before those it contains.
	Symbols []Symbol
	Imports []Import
	Exports []Export
	// Errors are the lines that did not parse, in order. Facts near them may be missing.
	Errors []LineRange

	// Folds are the parts that were left out by ParseAround or ParseHeads. Nothing is known of them.
	Folds fold.Folds

	// Scopes is set only by ParseScopes.
	Scopes *scopes.Table

	source    source
	roles     roleMap
	functions []function
}

// LineRange is a run of lines, both ends included.
type LineRange struct{ Start, End int }

// ImportKind tells a resolver which rules an import's path follows.
type ImportKind string

// The kinds of import, with an example and the Path it gives.
const (
	// ImportPackage: Go "net/http"; Python "..pkg.mod"; Java "java.util.List", or "java.util" for .*
	ImportPackage ImportKind = "package"
	// ImportStatic: Java import static: "a.B.member", or "a.B" for .*
	ImportStatic ImportKind = "static"
	// ImportESM: import or export ... from "./a"
	ImportESM ImportKind = "esm"
	// ImportRequire: CommonJS and Ruby require; PHP require and include
	ImportRequire ImportKind = "require"
	// ImportRequireRelative: Ruby require_relative; PHP require __DIR__ . "/a.php" gives "/a.php"
	ImportRequireRelative ImportKind = "require-relative"
	// ImportDynamic: import("./a"); importlib.import_module("a")
	ImportDynamic ImportKind = "dynamic"
	// ImportUse: Rust "crate::a::b", one for each leaf of a list, or "crate::a" for ::* and ::{self}; PHP `A\B\C`
	ImportUse ImportKind = "use"
	// ImportMod: Rust mod a; gives "a"
	ImportMod ImportKind = "mod"
	// ImportModPath: Rust #[path = "x/y.rs"] mod a; gives "x/y.rs"
	ImportModPath ImportKind = "mod-path"
	// ImportInclude: #include "a.h"
	ImportInclude ImportKind = "include"
	// ImportModule: C++ import a.b; gives "a.b", and a partition ":part"
	ImportModule ImportKind = "module"
	// ImportSystemInclude: #include <a.h> gives "a.h"
	ImportSystemInclude ImportKind = "system-include"
)

// Import is one module, package or file that the text names. One whose path is
// computed at run time is not listed.
type Import struct {
	// Path is the specifier as written, without quotes.
	Path string
	Kind ImportKind
	Line int
	// Offset is where the import starts, for finding the symbol around it.
	Offset int
	// Names is empty when the import spells out no name, as in #include or a
	// Go import without an alias.
	Names []Binding
	// Reexport says that the Names, under their Local names, are offered to this
	// file's importers: export ... from, module.exports = require(...), pub use.
	Reexport bool
}

// Names with a special meaning in a Binding or an Export.
const (
	// Wildcard with an Alias binds the module itself (import * as m, Python's
	// import m, const m = require(...)), and without one binds all its names.
	Wildcard = "*"
	// Default is a module's default export, or the value of module.exports.
	Default = "default"
)

// Binding is a name that an import brings in.
type Binding struct {
	// Name is what the imported module calls it. For Rust, Java and PHP it is
	// also the last part of the Path.
	Name string
	// Alias is what this file calls it, if that differs.
	Alias string
}

// Local returns the name that the importing file uses.
func (b Binding) Local() string {
	if b.Alias != "" {
		return b.Alias
	}
	return b.Name
}

// Export is a name that a JavaScript or TypeScript module offers, or an entry
// of Python's __all__. Re-exports are among the Imports instead.
type Export struct {
	// Name is what importers ask for.
	Name string
	// Local is the symbol or import binding behind it, or empty for a value
	// that has no name.
	Local string
	Line  int
}
