package syntax

import (
	"path/filepath"
	"slices"
	"strings"
)

// Language names a language in lower case.
type Language string

// The languages that are read without ctags.
const (
	Go         Language = "go"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	Python     Language = "python"
	Rust       Language = "rust"
	Java       Language = "java"
	C          Language = "c"
	CPP        Language = "c++"
	Ruby       Language = "ruby"
	PHP        Language = "php"
	Markdown   Language = "markdown"
)

// language is a row of the table of languages.
type language struct {
	name Language
	// files lists extensions, in lower case, and whole file names.
	files []string
	// queries lists files in queries/. Earlier patterns take precedence.
	queries []string
	// separator joins the parts of an import path.
	separator string
	// prepare, if set, returns a text of the same length that the grammar
	// parses better, or more safely.
	prepare func(text []byte) ([]byte, []overlay)
}

var languages = [...]language{
	{name: Go, files: []string{".go"}, queries: []string{"go"}},
	{name: JavaScript, files: []string{".js", ".jsx", ".mjs", ".cjs"}, queries: []string{"javascript"}},
	{name: TypeScript, files: []string{".ts", ".mts", ".cts"}, queries: []string{"typescript", "javascript"}, prepare: prepareTypeScript},
	{name: TSX, files: []string{".tsx"}, queries: []string{"typescript", "javascript"}},
	{name: Python, files: []string{".py", ".pyi", ".pyw"}, queries: []string{"python"}},
	{name: Rust, files: []string{".rs"}, queries: []string{"rust"}, separator: "::", prepare: prepareRust},
	{name: Java, files: []string{".java"}, queries: []string{"java"}, separator: "."},
	{name: C, files: []string{".c", ".h"}, queries: []string{"c"}, prepare: prepareC},
	{name: CPP, files: []string{".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tcc", ".tpp", ".inl"}, queries: []string{"cpp", "c"}, prepare: prepareCPP},
	{name: Ruby, files: []string{".rb", ".rake", ".gemspec", ".ru", "Rakefile", "Gemfile"}, queries: []string{"ruby"}, prepare: prepareRuby},
	{name: PHP, files: []string{".php", ".phtml"}, queries: []string{"php"}, separator: `\`, prepare: preparePHP},
	{name: Markdown, files: []string{".md", ".markdown", ".mdx"}},
}

// LanguageOf returns the language that a file's name implies, or "". It gives C
// for a .h file, where Parse may find C++.
func LanguageOf(path string) Language {
	base := filepath.Base(path)
	ext := strings.ToLower(filepath.Ext(base))
	for i := range languages {
		if l := &languages[i]; slices.Contains(l.files, ext) || slices.Contains(l.files, base) {
			return l.name
		}
	}
	return ""
}

// HasGrammar reports whether this build parses a file with tree-sitter.
func HasGrammar(path string) bool { return grammars[LanguageOf(path)] != nil }

// InProcess reports whether ParseInProcess can find anything in a file.
func InProcess(path string) bool { return HasGrammar(path) || LanguageOf(path) == Markdown }
