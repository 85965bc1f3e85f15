package syntax

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected facts in testdata")

// Each archive in testdata holds source files, each followed by NAME.facts. A
// file must give the same facts with CRLF line endings.
func TestLanguages(t *testing.T) {
	for _, path := range archives(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := map[string]string{}
			for _, file := range archive.Files {
				want[file.Name] = string(file.Data)
			}
			updated := &txtar.Archive{Comment: archive.Comment}
			for _, file := range sources(archive) {
				if strings.Contains(want[file.Name+".facts"], " tree-sitter") && !HasGrammar("a.go") {
					t.Skip("this build has no grammars")
				}
				got := describe(mustParse(t, file.Name, string(file.Data)), file.Data)
				updated.Files = append(updated.Files, file, txtar.File{Name: file.Name + ".facts", Data: []byte(got)})
				if !*update {
					compare(t, file.Name, got, want[file.Name+".facts"])
				}
				crlf := bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))
				compare(t, file.Name+" with CRLF", describe(mustParse(t, file.Name, string(crlf)), crlf), got)
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(updated), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func archives(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives in testdata: %v", err)
	}
	return paths
}

func sources(archive *txtar.Archive) (files []txtar.File) {
	for _, file := range archive.Files {
		if !strings.HasSuffix(file.Name, ".facts") {
			files = append(files, file)
		}
	}
	return files
}

func mustParse(t testing.TB, path, text string) *Facts {
	t.Helper()
	if !InProcess(path) {
		t.Skip("this build cannot read", path)
	}
	facts, err := NewParser(0).Parse(t.Context(), path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func compare(t *testing.T, name, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s, line %d of the facts:\n got %s\nwant %s", name, i+1, gotLines[i], wantLines[i])
			return
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Errorf("%s: got %d lines of facts, want %d", name, len(gotLines), len(wantLines))
	}
}

func describe(f *Facts, text []byte) string {
	var b strings.Builder
	fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprint(f.Language, " ", f.Method, " ", f.Package)))
	note := func(on bool, word string) string {
		if on {
			return " " + word
		}
		return ""
	}
	for _, s := range f.Symbols {
		fmt.Fprintf(&b, "%s%d-%d %s %s%s%s | %s\n", strings.Repeat("  ", s.Depth), s.StartLine, s.EndLine, s.Kind, s.Qualified(),
			note(s.Test, "(test)"), note(s.Prototype, "(prototype)"), s.Signature)
	}
	for _, imp := range f.Imports {
		fmt.Fprintf(&b, "import %d %s %s%s", imp.Line, imp.Kind, imp.Path, note(imp.Reexport, "(re-export)"))
		for _, name := range imp.Names {
			fmt.Fprintf(&b, " {%s%s}", name.Name, note(name.Alias != "", "as "+name.Alias))
		}
		b.WriteByte('\n')
	}
	for _, e := range f.Exports {
		fmt.Fprintf(&b, "export %d %s%s\n", e.Line, e.Name, note(e.Local != "", "= "+e.Local))
	}
	for _, r := range f.Errors {
		fmt.Fprintf(&b, "error %d-%d\n", r.Start, r.End)
	}
	if f.HasRoles() {
		describeRoles(&b, f, text)
	}
	return b.String()
}

// describeRoles lists, for each line, the text that is not plain code.
func describeRoles(b *strings.Builder, f *Facts, text []byte) {
	lines := newLineTable(text)
	for n := 1; n <= len(lines); n++ {
		var found []string
		for s := lines.span(text, n); s.Start < s.End; {
			role, candidate := f.RoleAt(s.Start)
			start := s.Start
			for ; s.Start < s.End; s.Start++ {
				if r, c := f.RoleAt(s.Start); r != role || c != candidate {
					break
				}
			}
			if run := bytes.TrimSpace(text[start:s.Start]); role != RoleCode && len(run) > 0 {
				found = append(found, fmt.Sprintf("%s‹%s›", spell(role, candidate), run))
			}
		}
		if found != nil {
			fmt.Fprintf(b, "%d: %s\n", n, strings.Join(found, " "))
		}
	}
}

func spell(role Role, candidate bool) string {
	var names []string
	for ; role != 0; role &^= role.Primary() {
		names = append(names, strings.TrimSuffix(role.String(), "aration"))
	}
	if candidate {
		return strings.Join(names, "+") + "?"
	}
	return strings.Join(names, "+")
}
