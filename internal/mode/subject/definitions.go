package subject

import (
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Definitions returns every symbol that the subject may mean, the likeliest
// first. It fails if there is none.
func (s *Subject) Definitions() ([]*relate.Target, error) {
	var file *relate.File
	if !s.At.IsDir {
		var err error
		if file, err = ParseNamed(s.Env, s.Explorer, s.At.Path); err != nil {
			return nil, err
		}
	}
	var targets []*relate.Target
	if s.Line > 0 {
		targets = s.FindAt(file, s.Line, s.Name)
	} else {
		targets = s.Find(s.Name, s.At)
	}
	if len(targets) == 0 {
		return nil, mode.NothingFound(s.noDefinition(file))
	}
	return targets, nil
}

// likelyCandidates is a first page of the definitions of an ambiguous name.
const likelyCandidates = 25

// WithTarget answers with the one symbol that the subject means. If it may mean
// several outside the tests, the answer is a choice among them, unless all but one
// only declare what that one implements.
func (s *Subject) WithTarget(answer func(*relate.Target) (*mode.Answer, error)) (*mode.Answer, error) {
	targets, err := s.Definitions()
	if err != nil {
		return nil, err
	}
	return s.withOneOf(targets, answer)
}

// WithBase is WithTarget for a question about what lies below a symbol. It takes
// an abstract method if the others of its name all implement it.
func (s *Subject) WithBase(answer func(*relate.Target) (*mode.Answer, error)) (*mode.Answer, error) {
	targets, err := s.Definitions()
	if err != nil {
		return nil, err
	}
	abstract, concrete := apartByBody(targets)
	if len(abstract) == 1 && s.allImplement(concrete, abstract) {
		return answer(abstract[0])
	}
	return s.withOneOf(targets, answer)
}

func (s *Subject) withOneOf(targets []*relate.Target, answer func(*relate.Target) (*mode.Answer, error)) (*mode.Answer, error) {
	if len(targets) == 1 {
		return answer(targets[0])
	}
	own, inTests := apartFromTests(targets)
	abstract, concrete := apartByBody(own)
	if len(concrete) == 1 && len(abstract) > 0 && s.allImplement(concrete, abstract) {
		s.Report.Note(message.TookImplementation.With(placesOf(abstract)))
		own = concrete
	}
	if len(own) != 1 {
		return s.offerChoice(targets), nil
	}
	if len(inTests) > 0 {
		s.Report.Note(message.AlsoDefinedInTests.With(placesOf(inTests)))
	}
	return answer(own[0])
}

// offerChoice answers with a ready call for each of several targets.
func (s *Subject) offerChoice(targets []*relate.Target) *mode.Answer {
	var rows []report.Row
	if len(targets) > report.MaxSymbols {
		s.Report.Partial(message.OnlyFirstDefinitions.With(report.MaxSymbols, len(targets)))
	}
	for _, t := range targets[:min(len(targets), report.MaxSymbols)] {
		row := s.Report.DefinitionRow(message.ChooseOne.With(), t.Definition)
		row.Call = s.About(s.modeName, t.Definition)
		rows = append(rows, row)
	}
	likely := min(len(rows), likelyCandidates)
	if likely < len(rows) {
		s.Report.Advise(message.NarrowCandidates.With())
	}
	layout := report.Layout{Rows: rows[:likely], Rest: rows[likely:]}
	return s.Report.Done(message.Ambiguous.With(s.Name, len(targets)), layout)
}

// apartFromTests divides targets by whether they are in test files.
func apartFromTests(targets []*relate.Target) (own, inTests []*relate.Target) {
	for _, t := range targets {
		if lang.PurposeOf(t.File.Path).Has(lang.Test) {
			inTests = append(inTests, t)
		} else {
			own = append(own, t)
		}
	}
	return own, inTests
}

// apartByBody divides targets into those that are only declared, as in an interface, and the rest.
func apartByBody(targets []*relate.Target) (abstract, concrete []*relate.Target) {
	for _, t := range targets {
		if t.Symbol.Prototype {
			abstract = append(abstract, t)
		} else {
			concrete = append(concrete, t)
		}
	}
	return abstract, concrete
}

// allImplement reports whether each of some methods implements each of some abstract ones.
func (s *Subject) allImplement(methods, abstract []*relate.Target) bool {
	for _, method := range methods {
		above := s.Overridden(method)
		for _, t := range abstract {
			if !slices.ContainsFunc(t.All(), func(d relate.Definition) bool { return slices.Contains(above, d) }) {
				return false
			}
		}
	}
	return true
}

func placesOf(targets []*relate.Target) message.List {
	var places []message.Message
	for _, t := range targets {
		places = append(places, message.AtLine.With(display.Path(t.File.Path), t.Symbol.Line))
	}
	return message.ListOf(places)
}

func (s *Subject) noDefinition(file *relate.File) error {
	gaps, err := s.Gaps()
	where := display.Path(s.At.Path)
	switch {
	case err != nil:
		return err
	case file != nil && file.Method == syntax.MethodNone:
		return noParser(s.Env, s.At.Path, s.Name)
	case s.Name == "":
		return message.LineInNoDefinition.Err(s.Line, where, s.Env.Fresh(request.Args{Mode: "outline", Path: where.Input()}))
	case gaps.Unparsed > 0 || gaps.TimedOut:
		return message.NoDefinitionInTime.Err(s.Name)
	case file == nil && s.At.Path == ".":
		path := s.Component(s.Name)
		if path != "" {
			return message.IsComponent.Err(s.Name, s.Env.About("imports", path, "", 0), s.Env.About("outline", path, "", 0))
		}
		asText := s.Env.Fresh(request.Args{Pattern: s.Name, Literal: true})
		near := s.Near(s.Name, s.At)
		if near != "" {
			return message.NoDefinitionButNear.Err(s.Name, report.Word(near), s.Env.About(s.modeName, "", near, 0), asText)
		}
		return message.NoDefinition.Err(s.Name, asText)
	}
	var detail message.Message
	if file == nil {
		near := s.Near(s.Name, s.At)
		detail = message.DidYouMean.With(report.Word(near)).If(near != "")
	} else {
		detail = nearest(s.Report.Parsed(file), s.Name)
	}
	if line, ok := gaps.Broken[s.At.Path]; ok {
		detail = message.Join(message.Joined, detail, message.HasSyntaxError.With(line))
	}
	return message.NoDefinitionIn.Err(s.Name, where, detail, s.Env.About(s.modeName, "", s.Name, 0))
}

// InFile returns the symbols of one file that have a name, whatever their kind:
// tests and headings have titles that are no definition's name.
func InFile(env *mode.Env, p mode.Parsed, name string) ([]*syntax.Symbol, error) {
	symbols := p.Facts.Find(name)
	switch {
	case len(symbols) > 0:
		return symbols, nil
	case p.Facts.Method == syntax.MethodNone:
		return nil, noParser(env, p.File.Path, name)
	}
	everywhere := env.Fresh(request.Args{Mode: "inspect", Symbol: name})
	return nil, message.NoDefinitionIn.Err(name, display.Path(p.File.Path), nearest(p, name), everywhere)
}

func noParser(env *mode.Env, path, name string) error {
	file := display.Path(path)
	if name == "" {
		return message.NoParser.Err(file, env.Fresh(request.Args{Pattern: ".", Path: file.Input()}))
	}
	return message.NoParser.Err(file, env.Fresh(request.Args{Pattern: name, Literal: true, Path: file.Input()}))
}

// nearest offers the name in a file that is likeliest to have been meant.
func nearest(p mode.Parsed, name string) message.Message {
	var names []string
	for i := range p.Facts.Symbols {
		s := &p.Facts.Symbols[i]
		names = append(names, s.Name, s.Qualified())
	}
	near, ok := fuzzy.Nearest(name, names)
	if !ok || near == name {
		return message.Message{}
	}
	s := &p.Facts.Symbols[slices.Index(names, near)/2] // each has two names
	if near == s.Name {
		return message.DidYouMean.With(p.Name(s))
	}
	return message.DidYouMean.With(p.Qualified(s))
}
