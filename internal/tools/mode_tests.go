package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/syntax"
)

// tests answers mode tests, for a symbol, a file, a directory or a diff.
func (c *signalCall) tests() (*reply.Result, error) {
	s, err := c.newSubject(reply.ViewTests)
	if err != nil {
		return nil, err
	}
	var tests []*relate.Test
	about := s.named()
	switch {
	case s.name != "" || c.args.Line > 0:
		t, err := c.target(s)
		if err != nil {
			return nil, err
		} else if t == nil {
			return c.finish(s.report, s.Explorer)
		}
		tests, about = s.TestsOf(t), fmt.Sprintf("%s (%s:%d)", describeTarget(t), display.Path(t.File.Path), t.Symbol.Line)
		if len(tests) == 0 {
			s.head.Hint(c.about("impact", t.File.Path, "", t.Symbol.Line), "tests may reach it through its callers")
		}
	case s.diff != nil && (s.at.IsDir || s.diff.Status(s.at.Path) != ""):
		edits, moves, err := c.edits(s)
		if err != nil {
			return nil, err
		}
		tests, about = s.Touched(edits, moves, s.diff.Old).Tests, "the change"
	case c.args.Path == "":
		return nil, errors.New(`tests needs a path, a symbol or changes, as in {"mode":"tests","path":"src/cart.ts"}`)
	default:
		files, err := c.unit(s)
		if err != nil {
			return nil, err
		}
		if tests = s.TestsOfFiles(files); len(tests) == 0 {
			s.head.Hint(c.about("imports", s.at.Path, "", 0), "tests may reach it through what imports it")
		}
		if !s.at.IsDir && !syntax.HasGrammar(s.at.Path) {
			s.head.Note("there is no grammar for %s, so only file names are evidence", about)
			if lang.IsSource(s.at.Path) {
				s.head.Partial("unsupported language")
			}
		}
	}
	c.addTests(s.report, tests)
	s.found = countTests(tests) + " for " + about
	if len(s.places) == 0 && len(tests) > 0 {
		s.head.Hint(c.about("outline", tests[0].File.Path, "", 0), "a file's cases")
	} else if len(s.places) == 0 && len(s.head.Hints) == 0 {
		s.head.Hint(args.Encode(SignalArgs{Mode: "files", Pattern: "test"}), "to look for tests by name")
	}
	return c.finish(s.report, s.Explorer)
}

const testsSection = "candidate tests (evidence, not coverage)"

// addTests lists every file and case. Where that takes several pages, the first
// shows some cases of each file, and the others follow.
func (c *signalCall) addTests(p *report, tests []*relate.Test) {
	var whole, first, rest []reportRow
	for _, t := range tests {
		e, cases := testEntry(t), p.cases(t, len(t.Cases))
		whole = append(whole, c.wrapped(e, cases)...)
		brief := clipped(e, cases, c.rowBytes()/4)
		if first = append(first, reportRow{Entry: brief}); brief.More > 0 {
			e.Section, e.Note = "more cases", ""
			rest = append(rest, c.wrapped(e, cases[len(brief.Items):])...)
		}
		p.head.TotalMatches += len(cases)
	}
	if p.head.TotalFiles, p.rows = len(tests), whole; !c.fitsWhole(p, whole) {
		p.rows, p.firstPage = slices.Concat(first, rest), len(first)
	}
}

// addBestTests gives a few lines to the likeliest tests, and reports whether it left any out.
func (c *signalCall) addBestTests(p *report, tests []*relate.Test) (more bool) {
	const files, cases = 4, 3
	for i, t := range tests[:min(len(tests), files)] {
		if i > 0 && !t.Link.Linked() && !t.NamedAfter && !t.Changed {
			return true
		}
		e := testEntry(t)
		e.Items = p.cases(t, cases)
		e.More = len(t.Cases) - len(e.Items)
		p.add(e)
		more = more || e.More > 0
	}
	return more || len(tests) > files
}

func testEntry(t *relate.Test) reply.Entry {
	var evidence []string
	add := func(holds bool, text string) {
		if holds {
			evidence = append(evidence, text)
		}
	}
	add(t.Changed, "changed")
	add(len(t.Uses) > 0, "uses "+someNames(t.Uses))
	mentions := slices.DeleteFunc(slices.Clone(t.Mentions), func(name string) bool {
		return slices.ContainsFunc(t.Uses, func(used string) bool { return strings.HasSuffix("."+used, "."+name) })
	})
	add(len(mentions) > 0, "mentions "+someNames(mentions))
	add(t.Link == relate.ByFile, "same file")
	add(t.Link == relate.ByPackage, "same package")
	add(t.Imports || t.Link == relate.ByImport, "imports it")
	add(t.NamedAfter, "named after its file")
	return reply.Entry{Type: reply.EntryFile, Section: testsSection, Path: display.Path(t.File.Path), Note: strings.Join(evidence, "; ")}
}

func someNames(names []string) string {
	const most = 3
	list := shortName(strings.Join(names[:min(len(names), most)], ", "))
	if len(names) > most {
		list += fmt.Sprintf(" +%d", len(names)-most)
	}
	return list
}

// cases numbers up to n of a file's cases.
func (p *report) cases(t *relate.Test, n int) (items []reply.Item) {
	for _, c := range t.Cases[:min(n, len(t.Cases))] {
		item := reply.Item{Index: p.number(t.File, c.Symbol.Line), Name: nameIn(t.File, c.Symbol), Lines: []int{c.Symbol.Line}}
		switch {
		case !c.Symbol.Test:
			item.Note = "helper"
		case c.Link == relate.Elsewhere:
			item.Note = "by its name"
		case c.Link == relate.NameOnly && t.Link.Linked():
			item.Note = "name only"
		}
		items = append(items, item)
	}
	return items
}

func countTests(tests []*relate.Test) string {
	if len(tests) == 0 {
		return "no candidate tests"
	}
	return display.Plural(len(tests), "candidate test file")
}
