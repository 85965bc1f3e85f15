package impact

import (
	"cmp"
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
)

// ofChange answers for every symbol that a diff touches.
func ofChange(ctx context.Context, s *subject.Subject) (*mode.Answer, error) {
	edits, moves, err := s.Edits(ctx)
	if err != nil {
		return nil, err
	}
	b := s.Report
	change := s.Touched(edits, moves, s.Changes.Comparison().Old)
	addStranded(b, change.Stranded)
	if addBestTests(b, change.Tests) {
		b.Suggest(message.AllCandidateTests.With(), s.Env.Again(func(a *request.Args) { a.Mode = "tests" }))
	}
	var all []relate.Use
	for _, t := range change.Touches {
		all = append(all, t.Uses...)
		b.Add(touchRow(b, t))
	}
	addLoose(s, change.Loose)

	present := slices.IndexFunc(change.Touches, func(t *relate.Touch) bool { return !t.Absent })
	if present >= 0 {
		b.Suggest(message.NameOnlyLeftOut.With(), s.About("impact", change.Touches[present].Definition))
	} else {
		b.Suggest(message.TheChangedFiles.With(), s.Env.Again(func(a *request.Args) { a.Mode = "files" }))
	}
	var numbered []numberedUse
	for _, t := range change.Touches {
		numbered = append(numbered, numberUses(b, t.Uses, t.Target, sectionsOfTouch(b, t))...)
	}
	stranded := len(change.Stranded)
	found := message.Join(message.Semicolons,
		message.ImportsLeftBehind.With(stranded).If(stranded > 0),
		message.SymbolsTouched.With(len(change.Touches), len(edits), countUses(b, all), countTests(change.Tests)))
	return b.Done(found, layOutUses(b, numbered)...), nil
}

func sectionsOfTouch(b *report.Builder, t *relate.Touch) func(relate.Use) section {
	name := b.Parsed(t.File).Qualified(cmp.Or(t.Constructs(), t.Symbol))
	title := message.LinkedUsesOf.With(name)
	if t.ByName {
		title = message.UsesOfName.With(name)
	}
	return func(u relate.Use) section {
		if u.Unchecked {
			return section{uncheckedRank, message.OnUncheckedType.With(title)}
		}
		return section{0, title}
	}
}

func touchRow(b *report.Builder, t *relate.Touch) report.Row {
	if t.Absent {
		// Its lines are the other side's, so it has no number.
		b.Hold(t.File)
		row := b.SymbolRow(report.Definition, t.File, t.Symbol)
		row.Section = message.TouchedSymbols.With()
		left := message.NameUsesLeft.With(len(t.Uses)).If(t.How == relate.Removed)
		row.Note = message.Join(message.Commas, describeHow(t.How), message.LinesOfOtherSide.With(), left)
		return row
	}
	uses := withUnchecked(message.LinkedUses.With(len(t.Uses)), t.Uses)
	if t.ByName {
		uses = message.NameUses.With(len(t.Uses))
	}
	row := b.DefinitionRow(message.TouchedSymbols.With(), t.Definition)
	row.Note = message.Join(message.Commas, row.Note, describeHow(t.How), uses)
	return row
}

func describeHow(how relate.How) message.Message {
	switch how {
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
