package impact

import (
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
)

// Tests is the mode tests, for a symbol, a file, a directory or a diff.
var Tests = mode.New("tests", runTests)

func runTests(ctx context.Context, env *mode.Env, req subject.Request) (*mode.Answer, error) {
	s, err := subject.New(ctx, env, "tests", req)
	switch {
	case err != nil:
		return nil, err
	case s.NamesDefinition():
		return s.WithTarget(func(t *relate.Target) (*mode.Answer, error) { return testsOfSymbol(s, t), nil })
	case s.Changes != nil && (s.At.IsDir || !env.Files.Status(s.At.Path).IsZero()):
		edits, moves, err := s.Edits(ctx)
		if err != nil {
			return nil, err
		}
		return listTests(s, s.Touched(edits, moves, s.Changes.Comparison().Old).Tests, message.TheChange.With()), nil
	case req.Path == "":
		return nil, message.TestsNeedsSubject.Err()
	}
	return testsOfFiles(s)
}

func testsOfSymbol(s *subject.Subject, t *relate.Target) *mode.Answer {
	tests := s.TestsOf(t)
	if len(tests.Files) == 0 {
		s.Report.Suggest(message.ItsCallers.With(), s.About("callers", t.Definition))
	}
	place := message.AtLine.With(display.Path(t.File.Path), t.Symbol.Line)
	return listTests(s, tests, message.Aside.With(s.Report.Describe(t.Definition), place))
}

func testsOfFiles(s *subject.Subject) (*mode.Answer, error) {
	files, err := s.Files()
	if err != nil {
		return nil, err
	}
	tests := s.TestsOfFiles(files)
	if len(tests.Files) == 0 {
		s.Report.Suggest(message.TestsThroughImporters.With(), s.Env.About("imports", s.At.Path, "", 0))
	}
	if !s.At.IsDir && lang.FamilyOf(s.At.Path) == "" {
		s.Report.Note(message.OnlyNamesAreEvidence.With(s.Named()))
		s.Report.Partial(message.UnsupportedLanguage.With().If(lang.IsSource(s.At.Path)))
	}
	return listTests(s, tests, s.Named()), nil
}

// listTests lists every file and case. Where that takes several pages, the first
// shows some cases of each file, and the others follow.
func listTests(s *subject.Subject, found relate.Tests, about message.Message) *mode.Answer {
	b, tests := s.Report, found.Files
	switch {
	case found.Further && len(tests) == 0:
		b.Partial(message.CallersLeftUnfollowed.With())
	case found.Further:
		b.Note(message.FurtherTestsNotListed.With())
	}
	var whole, brief report.Layout
	for _, t := range tests {
		row, cases := testRow(b, t), numberCases(b, t, len(t.Cases))
		whole.Rows = append(whole.Rows, report.Wrap(row, cases, b.RowBytes())...)
		first := report.Clip(row, cases, b.RowBytes()/4)
		brief.Rows = append(brief.Rows, first)
		if first.More > 0 {
			row.Section, row.Note = message.MoreCases.With(), message.Message{}
			brief.Rest = append(brief.Rest, report.Wrap(row, cases[len(first.Items):], b.RowBytes())...)
		}
		b.TotalMatches += len(cases)
	}
	b.TotalFiles = len(tests)
	switch {
	case len(b.Places) > 0:
	case len(tests) > 0:
		b.Suggest(message.CasesOfFile.With(), s.Env.About("outline", tests[0].File.Path, "", 0))
	case len(b.Hints) == 0:
		b.Suggest(message.TestsByName.With(), request.Args{Mode: "files", Pattern: "test"}.Call())
	}
	return b.Done(message.TestsFor.With(countTests(tests), about), whole, brief)
}

// addBestTests gives a few lines to the likeliest tests, and reports whether it left any out.
func addBestTests(b *report.Builder, tests []*relate.Test) (more bool) {
	const files, cases = 4, 3
	for i, t := range tests[:min(len(tests), files)] {
		if i > 0 && !t.Link.Linked() && t.Through == nil && !t.NamedAfter && !t.Changed {
			return true
		}
		row := testRow(b, t)
		row.Items = numberCases(b, t, cases)
		row.More = len(t.Cases) - len(row.Items)
		b.Add(row)
		more = more || row.More > 0
	}
	return more || len(tests) > files
}

func testRow(b *report.Builder, t *relate.Test) report.Row {
	mentions := slices.DeleteFunc(slices.Clone(t.Mentions), func(name string) bool {
		return slices.ContainsFunc(t.Uses, func(used string) bool { return strings.HasSuffix("."+used, "."+name) })
	})
	evidence := message.Join(message.Semicolons,
		message.Changed.With().If(t.Changed),
		message.Uses.With(someNames(t.Uses)).If(len(t.Uses) > 0),
		describeChain(b, t.Through, len(t.Uses) > 0),
		message.Mentions.With(someNames(mentions)).If(len(mentions) > 0),
		message.SameFile.With().If(t.Link == relate.ByFile),
		message.SamePackage.With().If(t.Link == relate.ByPackage),
		message.ImportsIt.With().If(t.Imports || t.Link == relate.ByImport && len(t.File.Imports) > 0),
		message.NamedAfterFile.With().If(t.NamedAfter))
	return report.Row{Type: report.File, Section: message.CandidateTests.With(), Path: t.File.Path, Note: evidence}
}

// describeChain names the steps by which a test reaches the code.
func describeChain(b *report.Builder, chain []relate.Definition, hasUses bool) message.Message {
	var steps message.Message
	for _, d := range slices.Backward(chain) {
		step := message.Of(display.Path(d.File.Path))
		if d.Symbol != nil {
			step = message.Of(b.Parsed(d.File).Qualified(d.Symbol))
		}
		if !steps.IsZero() {
			step = message.LeadsTo.With(step, steps)
		}
		steps = step
	}
	if hasUses {
		return message.AlsoThrough.With(steps).If(chain != nil)
	}
	return message.Through.With(steps).If(chain != nil)
}

func someNames(names []string) message.Message {
	const most = 3
	list := report.Word(strings.Join(names[:min(len(names), most)], ", "))
	if len(names) > most {
		return message.PlusMore.With(list, len(names)-most)
	}
	return list
}

// numberCases numbers up to n of a file's cases.
func numberCases(b *report.Builder, t *relate.Test, n int) (items []report.Item) {
	for _, c := range t.Cases[:min(n, len(t.Cases))] {
		line := c.Symbol.Line
		item := report.Item{Index: b.Number(t.File, line), Name: b.NameIn(t.File, c.Symbol), Lines: []int{line}}
		switch {
		case !c.Symbol.Test:
			item.Note = message.Helper.With()
		case c.Class == relate.Text:
			item.Note = message.ByItsName.With()
		case c.Class == relate.Possible && (t.Link.Linked() || t.Through != nil):
			item.Note = message.NameOnly.With()
		case c.Through != nil && len(t.Uses) > 0:
			item.Note = message.Indirect.With()
		case c.Class == relate.Dispatch && c.Through == nil:
			item.Note = report.Unsure(c.Class)
		}
		items = append(items, item)
	}
	return items
}

func countTests(tests []*relate.Test) message.Message {
	if len(tests) == 0 {
		return message.NoCandidateTests.With()
	}
	return message.CandidateTestFiles.With(len(tests))
}
