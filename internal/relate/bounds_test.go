package relate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sigrep/sigrep/internal/guard"
)

var root = guard.Target{Path: ".", IsDir: true}

// classesOf returns the class of each use of a symbol, as "path:line class".
func classesOf(t *testing.T, e *Explorer, name string) (classes []string) {
	t.Helper()
	targets := e.Find(name, root)
	if len(targets) == 0 {
		t.Fatalf("%s is not found", name)
	}
	e.Implementations(targets[0])
	for _, u := range e.Uses(targets[0]) {
		classes = append(classes, fmt.Sprintf("%s:%d %s", u.File.Path, u.Line, u.Class))
	}
	return classes
}

func TestCyclesAndLongChainsEnd(t *testing.T) {
	parser := newParser(t)
	var doubling, returns strings.Builder
	for i := range 200 {
		fmt.Fprintf(&doubling, "type T%d<X> = T%d<[X, X]> | T%d<X[]>;", i+1, i, i)
	}
	for i := range 1000 {
		fmt.Fprintf(&returns, "def f%d(): return f%d()\n", i+1, i)
	}
	for name, c := range map[string]struct {
		files map[string]string
		last  string
	}{
		"a chain of calls": {map[string]string{
			"a.go": "package a\ntype A struct{}\nfunc (a *A) next() *A\nfunc (a *A) m()\nfunc f(a *A) { a" + strings.Repeat(".next()", 1000) + ".m() }\n",
		}, "a.go:5 linked"},
		"a chain of results": {map[string]string{
			"a.py": "class A:\n  def m(self): ...\nf0 = A\n" + returns.String() + "f1000().m()\n",
		}, "a.py:1004 linked"},
		"a chain of overloads": {map[string]string{
			"A.java": "class A {\nvoid m() {}\nA n(int i) {} A n(String s) {} A n(A a) {}\nvoid f() { " +
				strings.Repeat("n(", 1000) + "1" + strings.Repeat(")", 1000) + ".m(); } }\n",
		}, "A.java:4 linked"},
		"a type that grows": {map[string]string{
			"a.ts": "class A<T> {\nm() {}\nwrap(): A<[A<T>, A<T>]> {} }\nnew A<1>()" + strings.Repeat(".wrap()", 1000) + ".m()\n",
		}, "a.ts:4 linked"},
		"aliases that double": {map[string]string{
			"a.ts": "class A {\nm() {} }\ntype T0<X> = A;" + doubling.String() + "\ndeclare const v: T200<1>; v.m()\n",
		}, "a.ts:4 linked"},
		"imports in a cycle": {map[string]string{
			"a.py": "from b import *\nfrom b import x\nclass A:\n  def m(self): ...\n",
			"b.py": "from a import *\nfrom a import x\nx.m()\n",
		}, "b.py:3 possible"},
		"classes that extend each other": {map[string]string{
			"A.java": "class A extends B {\nvoid m() {} }\nclass B<T extends T> extends A { void f(B b, T t) { t.m();\nb.m(); } }\n",
		}, "A.java:4 linked"},
		"a pointer to itself": {map[string]string{
			"lib.rs": "struct A;\nimpl A { fn m(&self) {} }\nstruct B; impl Deref for B { type Target = B; }\ntype C = C;\nfn f(b: B, c: C) { b.m(); c.m() }\n",
		}, "lib.rs:5 possible"},
		"variables that hold each other": {map[string]string{
			"a.js": "class A {\nm() {} }\nvar a = b, b = a.c, { m: c } = a;\nb.m()\n",
		}, "a.js:4 possible"},
	} {
		t.Run(name, func(t *testing.T) {
			tree := newTree(t, c.files)
			first := classesOf(t, New(t.Context(), tree, parser, Options{Resolves: true}), "m")
			again := classesOf(t, New(t.Context(), tree, parser, Options{}), "m")
			if len(first) == 0 || first[len(first)-1] != c.last || !slices.Equal(first, again) {
				t.Errorf("got %q and then %q, want the last to be %q", first, again, c.last)
			}
		})
	}
}

// Half-typed code may lose links, but never the lines that hold a name.
func TestDamagedCodeKeepsEveryLine(t *testing.T) {
	parser := newParser(t)
	archives, _ := filepath.Glob("testdata/uses/*.txtar")
	rng := rand.New(rand.NewPCG(13, 1))
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for range damagedCopies {
			files := map[string]string{}
			for _, f := range archive.Files {
				text := slices.Clone(f.Data)
				for range 3 {
					at := rng.IntN(len(text) + 1)
					text = slices.Delete(text, at, min(at+rng.IntN(12), len(text)))
				}
				files[f.Name] = string(text)
			}
			e := New(t.Context(), newTree(t, files), parser, Options{Resolves: true})
			for _, source := range archive.Files {
				checkEverySymbol(t, e, source.Name)
			}
		}
	}
}

const damagedCopies = 1

func checkEverySymbol(t *testing.T, e *Explorer, path string) {
	t.Helper()
	f, err := e.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	for i := range f.Symbols {
		d := Definition{f, &f.Symbols[i]}
		target := e.TargetOf(d)
		e.Callees(d)
		e.Implementations(target)
		e.Overridden(target)
		if !isNamed(d.Symbol) || target.Constructs() != nil {
			continue
		}
		shown := map[int]bool{}
		for _, u := range e.Uses(target) {
			shown[u.Line] = shown[u.Line] || u.File == f
		}
		for _, own := range target.All() {
			shown[own.Symbol.Line] = shown[own.Symbol.Line] || own.File == f
		}
		for n, line := range strings.Split(string(f.Text), "\n") {
			if holds([]byte(line), target.name()) && !shown[n+1] && !strings.ContainsAny(line, "#$?!") {
				t.Errorf("%s:%d holds %s and is not shown: %s", path, n+1, target.name(), line)
			}
		}
	}
}

func TestFindLeadsToInheritedAndNearNames(t *testing.T) {
	e := New(t.Context(), newTree(t, map[string]string{
		"base.py":      "class Base:\n  def make(cls): ...\ndef get_netrc_auth(): ...\n",
		"kid.py":       "from base import Base\nclass Kid(Base): ...\n",
		"a.pb.go":      "package a\nfunc Load() {}\n",
		"deep/er/b.go": "package b\nfunc Load() {}\n",
	}), newParser(t), Options{})
	if found := e.Find("Kid.make", root); len(found) != 1 || found[0].Symbol.Qualified() != "Base.make" {
		t.Errorf("Kid.make gives %v", found)
	}
	if found := e.Find("Load", root); len(found) != 2 || found[0].File.Path != "deep/er/b.go" {
		t.Errorf("the generated Load comes first, of %d", len(found))
	}
	for typo, want := range map[string]string{
		"get_netrc_aut": "get_netrc_auth", "gte_netrc_auth": "get_netrc_auth", "Kid.maek": "Kid.make", "Bsae.make": "Base.make", "unheard": "",
	} {
		if got := e.Near(typo, root); got != want {
			t.Errorf("Near(%q) = %q, want %q", typo, got, want)
		}
	}
}

func TestAForwardDeclarationLeadsToItsClass(t *testing.T) {
	tree := newTree(t, map[string]string{
		"a.hpp":     "namespace db {\nclass Table;\n}\n",
		"table.hpp": "namespace db {\nclass Table { int size; };\n}\n",
	})
	e := New(t.Context(), tree, newParser(t), Options{Resolves: true})
	f, err := e.Open("a.hpp")
	if err != nil {
		t.Fatal(err)
	}
	targets := e.FindAt(f, 2, "")
	if len(targets) != 1 || targets[0].File.Path != "table.hpp" || targets[0].Symbol.Name != "Table" {
		t.Errorf("it leads to %v", targets)
	}
}

func TestTheResolverStopsWithItsCall(t *testing.T) {
	tree := newTree(t, map[string]string{"a.ts": "class Base {}\nclass Heir extends Base {}\n"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e := New(ctx, tree, newParser(t), Options{Resolves: true})
	f, err := e.Open("a.ts")
	if err != nil {
		t.Fatal(err)
	}
	base := e.FindAt(f, 1, "")[0]
	if len(e.Implementations(base)) != 1 {
		t.Fatal("Heir was not found")
	}
	// All is now remembered, so no search or parse can see the cancel.
	cancel()
	e.Implementations(base)
	if _, err := e.Gaps(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancel", err)
	}
}
