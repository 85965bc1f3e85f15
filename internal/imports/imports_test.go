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

	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the expected resolutions")

func parse(t *testing.T, name string, text []byte) *syntax.Facts {
	t.Helper()
	if !syntax.HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	facts, err := syntax.NewParser(0).ParseInProcess(t.Context(), name, text)
	if err != nil {
		t.Fatal(err)
	}
	return facts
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

// resolveAll describes every import and load in a tree. A file whose text starts
// with "-> " is a link, and what lies in a directory of dependencies is not listed.
func resolveAll(t *testing.T, files []txtar.File, ending string) string {
	t.Helper()
	texts := map[string][]byte{}
	links := map[string]string{}
	var names, installed []string
	for _, f := range files {
		texts[f.Name] = []byte(strings.ReplaceAll(string(f.Data), "\n", ending))
		target, isLink := strings.CutPrefix(strings.TrimSpace(string(f.Data)), "-> ")
		switch {
		case isLink:
			links[f.Name] = target
		case strings.HasPrefix(f.Name, "installed/") && regexp.MustCompile(`node_modules|venv|vendor`).MatchString(f.Name):
			installed = append(installed, f.Name)
		default:
			names = append(names, f.Name)
		}
	}
	r := imports.New(names, func(name string) []byte { return texts[name] })
	r.AddLinks(links)
	if installed != nil {
		r.SeeInstalled(lister(t, installed))
	}
	var out strings.Builder
	for _, from := range names {
		facts := parse(t, from, texts[from])
		found := facts.Imports
		if imports.NeedsNoParse(from) {
			found, _ = imports.Scan(from, texts[from])
		}
		for _, imp := range found {
			res := r.Resolve(from, imp, imports.Inside(from, facts, imp)...)
			out.WriteString(describe(from+": "+imp.Path, res))
			if installed == nil {
				checkClues(t, from, texts[from], res, r.Clues)
			}
		}
		rough := r.Loads(from, texts[from], nil)
		for _, load := range r.Loads(from, texts[from], facts) {
			out.WriteString(describe(fmt.Sprintf("%s:%d: %s %s", from, load.Line, load.Kind, load.Path), load.Resolution))
			checkClues(t, from, texts[from], load.Resolution, r.LoadClues)
			if !slices.ContainsFunc(rough, func(other imports.Load) bool { return slices.Equal(other.Files, load.Files) }) {
				t.Errorf("%s loads %s, but not without its facts", from, load.Files)
			}
		}
		if framework := r.LoadedBy(from); framework != "" {
			fmt.Fprintf(&out, "%s is loaded by %s\n", from, framework)
		}
	}
	return out.String()
}

func lister(t *testing.T, installed []string) imports.Lister {
	return func(dir string, globs ...string) (realDir string, files []string) {
		matches := func(name string) bool {
			return globs == nil || slices.ContainsFunc(globs, func(pattern string) bool {
				compiled, err := glob.Compile(pattern)
				if err != nil {
					t.Fatal(err)
				}
				return compiled.Match(name)
			})
		}
		for _, name := range installed {
			if below, ok := strings.CutPrefix(name, dir+"/"); ok && matches(below) {
				files = append(files, name)
			}
		}
		return dir, files
	}
}

func describe(what string, res imports.Resolution) string {
	line := strings.Join(slices.Concat([]string{what, "=>", string(res.Status)}, res.Files, res.Rest), " ")
	if res.Why != "" {
		line += " (" + res.Why + ")"
	}
	for _, other := range res.Also {
		line += fmt.Sprintf("; also %s (%s)", other.File, other.Why)
	}
	return line + "\n"
}

// checkClues checks that a search for what leads to each of a resolution's files would find from.
func checkClues(t *testing.T, from string, text []byte, res imports.Resolution, cluesOf func(string) []imports.Clue) {
	t.Helper()
	targets := slices.Clone(res.Files)
	for _, other := range res.Also {
		targets = append(targets, other.File)
	}
	matches := func(c imports.Clue) bool {
		return (c.Under == "" || guard.Within(c.Under, from)) && regexp.MustCompile("(?m)"+c.Pattern).Match(text)
	}
	for _, target := range targets {
		if target == from {
			continue
		}
		if !slices.ContainsFunc(cluesOf(target), matches) {
			t.Errorf("%s leads to %s, but matches none of its clues %q", from, target, cluesOf(target))
		}
		if !imports.MayImport([]string{target})(from, text) {
			t.Errorf("%s leads to %s, but is not of a kind that may", from, target)
		}
	}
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
			if want := parse(t, name, []byte(text)).Imports; !ok || !slices.EqualFunc(got, want, same) {
				t.Fatalf("scanned %v, parsed %v in:\n%s", got, want, text)
			}
		}
	}
}
