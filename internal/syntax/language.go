package syntax

import "github.com/sigrep/sigrep/internal/lang"

// language says how a language with a grammar is read.
type language struct {
	name lang.ID
	// queries lists files in queries/. Earlier patterns take precedence.
	queries []string
	// separator joins the parts of an import path.
	separator string
}

var languages = [...]language{
	{name: lang.Go, queries: []string{"go"}},
	{name: lang.JavaScript, queries: []string{"javascript"}},
	{name: lang.TypeScript, queries: []string{"typescript", "javascript"}},
	{name: lang.TSX, queries: []string{"typescript", "javascript"}},
	{name: lang.Python, queries: []string{"python"}},
	{name: lang.Rust, queries: []string{"rust"}, separator: "::"},
	{name: lang.Java, queries: []string{"java"}, separator: "."},
	{name: lang.Kotlin, queries: []string{"kotlin"}, separator: "."},
	{name: lang.C, queries: []string{"c"}},
	{name: lang.CPP, queries: []string{"cpp", "c"}},
	{name: lang.Ruby, queries: []string{"ruby"}},
	{name: lang.PHP, queries: []string{"php"}, separator: `\`},
}

// HasGrammar reports whether this build parses a file with tree-sitter.
func HasGrammar(path string) bool { return hasTree(lang.IDOf(path)) }
