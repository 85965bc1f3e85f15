// Package impact answers the modes impact and tests: what a change to a
// definition could break, and which tests might notice.
//
// A use is called linked only with proof, and a test is only ever a candidate.
package impact

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Request names a definition, a file or a change.
type Request struct {
	subject.Request
	Line int
}

// Mode is the mode impact.
var Mode = mode.New("impact", run)

func run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	s, err := subject.New(ctx, env, "impact", req.Request, req.Line)
	switch {
	case err != nil:
		return nil, err
	case s.NamesDefinition():
		return s.WithTarget(func(t *relate.Target) (*mode.Answer, error) { return ofSymbol(s, t), nil })
	case s.Changes != nil:
		return ofChange(ctx, s)
	case req.Path != "":
		return nil, message.ImpactOfFile.Err(s.Named(), env.About("imports", s.At.Path, "", 0))
	}
	return nil, message.ImpactNeedsSubject.Err()
}

func ofSymbol(s *subject.Subject, t *relate.Target) *mode.Answer {
	b := s.Report
	uses := s.Uses(t)
	tests := s.TestsAmong(t, uses)
	b.AddTarget(t)
	if addBestTests(b, tests) {
		b.Suggest(message.AllCandidateTests.With(), s.About("tests", t.Definition))
	}
	byName := func(u relate.Use) bool { return u.Link == relate.NameOnly && !u.IsProse() && !u.Foreign }
	switch {
	case t.File.Method == syntax.MethodLexer:
		b.Note(message.LinkedByLexer.With())
	case t.File.Method == syntax.MethodKeys:
		b.Note(message.UsesOfKey.With())
	case !t.File.HasRoles():
		b.Note(message.DefinitionFromCtags.With())
	case t.Constructs() != nil:
		b.Note(message.UsesOfClass.With())
	case t.Member() && slices.ContainsFunc(uses, byName):
		b.Note(message.TypesNotChecked.With())
	}
	found := message.HasUses.With(b.Describe(t.Definition), countUses(b, uses), countTests(tests))
	return b.Done(found, layOutUses(b, numberUses(b, uses, t, sectionOf))...)
}

// countUses sums up uses for the first line, and sets the answer's totals.
func countUses(b *report.Builder, uses []relate.Use) message.Message {
	var linked, unlinked, elsewhere, prose int
	files, linkedFiles := map[*relate.File]bool{}, map[*relate.File]bool{}
	for _, u := range uses {
		files[u.File] = true
		switch {
		case u.IsProse():
			prose++
		case u.Link.Linked():
			linked++
			linkedFiles[u.File] = true
		case u.Link == relate.Elsewhere:
			elsewhere++
		default:
			unlinked++
		}
	}
	b.TotalMatches, b.TotalFiles = len(uses), len(files)
	first := message.NoLinkedUse.With()
	if linked > 0 {
		first = withUnchecked(message.LinkedUsesIn.With(linked, len(linkedFiles)), uses)
	}
	return message.Join(message.Commas, first,
		message.ByNameOnly.With(unlinked).If(unlinked > 0),
		message.WithOtherMeaning.With(elsewhere).If(elsewhere > 0),
		message.InText.With(prose).If(prose > 0))
}

func withUnchecked(count message.Message, uses []relate.Use) message.Message {
	n := 0
	for _, u := range uses {
		if u.Unchecked {
			n++
		}
	}
	if n == 0 {
		return count
	}
	return message.OfUncheckedType.With(count, n)
}
