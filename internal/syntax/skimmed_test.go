package syntax

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/keys"
	"github.com/sigrep/sigrep/internal/syntax/skim"
)

// builtInLanguages lists those that have a reader besides a grammar.
func builtInLanguages() []lang.ID {
	var ids []lang.ID
	for _, language := range lang.All() {
		if skim.Reads(language.ID) || keys.Reads(language.ID) {
			ids = append(ids, language.ID)
		}
	}
	return ids
}

// checkBuiltIn reads a text without a grammar, and without the parser's guard against a panic.
func checkBuiltIn(t *testing.T, id lang.ID, text []byte) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("read as %s", id)
		}
	}()
	read := skimmedFacts
	if keys.Reads(id) {
		read = keyFacts
	}
	facts := read(id, text)
	checkShape(t, facts, text)
	for _, s := range facts.Symbols {
		if s.HeadStart < s.Start || s.HeadEnd < s.HeadStart || s.HeadEnd > s.End {
			t.Fatalf("%.2000q: the head of %+v is not in it", text, s)
		}
	}
}

// Every reader must stand any text, so each is given damaged samples of its own language and of others.
func TestBuiltInReadersOnDamagedFiles(t *testing.T) {
	random, ids := rand.New(rand.NewPCG(3, 4)), builtInLanguages()
	for _, file := range allSources(t) {
		for round := range 60 {
			id := lang.IDOf(file.Name)
			if round%2 == 1 || !slices.Contains(ids, id) {
				id = ids[random.IntN(len(ids))]
			}
			checkBuiltIn(t, id, damaged(random, file.Data))
		}
	}
}

func FuzzBuiltInReaders(f *testing.F) {
	ids := builtInLanguages()
	for _, file := range allSources(f) {
		if i := slices.Index(ids, lang.IDOf(file.Name)); i >= 0 {
			f.Add(uint8(i), file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, text []byte) { checkBuiltIn(t, ids[int(i)%len(ids)], text) })
}

// A piece of a sample, repeated, is half-typed and very long. Four times as
// much of it must not take much over four times the steps.
func TestBuiltInReaderIsLinear(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, file := range allSources(t) {
		id := lang.IDOf(file.Name)
		if !skim.Reads(id) {
			continue
		}
		for range linearRounds {
			from := random.IntN(len(file.Data))
			before, piece := string(file.Data[:from]), string(file.Data[from:min(len(file.Data), from+1+random.IntN(16))])
			const repeats = 500
			short := skim.Read(id, before+strings.Repeat(piece, repeats)).Steps
			long := skim.Read(id, before+strings.Repeat(piece, 4*repeats)).Steps
			if long > 6*short {
				t.Errorf("%s: %q repeated took %d steps, and four times as much took %d", file.Name, piece, short, long)
			}
		}
	}
}

const linearRounds = 6

func TestKeysByPath(t *testing.T) {
	const text = "spec:\n  web:\n    replicas: 3\n  pods:\n  - replicas: 1\n"
	facts := mustParse(t, "a.yaml", text)
	if got := facts.Enclosing(strings.Index(text, "3")).Qualified(); got != "spec.web.replicas" {
		t.Errorf("the match is in %s", got)
	}
	for path, want := range map[string]int{
		"spec.web.replicas": 1, "web.replicas": 1, "replicas": 2, "spec.pods[0].replicas": 1, "pods[0]": 1,
		"eb.replicas": 0, "spec.replicas": 0,
	} {
		if found := facts.Find(path); len(found) != want {
			t.Errorf("%s names %d keys, want %d", path, len(found), want)
		}
	}
}

// A build without cgo reads every language with the built-in reader, which
// must find the types, the functions and the imports that a grammar does.
func TestBuiltInReaderAgreesWithGrammars(t *testing.T) {
	if !HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	wanted, missed := 0, []string{}
	for _, file := range allSources(t) {
		parsed := mustParse(t, file.Name, string(file.Data))
		if parsed.Method != MethodTreeSitter || parsed.Errors != nil || !skim.Reads(lang.IDOf(file.Name)) {
			continue
		}
		got := mainFacts(skimmedFacts(parsed.Language, file.Data))
		for _, fact := range mainFacts(parsed) {
			wanted++
			if !slices.Contains(got, fact) {
				missed = append(missed, file.Name+": "+fact)
			}
		}
	}
	// The samples are full of rare forms, so this is well below the share in real code.
	if len(missed) > wanted/8 {
		t.Errorf("missed %d of %d:\n%s", len(missed), wanted, strings.Join(missed, "\n"))
	}
}

func mainFacts(f *Facts) []string {
	var facts []string
	for _, s := range f.Symbols {
		if s.Kind.IsType() || s.Kind.IsFunction() {
			facts = append(facts, fmt.Sprint(s.Name, " at ", s.Line))
		}
	}
	for _, imp := range f.Imports {
		facts = append(facts, fmt.Sprint("import ", imp.Path))
	}
	return facts
}
