// Package imports resolves an import to the files that it names.
//
// It works from a list of paths and a few manifests (go.mod, tsconfig.json,
// package.json, Cargo.toml, composer.json), and runs no build tool.
package imports

import (
	"path"
	"strings"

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

// A Family is a group of languages whose files import each other.
type Family = syntax.Language

// FamilyOf returns the family of a file, or "" if its imports are not understood.
func FamilyOf(file string) Family {
	switch language := syntax.LanguageOf(file); language {
	case syntax.TypeScript, syntax.TSX:
		return syntax.JavaScript
	case syntax.CPP:
		return syntax.C
	case syntax.Markdown:
		return ""
	default:
		return language
	}
}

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
	switch FamilyOf(from) {
	case syntax.Go:
		return r.goImport(from, imp.Path)
	case syntax.Python:
		return r.python(from, imp.Path)
	case syntax.Rust:
		return r.rust(from, imp, inside)
	case syntax.Java:
		return r.java(from, imp)
	case syntax.C:
		return r.include(from, imp)
	case syntax.Ruby:
		return r.ruby(from, imp)
	case syntax.PHP:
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
	switch FamilyOf(target) {
	case syntax.Go:
		return []Clue{{Pattern: `["/` + "`]" + quote(r.GoPathEnd(path.Dir(target))) + "[\"`]"}}
	case syntax.Python:
		return pythonClues(target)
	case syntax.Rust:
		return r.rustClues(target)
	case syntax.C:
		return includeClues(target)
	case syntax.Java:
		return []Clue{word(Stem(target)), {Pattern: quote(path.Base(path.Dir(target)) + ".*")}}
	case syntax.Ruby, syntax.PHP:
		return []Clue{word(Stem(target))}
	case syntax.JavaScript:
		return r.scriptClues(target)
	}
	// Scripts import styles and data, and C includes tables.
	return append(r.scriptClues(target), includeClues(target)...)
}

// Stem returns a file's name without its directory and extension.
func Stem(file string) string {
	base := path.Base(file)
	return strings.TrimSuffix(strings.TrimSuffix(base, path.Ext(base)), ".d")
}
