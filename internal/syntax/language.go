package syntax

import "github.com/sigrep/sigrep/internal/lang"

// language says how a language with a grammar is read.
type language struct {
	name lang.ID
	// queries lists files in queries/. Earlier patterns take precedence.
	queries []string
	// separator joins the parts of an import path.
	separator string
	// prepare, if set, returns a text of the same length that the grammar
	// parses better.
	prepare func(text []byte) ([]byte, []overlay)
	// sanitize, if set, returns a text of the same length without what crashes
	// the grammar. It is the last step before every parse, because any other
	// rewriting, such as a repair, may bring that about.
	sanitize func(text []byte) []byte
}

var languages = [...]language{
	{name: lang.Go, queries: []string{"go"}},
	{name: lang.JavaScript, queries: []string{"javascript"}},
	{name: lang.TypeScript, queries: []string{"typescript", "javascript"}, prepare: prepareTypeScript},
	{name: lang.TSX, queries: []string{"typescript", "javascript"}},
	{name: lang.Python, queries: []string{"python"}},
	{name: lang.Rust, queries: []string{"rust"}, separator: "::", prepare: prepareRust},
	{name: lang.Java, queries: []string{"java"}, separator: "."},
	{name: lang.C, queries: []string{"c"}, prepare: prepareC},
	{name: lang.CPP, queries: []string{"cpp", "c"}, prepare: prepareCPP},
	{name: lang.Ruby, queries: []string{"ruby"}, sanitize: sanitizeRuby},
	{name: lang.PHP, queries: []string{"php"}, separator: `\`, prepare: preparePHP},
}

// HasGrammar reports whether this build parses a file with tree-sitter.
func HasGrammar(path string) bool { return grammars[lang.IDOf(path)] != nil }

// InProcess reports whether ParseInProcess can find anything in a file.
func InProcess(path string) bool { return HasGrammar(path) || lang.IDOf(path) == lang.Markdown }
