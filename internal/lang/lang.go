// Package lang is the one table of languages, and of what a path says about a
// file: its language, whether it is a test, and whether it is the product's own
// code at all.
//
// A language's traits are the facts about it that other packages act on. A
// family is a group of languages whose files import each other, such as C and
// C++. A file's purpose is why it is in the repository.
//
// Nothing here opens a file. Paths use "/" and are best given relative to the
// repository, since every directory in them counts. Outside this package, only
// a language's reader and its import resolver should name it: other code asks
// for a trait.
package lang

import (
	"path"
	"strings"
	"sync"
)

// An ID names a language in lower case.
type ID string

// A Form says what sort of text a language's files hold.
type Form uint8

// The forms of text.
const (
	Code   Form = iota
	Text        // documentation
	Values      // configuration and data
)

// A Language is a row of the table. It is shared, and must not be changed.
type Language struct {
	ID   ID
	Form Form
	// Family is the first of the languages whose files import each other. It is
	// empty if the language's imports are not understood.
	Family ID

	// Files lists extensions, in lower case and with their dot, and whole file names.
	Files []string
	// Interpreters are the programs that a script's "#!" line may name, without a version.
	Interpreters []string

	// TestSuffixes end the stem of a test file, besides those that all languages share.
	TestSuffixes []string
	// InlineTestMark is in the text of any file that has tests beside its code.
	InlineTestMark string
	// OnlyTestSuffixes says that the language's own tools take no other file for a test.
	OnlyTestSuffixes bool

	// ImportsDirectory says that an import names a directory's files as one package.
	ImportsDirectory bool
	// PackageNeedsNoImport says that the files of one package see each other without an import.
	PackageNeedsNoImport bool

	// NamesItsBases says that a type's head names all that it extends or implements.
	NamesItsBases bool
	// Initializer is the name of a constructor that is called by its type's name, where no Naming says so.
	Initializer string

	// IsComponent says that a file is one component, which has the file's name.
	IsComponent bool

	// BareStrings says that a word without quotes may be a string, as in a shell.
	BareStrings bool

	Punctuation Punctuation
	// SealedBodies says that what a function's body holds has no bearing on the code outside it.
	SealedBodies bool
	// SealedBlocks says the same of each block within a body.
	SealedBlocks bool

	// ParseCost is the time that a byte takes to parse, in percent of the usual. Zero means 100.
	ParseCost int
}

// A Punctuation says how a language with a grammar ends its statements and blocks.
type Punctuation struct {
	Blocks Blocks
	// LinesEnd says that a statement needs no semicolon at the end of a line.
	LinesEnd bool
}

// Blocks says how a block ends, besides by a bracket.
type Blocks int

// The ways to end a block.
const (
	ByBrackets Blocks = iota
	ByIndentation
	ByEnd // the word
)

// byFile finds a language by an entry of its Files.
var byFile = sync.OnceValue(func() map[string]*Language {
	index := map[string]*Language{}
	for i := range table {
		for _, name := range table[i].Files {
			index[name] = &table[i]
		}
	}
	return index
})

// All returns every language.
func All() []Language { return table }

// ByID returns a language, or nil if there is none of that name.
func ByID(id ID) *Language {
	for i := range table {
		if table[i].ID == id {
			return &table[i]
		}
	}
	return nil
}

// Of returns the language that a file's name implies, or nil. See Detect for
// what its text can add.
func Of(file string) *Language {
	assigned := assignedTo(file)
	if assigned != nil {
		return assigned
	}
	base := path.Base(file)
	language := byFile()[base]
	if language != nil {
		return language
	}
	return byFile()[strings.ToLower(path.Ext(base))]
}

// IDOf returns the ID of a file's language, or "".
func IDOf(file string) ID {
	language := Of(file)
	if language != nil {
		return language.ID
	}
	return ""
}

// FamilyOf returns the family of a file's language, or "" if its imports are not understood.
func FamilyOf(file string) ID {
	language := Of(file)
	if language != nil {
		return language.Family
	}
	return ""
}

// IsSource reports whether a file's name says that it holds code.
func IsSource(file string) bool {
	language := Of(file)
	return language != nil && language.Form == Code
}

// IsProse reports whether a file's name says that it holds text or data, in
// which nobody looks for a call. A file of no known language is neither source
// nor prose.
func IsProse(file string) bool {
	language := Of(file)
	return language != nil && language.Form != Code
}

// ParseCost returns the time that a file of some size takes to parse, as a
// number of bytes of a usual language.
func ParseCost(file string, size int) int {
	language := Of(file)
	if language == nil || language.ParseCost == 0 {
		return size
	}
	return size * language.ParseCost / 100
}

// Stem returns a file's name without its directory and extension. The ".d" of
// a declaration file, as in "a.d.ts", goes too.
func Stem(file string) string {
	base := path.Base(file)
	return strings.TrimSuffix(strings.TrimSuffix(base, path.Ext(base)), ".d")
}

// KnownAs returns the name by which a file is known: its stem, or its
// directory's name if the file stands for the directory, as index.js does.
func KnownAs(file string) string {
	stem := Stem(file)
	switch stem {
	case "index", "mod", "__init__":
		return path.Base(path.Dir(file))
	default:
		return stem
	}
}
