package syntax

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// linesWith returns the lines of a text that hold a word.
func linesWith(text, word []byte) (lines []Span) {
	at := 0
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, word) {
			lines = append(lines, Span{Start: at, End: at + len(bytes.TrimRight(line, "\r\n"))})
		}
		at += len(line)
	}
	return lines
}

var anyWord = regexp.MustCompile(`\w+`)

// differenceIn returns the first word in some spans on which two facts disagree, or "".
func differenceIn(spans []Span, text []byte, part, whole *Facts) string {
	for _, s := range spans {
		for _, word := range anyWord.FindAllIndex(text[s.Start:s.End], -1) {
			start, end := s.Start+word[0], s.Start+word[1]
			tell := func(f *Facts) string {
				role, isCandidate := f.RoleOf(start, end)
				function, _ := f.FunctionAt(start)
				around := cmp.Or(f.Enclosing(start), &Symbol{})
				return fmt.Sprintf("%s (%b) %v in %q and the function at %d-%d",
					role, role, isCandidate, around.Name, function.StartLine, function.EndLine)
			}
			if tell(part) != tell(whole) {
				return fmt.Sprintf("%s in %q is %s, and in the whole text %s", text[start:end], text[s.Start:s.End], tell(part), tell(whole))
			}
		}
	}
	return ""
}

func TestAPartAgreesWithTheWhole(t *testing.T) {
	if !HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	shapeSamples, _ := filepath.Glob("../shape/testdata/*.txtar")
	random, p := rand.New(rand.NewPCG(1, 2)), NewParser(0)
	aroundFolded, headsFolded := map[string]bool{}, map[string]bool{}
	for _, name := range append(archives(t), shapeSamples...) {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range sources(archive) {
			words := anyWord.FindAll(f.Data, -1)
			if !HasGrammar(f.Name) || len(words) == 0 {
				continue
			}
			whole := mustParse(t, f.Name, string(f.Data))
			for range 12 {
				wanted := linesWith(f.Data, words[random.IntN(len(words))])
				around, err := p.ParseAround(t.Context(), f.Name, f.Data, wanted)
				if err != nil {
					t.Fatal(err)
				}
				if difference := differenceIn(wanted, f.Data, around, whole); difference != "" {
					t.Errorf("%s: %s", f.Name, difference)
				}
				heads, err := p.ParseHeads(t.Context(), f.Name, f.Data, wanted, false)
				if err != nil {
					t.Fatal(err)
				}
				if len(whole.Errors) == 0 && topSymbols(heads) != topSymbols(whole) {
					t.Errorf("%s: the heads give\n%s\nand the whole\n%s", f.Name, topSymbols(heads), topSymbols(whole))
				}
				if len(around.Folds) > 0 {
					aroundFolded[string(whole.Language)] = true
				}
				if len(heads.Folds) > 0 {
					headsFolded[string(whole.Language)] = true
				}
			}
		}
	}
	if len(aroundFolded) < 11 || len(headsFolded) != 4 {
		t.Errorf("only these languages were folded: %v and %v", aroundFolded, headsFolded)
	}
}

// topSymbols describes the symbols that are in no function or variable.
func topSymbols(f *Facts) string {
	var b strings.Builder
	for _, s := range f.Symbols {
		if s.Parent < 0 || !f.Symbols[s.Parent].Kind.IsFunction() && !f.Symbols[s.Parent].Kind.isValue() {
			fmt.Fprintln(&b, s.Kind, s.Qualified(), s.Start, s.End)
		}
	}
	return b.String()
}

func TestWhatIsLeftOut(t *testing.T) {
	if !HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	const withLabel = "int other(void)\n{\n\tskipped();\n#ifdef A\n\tskipped();\n#endif\nout:\n\treturn 0;\n}\n"
	for _, c := range []struct{ path, text, role string }{
		{"a.c", "#include <skipped.h>\n#define A \\\n\tskipped\n" + withLabel + "void f(void)\n{\n\tskipped();\n\tneedle();\n}\n", "call"},
		{"a.c", withLabel + "/*\n * needle()\n */\nint documented;\n" + withLabel, "comment"},
		{"a.h", "#ifndef G\n#ifdef skipped\nint skipped;\n# if skipped\n# endif\n#else\nint skipped;\n#endif\nint needle(void);\n#endif\n",
			"declaration"},
		{"a.c", "static int\nskipped(void)\n{\n\treturn 0;\n}\n/* 1) skipped */\nvoid f(void)\n{\n\tneedle();\nout:\n" +
			"\t/* c */\n\t*skipped = 1;\n}\n", "call"},
		{"a.c", "void f(int a)\n{\n\tswitch (a) {\n\tcase skipped:\n\t\tbreak;\n\tcase 2:\n\t\tskipped();\n" +
			"\t\tneedle();\n\tdefault:\n\t\tskipped();\n\t}\n}\n", "call"},
		{"a.c", "void\nf (void)\n{\n  if (a)\n    {\n      do\n\t{\n\t  skipped ();\n\t  needle ();\n\t}\n" +
			"      while (b);\n    }\n}\n", "call"},
		{"a.go", "package p\n\nfunc f() {\n\tswitch {\n\tcase skipped:\n\t\treturn\n\tdefault:\n\t\tskipped = 1\n" +
			"\t\tneedle++\n\t}\n}\n", "code"},
		{"a.py", "def f():\n    skipped()\n    a = 'needle'\n", "string"},
		// The declaration that makes it a conversion must be kept, though its line is not wanted.
		{"a.go", "package p\n\ntype needle int\n\nfunc a() {\n\tskipped()\n}\n\nfunc b() {\n\t_ = needle(1)\n}\n", "code"},
	} {
		text, at := []byte(c.text), strings.LastIndex(c.text, "needle")
		facts, err := NewParser(0).ParseAround(t.Context(), c.path, text, []Span{{Start: at, End: at + len("needle")}})
		if err != nil {
			t.Fatal(err)
		}
		if role, _ := facts.RoleAt(at); role.String() != c.role {
			t.Errorf("%q: got the role %s, want %s", c.text, role, c.role)
		}
		if len(facts.Errors) > 0 {
			t.Errorf("%q: the folds made syntax errors at %v", c.text, facts.Errors)
		}
		for _, line := range linesWith(text, []byte("skipped")) {
			if !facts.Folds.Cover(Span{Start: line.End - 1, End: line.End}) {
				t.Errorf("%q: the line at %d was parsed", c.text, line.Start)
			}
		}
	}
}

func TestALineLeftOfItsBlockDoesNotEndIt(t *testing.T) {
	if !HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	far := strings.Repeat("  more()\n", 40)
	for path, text := range map[string]string{
		"comment.py": "def f():\n  first()\n#  old()\n  needle()\n",
		"comment.rb": "def f\n  first()\n#  old()\n  needle()\n" + far + "end\n",
		"heredoc.rb": "def f\n  a = <<END\ntext\nEND\n  needle()\n" + far + "end\n",
		"comment.c":  "void f(void)\n{\n\tif (a) b();\n    /* or */\n\telse {\n\t    needle();\n\t}\n}\n",
	} {
		wanted := linesWith([]byte(text), []byte("needle"))
		part, err := NewParser(0).ParseAround(t.Context(), path, []byte(text), wanted)
		if err != nil {
			t.Fatal(err)
		}
		around := part.Enclosing(wanted[0].End - 1)
		if around == nil || around.Name != "f" || len(part.Errors) > 0 {
			t.Errorf("%s: the call is in %v, with errors at %v", path, around, part.Errors)
		}
	}
}

func TestHeadsLeaveOutTablesAndBlocksThatAreNotNeeded(t *testing.T) {
	if !HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	text := []byte("package p\n\nvar table = []T{\n\tskipped,\n}\n\nfunc a() {\n\tif b {\n\t\tskipped()\n\t}\n" +
		"\tvar c struct {\n\t\tkept T\n\t}\n\tif d := kept(); d {\n\t\tneedle()\n\t}\n}\n")
	facts, err := NewParser(0).ParseHeads(t.Context(), "a.go", text, linesWith(text, []byte("needle")), true)
	if err != nil {
		t.Fatal(err)
	}
	for word, isFolded := range map[string]bool{"skipped": true, "kept": false, "needle": false} {
		for _, line := range linesWith(text, []byte(word)) {
			if facts.Folds.Cover(Span{Start: line.End - 1, End: line.End}) != isFolded {
				t.Errorf("%q is folded: %v", text[line.Start:line.End], !isFolded)
			}
		}
	}
}
