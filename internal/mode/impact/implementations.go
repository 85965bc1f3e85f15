package impact

import (
	"cmp"
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
)

// Implementations is the mode implementations: the subtypes of a type, or the overriders of a method.
var Implementations = mode.New("implementations", runImplementations)

func runImplementations(ctx context.Context, env *mode.Env, req subject.Request) (*mode.Answer, error) {
	s, err := subject.New(ctx, env, "implementations", req)
	if err != nil {
		return nil, err
	}
	if !s.NamesDefinition() {
		return nil, message.ImplementationsNeedsSubject.Err()
	}
	return s.WithBase(func(t *relate.Target) (*mode.Answer, error) { return listImplementations(s, t), nil })
}

func listImplementations(s *subject.Subject, t *relate.Target) *mode.Answer {
	b := s.Report
	found := inOrderOfNeed(s.Implementations(t))
	files, possible := map[*relate.File]bool{}, 0
	for _, sub := range found {
		var heading message.Message
		switch {
		case sub.Class != relate.Linked:
			heading = message.PossibleImplementations.With()
			possible++
		case lang.IsTest(sub.File.Path):
			heading = message.InTestsHeading.With()
		}
		files[sub.File] = true
		b.Add(implementationRow(b, heading, sub))
	}
	b.TotalMatches, b.TotalFiles = len(found), len(files)

	count := message.NoImplementation.With()
	if len(found) > possible {
		count = message.ImplementationCount.With(len(found) - possible)
	}
	if len(found) == 0 {
		b.Suggest(message.ItsUses.With(), s.About("impact", t.Definition))
	}
	above := s.Overridden(t)
	if len(found) == 0 && len(above) > 0 {
		b.Suggest(message.OthersOf.With(b.Describe(above[0])), s.About("implementations", above[0]))
	}
	count = message.Join(message.Commas, count, message.PossibleCount.With(possible).If(possible > 0))
	place := message.AtLine.With(display.Path(t.File.Path), t.Symbol.Line)
	return b.Done(message.HasImplementations.With(message.Aside.With(b.Describe(t.Definition), place), count))
}

// inOrderOfNeed puts the sure before the possible, and the product's own before those in tests.
func inOrderOfNeed(found []relate.Implementation) []relate.Implementation {
	inTest := func(i relate.Implementation) int {
		if lang.IsTest(i.File.Path) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b relate.Implementation) int {
		return cmp.Or(int(b.Class)-int(a.Class), inTest(a)-inTest(b))
	})
	return found
}

func implementationRow(b *report.Builder, heading message.Message, sub relate.Implementation) report.Row {
	row := b.DefinitionRow(heading, sub.Definition)
	row.Use = sub.Class.String()
	row.Note = message.Join(message.Commas, row.Note, message.NotDirectly.With().If(sub.Depth > 1))
	return row
}
