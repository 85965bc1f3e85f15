package delta

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"regexp"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/history"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A HistoryRequest asks for the commits that changed a symbol, some lines, a
// file or a scope. A pattern keeps those that add or remove a match.
type HistoryRequest struct {
	mode.Scope
	Encoding      string
	Symbol        string
	Line, EndLine int
	Context       *int
	Limit         int

	Pattern                  string
	Literal, Word, Multiline bool
	IgnoreCase               *bool
}

// History is the mode history.
var History = mode.New("history", runHistory)

// The most commits that one call finds. A trace reads only one file's versions.
const (
	maxTraced   = 1000
	maxSearched = 100
)

// A historian answers one call.
type historian struct {
	env    *mode.Env
	req    HistoryRequest
	reader history.Reader
	query  history.Query
	answer *mode.Answer
}

func runHistory(ctx context.Context, env *mode.Env, req HistoryRequest) (*mode.Answer, error) {
	h, err := newHistorian(env, req)
	if err != nil {
		return nil, err
	}
	switch {
	case h.req.Paths != nil && (h.req.Symbol != "" || h.req.Line > 0):
		return nil, env.Refuse(message.TheModeWithSymbol.With("history"), "paths")
	case h.req.EndLine > 0 && h.req.Symbol == "":
		return h.ofLines(ctx, changes.Range{First: max(h.req.Line, 1), Last: h.req.EndLine})
	case h.req.Symbol != "" || h.req.Line > 0:
		return h.ofDefinition(ctx)
	}
	scope, err := env.Scope(h.req.Scope)
	if errors.Is(err, fs.ErrNotExist) && h.req.Paths == nil {
		return h.ofMissingPath(ctx, err)
	} else if err != nil {
		return nil, err
	}
	if len(scope.Targets) == 1 && !scope.Targets[0].IsDir {
		path := scope.Targets[0].Path
		return h.trace(ctx, history.Subject{Path: path}, message.Of(display.Path(path)))
	}
	return h.search(ctx, scope)
}

func newHistorian(env *mode.Env, req HistoryRequest) (*historian, error) {
	switch {
	case env.Files.Root.Source == nil:
		return nil, message.IndexHasNoHistory.Err()
	case env.Files.Changes != nil && env.Files.Changes.Old:
		return nil, env.Refuse(message.TheMode.With("history"), "changes")
	}
	req.Path, req.Line, req.EndLine = env.SplitRange(req.Path, req.Line, req.EndLine)
	h := &historian{env: env, req: req, answer: &mode.Answer{}}
	h.reader = history.Reader{Workspace: env.Files.Repository(), Parser: env.Parser, Encoding: env.Files.Encoding}
	if env.Files.Changes != nil {
		compared := env.Files.Changes.Comparison()
		h.query.Since, h.query.Ref = compared.Base, compared.Target
		h.answer.Scope = env.Files.States()
	} else if env.Files.Snapshot != nil {
		h.query.Ref = cmp.Or(env.Files.Snapshot.Commit, req.Ref)
	}
	if req.Pattern == "" {
		return h, nil
	}
	err := h.compile(req.Pattern, req.Literal, req.Word)
	if invalid, ok := errors.AsType[*match.SyntaxError](err); ok {
		h.answer.Note(message.ReadAsText.With(invalid.Cause))
		err = h.compile(req.Pattern, true, req.Word)
	}
	return h, err
}

// compile sets the pattern that commits must add or remove.
func (h *historian) compile(text string, literal, word bool) error {
	opts := match.Options{Literal: literal, Word: word, Multiline: h.req.Multiline, Case: match.Smart}
	if h.req.IgnoreCase != nil && *h.req.IgnoreCase {
		opts.Case = match.Insensitive
	} else if h.req.IgnoreCase != nil {
		opts.Case = match.Sensitive
	}
	compiled, err := match.Compile([]string{text}, opts)
	if err != nil {
		return err
	}
	h.req.Pattern = text
	h.query.Pattern = &history.Pattern{Pattern: compiled}
	if !word && (literal || regexp.QuoteMeta(text) == text) {
		h.query.Pattern.Text = text
	}
	return nil
}

func (h *historian) ofLines(ctx context.Context, lines changes.Range) (*mode.Answer, error) {
	if h.req.Path == "" {
		return nil, message.LineNeedsPath.Err()
	}
	target, err := h.env.Resolve(h.req.Path)
	if err != nil {
		return nil, err
	}
	path := display.Path(target.Path)
	if target.IsDir {
		return nil, message.LineNeedsFile.Err(path)
	}
	text, err := h.env.ReadText(target.Path)
	if err != nil {
		return nil, err
	}
	length := search.CountLines(text)
	if lines.First > min(lines.Last, length) {
		return nil, message.NoSuchLines.Err(lines.First, lines.Last, path, length)
	}
	lines.Last = min(lines.Last, length)
	return h.trace(ctx, history.Subject{Path: target.Path, Lines: lines}, message.LinesOf.With(path, lines.First, lines.Last))
}

// ofDefinition traces the definition that has a name, or that holds a line.
func (h *historian) ofDefinition(ctx context.Context) (*mode.Answer, error) {
	asked := subject.Request{Filter: h.req.Filter, Encoding: h.req.Encoding, Path: h.req.Path, Symbol: h.req.Symbol}
	asked.Line = h.req.Line
	s, err := subject.New(ctx, h.env, "history", asked)
	if err != nil {
		return nil, err
	}
	answer, err := s.WithTarget(func(t *relate.Target) (*mode.Answer, error) {
		lines := changes.Range{First: t.Symbol.StartLine, Last: t.Symbol.EndLine}
		name := s.Report.Parsed(t.File).Qualified(t.Symbol)
		what := message.SymbolAt.With(name, message.LinesOf.With(display.Path(t.File.Path), lines.First, lines.Last))
		return h.trace(ctx, history.Subject{Path: t.File.Path, Lines: lines, Symbol: t.Symbol.Qualified()}, what)
	})
	_, isMissing := errors.AsType[mode.NotFound](err)
	switch {
	case isMissing && h.req.Symbol == "":
		return h.ofLines(ctx, changes.Range{First: h.req.Line, Last: h.req.Line})
	case isMissing && h.query.Pattern == nil:
		return h.ofMissingSymbol(ctx, s.Scope, err)
	}
	return answer, err
}

// ofMissingSymbol looks for the commits in which a name came and went, as its
// definition may have been deleted.
func (h *historian) ofMissingSymbol(ctx context.Context, scope search.Scope, missing error) (*mode.Answer, error) {
	names := syntax.SplitName(h.req.Symbol)
	h.req.IgnoreCase = new(false)
	if len(names) == 0 || h.compile(names[len(names)-1], true, true) != nil {
		return nil, missing
	}
	h.answer.Note(message.NotDefinedNow.With(h.req.Symbol))
	answer, err := h.search(ctx, scope)
	if err != nil || answer.TotalMatches == 0 {
		return nil, missing
	}
	return answer, nil
}

// ofMissingPath looks for a file or a directory that has been deleted.
func (h *historian) ofMissingPath(ctx context.Context, missing error) (*mode.Answer, error) {
	path, err := h.reader.Workspace.LocateChecked(h.req.Path)
	if err != nil {
		return nil, err
	}
	answer, err := h.trace(ctx, history.Subject{Path: path}, message.Of(display.Path(path)))
	if err == nil && answer.TotalMatches == 0 && answer.Seen.Skipped[search.Protected] == 0 {
		h.req.Path = ""
		var scope search.Scope
		if scope, err = h.env.Scope(h.req.Scope); err != nil {
			return nil, err
		}
		scope.Targets = []guard.Target{{Path: path, IsDir: true}}
		answer, err = h.search(ctx, scope)
	}
	if err != nil || answer.TotalMatches == 0 && answer.Seen.Complete() {
		return nil, missing
	}
	return answer, nil
}

func (h *historian) trace(ctx context.Context, of history.Subject, what message.Message) (*mode.Answer, error) {
	if _, err := h.reader.Workspace.LocateChecked(display.Path(of.Path).Input()); err != nil {
		return nil, err // It may lie outside the root.
	}
	h.query.Limit = maxTraced
	found, err := h.reader.Trace(ctx, of, h.query)
	if err != nil {
		return nil, err
	}
	answer := h.tell(found, what, &of)
	if of.Lines == (changes.Range{}) {
		h.tellPresent(ctx, answer, search.Scope{Targets: []guard.Target{{Path: of.Path}}}, found)
	}
	return answer, nil
}

func (h *historian) search(ctx context.Context, scope search.Scope) (*mode.Answer, error) {
	var where message.Message
	for _, target := range scope.Targets {
		if _, err := h.reader.Workspace.LocateChecked(display.Path(target.Path).Input()); err != nil {
			return nil, err
		}
		where = message.Join(message.Commas, where, message.Of(display.Path(target.Path)))
	}
	h.query.Limit = maxSearched
	found, err := h.reader.Search(ctx, scope, h.query)
	if err != nil {
		return nil, err
	}
	answer := h.tell(found, where, nil)
	h.tellPresent(ctx, answer, scope, found)
	switch {
	case found.Seen.TimedOut:
		answer.Advise(message.NarrowHistory.With())
	case len(found.Entries) == 0 && h.query.Pattern != nil && h.query.Pattern.Text == "" && !h.req.Literal && !h.req.Word:
		answer.Suggest(message.TryAsText.With(), h.env.Again(func(a *request.Args) { a.Literal = true }))
	}
	return answer, nil
}
