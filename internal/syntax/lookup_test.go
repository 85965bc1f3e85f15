package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const goSample = `package store

// File is open.
type File struct {
	name string // where
}

// Open opens.
func Open(name string) (*File, error) {
	f, err := load(name) // then Close(
	defer func() {
		f.Close("now")
	}()
	return f, err
}

func (f *File) Close(why string) {}

var a, b = 1, 2
`

func TestRoleOf(t *testing.T) {
	if !HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	const js = "export function f(x) { obj.method(y => `a${z}`) }"
	for _, c := range []struct{ path, text, match, want string }{
		{"a.go", goSample, "func Open", "decl"},
		{"a.go", goSample, "func Open(name string)", "decl"},
		{"a.go", goSample, "(f *File) Clo", "decl"},
		{"a.go", goSample, "func ", "code"},
		{"a.go", goSample, ".Close(", "call"},
		{"a.go", goSample, "oad", "call?"},
		{"a.go", goSample, "err := load(", "call?"},
		{"a.go", goSample, "err :=", "decl"},
		{"a.go", goSample, "then Close(", "comment"},
		{"a.go", goSample, `"now")`, "string"},
		{"a.py", "def load(x=make()): pass", "def load(x=make(", "decl"},
		{"a.js", js, "export function f", "decl+export"},
		{"a.js", js, "export function", "export"},
		{"a.js", js, "obj.method(y", "call"},
		{"a.js", js, "z", "code"},
		{"a.md", "# Title", "Title", "unknown"},
	} {
		start := strings.Index(c.text, c.match)
		if got := spell(mustParse(t, c.path, c.text).RoleOf(start, start+len(c.match))); got != c.want {
			t.Errorf("%q is %s, want %s", c.match, got, c.want)
		}
	}
}

func TestParseRoles(t *testing.T) {
	if set, err := ParseRoles("jsx-text", "call"); err != nil || set != RoleJSXText|RoleCall || set.String() != "call" {
		t.Errorf("got %b, %v", set, err)
	}
	if _, err := ParseRoles("calls"); err == nil || !strings.Contains(err.Error(), "declaration, call") {
		t.Errorf("got %v, want an error that lists the roles", err)
	}
}

func qualified(s *Symbol) string {
	if s == nil {
		return ""
	}
	return s.Qualified()
}

func TestEnclosing(t *testing.T) {
	f := mustParse(t, "a.go", goSample)
	for at, want := range map[string]string{
		"package": "", "File is open": "File", "name string //": "File", "Open opens": "Open", `"now"`: "Open", "why": "File.Close", "a, b": "a",
	} {
		offset := strings.Index(goSample, at)
		if got := qualified(f.Enclosing(offset)); got != want {
			t.Errorf("%q is in %q, want %q", at, got, want)
		}
		if got := qualified(f.EnclosingLine(1 + strings.Count(goSample[:offset], "\n"))); got != want {
			t.Errorf("the line of %q is in %q, want %q", at, got, want)
		}
	}
	if got := qualified(f.Enclosing(strings.Index(goSample, "b = 1"))); got != "b" {
		t.Errorf("b is in %q", got)
	}
}

func TestAnInitializerIsInItsVariableAndNotInItsType(t *testing.T) {
	if !HasGrammar("a.c") {
		t.Skip("this build has no grammars")
	}
	const text = "static struct row {\n\tint size;\n} rows[] = {\n\t{1},\n};\n"
	f := mustParse(t, "a.c", text)
	for at, want := range map[string]string{"static": "row", "size": "row", "{1}": "rows"} {
		got := qualified(f.Enclosing(strings.Index(text, at)))
		if got != want {
			t.Errorf("%q is in %q, want %q", at, got, want)
		}
	}
}

func TestATypeInAFunctionKeepsItsMethods(t *testing.T) {
	for path, text := range map[string]string{
		"a.go":   "package p\n\nfunc f(x any) {\n\ttype Sink interface {\n\t\tflush()\n\t}\n\tx.(interface{ sync() }).sync()\n}\n",
		"a.rs":   "fn f() {\n    trait Sink {\n        fn flush(&self);\n    }\n}\n",
		"a.ts":   "function f() {\n  interface Sink {\n    flush(): void;\n  }\n}\n",
		"a.java": "class A {\n  void f() {\n    interface Sink {\n      void flush();\n    }\n  }\n}\n",
	} {
		var names []string
		for _, s := range mustParse(t, path, text).Symbols {
			names = append(names, s.Qualified())
		}
		if !slices.Contains(names, "Sink.flush") || slices.Contains(names, "f.sync") {
			t.Errorf("%s has the symbols %q", path, names)
		}
	}
}

func TestFunctionAt(t *testing.T) {
	f := mustParse(t, "a.go", goSample)
	for at, want := range map[string]LineRange{"load": {9, 15}, "return": {9, 15}, `"now"`: {11, 13}, "Open opens": {}, "a, b": {}} {
		fn, ok := f.FunctionAt(strings.Index(goSample, at))
		if got := (LineRange{fn.StartLine, fn.EndLine}); got != want || ok != (want != LineRange{}) {
			t.Errorf("%q is in %v (%v), want %v", at, got, ok, want)
		}
	}
}

func TestFind(t *testing.T) {
	const cpp = "namespace ui {\nclass A {\nA();\nvoid f();\nvoid g();\nbool operator<(A);\n};\nvoid A::f() {}\n}"
	const ruby = "module M\nclass A::B\ndef ok?; end\ndef []=(i); end\nend\nend\ndescribe('a.b') do\nit('works') {}\nend"
	for _, c := range []struct {
		path, text, name string
		lines            []int
	}{
		{"a.go", goSample, "Close", []int{17}},
		{"a.go", goSample, "File.Close", []int{17}},
		{"a.go", goSample, "(*File).Close", []int{17}},
		{"a.go", goSample, "store.Open()", []int{9}},
		{"a.go", goSample, "Other.Close", nil},
		{"a.go", goSample, "lose", nil},
		{"a.go", goSample, "", nil},
		{"a.cc", cpp, "ui::A::f", []int{8}},
		{"a.cc", cpp, "A::g", []int{5}},
		{"a.cc", cpp, "A", []int{2}},
		{"a.cc", cpp, "A::A", []int{3}},
		{"a.cc", cpp, "A::operator<", []int{6}},
		{"a.rb", ruby, "M::A::B#ok?", []int{3}},
		{"a.rb", ruby, "B#[]=", []int{4}},
		{"a.rb", ruby, "a.b > works", []int{8}},
		{"a.rs", "struct S;\nimpl S {\nfn new() {}\n}", "S", []int{1}},
		{"a.js", "class A {\n#x() {}\n}", "A.#x", []int{2}},
		{"a.md", "# v1.2\n# 2", "v1.2", []int{1}},
	} {
		var lines []int
		for _, s := range mustParse(t, c.path, c.text).Find(c.name) {
			lines = append(lines, s.Line)
		}
		if !slices.Equal(lines, c.lines) {
			t.Errorf("%s: %q is on lines %v, want %v", c.path, c.name, lines, c.lines)
		}
	}
}

func TestLabelsAreBoundedAndPrintable(t *testing.T) {
	s := mustParse(t, "a.py", fmt.Sprintf("def f(a='\x1b[0m\xff', b='%s'): pass", strings.Repeat("é", 500))).Symbols[0]
	if len(s.Signature) > maxLabel || !strings.HasPrefix(s.Signature, "def f(a=' [0m\uFFFD', b='éé") || !strings.HasSuffix(s.Signature, "é…") {
		t.Errorf("got %q", s.Signature)
	}
}

func TestCallAround(t *testing.T) {
	const text = "package p\nfunc f() {\n\tsend(first,\n\t\t\")\", wrap(inner), // (\n\t\tlast)\n\tshort(one)\n\trun(func() {\n\t\tbody = 1\n\t})\n}\n"
	facts := mustParse(t, "a.go", text)
	for word, want := range map[string]LineRange{
		"send": {3, 5}, "first": {3, 5}, "last": {3, 5}, "run": {7, 9},
		"wrap": {}, "inner": {}, "short": {}, "one": {}, "body": {}, "package": {},
	} {
		at := strings.Index(text, word)
		got := facts.CallAround([]byte(text), at, 1+strings.Count(text[:at], "\n"))
		if got != want {
			t.Errorf("%s: got %v, want %v", word, got, want)
		}
	}
}
