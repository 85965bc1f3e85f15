package impact

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A need is a kind of use. The kinds are in the order in which a reader needs them.
type need int

const (
	needOverrides need = iota
	needProduction
	needImports // under the heading of needProduction
	needPossible
	needTests
	needForeign // possible, but in a language that cannot name the target
	needNone    // other meanings and text
	needCount
)

func needOf(u relate.Use) need {
	switch {
	case u.Class <= relate.Other:
		return needNone
	case u.Foreign:
		return needForeign
	case u.Class == relate.Possible:
		return needPossible
	case u.Override:
		return needOverrides
	case u.InTest():
		return needTests
	case u.Role.Has(syntax.RoleImport|syntax.RoleExport) && !u.Role.Has(syntax.RoleCall):
		return needImports
	}
	return needProduction
}

// A listedUse is a use in its place in a report.
type listedUse struct {
	relate.Use
	index int
	// overload is the number of the definition that it means, if the target has several that differ.
	overload int
}

// A useList holds a target's uses by need, each kind in order.
type useList struct {
	*report.Builder
	groups         [needCount][]listedUse
	overridesTitle message.Code
}

// listUses sorts and numbers uses. overloads gives the number of each overload.
func listUses(b *report.Builder, t *relate.Target, uses []relate.Use, overloads map[*syntax.Symbol]int) *useList {
	l := &useList{Builder: b}
	lateness := map[*relate.File]int{}
	for _, u := range uses {
		n := needOf(u)
		l.groups[n] = append(l.groups[n], listedUse{Use: u, overload: overloads[u.Of.Symbol]})
		_, known := lateness[u.File]
		if !known {
			lateness[u.File] = latenessOf(u, t)
		}
	}
	if len(l.groups[needForeign]) <= fewLines {
		l.groups[needPossible] = append(l.groups[needPossible], l.groups[needForeign]...)
		l.groups[needForeign] = nil
	}
	for _, group := range l.groups {
		slices.SortStableFunc(group, func(a, b listedUse) int {
			return cmp.Or(int(b.Class)-int(a.Class), a.overload-b.overload, lateness[a.File]-lateness[b.File])
		})
	}
	l.overridesTitle = titleOfOverrides(l.groups[needOverrides])
	for n := range needNone {
		l.number(n)
	}
	return l
}

func (l *useList) number(n need) {
	for i, u := range l.groups[n] {
		l.groups[n][i].index = l.Number(u.File, u.Line)
	}
}

func latenessOf(u relate.Use, t *relate.Target) int {
	path := u.File.Path
	switch {
	case path == t.File.Path:
		return 0
	case u.Foreign:
		return 4
	case lang.IsTest(path):
		return 2
	case lang.PurposeOf(path) != 0:
		return 3
	}
	return 1
}

func (l *useList) heading(n need) message.Message {
	count := len(l.groups[n])
	title := [...]message.Code{
		message.Overrides, message.UsesHeading, message.UsesHeading,
		message.PossibleUses, message.UsesInTests, message.PossibleUses, message.NotUses,
	}[n]
	switch n {
	case needOverrides:
		title = l.overridesTitle
	case needProduction, needImports:
		count = len(l.groups[needProduction]) + len(l.groups[needImports])
	}
	return message.Counted.With(title.With(), count)
}

// titleOfOverrides says which way some overrides go, if that is known and the same for all.
func titleOfOverrides(uses []listedUse) message.Code {
	isAbove := func(u listedUse) bool { return u.Above }
	isBelow := func(u listedUse) bool { return !u.Above }
	switch {
	case len(uses) == 0 || uses[0].File.Method != syntax.MethodTreeSitter:
	case !slices.ContainsFunc(uses, isAbove):
		return message.ImplementationsHeading
	case !slices.ContainsFunc(uses, isBelow):
		return message.OverriddenHeading
	}
	return message.Overrides
}

const (
	maxHeadings = 5
	// fewLines are worth their text, however minor they are.
	fewLines = 4
	// More than manyOverrides are named without their text, which is much the same in each.
	manyOverrides = 12
	// fewPlaces are worth naming, though they are no uses.
	fewPlaces = 12
	// More than manyMinor possible uses, or uses in tests, wait for a later page.
	manyMinor = 40
)

// layouts returns the ways to follow the rows so far with the uses and then the
// tests: with the text of fewer and fewer kinds of use, and the others by file
// and enclosing symbol. What is no use is only counted, unless it is short. The
// text of every line is a second view.
func (l *useList) layouts(tests []report.Row) (layouts []report.Layout) {
	l.number(needNone)
	all := []need{needOverrides, needProduction, needImports, needPossible, needTests, needForeign}
	detailed := slices.Concat(l.Rows, l.rows(all, all...), tests, l.rows([]need{needNone}, needNone))
	minor := max(len(l.groups[needNone]), len(l.groups[needTests]), len(l.groups[needForeign]))
	hasMany := len(l.groups[needOverrides]) > manyOverrides
	if minor <= fewLines && !hasMany && countHeadings(detailed) <= maxHeadings {
		layouts = append(layouts, report.Layout{Rows: detailed})
	}
	first := slices.DeleteFunc(slices.Clone(all), l.waits)
	rest := l.rows(slices.DeleteFunc(slices.Clone(all), func(n need) bool { return !l.waits(n) }))
	tests = slices.Concat(tests, l.notUses())
	for _, withText := range [][]need{
		{needOverrides, needProduction, needPossible},
		{needOverrides, needProduction},
		{needProduction},
		nil,
	} {
		withText = slices.DeleteFunc(withText, func(n need) bool { return n == needOverrides && hasMany })
		// A row for each of more uses than that could never fit.
		if len(l.groups[needProduction]) < mode.MaxRows || withText == nil {
			rows := slices.Concat(l.Rows, l.rows(first, withText...), tests)
			layouts = append(layouts, report.Layout{Rows: rows, Rest: rest, Detailed: detailed})
		}
	}
	return layouts
}

// waits reports whether a kind of use would only bury those that are needed more.
func (l *useList) waits(n need) bool {
	count := func(n need) int { return len(l.groups[n]) }
	switch n {
	case needPossible:
		return count(n) > manyMinor && count(needProduction)+count(needTests) > 0
	case needTests:
		return count(n) > manyMinor && count(needProduction) > 0
	}
	return n == needForeign
}

// covers reports whether the first page lists uses in a test file, and so its cases.
func (l *useList) covers(test *relate.Test) bool {
	isThere := func(u listedUse) bool {
		return u.File == test.File && u.In != nil && u.In.Test && u.In.Kind != syntax.KindModule
	}
	return !l.waits(needTests) && slices.ContainsFunc(l.groups[needTests], isThere)
}

// notUses says in a row or two where the name is no use, so that a reader need
// not search to be sure.
func (l *useList) notUses() []report.Row {
	uses := l.groups[needNone]
	if len(uses) == 0 || len(uses) > fewPlaces {
		return nil
	}
	var items []report.Item
	for i, u := range uses {
		if i == 0 || !sharesRow(u, uses[i-1]) {
			items = append(items, report.Item{Index: u.index, Path: u.File.Path, Note: l.noteOf(u)})
		}
		last := &items[len(items)-1]
		last.Lines = append(last.Lines, u.Line)
	}
	return report.Wrap(report.Row{Type: report.Names, Name: message.NotUses.With()}, items, l.RowBytes())
}

func countHeadings(rows []report.Row) (n int) {
	for i, row := range rows {
		if !row.Section.IsZero() && (i == 0 || titleOf(row) != titleOf(rows[i-1])) {
			n++
		}
	}
	return n
}

// titleOf returns the code of a row's heading, without its count.
func titleOf(row report.Row) message.Code {
	if row.Section.Code == message.Counted {
		return row.Section.Values[0].(message.Message).Code
	}
	return row.Section.Code
}

// rows lists some kinds of use. Those of withText have a row each, and the others a row for each file.
func (l *useList) rows(needs []need, withText ...need) (rows []report.Row) {
	for _, n := range needs {
		heading := l.heading(n)
		for uses := l.groups[n]; len(uses) > 0; {
			u := uses[0]
			row := report.Row{
				Section: heading, Path: u.File.Path, Note: l.noteOf(u),
				Candidate: u.Candidate, Link: u.Link.String(), Use: u.Class.String(),
			}
			alike := 1
			for !slices.Contains(withText, n) && alike < len(uses) && sharesRow(u, uses[alike]) {
				alike++
			}
			switch {
			case slices.Contains(withText, n):
				row.Type, row.Index, row.Name, row.Role = report.Use, u.index, l.NameIn(u.File, u.In), u.Role.String()
				rows = append(rows, l.Quote(row, u.File, u.Line, match.Span{Start: u.Offset, End: u.Offset + len(u.Name)}))
			case alike == 1 && u.In == nil:
				row.Type, row.Index, row.Line, row.Role = report.File, u.index, u.Line, u.Role.String()
				rows = append(rows, row)
			default:
				row.Type = report.File
				rows = append(rows, report.Wrap(row, l.Items(sitesOf(uses[:alike])), l.RowBytes())...)
			}
			uses = uses[alike:]
		}
	}
	return rows
}

func sharesRow(a, b listedUse) bool {
	return a.File == b.File && a.Class == b.Class && a.overload == b.overload && a.Above == b.Above
}

// noteOf says what a use's heading does not.
func (l *useList) noteOf(u listedUse) message.Message {
	switch {
	case u.Above && l.overridesTitle == message.Overrides:
		return message.ItImplements.With()
	case u.Class == relate.Dispatch && !u.Override:
		return message.Dispatched.With()
	case u.Class == relate.Text:
		return message.OnlyText.With()
	case u.Foreign:
		return message.OtherLanguage.With()
	}
	return message.OfOverload.With(u.overload).If(u.overload > 0)
}

func sitesOf(uses []listedUse) []report.Site {
	sites := make([]report.Site, len(uses))
	for i, u := range uses {
		sites[i] = report.Site{Site: u.Site(), In: u.In, Index: u.index}
	}
	return sites
}
