package imports_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the expected resolutions")

func parse(t *testing.T, name string, text []byte) []syntax.Import {
	t.Helper()
	if !syntax.HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	facts, err := syntax.NewParser(0).ParseInProcess(t.Context(), name, text)
	if err != nil {
		t.Fatal(err)
	}
	return facts.Imports
}

// Each archive is a tree, and its last file says where every import leads. The
// trees are tried with CRLF too.
func TestResolve(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			last := len(archive.Files) - 1
			for _, ending := range []string{"\n", "\r\n"} {
				got := resolveAll(t, archive.Files[:last], ending)
				if *update && ending == "\n" {
					archive.Files[last].Data = []byte(got)
					if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				if want := string(archive.Files[last].Data); got != want {
					t.Errorf("with %q got:\n%s\nwant:\n%s", ending, got, want)
				}
			}
		})
	}
}

func resolveAll(t *testing.T, files []txtar.File, ending string) string {
	t.Helper()
	texts := map[string][]byte{}
	var names []string
	for _, f := range files {
		texts[f.Name], names = []byte(strings.ReplaceAll(string(f.Data), "\n", ending)), append(names, f.Name)
	}
	r := imports.New(names, func(name string) []byte { return texts[name] })
	var out strings.Builder
	for _, from := range names {
		for _, imp := range parse(t, from, texts[from]) {
			res := r.Resolve(from, imp)
			line := fmt.Sprintf("%s: %s => %s %s", from, imp.Path, res.Status, strings.Join(slices.Concat(res.Files, res.Rest), " "))
			if out.WriteString(strings.TrimSpace(line)); res.Why != "" {
				out.WriteString(" (" + res.Why + ")")
			}
			out.WriteString("\n")
			for _, target := range res.Files {
				matches := func(c imports.Clue) bool {
					return (c.Under == "" || imports.Within(c.Under, from)) && regexp.MustCompile(c.Pattern).Match(texts[from])
				}
				if res.Status == imports.Resolved && target != from && !slices.ContainsFunc(r.Clues(target), matches) {
					t.Errorf("%s imports %s, but matches none of its clues %q", from, target, r.Clues(target))
				}
			}
		}
	}
	return out.String()
}

func TestScanAgreesWithParsing(t *testing.T) {
	pieces := map[string][]string{
		"a.c": {`#include "a.h"`, `  # include <sys/b.h> // why`, "/*\n#include \"no.h\"\n*/", `// #include "no.h"`, `char *s = "/*";`,
			`char q = '"'; /* " */`, "#ifdef A\n#include <c.h>\n#endif", "#include NAME", "int x; // /*", `#include "d.h" /* a` + "\nb */"},
		"a.go": {`import "a"`, "import (\n\tb \"x/b\"\n\t// \"no\"\n\t. `c`\n)", `// import "no"`, "/*\nimport \"no\"\n*/", "//line other.go:90"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"a.c", "a.go"} {
		for range 200 {
			text := map[string]string{"a.go": "package a\n"}[name]
			for range random.IntN(8) {
				text += pieces[name][random.IntN(len(pieces[name]))] + "\n"
			}
			got, ok := imports.Scan(name, []byte(text))
			same := func(a, b syntax.Import) bool { return a.Path == b.Path && a.Kind == b.Kind && a.Line == b.Line }
			if want := parse(t, name, []byte(text)); !ok || !slices.EqualFunc(got, want, same) {
				t.Fatalf("scanned %v, parsed %v in:\n%s", got, want, text)
			}
		}
	}
}
