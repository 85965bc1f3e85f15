package syntax

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// lastDefinitions define "last" in each language.
var lastDefinitions = map[string]string{
	"go": "func last() {}", "python": "def last(): pass", "rust": "fn last() {}", "ruby": "def last; end",
	"javascript": "function last() {}", "typescript": "function last() {}", "php": "function last() {}",
	"java": "class last {}", "kotlin": "fun last() {}", "c": "void last(void) {}", "cpp": "void last() {}",

	"vue": lastScript, "svelte": lastScript, "astro": lastScript,

	"csharp": "class last {}", "swift": "func last() {}", "dart": "void last() {}", "scala": "def last = 1",
	"objc": "void last(void) {}", "lua": "function last() end", "shell": "last() { :; }", "zig": "fn last() void {}",
	"elixir": "def last, do: 1", "sql": "CREATE TABLE last (a int);", "protobuf": "message last {}",
	"graphql": "type last { a: Int }", "hcl": `variable "last" {}`,
}

var withoutGrammar = strings.Fields("csharp swift dart scala objc lua shell zig elixir sql protobuf graphql hcl")

const lastScript = "<script>function last() {}</script>"

// The archives in testdata/forms hold a valid sample of each form that a
// language has gained lately, and of older ones that its grammar rejects. Each
// must parse without an error, and leave the rest of its file readable.
//
// A comment such as "→ call age" or "→ class Crate" says what its line holds.
func TestValidForms(t *testing.T) {
	for language, last := range lastDefinitions {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "forms", language+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(language+"/"+file.Name, func(t *testing.T) {
				if !HasGrammar("a.go") && !slices.Contains(withoutGrammar, language) {
					t.Skip("this build has no grammars")
				}
				text := string(file.Data) + "\n" + last + "\n"
				checkValid(t, file.Name, text)
				if !t.Failed() {
					checkValid(t, file.Name, strings.ReplaceAll(text, "\n", "\r\n"))
				}
			})
		}
	}
}

func checkValid(t *testing.T, name, text string) {
	t.Helper()
	facts := mustParse(t, name, text)
	lines := strings.SplitAfter(text, "\n")
	for _, r := range facts.Errors {
		t.Errorf("a syntax error in line %d: %s", r.Start, strings.TrimSpace(lines[r.Start-1]))
	}
	found := facts.Find("last")
	if len(found) != 1 || found[0].Depth != 0 {
		t.Errorf("the definition after it is lost: %v", found)
	}
	start := 0
	for i, line := range lines {
		_, claim, ok := strings.Cut(line, "→ ")
		what, word, _ := strings.Cut(strings.TrimRight(claim, " ->\r\n"), " ")
		if ok && !holds(facts, i+1, start+strings.Index(line, word), what, word) {
			t.Errorf("line %d has no %s %s; its symbols are %v", i+1, what, word, symbolsOn(facts, i+1))
		}
		start += len(line)
	}
}

// holds reports whether a word, first written at an offset of a line, is a call, an import or a kind of symbol.
func holds(facts *Facts, line, offset int, what, word string) bool {
	switch what {
	case "call":
		role, _ := facts.RoleAt(offset)
		return role.Has(RoleCall)
	case "import":
		return slices.ContainsFunc(facts.Imports, func(imp Import) bool { return imp.Line == line && imp.Path == word })
	}
	return slices.Contains(symbolsOn(facts, line), what+" "+word)
}

func symbolsOn(facts *Facts, line int) (symbols []string) {
	for _, s := range facts.Symbols {
		if s.Line == line {
			symbols = append(symbols, string(s.Kind)+" "+s.Name)
		}
	}
	return symbols
}
