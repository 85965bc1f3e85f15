package impact

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/syntax"
)

// fewSites is how many lines of uses may stand before what else a change breaks.
const fewSites = 20

// ofChange answers for every symbol that a diff touches. What the change may
// break comes first: the callers of a new signature or of what is removed, the
// types that no longer satisfy an interface, and imports of files that are gone.
func ofChange(ctx context.Context, s *subject.Subject) (*mode.Answer, error) {
	edits, moves, err := s.Edits(ctx)
	if err != nil {
		return nil, err
	}
	b := s.Report
	change := s.Touched(edits, moves, s.Changes.Comparison().Old)
	for _, t := range change.Touches {
		if t.Absent {
			b.Hold(t.File)
		}
	}
	breaking, others, doubtful := groupUses(b, change.Touches)

	var before []report.Row
	if countSites(breaking) > fewSites {
		addBroken(b, change)
		before, b.Rows = b.Rows, nil
	}
	numberGroups(b, breaking)
	if before == nil {
		addBroken(b, change)
	}
	if addBestTests(b, change.Files) {
		b.Suggest(message.AllCandidateTests.With(), s.Env.Again(func(a *request.Args) { a.Mode = "tests" }))
	}
	for _, t := range change.Touches {
		b.Add(touchRow(b, t))
	}
	addLoose(s, change.Loose)
	numberGroups(b, others)
	numberGroups(b, doubtful)
	suggestLeftOut(s, change.Touches)

	layOut := func(first, second, third groupLayout) []report.Row {
		return slices.Concat(before, first(b, breaking), b.Rows, second(b, others), third(b, doubtful))
	}
	detailed := layOut(withText, withText, withText)
	none := func(*report.Builder, []*useGroup) []report.Row { return nil }
	layouts := []report.Layout{
		{Rows: detailed},
		{Rows: layOut(withText, withText, none), Rest: inBrief(b, doubtful), Detailed: detailed},
		{Rows: layOut(withText, inBrief, none), Rest: inBrief(b, doubtful), Detailed: detailed},
		{Rows: layOut(inBrief, inBrief, none), Rest: inBrief(b, doubtful), Detailed: detailed},
	}
	return b.Done(sumUpChange(b, change, len(edits)), layouts...), nil
}

// A useGroup is some uses of one touched symbol, under their heading.
type useGroup struct {
	title message.Message
	uses  []relate.Use
	sites []report.Site
}

// groupUses sorts the uses of each touch into those that may have to change with
// it, the others that are known, and the others that are only possible.
func groupUses(b *report.Builder, touches []*relate.Touch) (breaking, others, doubtful []*useGroup) {
	add := func(groups *[]*useGroup, title message.Message, uses []relate.Use) {
		if len(uses) > 0 {
			*groups = append(*groups, &useGroup{title: message.Counted.With(title, len(uses)), uses: uses})
		}
	}
	for _, t := range touches {
		name := b.Parsed(t.File).Qualified(t.Symbol)
		uses := slices.Clone(t.Uses)
		slices.SortStableFunc(uses, func(x, y relate.Use) int { return orderOfUse(x) - orderOfUse(y) })
		sure := slices.DeleteFunc(slices.Clone(uses), func(u relate.Use) bool { return u.Class == relate.Possible })
		// A common name has many possible uses, which would bury the next symbol's.
		early := uses[:min(len(uses), len(sure)+fewSites)]
		switch t.How {
		case relate.NewSignature:
			add(&breaking, message.CallersOfNewSignature.With(name), early)
		case relate.Removed:
			add(&breaking, message.UsesOfRemoved.With(name), early)
		default:
			early = sure
			add(&others, message.UsesOfTouched.With(name), early)
		}
		add(&doubtful, message.PossibleUsesOfTouched.With(name), uses[len(early):])
	}
	return breaking, others, doubtful
}

// orderOfUse puts the product's code first, then tests, then what only imports
// the name, and possible uses after all of those.
func orderOfUse(u relate.Use) (order int) {
	switch {
	case u.Role.Has(syntax.RoleImport | syntax.RoleExport):
		order = 3
	case u.InTest():
		order = 2
	case u.Override:
		order = 1
	}
	if u.Class == relate.Possible {
		order += 4
	}
	return order
}

func countSites(groups []*useGroup) (n int) {
	for _, g := range groups {
		n += len(g.uses)
	}
	return n
}

func numberGroups(b *report.Builder, groups []*useGroup) {
	for _, g := range groups {
		for _, u := range g.uses {
			g.sites = append(g.sites, b.NumberSite(u.Site(), u.In))
		}
	}
}

type groupLayout func(*report.Builder, []*useGroup) []report.Row

func withText(b *report.Builder, groups []*useGroup) (rows []report.Row) {
	for _, g := range groups {
		for i, site := range g.sites {
			row := report.Row{Section: g.title, Link: g.uses[i].Link.String(), Candidate: g.uses[i].Candidate}
			rows = append(rows, b.SiteRow(row, site))
		}
	}
	return rows
}

func inBrief(b *report.Builder, groups []*useGroup) (rows []report.Row) {
	for _, g := range groups {
		rows = append(rows, b.BriefRows(report.Row{Section: g.title}, g.sites)...)
	}
	return rows
}

// addBroken lists the types that no longer satisfy an interface, and the imports that are left behind.
func addBroken(b *report.Builder, change relate.Change) {
	for _, m := range change.Mismatches {
		member := message.Aside.With(b.Parsed(m.Member.File).Signature(m.Member.Symbol),
			message.AtLine.With(display.Path(m.Member.File.Path), m.Member.Symbol.Line))
		at, why := m.Method, message.DoesNotMatch.With(member)
		if at.Symbol == nil {
			at, why = m.Type, message.LacksMember.With(member)
		}
		row := b.DefinitionRow(describeMismatch(b, m), at)
		row.Type, row.Note = report.Step, why
		b.Add(row)
	}
	addStranded(b, change.Stranded)
}

func describeMismatch(b *report.Builder, m relate.Mismatch) message.Message {
	class, super := b.Parsed(m.Type.File).Name(m.Type.Symbol), b.Parsed(m.Interface.File).Name(m.Interface.Symbol)
	if m.Member.Symbol.Prototype {
		return message.NoLongerSatisfies.With(class, super)
	}
	return message.NoLongerOverrides.With(class, super)
}

// sumUpChange returns the first line, and sets the answer's totals.
func sumUpChange(b *report.Builder, change relate.Change, changedFiles int) message.Message {
	var all []relate.Use
	files := map[*relate.File]bool{}
	for _, t := range change.Touches {
		all = append(all, t.Uses...)
		for _, u := range t.Uses {
			files[u.File] = true
		}
	}
	b.TotalMatches, b.TotalFiles = len(all), len(files)
	var broken []message.Message
	for _, m := range change.Mismatches {
		said := describeMismatch(b, m)
		if !slices.ContainsFunc(broken, said.Equal) {
			broken = append(broken, said)
		}
	}
	stranded := len(change.Stranded)
	mismatches := message.ListOf(broken).First(2)
	return message.Join(message.Semicolons,
		message.Of(mismatches).If(len(broken) > 0),
		message.ImportsLeftBehind.With(stranded).If(stranded > 0),
		message.SymbolsTouched.With(len(change.Touches), changedFiles, countByClass(all), countTests(change.Files)))
}

func countByClass(uses []relate.Use) message.Message {
	counts := map[relate.Class]int{}
	for _, u := range uses {
		counts[u.Class]++
	}
	return message.Join(message.Commas,
		message.LinkedUsesOfTouched.With(counts[relate.Linked]),
		message.ByDispatch.With(counts[relate.Dispatch]).If(counts[relate.Dispatch] > 0),
		message.PossibleSteps.With(counts[relate.Possible]).If(counts[relate.Possible] > 0))
}

// suggestLeftOut counts the lines that have a touched name and are not listed.
func suggestLeftOut(s *subject.Subject, touches []*relate.Touch) {
	leftOut := 0
	var most *relate.Touch
	for _, t := range touches {
		leftOut += t.LeftOut
		if t.LeftOut > 0 && !t.Absent && (most == nil || t.LeftOut > most.LeftOut) {
			most = t
		}
	}
	s.Report.Note(message.LinesLeftOut.With(leftOut).If(leftOut > 0))
	switch {
	case most != nil:
		s.Report.Suggest(message.LinesOfOneSymbol.With(), s.About("impact", most.Definition))
	case len(s.Report.Places) == 0:
		s.Report.Suggest(message.TheChangedFiles.With(), s.Env.Again(func(a *request.Args) { a.Mode = "files" }))
	}
}

func touchRow(b *report.Builder, t *relate.Touch) report.Row {
	if t.Absent {
		// Its lines are the other side's, so it has no number.
		row := b.SymbolRow(report.Definition, t.File, t.Symbol)
		row.Section = message.TouchedSymbols.With()
		left := message.NameUsesLeft.With(len(t.Uses)).If(t.How == relate.Removed)
		row.Note = message.Join(message.Commas, describeHow(t.How), message.LinesOfOtherSide.With(), left)
		return row
	}
	uses := countByClass(t.Uses)
	switch {
	case t.How == relate.Commented:
		uses = message.Message{}
	case t.ByName:
		uses = message.NameUses.With(len(t.Uses))
	}
	row := b.DefinitionRow(message.TouchedSymbols.With(), t.Definition)
	row.Note = message.Join(message.Commas, row.Note, describeHow(t.How), uses)
	return row
}

func describeHow(how relate.How) message.Message {
	switch how {
	case relate.Commented:
		return message.OnlyCommentsChanged.With()
	case relate.Added:
		return message.Added.With()
	case relate.NewSignature:
		return message.SignatureChanged.With()
	case relate.Removed:
		return message.Removed.With()
	}
	return message.Changed.With()
}

// addLoose names the files that changed outside any symbol.
func addLoose(s *subject.Subject, paths []string) {
	if len(paths) == 0 {
		return
	}
	items := report.Paths(paths)
	for i, path := range paths {
		items[i].Note = s.Env.Files.Status(path).If(s.Changes.Change(path).From != "")
	}
	row := report.Row{Type: report.Names, Name: message.ChangedOutsideSymbols.With()}
	s.Report.Add(report.Clip(row, items, s.Report.RowBytes()))
}
