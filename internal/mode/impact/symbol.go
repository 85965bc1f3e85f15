package impact

import (
	"slices"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// ofSymbol answers in the order of need: the definition, its implementations,
// its uses, and then its tests in brief.
func ofSymbol(s *subject.Subject, t *relate.Target) *mode.Answer {
	b := s.Report
	uses := s.OnlyUses(t)
	tests := s.TestsAmong(t, uses)
	b.AddTarget(t)
	overloads := numberOverloads(b, t)
	subtypes := addSubtypes(s, t)
	list := listUses(b, t, uses, overloads)

	head := len(b.Rows)
	hasMore := addBestTests(b, slices.DeleteFunc(slices.Clone(tests), list.covers))
	switch {
	case hasMore:
		b.Suggest(message.AllCandidateTests.With(), s.About("tests", t.Definition))
	case len(tests) == 0 && len(list.groups[needProduction]) > 0:
		b.Suggest(message.TestsOfCallers.With(), s.About("tests", t.Definition))
	}
	testRows := slices.Clone(b.Rows[head:])
	b.Rows = b.Rows[:head]

	switch {
	case t.File.Method == syntax.MethodLexer:
		b.Note(message.LinkedByLexer.With())
	case t.File.Method == syntax.MethodKeys:
		b.Note(message.UsesOfKey.With())
	case !t.File.HasRoles():
		b.Note(message.DefinitionFromCtags.With())
	case t.Constructs() != nil && !t.HasOverloads():
		b.Note(message.UsesOfClass.With())
	}
	implementations := message.ImplementationCount.With(subtypes).If(subtypes > 0)
	counts := message.Join(message.Commas, sumUpUses(b, uses, list.overridesTitle), implementations)
	return b.Done(message.HasUses.With(b.Describe(t.Definition), counts, countTests(tests)), list.layouts(testRows)...)
}

// numberOverloads returns the number of each of a target's overloads among the rows, if it has several.
func numberOverloads(b *report.Builder, t *relate.Target) map[*syntax.Symbol]int {
	numbers := map[*syntax.Symbol]int{}
	if !t.HasOverloads() || len(b.Rows) < 2 {
		return numbers
	}
	for _, d := range t.All() {
		for _, row := range b.Rows {
			if row.Path == d.File.Path && row.Line == d.Symbol.Line {
				numbers[d.Symbol] = row.Index
			}
		}
	}
	return numbers
}

// shownSubtypes is how many subtypes impact lists. The mode implementations has all.
const shownSubtypes = 6

// addSubtypes lists the first subtypes of a type, and returns how many there are.
func addSubtypes(s *subject.Subject, t *relate.Target) int {
	kind := t.Symbol.Kind
	if kind != syntax.KindClass && kind != syntax.KindInterface || !t.File.HasRoles() {
		return 0
	}
	found := inOrderOfNeed(s.Implementations(t))
	heading := message.Counted.With(message.ImplementationsHeading.With(), len(found))
	for _, sub := range found[:min(len(found), shownSubtypes)] {
		s.Report.Add(implementationRow(s.Report, heading, sub))
	}
	if len(found) > shownSubtypes {
		s.Report.Suggest(message.AllImplementations.With(), s.About("implementations", t.Definition))
	}
	return len(found)
}

// overrideCounts word the number of overrides as each heading over them does.
var overrideCounts = map[message.Code]message.Code{
	message.ImplementationsHeading: message.ImplementationCount,
	message.OverriddenHeading:      message.BaseMethodCount,
	message.Overrides:              message.OverrideCount,
}

// sumUpUses counts uses for the first line, and sets the answer's totals.
func sumUpUses(b *report.Builder, uses []relate.Use, overridesTitle message.Code) message.Message {
	counts, overrides, foreign := map[relate.Class]int{}, 0, 0
	files, linkedFiles := map[*relate.File]bool{}, map[*relate.File]bool{}
	for _, u := range uses {
		files[u.File] = true
		if u.Override {
			overrides++
			continue
		}
		if needOf(u) == needForeign {
			foreign++
			continue
		}
		counts[u.Class]++
		if u.Class == relate.Linked {
			linkedFiles[u.File] = true
		}
	}
	b.TotalMatches, b.TotalFiles = len(uses), len(files)
	linked := message.NoLinkedUse.With()
	if counts[relate.Linked] > 0 {
		linked = message.LinkedUsesIn.With(counts[relate.Linked], len(linkedFiles))
	}
	count := func(code message.Code, n int) message.Message { return code.With(n).If(n > 0) }
	return message.Join(message.Commas, linked,
		count(message.DispatchCount, counts[relate.Dispatch]),
		count(overrideCounts[overridesTitle], overrides),
		count(message.PossibleCount, counts[relate.Possible]),
		count(message.InOtherLanguages, foreign),
		count(message.WithOtherMeaning, counts[relate.Other]),
		count(message.InText, counts[relate.Text]))
}
