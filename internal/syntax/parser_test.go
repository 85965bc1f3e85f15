package syntax

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/worker"
	"github.com/sigrep/sigrep/internal/testenv"
)

func parseWith(t *testing.T, p *Parser, path, text string) *Facts {
	t.Helper()
	facts, err := p.Parse(t.Context(), path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func TestCacheIsByContent(t *testing.T) {
	p := NewParser(DefaultCacheBytes)
	first := parseWith(t, p, "a.md", "# One")
	if parseWith(t, p, "other/b.md", "# One") != first || p.Parses() != 1 {
		t.Errorf("the same text was parsed %d times", p.Parses())
	}
	if moved := parseWith(t, p, "a.md", "\n# One"); moved.Symbols[0].Line != 2 {
		t.Errorf("a changed file has the old position %d", moved.Symbols[0].Line)
	}
	held := p.CacheBytes()
	if p.Shed(held) != held || p.CacheBytes() != 0 || parseWith(t, p, "a.md", "# One") == first {
		t.Error("facts outlived Shed")
	}
}

func TestCacheEvictsTheLeastRecent(t *testing.T) {
	const limit = 4 << 10
	p := NewParser(limit)
	for i := range 100 {
		parseWith(t, p, "a.md", "# Kept")
		parseWith(t, p, "a.md", fmt.Sprint("# ", i))
		if size := p.CacheBytes(); size == 0 || size > limit {
			t.Fatalf("the cache holds %d bytes", size)
		}
	}
	if parseWith(t, p, "a.md", "# 0"); p.Parses() != 102 {
		t.Errorf("got %d parses, want 102", p.Parses())
	}
}

func TestConcurrentParsesKeepNoText(t *testing.T) {
	want := describe(mustParse(t, "a.go", goSample), []byte(goSample))
	p := NewParser(DefaultCacheBytes)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			text := []byte(goSample + strings.Repeat(" ", i%4))
			facts, err := p.Parse(t.Context(), "a.go", text)
			clear(text)
			if err != nil || describe(facts, []byte(goSample)) != want {
				t.Errorf("the facts differ (error %v)", err)
			}
		})
	}
	group.Wait()
}

func TestLimits(t *testing.T) {
	p := NewParser(DefaultCacheBytes)
	if _, err := p.Parse(t.Context(), "a.md", make([]byte, MaxBytes+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
	if _, err := p.cached(t.Context(), "faulty", nil, func(context.Context) (*Facts, error) { panic("a fault") }); !errors.Is(err, ErrTooComplex) {
		t.Errorf("a panic gave %v, want ErrTooComplex", err)
	}
	if !HasGrammar("a.js") {
		return
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if _, err := p.Parse(ctx, "a.js", []byte(strings.Repeat("f(a, [b]);\n", 900_000))); !errors.Is(err, context.DeadlineExceeded) || p.CacheBytes() != 0 {
		t.Errorf("got %v and %d cached bytes, want the deadline and none", err, p.CacheBytes())
	}
}

func TestExtremeFiles(t *testing.T) {
	var stairs strings.Builder
	for depth := range 600 {
		stairs.WriteString(strings.Repeat(" ", depth) + "if 'a':\n")
	}
	nested := func(before, opening, middle, closing string) string {
		return before + strings.Repeat(opening, 20_000) + middle + strings.Repeat(closing, 20_000)
	}
	for name, text := range map[string]string{
		"pattern.js":   nested("let ", "[", "a", "]") + " = 1",
		"calls.go":     nested("package p\nvar x = ", "f(", "1", ")"),
		"pointers.c":   nested("int ", "*", "p;", ""),
		"ifs.c":        nested("", "#if A\nf(\n#else\n", "", "#endif\n"),
		"modules.rs":   nested("", "mod a {", "", "}"),
		"macro.rs":     nested("m!", "(a", "", ")") + ";",
		"names.js":     nested("var a", ", b = 1", "", ""),
		"comments.ts":  nested("", "/**/ let a;", "", ""),
		"stairs.py":    stairs.String(),
		"heredoc.rb":   "x = <<" + strings.Repeat("A", 300) + "\nb\n",
		"quoted.rb":    "x = <<~'" + strings.Repeat("A ", 150) + "'\nb\n",
		"heredocs.rb":  "f " + strings.Repeat("<<ABCDEFG, ", 93) + "1\nb\n",
		"empty.php":    "",
		"binary.cc":    "\x00\xff\xfe#\\",
		"unended.h":    "#define A /*",
		"headings.md":  nested("", "# a\n", "", "b\n=\n"),
		"unclosed.tsx": nested("", "<a>", "", ""),
	} {
		t.Run(name, func(t *testing.T) { checkShape(t, mustParse(t, name, text), []byte(text)) })
	}
}

func TestHeaderLanguage(t *testing.T) {
	for text, want := range map[string]lang.ID{
		"struct class *new; /* class A */":        lang.C,
		"void f(struct class c) { asm(\"\"::); }": lang.C,
		"class A;":                      lang.CPP,
		"template <typename T> T f();":  lang.CPP,
		"void f(std::string s);":        lang.CPP,
		"struct A { private: int x; };": lang.CPP,
	} {
		if got := mustParse(t, "a.h", text).Language; got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

// A name in a query file that none of its grammars knows is a typing mistake.
func TestQueriesUseKnownNames(t *testing.T) {
	unknown := map[string][]string{}
	for _, l := range languages {
		if !grammar.Has(l.name) {
			continue
		}
		r, err := readerFor(l.name)
		if err != nil {
			t.Fatal(err)
		}
		base := l.queries[len(l.queries)-1]
		names := slices.Clone(r.query.Unknown)
		if others, ok := unknown[base]; ok {
			names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(others, name) })
		}
		unknown[base] = names
	}
	for file, names := range unknown {
		if len(names) > 0 {
			t.Errorf("%s.scm uses %q", file, names)
		}
	}
}

const perlSample = "# größe\r\nsub open_it {\r\n  return 1;\r\n}\r\n\r\nprint(1);\r\n"

func TestCtags(t *testing.T) {
	version, _ := exec.CommandContext(t.Context(), testenv.Need(t, "ctags"), "--version").Output()
	if !strings.Contains(string(version), "+interactive") && os.Getenv("CI") != "true" {
		t.Skip("this ctags is not Universal Ctags")
	}
	// Neither an option file nor the file on disk may have any effect.
	const name = `--version "ü".pl`
	t.Chdir(testenv.Tree(t, map[string]string{".ctags.d/a.ctags": "--languages=-Perl\n", "a.pl": "sub disk {}"}))
	p := NewParser(DefaultCacheBytes)
	for _, path := range []string{"a.pl", name, name} {
		const want = "perl ctags\n2-4 function open_it | sub open_it\n"
		if got := describe(parseWith(t, p, path, perlSample), nil); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if facts, err := p.ParseInProcess(t.Context(), "a.pl", []byte(perlSample)); err != nil || facts.Method != MethodNone || p.Parses() != 2 {
		t.Errorf("declining ctags gave %v, %v after %d parses", facts, err, p.Parses())
	}
	if got := parseWith(t, p, "notes.unheard-of", "text").Method; got != MethodNone {
		t.Errorf("an unknown language was read by %s", got)
	}
}

func TestOtherCtagsCountsAsAbsent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell script")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ctags"), []byte("#!/bin/sh\necho Exuberant Ctags 5.8\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if got := parseWith(t, NewParser(0), "a.pl", perlSample).Method; got != MethodNone {
		t.Errorf("got %s", got)
	}
}

func TestATreeThatDoesNotFit(t *testing.T) {
	if !HasGrammar("a.js") {
		t.Skip("this build has no grammars")
	}
	grammar.ParseOn(worker.NewPool(worker.Options{Memory: 1 << 20}))
	defer grammar.ParseOn(nil)
	const function = "function f(a){return g(a,[1])}"
	p := NewParser(DefaultCacheBytes)
	facts := parseWith(t, p, "large.js", strings.Repeat(function, 3000))
	if facts.Method != MethodLexer || len(facts.Symbols) != 3000 {
		t.Errorf("a large text has %d symbols, by %s", len(facts.Symbols), facts.Method)
	}
	for range 2 {
		_, err := p.Parse(t.Context(), "small.js", []byte(strings.Repeat(function, 2000)))
		if !errors.Is(err, ErrTooComplex) || p.Parses() != 2 {
			t.Errorf("a small text gave %v after %d parses", err, p.Parses())
		}
	}
}
