package query_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
)

// run returns path:line for each match of a spec in some files, sorted.
func run(t *testing.T, files map[string]string, spec query.Spec) ([]string, *query.Outcome) {
	t.Helper()
	plan, err := spec.Compile()
	if err != nil {
		t.Fatal(err)
	}
	_, walker := enginetest.Walker(t, testenv.Tree(t, files))
	env := query.Env{Parser: syntax.NewParser(1 << 20), MaxFilesToParse: 100}
	var mu sync.Mutex
	var places []string
	outcome, err := plan.Stream(t.Context(), native.New(walker, 1<<20), search.Query{}, env, func(hit *search.Hit, _ []query.Tag) error {
		mu.Lock()
		defer mu.Unlock()
		for _, line := range hit.Lines {
			places = append(places, fmt.Sprintf("%s:%d", hit.Path, 1+strings.Count(string(hit.Text[:line.Start]), "\n")))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(places)
	return places, outcome
}

// plainLines returns path:line for each line that keep wants, sorted.
func plainLines(files map[string]string, keep func(text, line string) bool) (places []string) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for i, line := range slices.Collect(strings.Lines(files[path])) {
			if keep(files[path], line) {
				places = append(places, fmt.Sprintf("%s:%d", path, i+1))
			}
		}
	}
	slices.Sort(places)
	return places
}

func TestTermsAndInversionAgreeWithPlainLoops(t *testing.T) {
	testenv.Isolate(t)
	words := []string{"a.b", "axb", "内存", "cd", "\n", "\n", "\r\n"}
	terms := []string{"a.b", "内存"}
	hasAny := func(_, line string) bool { return strings.Contains(line, terms[0]) || strings.Contains(line, terms[1]) }
	hasAll := func(text, line string) bool {
		return hasAny(text, line) && strings.Contains(text, terms[0]) && strings.Contains(text, terms[1])
	}
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 1))
		files := map[string]string{}
		for i := range 6 {
			for range rng.IntN(15) {
				files[fmt.Sprint(i)] += words[rng.IntN(len(words))]
			}
		}
		for _, c := range []struct {
			spec query.Spec
			keep func(text, line string) bool
		}{
			{query.Spec{Terms: terms}, hasAny},
			{query.Spec{Terms: terms, All: true}, hasAll},
			{query.Spec{Pattern: "cd", Invert: true}, func(_, line string) bool { return !strings.Contains(line, "cd") }},
		} {
			got, outcome := run(t, files, c.spec)
			if want := plainLines(files, c.keep); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %+v finds %v, want %v", seed, c.spec, got, want)
			}
			for _, term := range outcome.Terms {
				want := plainLines(files, func(text, line string) bool { return c.keep(text, line) && strings.Contains(line, term.Name) })
				if term.Count != len(want) {
					t.Fatalf("seed %d: %s is counted %d times, want %d", seed, term.Name, term.Count, len(want))
				}
			}
		}
	}
}

func TestSyntaxNarrowsMatches(t *testing.T) {
	testenv.Isolate(t)
	files := map[string]string{"a.go": `package a

// begin is called twice.
func begin() {}

func both() {
	begin()
	end()
}

func one() { begin() }
`}
	for _, c := range []struct {
		spec query.Spec
		want []string
	}{
		{query.Spec{Pattern: "begin", Roles: syntax.RoleCall}, []string{"a.go:11", "a.go:7"}},
		{query.Spec{Pattern: "begin", Roles: syntax.RoleComment | syntax.RoleDeclaration}, []string{"a.go:3", "a.go:4"}},
		{query.Spec{Terms: []string{"begin", "end"}, All: true, InFunction: true}, []string{"a.go:7", "a.go:8"}},
	} {
		if got, _ := run(t, files, c.spec); !slices.Equal(got, c.want) {
			t.Errorf("%+v finds %v, want %v", c.spec, got, c.want)
		}
	}
}

func TestReadingsComeLikeliestFirst(t *testing.T) {
	for _, c := range []struct {
		spec      query.Spec
		fixedCase bool
		want      []string
	}{
		{query.Spec{Pattern: `Open(`}, true, []string{`Open\(`}},
		{query.Spec{Pattern: `Open(`}, false, []string{`Open\(`, `(?i)Open\(`}},
		{query.Spec{Pattern: `A\|B`}, true, []string{`A|B`, `A\\\|B`}},
		{query.Spec{Pattern: `HTTPServer`}, true, []string{`http_server`, `HTTP_SERVER`}},
		{query.Spec{Pattern: `A.B`, Options: match.Options{Literal: true}}, true, nil},
		{query.Spec{Terms: []string{"a_b", "c"}}, false, nil},
	} {
		c.spec.Case = match.Sensitive
		var got []string
		for _, reading := range c.spec.Readings(c.fixedCase) {
			got = append(got, reading.Regex())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q is read as %q, want %q", c.spec.Pattern, got, c.want)
		}
	}
}

func TestATermCannotHoldALineBreak(t *testing.T) {
	_, err := query.Spec{Terms: []string{"a", "b\nc"}}.Compile()
	if err == nil || !strings.Contains(err.Error(), "term 2") {
		t.Errorf("got %v", err)
	}
}
