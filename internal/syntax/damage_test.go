package syntax

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Files cut and spliced at random must still give well-formed facts, and the
// searches over them must agree with a plain scan.
func TestDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range allSources(t) {
		for range 40 {
			checkFile(t, file.Name, damaged(random, file.Data))
		}
	}
}

// damaged returns a copy of a text with some pieces replaced by others, and perhaps cut short.
func damaged(random *rand.Rand, whole []byte) []byte {
	text := slices.Clone(whole)
	for range 1 + random.IntN(4) {
		at, from := random.IntN(len(text)+1), random.IntN(len(whole))
		end := min(len(text), at+random.IntN(30))
		text = slices.Replace(text, at, end, whole[from:min(len(whole), from+random.IntN(30))]...)
	}
	return text[:len(text)-random.IntN(2)*random.IntN(len(text)+1)]
}

func FuzzParse(f *testing.F) {
	files := allSources(f)
	for i, file := range files {
		f.Add(uint8(i), file.Data)
	}
	f.Fuzz(func(t *testing.T, i uint8, text []byte) { checkFile(t, files[int(i)%len(files)].Name, text) })
}

func allSources(t testing.TB) (files []txtar.File) {
	for _, path := range archives(t) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, slices.DeleteFunc(sources(archive), func(f txtar.File) bool { return !InProcess(f.Name) })...)
	}
	return files
}

func checkFile(t *testing.T, name string, text []byte) {
	t.Helper()
	f := mustParse(t, name, string(text))
	checkShape(t, f, text)
	for offset := 0; offset < len(text); offset += 7 {
		var want Function
		for _, fn := range f.functions {
			if int(fn.start) <= offset && offset < int(fn.end) {
				want = Function{int(fn.start), int(fn.end), int(fn.startLine), int(fn.endLine)}
			}
		}
		if got, _ := f.FunctionAt(offset); got != want {
			t.Fatalf("%s %q: FunctionAt(%d) = %v, want %v", name, text, offset, got, want)
		}
		innermost := -1
		for i, s := range f.Symbols {
			sharesRange := innermost >= 0 && s.Start == f.Symbols[innermost].Start && s.End == f.Symbols[innermost].End
			if s.Start <= offset && offset < s.End && (!sharesRange || s.NameOffset <= offset) {
				innermost = i
			}
		}
		got, plain := f.Enclosing(offset), f.whole(innermost)
		if (got == nil) != (plain == nil) || got != nil && (got.Start != plain.Start || got.End != plain.End) {
			t.Fatalf("%s %q: Enclosing(%d) = %v, want %v", name, text, offset, got, plain)
		}
	}
}

func checkShape(t *testing.T, f *Facts, text []byte) {
	t.Helper()
	for i, s := range f.Symbols {
		ok := s.Name != "" && 0 <= s.Start && s.Start <= s.NameOffset && s.NameOffset < s.End && s.End <= len(text) &&
			1 <= s.StartLine && s.StartLine <= s.Line && s.Line <= s.EndLine && s.Parent < i && len(s.Signature) <= maxLabel
		if s.Parent >= 0 {
			parent := f.Symbols[s.Parent]
			ok = ok && parent.Start <= s.Start && s.End <= parent.End && s.Depth == parent.Depth+1
		}
		if !ok {
			t.Fatalf("%.2000q: ill-formed symbol %+v", text, s)
		}
	}
	if !slices.IsSorted(f.roles.starts) || slices.Contains(f.roles.roles, 0) {
		t.Fatalf("%.2000q: ill-formed roles", text)
	}
}

// However a definition is broken, those before and after it are still found.
func TestAnErrorLosesOnlyItsOwnDefinition(t *testing.T) {
	if !HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	garbage := []string{"<A>(a: A) ?? =>", "x = = (", "} ] (", "class {{", "a b c d @", `when if ( "`}
	for name, format := range map[string]string{
		"a.ts":   "class C {\n  f%d() {\n    %s\n  }\n}\n",
		"a.go":   "func f%d() {\n\t%s\n}\n",
		"a.py":   "class C:\n    def f%d(self):\n        %s\n",
		"a.kt":   "class C {\n  fun f%d() {\n    %s\n  }\n}\n",
		"a.rs":   "impl C {\n    fn f%d() {\n        %s\n    }\n}\n",
		"a.java": "class C {\n  void f%d() {\n    %s\n  }\n}\n",
		"a.rb":   "class C\n  def f%d\n    %s\n  end\nend\n",
	} {
		for _, broken := range garbage {
			var text strings.Builder
			for i := range 9 {
				body := "work(1);"
				if i == 2 {
					body = broken
				}
				fmt.Fprintf(&text, format, i, body)
			}
			facts := mustParse(t, name, text.String())
			for i := range 9 {
				if i != 2 && len(facts.Find(fmt.Sprint("f", i))) != 1 {
					t.Errorf("%s: %q loses f%d", name, broken, i)
					break
				}
			}
		}
	}
}
