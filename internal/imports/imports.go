// Package imports resolves an import to the files that it names.
//
// It works from a list of paths and a few manifests (go.mod, tsconfig.json,
// package.json, Cargo.toml, composer.json), and runs no build tool.
package imports

import (
	"path"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Status says how far an import could be followed.
type Status string

// The outcomes of resolving an import.
const (
	Resolved   Status = "resolved"
	Candidate  Status = "candidate" // the files fit, but only the build knows whether they are meant
	Standard   Status = "standard"  // part of the language's own library
	External   Status = "external"  // a dependency that is not in the tree
	Unresolved Status = "unresolved"
)

// A Resolution is what an import names.
type Resolution struct {
	Status Status
	Files  []string
	// Dir is set when the import names a directory's files as one package.
	Dir string
	// Rest is the end of a Rust or Java path, which names something inside the file.
	Rest []string
	// Why explains a failure, or a step that was inferred.
	Why string
}

func file(name string) Resolution { return Resolution{Status: Resolved, Files: []string{name}} }

func unresolved(why string) Resolution { return Resolution{Status: Unresolved, Why: why} }

// A Resolver resolves imports within one state of a tree. It belongs to one goroutine.
type Resolver struct {
	*index
	read func(file string) []byte

	goModules map[string]*goModule
	goNames   map[string]string
	tsConfigs map[string]*tsConfig
	packages  map[string]*npmPackage
	crates    map[string]*crate
	composers map[string]map[string][]string
	byName    map[string][]*npmPackage
}

// New returns a resolver for a tree's files. read returns a file's text, or nil.
func New(files []string, read func(file string) []byte) *Resolver {
	return &Resolver{
		index: newIndex(files), read: read,
		goModules: map[string]*goModule{}, goNames: map[string]string{},
		tsConfigs: map[string]*tsConfig{}, packages: map[string]*npmPackage{},
		crates: map[string]*crate{}, composers: map[string]map[string][]string{},
	}
}

// Resolve resolves an import of the file from. inside names the inline Rust
// modules around it, outermost first.
func (r *Resolver) Resolve(from string, imp syntax.Import, inside ...string) Resolution {
	switch lang.FamilyOf(from) {
	case lang.Go:
		return r.goImport(from, imp.Path)
	case lang.Python:
		return r.python(from, imp.Path)
	case lang.Rust:
		return r.rust(from, imp, inside)
	case lang.Java:
		return r.java(from, imp)
	case lang.C:
		return r.include(from, imp)
	case lang.Ruby:
		return r.ruby(from, imp)
	case lang.PHP:
		return r.php(from, imp)
	}
	return r.script(from, imp.Path)
}

// Probing returns a resolver that also asks exists about files missing from
// the list, such as generated ones that are ignored.
func (r *Resolver) Probing(exists func(file string) bool) *Resolver {
	probing, files := *r, *r.index
	files.exists = exists
	probing.index = &files
	return &probing
}

// A Clue is a regex that an importer may match, if it is below the directory Under.
type Clue struct{ Pattern, Under string }

// Clues returns patterns of which every file that imports target matches one.
func (r *Resolver) Clues(target string) []Clue {
	switch lang.FamilyOf(target) {
	case lang.Go:
		return []Clue{{Pattern: `["/` + "`]" + quote(r.GoPathEnd(path.Dir(target))) + "[\"`]"}}
	case lang.Python:
		return pythonClues(target)
	case lang.Rust:
		return r.rustClues(target)
	case lang.C:
		return includeClues(target)
	case lang.Java:
		return []Clue{word(lang.Stem(target)), {Pattern: quote(path.Base(path.Dir(target)) + ".*")}}
	case lang.Ruby, lang.PHP:
		return []Clue{word(lang.Stem(target))}
	case lang.JavaScript:
		return r.scriptClues(target)
	}
	// Scripts import styles and data, and C includes tables.
	return append(r.scriptClues(target), includeClues(target)...)
}
