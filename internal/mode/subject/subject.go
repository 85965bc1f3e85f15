// Package subject works out what a question about code is about: a file, a
// directory, one definition or a change.
//
// Every mode finds definitions through a [Subject], so they all find the same ones.
package subject

import (
	"cmp"
	"context"
	"path"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
)

// A Request holds the arguments that every such question takes. Path says what
// it is about, and the filter where to look for the answer.
type Request struct {
	mode.Filter
	Encoding string
	Path     string
	Line     int
	// Pattern stands in for Symbol.
	Symbol, Pattern string
}

// A Subject is what one call asks about, with the means to explore it and the
// report so far.
type Subject struct {
	*relate.Explorer
	Report *report.Builder
	Env    *mode.Env
	// At is the place that the call names, or the root.
	At   guard.Target
	Name string
	Line int
	// Scope is that of At.
	Scope search.Scope
	// Changes is set in a call with changes. The explorer sees all of its side.
	Changes *revision.Tree

	modeName string
}

// MaxSymbolBytes is the longest name that is looked for.
const MaxSymbolBytes = 1 << 10

// New checks a question of the named mode. With a line, the path may not be a directory.
func New(ctx context.Context, env *mode.Env, modeName string, req Request) (*Subject, error) {
	path, line := env.SplitPlace(req.Path, req.Line)
	name := cmp.Or(req.Symbol, req.Pattern)
	switch {
	case req.Symbol != "" && req.Pattern != "":
		return nil, env.Refuse(message.TheModeWithSymbol.With(modeName), "pattern")
	case len(name) > MaxSymbolBytes:
		return nil, message.SymbolTooLong.Err(len(name), MaxSymbolBytes)
	case line > 0 && path == "":
		return nil, message.LineNeedsPath.Err()
	}
	scope, err := env.Scope(mode.Scope{Filter: req.Filter, Path: path})
	if err != nil {
		return nil, err
	}
	s := &Subject{
		Report: report.New(env), Env: env, At: scope.Starts()[0], Name: name, Line: line,
		Scope: scope, Changes: env.Files.Changes, modeName: modeName,
	}
	if line > 0 && s.At.IsDir {
		return nil, message.LineNeedsFile.Err(display.Path(s.At.Path))
	}
	tree, err := env.WholeTree(ctx)
	if err != nil {
		return nil, err
	}
	s.Report.Scope = env.Files.Side()
	scope.Targets = nil
	top := env.Files.Worktree(ctx, s.At.Path)
	if top != "" {
		scope.Targets = []guard.Target{{Path: top, IsDir: true}}
		s.Report.Scope = message.Join(message.Commas, s.Report.Scope, message.InWorktree.With(display.Path(top)))
	}
	s.Explorer = env.Explorer(ctx, tree, scope, s.outermost())
	return s, nil
}

// outermost returns the place that is searched although a walk from the root may not reach it.
func (s *Subject) outermost() guard.Target {
	named := s.At
	if !s.Env.Files.Root.Guard.IsAbs(named.Path) {
		return named
	}
	if !named.IsDir {
		named = guard.Target{Path: path.Dir(named.Path), IsDir: true}
	}
	s.Report.Note(message.OutsideRoot.With(display.Path(named.Path)))
	return named
}

// NamesDefinition reports whether the subject is one definition.
func (s *Subject) NamesDefinition() bool { return s.Name != "" || s.Line > 0 }

// Named says what the subject is, for a first line.
func (s *Subject) Named() message.Message {
	if s.Changes != nil && s.At.IsDir {
		return message.TheChange.With()
	}
	return message.Of(display.Path(s.At.Path))
}

// About returns the call that asks another mode about a definition.
func (s *Subject) About(modeName string, d relate.Definition) message.Call {
	return s.Env.About(modeName, d.File.Path, "", d.Symbol.Line)
}

// ParseNamed parses a file that a call names, or says why it cannot.
func ParseNamed(env *mode.Env, explorer *relate.Explorer, path string) (*relate.File, error) {
	f, err := explorer.Open(path)
	if err == nil {
		return f, nil
	}
	_, unread := env.ReadText(path)
	if unread != nil {
		return nil, unread
	}
	return nil, message.NotParsed.Err(display.Path(path), mode.WhyNotParsed(err))
}

// Files returns the files that the subject's path stands for.
func (s *Subject) Files() ([]string, error) {
	if !s.At.IsDir {
		_, err := s.Env.ReadText(s.At.Path)
		return []string{s.At.Path}, err
	}
	files := s.Unit(s.At)
	if len(files) == 0 {
		outline := s.Env.About("outline", s.At.Path, "", 0)
		return nil, mode.NothingFound(message.NoCodeIn.Err(display.Path(s.At.Path), outline))
	}
	return files, nil
}
