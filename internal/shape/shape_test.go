package shape

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A sample is a source file, and shapes with the lines that they match in it.
type sample struct {
	language lang.ID
	text     []byte
	cases    []sampleCase
}

type sampleCase struct{ shape, lines string }

// samples reads testdata. Each archive holds a source file, and its comment is
// lines such as "f($A) ⇒ 2 5", in which ⏎ is a line end.
func samples(t testing.TB) []sample {
	t.Helper()
	if !grammar.Has(lang.Go) {
		t.Skip("this build has no grammars")
	}
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives in testdata: %v", err)
	}
	var all []sample
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := sample{language: lang.IDOf(archive.Files[0].Name), text: archive.Files[0].Data}
		for line := range strings.Lines(string(archive.Comment)) {
			shape, lines, _ := strings.Cut(line, "⇒")
			s.cases = append(s.cases, sampleCase{strings.ReplaceAll(shape, "⏎", "\n"), strings.TrimSpace(lines)})
		}
		all = append(all, s)
	}
	return all
}

func mustCompile(t testing.TB, text string) *Shape {
	t.Helper()
	s, err := Compile(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return s
}

// firstLines lists the line on which each match starts.
func firstLines(text []byte, matches []Span) string {
	var lines []string
	for _, m := range matches {
		lines = append(lines, fmt.Sprint(1+strings.Count(string(text[:m.Start]), "\n")))
	}
	return strings.Join(slices.Compact(lines), " ")
}

func TestSamples(t *testing.T) {
	for _, sample := range samples(t) {
		t.Run(string(sample.language), func(t *testing.T) {
			crlf := []byte(strings.ReplaceAll(string(sample.text), "\n", "\r\n"))
			for _, c := range sample.cases {
				s := mustCompile(t, c.shape)
				for _, text := range [][]byte{sample.text, crlf} {
					result, err := s.Find(t.Context(), sample.language, text)
					got := firstLines(text, result.Matches)
					if err != nil || result.Damaged || got != c.lines {
						t.Errorf("%q matches lines %q, want %q (damaged %v, error %v)", c.shape, got, c.lines, result.Damaged, err)
						break
					}
				}
			}
		})
	}
}

func TestEveryGrammarHasSamples(t *testing.T) {
	all := samples(t)
	for _, language := range lang.All() {
		if grammar.Has(language.ID) && !slices.ContainsFunc(all, func(s sample) bool { return s.language == language.ID }) {
			t.Errorf("%s has no sample", language.ID)
		}
	}
}

func TestMatchIsTheWholeNode(t *testing.T) {
	samples(t)
	const text = "let a = 1;\nsend(a,\n  b);\nlog(a);\nstop();\n"
	for shape, want := range map[string]string{
		"send($$$)":                 "send(a,\n  b)",
		"log($A); stop();":          "log(a);\nstop();",
		"let $A = 1; $$$; log($A);": "let a = 1;\nsend(a,\n  b);\nlog(a);",
	} {
		result, err := mustCompile(t, shape).Find(t.Context(), lang.JavaScript, []byte(text))
		if err != nil || len(result.Matches) != 1 || text[result.Matches[0].Start:result.Matches[0].End] != want {
			t.Errorf("%q: got %v, %v, want %q", shape, result.Matches, err, want)
		}
	}
}

func TestErrorsSayWhere(t *testing.T) {
	samples(t)
	for _, c := range []struct {
		language    lang.ID
		shape, want string
	}{
		{lang.Go, "f($A, g($B)", `"(" is never closed at line 1, column 2`},
		{lang.Go, "if $A {\n\tf($B))\n}", `")" is out of place at line 2, column 7`},
		{lang.Python, `größe("a)`, `a string is never closed at line 1, column 7`},
		{lang.JavaScript, "f($A, , $B) ? 1", "line 1"},
		{lang.Java, "a.b($A) c d $B", "line 1"},
		{lang.Rust, "a) + (b", `")" is out of place at line 1, column 2`},
	} {
		err := mustCompile(t, c.shape).Check(t.Context(), c.language)
		var syntax *SyntaxError
		if !errors.As(err, &syntax) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.shape, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for shape, want := range map[string]error{
		"":                              ErrOnlyHoles,
		"$A, $$$":                       ErrOnlyHoles,
		strings.Repeat("a", MaxBytes+1): ErrTooLong,
	} {
		if _, err := Compile(shape); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", shape, err, want)
		}
	}
	if _, err := mustCompile(t, "f($A)").Find(t.Context(), lang.Swift, []byte("f(1)")); !errors.Is(err, ErrNoGrammar) {
		t.Errorf("got %v, want ErrNoGrammar", err)
	}
}

func TestManyRunsInALongListAreGivenUp(t *testing.T) {
	samples(t)
	text := "f(" + strings.Repeat("a, ", 2000) + "g(b))"
	_, err := mustCompile(t, "f($$$, a, $$$, a, $$$, a, $$$, b)").Find(t.Context(), lang.JavaScript, []byte(text))
	if !errors.Is(err, ErrTooCostly) {
		t.Errorf("got %v, want ErrTooCostly", err)
	}
}

func TestDamageCountsOnlyWhereAMatchCouldBe(t *testing.T) {
	samples(t)
	const sound, broken = "func a() {\n\tsend(1)\n}\n", "func b() {\n\tx := := 2\n}\n"
	for text, want := range map[string]bool{
		sound + broken: false,
		sound + strings.Replace(broken, "x", "send(2); x", 1): true,
	} {
		result, err := mustCompile(t, "send($A)").Find(t.Context(), lang.Go, []byte(text))
		if err != nil || result.Damaged != want || len(result.Matches) == 0 {
			t.Errorf("%q: got %+v, %v", text, result, err)
		}
	}
}

func FuzzShape(f *testing.F) {
	all := samples(f)
	for i, sample := range all {
		f.Add(uint8(i), sample.cases[0].shape)
	}
	f.Fuzz(func(t *testing.T, i uint8, text string) {
		s, err := Compile(text)
		if err == nil && len(text) < 100 {
			sample := all[int(i)%len(all)]
			checkAgainstPlain(t, s, sample.language, sample.text)
		}
	})
}
