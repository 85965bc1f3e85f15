package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A section is a heading over some uses.
type section struct {
	rank  int
	title string
}

// sectionOf groups uses by how they are linked, and then by role.
func sectionOf(u relate.Use) section {
	if u.IsProse() {
		return section{100, "in comments or text"}
	}
	role, what := 1, "references"
	switch u.Role.Primary() {
	case syntax.RoleCall:
		role, what = 0, "calls"
	case syntax.RoleDeclaration:
		role, what = 2, "declarations"
	case syntax.RoleImport, syntax.RoleExport:
		role, what = 3, "imports and exports"
	case syntax.RoleUnknown:
		role, what = 4, "lines that were not parsed"
	}
	switch u.Link {
	case relate.ByFile:
		return section{role*3 + 0, what + " in its own file"}
	case relate.ByPackage:
		return section{role*3 + 1, what + " in its package"}
	case relate.ByImport:
		return section{role*3 + 2, what + " linked by import"}
	case relate.NameOnly:
		return section{20 + role, "name only, no link found: " + what}
	}
	return section{30 + role, "name only, meaning something else: " + what}
}

// A numberedUse is a use in its place in a report.
type numberedUse struct {
	relate.Use
	index   int
	section section
}

// numberUses puts a target's uses in order, with those in tests after the others.
func (p *report) numberUses(uses []relate.Use, t *relate.Target, sectionOf func(relate.Use) section) []numberedUse {
	numbered, counts, place := make([]numberedUse, len(uses)), map[section]int{}, map[*relate.File]int{}
	for i, u := range uses {
		numbered[i] = numberedUse{Use: u, section: sectionOf(u)}
		counts[numbered[i].section]++
		if _, ok := place[u.File]; !ok && u.File.Path != t.File.Path {
			if place[u.File] = 1; relate.IsTest(u.File.Path) {
				place[u.File] = 2
			}
		}
	}
	slices.SortStableFunc(numbered, func(a, b numberedUse) int {
		return cmp.Or(a.section.rank-b.section.rank, place[a.File]-place[b.File])
	})
	for i := range numbered {
		u := &numbered[i]
		u.index = p.number(u.File, u.Line)
		u.section.title += fmt.Sprintf(" (%d)", counts[u.section])
	}
	return numbered
}

// addUses shows the text of as many kinds of use as fit on one page, and the
// others by file and enclosing symbol. The text of all is then a second view.
func (c *signalCall) addUses(p *report, uses []numberedUse) {
	tells := func(u numberedUse) bool { return !u.Role.Has(syntax.RoleImport) }
	detailed := append(slices.Clone(p.rows), c.useRows(p, uses, tells)...)
	if c.fitsWhole(p, detailed) {
		p.rows = detailed
		return
	}
	p.detailed = detailed
	rows := append(slices.Clone(p.rows), c.useRows(p, uses, func(u numberedUse) bool { return tells(u) && u.Link.Linked() })...)
	if !c.fitsWhole(p, rows) {
		rows = append(slices.Clone(p.rows), c.useRows(p, uses, func(numberedUse) bool { return false })...)
	}
	p.rows = rows
}

// maxLinesAnItem keeps one item, which is never split, within a row.
const maxLinesAnItem = 12

func (c *signalCall) useRows(p *report, uses []numberedUse, withText func(numberedUse) bool) (rows []reportRow) {
	for len(uses) > 0 {
		u := uses[0]
		e := reply.Entry{Section: u.section.title, Path: reply.Path(u.File.Path), Role: u.Role.String(), Link: u.Link.String()}
		if withText(u) {
			e.Type, e.Index, e.Number, e.Name, e.Candidate = reply.EntryUse, u.index, u.Line, enclosingName(u.Use), u.Candidate
			if u.Candidate {
				e.Note = "call candidate"
			}
			rows, uses = append(rows, c.reportLine(p, e, u.File, match.Span{Start: u.Offset, End: u.Offset + len(u.Name)})), uses[1:]
			continue
		}
		var items []reply.Item
		for ; len(uses) > 0 && uses[0].File == u.File && uses[0].section == u.section && uses[0].Role == u.Role && !withText(uses[0]); uses = uses[1:] {
			next, last := uses[0], len(items)-1
			if name := enclosingName(next.Use); last < 0 || items[last].Name != name || len(items[last].Lines) == maxLinesAnItem {
				items = append(items, reply.Item{Index: next.index, Name: name, Lines: []int{next.Line}})
			} else {
				items[last].Lines = append(items[last].Lines, next.Line)
			}
		}
		e.Type = reply.EntryFile
		rows = append(rows, c.wrapped(e, items)...)
	}
	return rows
}

func enclosingName(u relate.Use) string {
	if u.In == nil {
		return ""
	}
	return caseName(u.In)
}

// caseName names a symbol in a list. A title is quoted, as it may hold commas.
func caseName(s *syntax.Symbol) string {
	if s.Kind == syntax.KindTest || s.Kind == syntax.KindHeading {
		return `"` + strings.TrimSpace(shortName(s.Name)) + `"`
	}
	return shortName(s.Qualified())
}
