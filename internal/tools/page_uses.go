package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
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

const unchecked = ", on a value of unchecked type"

// sectionOf groups uses by how they are linked, and then by role.
func sectionOf(u relate.Use) section {
	role, what := 2, "references"
	switch u.Role.Primary() {
	case syntax.RoleCall:
		if role, what = 0, "calls"; u.Candidate {
			role, what = 1, "call candidates"
		}
	case syntax.RoleDeclaration:
		role, what = 3, "declarations"
	case syntax.RoleImport, syntax.RoleExport:
		role, what = 4, "imports and exports"
	case syntax.RoleUnknown:
		role, what = 5, "unparsed lines"
	}
	switch {
	case u.IsProse():
		return section{proseRank, "in comments or text"}
	case u.Link == relate.Elsewhere:
		return section{elsewhereRank + role, "same name, other meaning: " + what}
	case u.Foreign:
		return section{elsewhereRank - 1, "name only, in another language"}
	case u.Link == relate.NameOnly:
		return section{nameOnlyRank + role, "name only, no link found: " + what}
	case u.Override:
		return section{inTestRank - 1, "methods that override it, or that it overrides"}
	case role == 4:
		return section{minorRank, "linked " + what}
	}
	how := map[relate.Link]string{relate.ByFile: " in its own file", relate.ByPackage: " in its package", relate.ByImport: " linked by import"}
	s := section{role*3 + int(relate.ByFile-u.Link), what + how[u.Link]}
	if u.InTest() {
		s = section{inTestRank + role, "linked " + what + " in tests"}
	}
	if u.Unchecked {
		s = section{s.rank + uncheckedRank, s.title + unchecked}
	}
	return s
}

// A numberedUse is a use in its place in a report.
type numberedUse struct {
	relate.Use
	index   int
	section section
}

// numberUses puts a target's uses in order, with those in tests and vendored code last.
func (p *report) numberUses(uses []relate.Use, t *relate.Target, sectionOf func(relate.Use) section) []numberedUse {
	numbered, counts, place := make([]numberedUse, len(uses)), map[section]int{}, map[*relate.File]int{}
	for i, u := range uses {
		numbered[i] = numberedUse{Use: u, section: sectionOf(u)}
		counts[numbered[i].section]++
		if _, ok := place[u.File]; !ok && u.File.Path != t.File.Path {
			if place[u.File] = 1; lang.IsTest(u.File.Path) {
				place[u.File] = 2
			} else if lang.PurposeOf(u.File.Path) != 0 {
				place[u.File] = 3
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
	const few, many = 4, 40
	below := func(rank int) []numberedUse {
		return slices.DeleteFunc(slices.Clone(uses), func(u numberedUse) bool { return u.section.rank >= rank })
	}
	major := below(minorRank)
	// Many uses by name only mean a common name, which says little.
	if linked := below(nameOnlyRank); len(linked) > 0 && len(major)-len(linked) > many {
		major = linked
	}
	minor := uses[len(major):]
	all, none := func(numberedUse) bool { return true }, func(numberedUse) bool { return false }
	before := p.rows
	p.detailed = slices.Concat(before, c.useRows(p, uses, all))
	if len(minor) <= few && c.fitsWhole(p, p.detailed) || len(uses) == 0 {
		p.rows, p.detailed = p.detailed, nil
		return
	}
	for _, rank := range []int{minorRank, nameOnlyRank, uncheckedRank, inTestRank, 0} {
		withText := func(u numberedUse) bool { return u.section.rank < rank }
		if p.rows = slices.Concat(before, c.useRows(p, major, withText)); c.fitsWhole(p, p.rows) {
			break
		}
	}
	first := len(p.rows)
	if p.rows = append(p.rows, c.useRows(p, minor, none)...); len(p.rows)-first > reply.MaxLines/10 || !c.fitsWhole(p, p.rows) {
		p.firstPage = first
	}
}

// maxLinesAnItem keeps one item, which is never split, within a row.
const maxLinesAnItem = 12

func (c *signalCall) useRows(p *report, uses []numberedUse, withText func(numberedUse) bool) (rows []reportRow) {
	for len(uses) > 0 {
		u := uses[0]
		e := reply.Entry{Section: u.section.title, Path: display.Path(u.File.Path), Candidate: u.Candidate, Link: u.Link.String()}
		if withText(u) {
			e.Type, e.Index, e.Number, e.Name, e.Role = reply.EntryUse, u.index, u.Line, enclosingName(u.Use), u.Role.String()
			rows, uses = append(rows, c.reportLine(p, e, u.File, match.Span{Start: u.Offset, End: u.Offset + len(u.Name)})), uses[1:]
			continue
		}
		var items []reply.Item
		for ; len(uses) > 0 && uses[0].File == u.File && uses[0].section == u.section && !withText(uses[0]); uses = uses[1:] {
			next, last := uses[0], len(items)-1
			if name, role := enclosingName(next.Use), next.Role.String(); last < 0 || items[last].Name != name || items[last].Role != role || len(items[last].Lines) == maxLinesAnItem {
				items = append(items, reply.Item{Index: next.index, Name: name, Role: role, Lines: []int{next.Line}})
			} else {
				items[last].Lines = append(items[last].Lines, next.Line)
			}
		}
		if e.Type = reply.EntryFile; len(items) == 1 && items[0].Name == "" && len(items[0].Lines) == 1 {
			e.Index, e.Number, e.Role, items = u.index, u.Line, u.Role.String(), nil
		}
		rows = append(rows, c.wrapped(e, items)...)
	}
	return rows
}

func enclosingName(u relate.Use) string {
	if u.In == nil {
		return ""
	}
	return nameIn(u.File, u.In)
}

// nameIn names a symbol in a list after its file's path, without what that
// path says already. A title is quoted, as it may hold commas.
func nameIn(f *relate.File, s *syntax.Symbol) string {
	switch {
	case s.Kind == syntax.KindTest || s.Kind == syntax.KindHeading:
		return `"` + strings.TrimSpace(shortName(s.Name)) + `"`
	case s.Container == lang.Stem(f.Path) && f.Language != lang.Go, s.Parent >= 0 && f.Symbols[s.Parent].Kind == syntax.KindModule && f.Symbols[s.Parent].Name == s.Container:
		return shortName(s.Name)
	}
	return shortName(s.Qualified())
}
