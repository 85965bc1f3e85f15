package tools

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// relationSelectors are what imports, tests and impact take. Their path says
// what the question is about, and the rest where to look for the answer.
const relationSelectors = "path symbol pattern glob exclude hidden ignored encoding changes "

// A subject is what a call of imports, tests or impact asks about.
type subject struct {
	*relate.Explorer
	*report
	at    guard.Target
	name  string
	scope search.Scope // of at
	// diff is set in a call with changes. The explorer sees all of its side.
	diff *revision.Tree
}

const maxSymbolBytes = 1 << 10

func (c *signalCall) newSubject(view string) (s *subject, err error) {
	a := &c.args
	if view != reply.ViewImports {
		c.splitPlace()
	}
	s = &subject{report: c.newReport(view), name: cmp.Or(a.Symbol, a.Pattern), at: guard.Target{Path: ".", IsDir: true}}
	switch {
	case a.Symbol != "" && a.Pattern != "":
		return nil, a.refuseOthers("mode "+view+" with a symbol", "line path symbol glob exclude hidden ignored encoding changes")
	case len(s.name) > maxSymbolBytes:
		return nil, fmt.Errorf("a symbol of %d bytes is over the limit of %d", len(s.name), maxSymbolBytes)
	case a.Line > 0 && a.Path == "":
		return nil, errors.New("line needs a path")
	}
	tree := c.tree
	if s.diff, _ = tree.(*revision.Tree); s.diff != nil {
		_, s.head.Scope, _ = strings.Cut(s.head.Scope, ", ") // not only the changed files
		if tree, err = s.diff.Whole(c.deadline); err != nil {
			return nil, err
		}
	}
	if s.scope, err = c.scope(); err != nil {
		return nil, err
	}
	if len(s.scope.Targets) > 0 {
		s.at = s.scope.Targets[0]
	}
	if a.Line > 0 && s.at.IsDir {
		return nil, fmt.Errorf("line needs a file, and %s is a directory", display.Path(s.at.Path))
	}
	everywhere := s.scope
	everywhere.Targets = nil
	named := s.at
	if filepath.IsAbs(named.Path) {
		if !named.IsDir {
			named = guard.Target{Path: path.Dir(named.Path), IsDir: true}
		}
		s.head.Note("outside the root, only %s was searched", display.Path(named.Path))
	}
	s.Explorer = c.explorer(tree, everywhere, named)
	return s, nil
}

func (c *signalCall) explorer(tree search.Tree, scope search.Scope, named guard.Target) *relate.Explorer {
	return relate.New(c.deadline, tree, c.parser, relate.Options{Scope: scope, Named: named, Encoding: c.encoding, MaxFiles: c.args.MaxFilesToParse})
}

// parseNamed parses a file that the call names.
func (c *signalCall) parseNamed(e *relate.Explorer, path string) (*relate.File, error) {
	f, err := e.Open(path)
	if err == nil {
		return f, nil
	}
	if _, unread := c.readText(path); unread != nil {
		return nil, unread
	}
	return nil, fmt.Errorf("%s: %w", display.Path(path), err)
}

// about returns a call in the same scope and on the same side, with a new subject.
func (c *signalCall) about(mode, path, symbol string, line int) json.RawMessage {
	return c.args.with(func(a *SignalArgs) {
		a.Mode, a.Path, a.Paths, a.Symbol, a.Pattern, a.Line, a.MaxDepth = mode, display.Path(path).Input(), nil, symbol, "", line, nil
	})
}

// likelyCandidates is a first page of the definitions of an ambiguous name.
const likelyCandidates = 25

// target finds the one symbol that the call means. If there are several it
// returns nil, and has listed them in the report.
func (c *signalCall) target(s *subject) (*relate.Target, error) {
	var file *relate.File
	if !s.at.IsDir {
		var err error
		if file, err = c.parseNamed(s.Explorer, s.at.Path); err != nil {
			return nil, err
		}
	}
	var targets []*relate.Target
	if c.args.Line > 0 {
		targets = s.FindAt(file, c.args.Line, s.name)
	} else {
		targets = s.Find(s.name, s.at)
	}
	switch len(targets) {
	case 0:
		return nil, c.noDefinition(s, file)
	case 1:
		return targets[0], nil
	}
	s.found = fmt.Sprintf("%s is ambiguous: %s", s.name, display.Plural(len(targets), "definition"))
	if s.firstPage = likelyCandidates; len(targets) > likelyCandidates {
		s.head.Hint(nil, "to narrow them, give a path, or qualify the symbol as Type.name or package.name")
	}
	for _, t := range targets {
		s.define("choose one", t.Definition).Call = c.about(s.head.View, t.File.Path, "", t.Symbol.Line)
	}
	return nil, nil
}

func (c *signalCall) noDefinition(s *subject, file *relate.File) error {
	gaps, err := s.Gaps()
	where, outline := display.Path(s.at.Path), args.Encode(SignalArgs{Mode: "outline", Path: c.args.Path, Changes: c.args.Changes})
	asText := args.Encode(SignalArgs{Pattern: s.name, Literal: true, Changes: c.args.Changes})
	switch {
	case err != nil:
		return err
	case file != nil && file.Method == syntax.MethodNone:
		return fmt.Errorf("there is no parser for %s, so its symbols are unknown; install Universal Ctags, or search it as text", where)
	case s.name == "":
		return fmt.Errorf("line %d of %s is in no definition; to see those that it has, call %s", c.args.Line, where, outline)
	case gaps.Unparsed > 0 || gaps.TimedOut:
		return fmt.Errorf("no definition of %s was found before the parse limit or the deadline; give the path that defines it", s.name)
	case file == nil && s.at.Path == ".":
		return fmt.Errorf("no definition of %s was found in the files that could be parsed (names are case-sensitive); to search for it as text, call %s", s.name, asText)
	}
	failure := &quotingError{summary: fmt.Sprintf("no definition of %s was found in %s", s.name, where)}
	if file != nil {
		var names []string
		for i := range file.Symbols {
			names = append(names, file.Symbols[i].Name, file.Symbols[i].Qualified())
		}
		if near, ok := fuzzy.Nearest(s.name, names); ok && near != s.name {
			failure.detail = fmt.Sprintf(" (did you mean %s?)", c.style.Phrase(file.Path, near))
		}
	}
	if line, ok := gaps.Broken[s.at.Path]; ok {
		failure.detail += fmt.Sprintf(", which has a syntax error at line %d", line)
	}
	failure.detail += fmt.Sprintf("; to look in every file, call %s", c.about(s.head.View, "", s.name, 0))
	return failure
}

// changedPaths returns the changed files of one side that are in the subject's scope.
func (c *signalCall) changedPaths(s *subject, side *revision.Tree) ([]string, error) {
	paths, seen, err := query.RankPaths(c.deadline, side, s.scope, func(string) (int, bool) { return 0, true })
	for _, note := range seen.Notes {
		if !slices.Contains(s.head.Notes, note) {
			s.head.Note("%s", note)
		}
	}
	return paths, err
}

// edits returns the changed files in the subject's scope, and the files that left a place in it.
func (c *signalCall) edits(s *subject) (edits []relate.Edit, moves []relate.Move, err error) {
	other := s.diff.OtherSide()
	ours, err := c.changedPaths(s, s.diff)
	if err != nil {
		return nil, nil, err
	}
	theirs, err := c.changedPaths(s, other)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range s.diff.Set.Files {
		here, there := f.Path, f.OldPath
		if f.Status == changes.Deleted {
			here = ""
		}
		if s.diff.Old {
			here, there = there, here
		}
		read := func() ([]byte, error) {
			if there == "" {
				return nil, nil
			}
			raw, err := other.ReadFile(c.deadline, there)
			if _, refused := errors.AsType[*guard.RefusedError](err); refused {
				return nil, nil
			}
			return raw, err
		}
		_, isOurs := slices.BinarySearch(ours, here)
		_, isTheirs := slices.BinarySearch(theirs, there)
		if isOurs {
			edits = append(edits, relate.Edit{Path: here, Other: read})
		} else if isTheirs && here == "" {
			edits = append(edits, relate.Edit{Path: there, Absent: true, Other: read})
		}
		// Neither name of a renamed file is shown if the other is protected.
		if isTheirs && here == "" || (isOurs || isTheirs) && s.diff.Status(here) == "renamed from "+there {
			moves = append(moves, relate.Move{From: there, To: here, Read: read})
		}
	}
	return edits, moves, nil
}

// named says what the subject is, for a first line.
func (s *subject) named() string {
	if s.diff != nil && s.at.IsDir {
		return "the change"
	}
	return display.Path(s.at.Path).String()
}

func describeTarget(t *relate.Target) string {
	return string(t.Symbol.Kind) + " " + shortName(t.Symbol.Qualified())
}
