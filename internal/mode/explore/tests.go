package explore

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	// testedNodes is how many definitions' tests are looked for, the weightiest first.
	testedNodes = 3
	// testFiles is how many files of tests are parsed. Mode tests parses them all.
	testFiles = 4
	// casesEach is the most tests of one definition.
	casesEach = 2
)

// A test is a node that is a test, and what ties it to another.
type test struct {
	node *node
	why  message.Message
}

// testsOf returns at most room tests that use the first of some nodes.
func (g *graph) testsOf(shown []*node, room int) (tests []test, err error) {
	var subjects []*node
	for _, n := range shown {
		isProduct := n.Symbol != nil && !n.Symbol.Test && !lang.IsTest(n.file.Path)
		if isProduct && n.weight >= ampleWeight && len(subjects) < testedNodes {
			subjects = append(subjects, n)
		}
	}
	if room == 0 || len(subjects) == 0 {
		return nil, nil
	}
	// Tests are looked for outside a directory that was named, as mode tests does.
	scope := g.scope
	scope.Targets, scope.MaxDepth = nil, nil
	scope.Only, err = g.likelyTestFiles(scope, subjects)
	if err != nil {
		return nil, err
	}
	explorer := g.env.Explorer(g.ctx, g.tree, scope, guard.Target{Path: ".", IsDir: true})
	for _, subject := range subjects {
		for _, found := range g.casesOf(explorer, subject) {
			if len(tests) < room && !slices.ContainsFunc(tests, func(t test) bool { return t.node == found.node }) {
				tests = append(tests, found)
			}
		}
	}
	return tests, nil
}

// likelyTestFiles returns the files of tests that have the most of some nodes' names,
// above all those named after their files. It adds their own, where tests may be too.
func (g *graph) likelyTestFiles(scope search.Scope, subjects []*node) ([]string, error) {
	var names, own []string
	for _, n := range subjects {
		names = append(names, n.name)
		own = append(own, n.file.Path)
	}
	pattern, err := match.Compile(names, match.Options{Literal: true, Case: match.Sensitive, Word: true})
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	merits := map[string]float64{}
	query := search.Query{Scope: scope, Pattern: pattern, Encoding: g.env.Files.Encoding, FirstLine: true}
	_, err = g.tree.Search(g.ctx, query, func(hit *search.Hit) error {
		if lang.IsTest(hit.Path) {
			merit := meritAsTest(hit, subjects)
			mu.Lock()
			defer mu.Unlock()
			merits[hit.Path] = merit
		}
		return nil
	})
	paths := slices.Sorted(maps.Keys(merits))
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(merits[b], merits[a]) })
	return append(paths[:min(len(paths), testFiles)], own...), err
}

func meritAsTest(hit *search.Hit, subjects []*node) (merit float64) {
	for _, n := range subjects {
		count := float64(bytes.Count(hit.Text, []byte(n.name)))
		if isNamedAfter(hit.Path, n) {
			count = 10 * (count + 1)
		}
		merit += n.weight * math.Log1p(count)
	}
	return merit
}

// casesOf returns the best few tests of a node that an explorer sees.
func (g *graph) casesOf(explorer *relate.Explorer, subject *node) (tests []test) {
	f, err := explorer.Open(subject.file.Path)
	if err != nil || g.stateOf(f) != subject.file {
		return nil
	}
	merits := map[*node]int{}
	for _, target := range explorer.FindAt(f, subject.head, "") {
		for _, file := range explorer.TestsOf(target).Files {
			for _, c := range file.Cases {
				merit := g.meritOfCase(c, file.File.Path, subject)
				if c.Symbol.Test && merit > 0 {
					n := g.nodeOf(relate.Definition{File: file.File, Symbol: c.Symbol})
					merits[n] = merit
					tests = append(tests, test{n, whyTest(c).With(quote.Word(subject.name))})
				}
			}
		}
	}
	slices.SortStableFunc(tests, func(a, b test) int { return merits[b.node] - merits[a.node] })
	return tests[:min(len(tests), casesEach)]
}

// meritOfCase counts the reasons to show a test. Sharing a common word with the
// subject, or reaching it through other calls, is no reason by itself.
func (g *graph) meritOfCase(c relate.Case, path string, subject *node) int {
	merit := g.askedIn(c.Symbol.Name)
	if isNamedAfter(path, subject) {
		merit++
	}
	switch {
	case len(c.Through) > 0:
	case c.Class >= relate.Dispatch:
		merit += 2
	case len(words.Parts(subject.name)) > 1:
		merit++
	}
	return merit
}

func isNamedAfter(testFile string, subject *node) bool {
	stem, _ := lang.SubjectOfTest(testFile)
	return strings.EqualFold(stem, lang.KnownAs(subject.file.Path))
}

func whyTest(c relate.Case) message.Code {
	switch {
	case len(c.Through) > 0:
		return message.TestReaches
	case c.Class >= relate.Dispatch:
		return message.TestUses
	}
	return message.TestHasName
}
