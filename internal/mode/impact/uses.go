package impact

import (
	"cmp"
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A section is a heading over some uses. Within one target, a rank has one title.
type section struct {
	rank  int
	title message.Message
}

// The ranks at which kinds of section begin. Those from minorRank on seldom
// matter, and so take no room from the others.
const (
	inTestRank    = 25
	uncheckedRank = 50
	nameOnlyRank  = 100
	minorRank     = 200
	elsewhereRank = 300
	proseRank     = 400
)

// sectionOf groups uses by how they are linked, and then by role.
func sectionOf(u relate.Use) section {
	role, what := roleOf(u)
	switch {
	case u.IsProse():
		return section{proseRank, message.TextUses.With()}
	case u.Link == relate.Elsewhere:
		return section{elsewhereRank + role, message.OtherMeaning.With(what)}
	case u.Foreign:
		return section{elsewhereRank - 1, message.OtherLanguage.With()}
	case u.Link == relate.NameOnly:
		return section{nameOnlyRank + role, message.NameOnlyUses.With(what)}
	case u.Override:
		return section{inTestRank - 1, message.Overrides.With()}
	case what.Code == message.ImportsAndExports:
		return section{minorRank, message.Linked.With(what)}
	}
	s := section{role*3 + int(relate.ByFile-u.Link), message.LinkedByImport.With(what)}
	switch {
	case u.InTest():
		s = section{inTestRank + role, message.LinkedInTests.With(what)}
	case u.Link == relate.ByFile:
		s.title = message.InOwnFile.With(what)
	case u.Link == relate.ByPackage:
		s.title = message.InItsPackage.With(what)
	}
	if u.Unchecked {
		s = section{s.rank + uncheckedRank, message.OnUncheckedType.With(s.title)}
	}
	return s
}

// roleOf returns the order and the name of a use's role.
func roleOf(u relate.Use) (int, message.Message) {
	switch u.Role.Primary() {
	case syntax.RoleCall:
		if u.Candidate {
			return 1, message.CallCandidates.With()
		}
		return 0, message.Calls.With()
	case syntax.RoleDeclaration:
		return 3, message.Declarations.With()
	case syntax.RoleImport, syntax.RoleExport:
		return 4, message.ImportsAndExports.With()
	case syntax.RoleUnknown:
		return 5, message.UnparsedLines.With()
	}
	return 2, message.References.With()
}

// A numberedUse is a use in its place in a report.
type numberedUse struct {
	relate.Use
	index   int
	section *section
}

// numberUses puts a target's uses in order, with those in tests and vendored code last.
func numberUses(b *report.Builder, uses []relate.Use, t *relate.Target, sectionOf func(relate.Use) section) []numberedUse {
	numbered := make([]numberedUse, len(uses))
	sections, counts := map[int]*section{}, map[int]int{}
	lateness := map[*relate.File]int{}
	for i, u := range uses {
		s := sectionOf(u)
		if sections[s.rank] == nil {
			sections[s.rank] = &s
		}
		counts[s.rank]++
		numbered[i] = numberedUse{Use: u, section: sections[s.rank]}
		if _, known := lateness[u.File]; !known {
			lateness[u.File] = latenessOf(u.File.Path, t)
		}
	}
	for rank, s := range sections {
		s.title = message.Counted.With(s.title, counts[rank])
	}
	slices.SortStableFunc(numbered, func(a, b numberedUse) int {
		return cmp.Or(a.section.rank-b.section.rank, lateness[a.File]-lateness[b.File])
	})
	for i := range numbered {
		numbered[i].index = b.Number(numbered[i].File, numbered[i].Line)
	}
	return numbered
}

func latenessOf(path string, t *relate.Target) int {
	switch {
	case path == t.File.Path:
		return 0
	case lang.IsTest(path):
		return 2
	case lang.PurposeOf(path) != 0:
		return 3
	}
	return 1
}

// layOutUses returns the ways to follow the rows so far with uses: with the text
// of fewer and fewer kinds of use, and the others by file and enclosing symbol.
// The text of all is then a second view.
func layOutUses(b *report.Builder, uses []numberedUse) (layouts []report.Layout) {
	const few, many = 4, 40
	below := func(rank int) []numberedUse {
		return slices.DeleteFunc(slices.Clone(uses), func(u numberedUse) bool { return u.section.rank >= rank })
	}
	major, linked := below(minorRank), below(nameOnlyRank)
	// Many uses by name only mean a common name, which says little.
	if len(linked) > 0 && len(major)-len(linked) > many {
		major = linked
	}
	minor := uses[len(major):]

	detailed := slices.Concat(b.Rows, useRows(b, uses, math.MaxInt))
	if len(minor) <= few {
		layouts = append(layouts, report.Layout{Rows: detailed})
	}
	if len(uses) == 0 {
		return layouts
	}
	rest := useRows(b, minor, 0)
	for _, rank := range []int{minorRank, nameOnlyRank, uncheckedRank, inTestRank, 0} {
		// A row for each of more uses than that could never fit.
		if len(below(min(rank, nameOnlyRank))) < mode.MaxRows {
			rows := slices.Concat(b.Rows, useRows(b, major, rank))
			layouts = append(layouts, report.Layout{Rows: rows, Rest: rest, Detailed: detailed})
		}
	}
	return layouts
}

// useRows gives the uses below a rank a row each with its text, and lists the
// others in a row for each file.
func useRows(b *report.Builder, uses []numberedUse, textBelow int) (rows []report.Row) {
	for len(uses) > 0 {
		u := uses[0]
		row := report.Row{Section: u.section.title, Path: u.File.Path, Candidate: u.Candidate, Link: u.Link.String()}
		if u.section.rank < textBelow {
			row.Type, row.Index = report.Use, u.index
			row.Name, row.Role = b.NameIn(u.File, u.In), u.Role.String()
			rows = append(rows, b.Quote(row, u.File, u.Line, match.Span{Start: u.Offset, End: u.Offset + len(u.Name)}))
			uses = uses[1:]
			continue
		}
		n := 1
		for n < len(uses) && uses[n].File == u.File && uses[n].section == u.section {
			n++
		}
		row.Type = report.File
		if n == 1 && u.In == nil {
			row.Index, row.Line, row.Role = u.index, u.Line, u.Role.String()
			rows = append(rows, row)
		} else {
			rows = append(rows, report.Wrap(row, useItems(b, uses[:n]), b.RowBytes())...)
		}
		uses = uses[n:]
	}
	return rows
}

// maxLinesAnItem keeps one item, which is never split, within a row.
const maxLinesAnItem = 12

// useItems gathers the uses in one file by enclosing symbol and role.
func useItems(b *report.Builder, uses []numberedUse) (items []report.Item) {
	for i, u := range uses {
		if i > 0 && u.In == uses[i-1].In && u.Role.String() == uses[i-1].Role.String() {
			last := &items[len(items)-1]
			if len(last.Lines) < maxLinesAnItem {
				last.Lines = append(last.Lines, u.Line)
				continue
			}
		}
		items = append(items, report.Item{Index: u.index, Name: b.NameIn(u.File, u.In), Role: u.Role.String(), Lines: []int{u.Line}})
	}
	return items
}
