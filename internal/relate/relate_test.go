package relate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/walk"
)

func newParser(t *testing.T) *syntax.Parser {
	t.Helper()
	if !syntax.HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	return syntax.NewParser(syntax.DefaultCacheBytes)
}

func newTree(t *testing.T, files map[string]string) search.Tree {
	t.Helper()
	testenv.Isolate(t)
	g, err := guard.New(testenv.Tree(t, files), guard.Options{})
	if err != nil {
		t.Fatal(err)
	}
	walker, err := walk.New(g, walk.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return struct {
		search.Engine
		host.Local
	}{native.New(walker, 1<<20), host.Local{Guard: g, MaxFileSize: 1 << 20}}
}

func manyCallers() map[string]string {
	files := map[string]string{"lib/lib.py": "def target(): pass\n"}
	for i := range 40 {
		files[fmt.Sprintf("use%d.py", i)] = fmt.Sprintf("from lib.lib import target\ntarget(%d)\n", i)
	}
	return files
}

func usesOfTarget(t *testing.T, e *Explorer) (places []string) {
	t.Helper()
	targets := e.Find("target", guard.Target{Path: "lib/lib.py"})
	if len(targets) != 1 {
		t.Fatalf("%d targets", len(targets))
	}
	for _, u := range e.Uses(targets[0]) {
		places = append(places, fmt.Sprintf("%s:%d %s", u.File.Path, u.Line, u.Link))
	}
	return places
}

func TestARepeatedQuestionParsesNothing(t *testing.T) {
	parser, tree := newParser(t), newTree(t, manyCallers())
	first := usesOfTarget(t, New(t.Context(), tree, parser, Options{Resolves: true}))
	parses := parser.Parses()
	second := usesOfTarget(t, New(t.Context(), tree, parser, Options{Resolves: true}))
	if len(first) != 80 || !slices.Equal(first, second) || parses != 41 || parser.Parses() != parses {
		t.Errorf("%d and then %d uses, with %d and then %d parses", len(first), len(second), parses, parser.Parses())
	}
}

func TestTheParseLimitIsKeptAndRepeatable(t *testing.T) {
	tree := newTree(t, manyCallers())
	var first []string
	for range 5 {
		parser := newParser(t)
		e := New(t.Context(), tree, parser, Options{MaxFiles: 20, Resolves: true})
		uses := usesOfTarget(t, e)
		gaps, err := e.Gaps()
		if first == nil {
			first = uses
		}
		if parsed := int(parser.Parses()); err != nil || parsed > 20 || parsed+gaps.Unparsed != 41 || len(uses) == 0 || !slices.Equal(uses, first) {
			t.Fatalf("%d parsed, %d left out, error %v, uses %q", parsed, gaps.Unparsed, err, uses)
		}
	}
}

func TestTheBoundByBytesIsKeptAndRepeatable(t *testing.T) {
	tree := newTree(t, manyCallers())
	ask := func(opts Options) (uses []string, unparsed int) {
		e := New(t.Context(), tree, newParser(t), opts)
		uses = usesOfTarget(t, e)
		gaps, _ := e.Gaps()
		return uses, gaps.Unparsed
	}
	bounded := Options{MaxBytes: func(int) int64 { return 20 << 10 }, Resolves: true}
	first, unparsed := ask(bounded)
	again, _ := ask(bounded)
	if unparsed == 0 || len(first) != 2*(40-unparsed) || len(first) == 0 || !slices.Equal(first, again) {
		t.Errorf("%d files left out, and the uses %q and then %q", unparsed, first, again)
	}
	bounded.MaxFiles = 100
	if uses, unparsed := ask(bounded); len(uses) != 80 || unparsed != 0 {
		t.Errorf("with a bound by files: %d uses, and %d files left out", len(uses), unparsed)
	}
}

func TestLargeFilesDoNotOverrunTheBound(t *testing.T) {
	texts := [][]byte{make([]byte, 1<<20), make([]byte, 1<<20), make([]byte, 1<<20)}
	for mib, want := range map[int64]int{1: 1, 20: 2, 100: 3} {
		e := New(t.Context(), nil, nil, Options{MaxBytes: func(int) int64 { return mib << 20 }})
		if got := e.fitting(texts); got != want {
			t.Errorf("%d files fit in %d MiB, want %d", got, mib, want)
		}
	}
}

func TestADeadlineIsAGapAndACancelIsAnError(t *testing.T) {
	parser, tree := newParser(t), newTree(t, manyCallers())
	late, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	e := New(late, tree, parser, Options{})
	e.Importers([]string{"lib/lib.py"}, nil)
	if gaps, err := e.Gaps(); err != nil || !gaps.TimedOut {
		t.Errorf("after the deadline: %+v, %v", gaps, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	e = New(cancelled, tree, parser, Options{})
	e.Importers([]string{"lib/lib.py"}, nil)
	if _, err := e.Gaps(); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}

// Whatever cycles the modules form, and whichever is asked first, a name is
// found from exactly those that can reach its definition.
func TestReexportsAgreeWithReachability(t *testing.T) {
	parser := newParser(t)
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 3))
		const n = 9
		files, edges := map[string]string{"m0.ts": "export function target() {}\n"}, [n][]int{}
		for from := range n {
			for range rng.IntN(4) {
				to := rng.IntN(n)
				edges[from] = append(edges[from], to)
				files[fmt.Sprintf("m%d.ts", from)] += fmt.Sprintf("export * from './m%d'\n", to)
			}
			files[fmt.Sprintf("m%d.ts", from)] += "\n"
		}
		reaches := [n]bool{true}
		for range n {
			for from, next := range edges {
				reaches[from] = reaches[from] || slices.ContainsFunc(next, func(to int) bool { return reaches[to] })
			}
		}
		e := New(t.Context(), newTree(t, files), parser, Options{})
		for _, from := range rng.Perm(n) {
			if found := e.definitionsMeant(e.file(fmt.Sprintf("m%d.ts", from)), []string{"target"}, 0); len(found) > 0 != reaches[from] {
				t.Fatalf("seed %d: from m%d found %d definitions, with edges %v", seed, from, len(found), edges)
			}
		}
	}
}

func TestMayDefinePassesEveryDefinition(t *testing.T) {
	parser := newParser(t)
	samples, _ := filepath.Glob("../syntax/testdata/*.txtar")
	checked := 0
	for _, sample := range samples {
		data, err := os.ReadFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range txtar.Parse(data).Files {
			facts, err := parser.ParseInProcess(t.Context(), f.Name, f.Data)
			if err != nil {
				t.Fatal(err)
			}
			for i := range facts.Symbols {
				s := &facts.Symbols[i]
				if !isNamed(s) || strings.ContainsFunc(s.Name, func(r rune) bool { return !resolve.IsWordRune(r) }) || !holds(f.Data[s.Start:s.End], s.Name) {
					continue
				}
				if checked++; !mayDefine(f.Name, f.Data[s.Start:s.End], s.Name) {
					t.Errorf("%s: the definition of %s is taken for a use", f.Name, s.Name)
				}
			}
		}
	}
	if checked < 100 || mayDefine("a.c", []byte("void f(void) {\n\tp = kmalloc(1);\n\treturn kmalloc(2);\n}\n"), "kmalloc") {
		t.Errorf("%d definitions were checked, or plain calls pass too", checked)
	}
}
