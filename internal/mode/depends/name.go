package depends

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// followName shows the way from a name in a file to its definition. If the file
// defines it, or there is no file, the question is who imports it.
func followName(s *subject.Subject) (*mode.Answer, error) {
	if s.At.IsDir {
		return importersOfName(s)
	}
	f, err := subject.ParseNamed(s.Env, s.Explorer, s.At.Path)
	if err != nil {
		return nil, err
	}
	trails := s.Follow(f, s.Name)
	if !slices.ContainsFunc(trails, func(t relate.Trail) bool { return t.File != f }) {
		return importersOfName(s)
	}
	b := s.Report
	var ends []message.Message
	shown := map[relate.Step]bool{}
	for _, trail := range trails {
		for _, step := range trail.Steps {
			if !shown[step] {
				shown[step] = true
				b.Add(report.Row{Type: report.Step, Path: step.File.Path, Line: step.Line, Text: describeStep(step)})
			}
		}
		end := addEnd(s, trail)
		if !slices.ContainsFunc(ends, end.Equal) {
			ends = append(ends, end)
		}
	}
	meaning := message.Join(message.Or, ends...)
	if len(ends) > 2 {
		meaning = message.OneOfDefinitions.With(len(ends))
	}
	if len(b.Places) == 0 && len(b.Hints) == 0 {
		b.Suggest(message.AllItsImports.With(), s.Env.About("imports", s.At.Path, "", 0))
	}
	return b.Done(message.NameIs.With(s.Name, s.Named(), meaning)), nil
}

// addEnd adds what a trail leads to, and says what that is.
func addEnd(s *subject.Subject, trail relate.Trail) message.Message {
	b, module := s.Report, trail.Module
	switch {
	case trail.Symbol != nil:
		b.Add(b.DefinitionRow(message.Message{}, trail.Definition))
		kind, name := string(trail.Symbol.Kind), report.Word(trail.Symbol.Qualified())
		return message.DefinitionIn.With(message.Definition.With(kind, name), display.Path(trail.File.Path))
	case module.Status == imports.Resolved:
		b.Suggest(message.WhatItHolds.With(), s.Env.About("outline", destination(module), "", 0))
		return message.TheModule.With(display.Path(destination(module)))
	case module.Status == imports.External:
		return message.FromExternal.With()
	case module.Status == imports.Standard:
		return message.FromStandard.With()
	}
	fitting := message.Of(message.Paths(module.Files)).If(len(module.Files) > 0)
	why := message.Join(message.Spaces, message.Of(module.Why).If(module.Why != ""), fitting)
	return message.Labelled.With(message.Unresolved.With(), why)
}

// describeStep says what a statement does with one name, as it may span many lines.
func describeStep(s relate.Step) message.Message {
	name, from := report.Word(s.Name), report.Word(s.From)
	what := message.NameFrom.With(name, from)
	switch {
	case s.From == "":
		what = name
	case s.Name == "" || s.Name == syntax.Wildcard && s.Alias != "" || strings.HasSuffix(s.From, "::"+s.Name):
		what = from
	}
	if s.Alias != "" && s.Alias != s.Name && s.Alias != s.From {
		what = message.NameAs.With(what, report.Word(s.Alias))
	}
	switch {
	case s.Reexport:
		return message.StepReexports.With(what)
	case s.From != "":
		return message.StepImports.With(what)
	case s.Alias != "":
		return message.StepExports.With(what)
	}
	return message.StepDeclares.With(what)
}

func importersOfName(s *subject.Subject) (*mode.Answer, error) {
	return s.WithTarget(func(t *relate.Target) (*mode.Answer, error) {
		// The first use in each file is its import, or what needs one.
		uses := slices.DeleteFunc(s.Uses(t), func(u relate.Use) bool { return u.Link != relate.ByImport })
		uses = slices.CompactFunc(uses, func(a, b relate.Use) bool { return a.File == b.File })
		b := s.Report
		b.AddTarget(t)
		for _, u := range uses {
			row := report.Row{Type: report.Step, Section: message.ReachedByImport.With()}
			b.Add(b.Quote(row, u.File, u.Line, match.Span{Start: u.Offset, End: u.Offset + len(u.Name)}))
		}
		b.TotalMatches, b.TotalFiles = len(uses), len(uses)
		b.Suggest(message.EveryUse.With(), s.About("impact", t.Definition))
		return b.Done(message.DefinedAndImported.With(b.Describe(t.Definition), display.Path(t.File.Path), len(uses))), nil
	})
}
