package imports

import (
	"path"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// rules are how one family of languages imports. Any may be left out.
type rules struct {
	resolve func(r *Resolver, at request) Resolution
	// clues returns patterns of which each file that imports target matches one.
	clues func(r *Resolver, target string) []Clue
	// manifests are the files that resolve reads from the directories above an importer.
	manifests []string
	// keywords begin an import, so a syntax error beside one may hide an import.
	keywords []string

	// scan finds a text's imports without a parse, or reports that it cannot.
	scan func(text []byte) ([]syntax.Import, bool)
	// trustScan says that scan finds what the grammar does, and more.
	trustScan bool
	// lastName returns how the path of any import of target ends.
	lastName func(r *Resolver, target string) string

	// loads and loadClues are resolve and clues for what is not an import.
	loads     func(r *Resolver, s *source)
	loadClues func(r *Resolver, target string) []Clue
	// loadsAnyFile says that the family's files bring in data and other languages.
	loadsAnyFile bool
	// alsoData says that other languages load the family's files, as they do a file of no family.
	alsoData bool

	// sees is [Resolver.Sees].
	sees func(r *Resolver, from string, offset int, target, name string) bool

	// install resolves an import among the dependencies that are installed under the root.
	install func(r *Resolver, at request) Resolution

	// inlineModules says that a module written inside a file changes where paths start.
	inlineModules bool
	// brief shortens the path of an import that leads out of the tree.
	brief func(path string) string
}

// rulesOf returns the rules by which a file imports. They are empty for a
// language that has no resolver.
func rulesOf(file string) rules { return rulesFor(importerFamily(file)) }

// rulesOf also knows a script by its first line.
func (r *Resolver) rulesOf(file string) rules {
	if lang.Of(file) == nil && !Understands(file) {
		return rulesFor(familyByText(file, r.read(file)))
	}
	return rulesOf(file)
}

// familyByText is importerFamily for a file whose name may say nothing.
func familyByText(file string, text []byte) lang.ID {
	family := importerFamily(file)
	if family != "" {
		return family
	}
	language := lang.Detect(file, text)
	if language != nil {
		return language.Family
	}
	return ""
}

func rulesFor(family lang.ID) rules {
	switch family {
	case lang.Go:
		return goRules()
	case lang.JavaScript:
		return scriptRules()
	case lang.Python:
		return pythonRules()
	case lang.Rust:
		return rustRules()
	case lang.Java:
		return javaRules()
	case lang.C:
		return includeRules()
	case lang.Ruby:
		return rubyRules()
	case lang.PHP:
		return phpRules()
	case lang.CSharp, lang.Scala:
		return namespaceRules((*Resolver).namespace)
	case lang.Swift:
		return namespaceRules((*Resolver).swift)
	case lang.Dart:
		return dartRules()
	case lang.Elixir:
		return elixirRules()
	case lang.Zig:
		return pathRules((*Resolver).zig, "import")
	case lang.Lua:
		return pathRules((*Resolver).lua, "require")
	case lang.Shell:
		return pathRules((*Resolver).shell, "source")
	case lang.Protobuf:
		return pathRules((*Resolver).protobuf, "import")
	case lang.HCL:
		return pathRules((*Resolver).hcl, "source")
	case settings:
		return settingsRules()
	}
	return rules{}
}

// importerFamily returns the family by whose rules a file names others. Pages,
// templates, styles and settings have none in the table of languages.
func importerFamily(file string) lang.ID {
	family := lang.FamilyOf(file)
	if family != "" {
		return family
	}
	ext, base := path.Ext(file), path.Base(file)
	switch {
	case EmbedsScript(file), isStylesheet(file), base == "package.json":
		return lang.JavaScript
	case listed(" .erb .haml .slim .jbuilder .builder ", ext):
		return lang.Ruby
	case isSettings(file):
		return settings
	}
	return ""
}

// Understands reports whether a file's imports or loads can be found.
func Understands(file string) bool { return importerFamily(file) != "" }

// MayImport returns a test of whether a file is of a kind that could import or
// load any of the targets.
func MayImport(targets []string) func(from string, text []byte) bool {
	families := map[lang.ID]bool{}
	for _, target := range targets {
		families[lang.FamilyOf(target)] = true
		families[""] = families[""] || isData(target)
		if !lang.IsSource(target) || EmbedsScript(target) {
			families[importerFamily(target)] = true
		}
	}
	return func(from string, text []byte) bool {
		family := familyByText(from, text)
		return family == settings || family != "" && (families[family] || families[""] && rulesFor(family).loadsAnyFile)
	}
}

// isData reports whether a file is one that other languages may load.
func isData(file string) bool {
	family := lang.FamilyOf(file)
	return family == "" || rulesFor(family).alsoData
}

// Inside names the modules that are written around an import and bear on where
// it leads, outermost first.
func Inside(file string, facts *syntax.Facts, imp syntax.Import) []string {
	if !rulesOf(file).inlineModules {
		return nil
	}
	return modulesAround(facts, imp.Offset)
}

// Sees reports whether a name that target declares at its top needs no qualifier
// at an offset of from. It knows only languages that have no grammar.
func (r *Resolver) Sees(from string, offset int, target, name string) bool {
	sees := rulesOf(from).sees
	return from == target || sees != nil && sees(r, from, offset, target, name)
}

// Keywords returns the words that begin an import in a file's language.
func Keywords(file string, text []byte) []string { return rulesFor(familyByText(file, text)).keywords }

// HasLoads reports whether a file's language has any kind of load.
func HasLoads(file string, text []byte) bool { return rulesFor(familyByText(file, text)).loads != nil }

// Brief returns as much of an import's path as is worth showing when it leads
// out of the tree: std::io for std::io::Read.
func Brief(from, importPath string) string {
	brief := rulesOf(from).brief
	if brief != nil {
		return brief(importPath)
	}
	return importPath
}
