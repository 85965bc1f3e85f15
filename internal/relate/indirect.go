package relate

import (
	"maps"
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// The bounds of the search for tests that reach code through other code.
const (
	// maxChain is the most calls from a test to the code, and maxImportChain the most imports.
	maxChain       = 6
	maxImportChain = 3
	// Once a test is found, the search goes on only while it has followed no more
	// than fewCallers. Beyond that nearly every test reaches the code somehow.
	fewCallers = 30
	// maxTestCallers is the most callers of one level that are followed.
	maxTestCallers = 40
)

// hasSureCase reports whether a test case is known to reach the code.
func (s testSet) hasSureCase() bool {
	for _, test := range s {
		if slices.ContainsFunc(test.Cases, func(c Case) bool { return c.Symbol.Test && c.Class >= Dispatch }) {
			return true
		}
	}
	return false
}

// addIndirect adds the tests that reach any of the targets through other code,
// by calls that are linked or dispatched. It reports whether it left callers unfollowed.
func (e *Explorer) addIndirect(set testSet, targets []*Target) (stopped bool) {
	if len(targets) > fewCallers && set.hasSureCase() {
		return true
	}
	if len(targets) > maxFollowed {
		targets, stopped = targets[:maxFollowed], true
	}
	byDefinition := map[Definition]*Target{}
	var roots []Definition
	for _, t := range targets {
		byDefinition[t.Definition] = t
		roots = append(roots, t.Definition)
	}
	g := e.callerGrowth(byDefinition, true)
	g.least, g.width = Dispatch, maxTestCallers
	expand, followed := g.expand, 0
	// loaded holds the files whose top-level code reaches a target, as it does when they are imported.
	loaded := map[string][]Definition{}
	g.expand = func(tree *CallTree, level []*Node) {
		followed += len(level)
		isEnough := followed > fewCallers && set.hasSureCase() || e.room(0.5) == 0
		if isEnough && level[0].Depth > 0 {
			// Helpers and fixtures are still followed, as they stand for the tests that use them.
			helpers := slices.DeleteFunc(slices.Clone(level), func(n *Node) bool { return !n.InTest() })
			stopped = stopped || len(helpers) < len(level)
			level = helpers
		}
		expand(tree, level)
		for _, n := range level {
			for _, caller := range n.Children {
				switch {
				case caller.Weakest() < Dispatch:
				case caller.InTest():
					set.addCaller(caller)
				case caller.Symbol == nil && loaded[caller.File.Path] == nil:
					loaded[caller.File.Path] = append([]Definition{caller.Definition}, chainOf(n)...)
				}
			}
		}
	}
	tree := e.grow(g, roots, maxChain)
	if !set.hasSureCase() {
		e.addImporting(set, loaded)
	}
	return stopped || tree.Deeper || len(tree.Unfollowed) > 0
}

// chainOf returns the definitions from n down to its root.
func chainOf(n *Node) (chain []Definition) {
	for ; n != nil; n = n.Parent {
		chain = append(chain, n.Definition)
	}
	return chain
}

// addCaller adds test code that is found in a tree of callers.
func (s testSet) addCaller(n *Node) {
	test := s.of(n.File)
	var chain []Definition
	if n.Depth > 1 {
		chain = chainOf(n.Parent)
	}
	in, _ := caseOf(Use{Place: Place{File: n.File}, In: n.Symbol})
	isNew := in == nil || test.addCase(Case{Symbol: in, Class: n.Weakest(), Through: chain})
	// A helper of the same file is shown as a case, so a chain through it says nothing new.
	if isNew && test.Through == nil && chain != nil && chain[0].File != n.File {
		test.Through = chain
	}
}

// addImporting adds the tests that import any of some files, directly or through
// others. chains has for each file the way on from it, which starts with itself.
// The search ends at the first step that finds a test.
func (e *Explorer) addImporting(set testSet, chains map[string][]Definition) {
	level := slices.Sorted(maps.Keys(chains))
	for step := 0; step < maxImportChain && len(level) > 0; step++ {
		level = level[:min(len(level), maxTestCallers)]
		var next []string
		found := false
		for _, edge := range e.Importers(level, nil) {
			// Declaring a module does not run it, and a string is no import.
			if edge.Kind == imports.Mention || edge.Kind == syntax.ImportMod || chains[edge.From] != nil {
				continue
			}
			f := e.file(edge.From)
			if f == nil {
				continue
			}
			to := slices.IndexFunc(edge.Files, func(file string) bool { return slices.Contains(level, file) })
			chain := chains[edge.Files[to]]
			chains[f.Path] = append([]Definition{{File: f}}, chain...)
			switch {
			case !lang.IsTest(f.Path):
				next = append(next, f.Path)
			case len(chain) == 1:
				set.of(f).Imports, found = true, true
			case set.of(f).Through == nil:
				set.of(f).Through, found = chain, true
			}
		}
		if found {
			return
		}
		level = next
	}
}
