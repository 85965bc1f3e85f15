package text

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// Grep answers grep_search. It keeps only the rows up to the end of the page.
func Grep(ctx context.Context, env *mode.Env, req request.Grep) (*mode.Answer, error) {
	options := match.Options{Literal: req.Literal, Word: req.Word, Multiline: req.Multiline, Case: caseOf(&req.IgnoreCase)}
	plan, err := query.Spec{Pattern: req.Pattern, Options: options}.Compile()
	if err != nil {
		return nil, grepPatternError(req, err)
	}
	scope, err := env.PlainScope(req.Path)
	if err != nil {
		return nil, err
	}
	if scope.Globs, err = env.RootedGlobs([]string{req.Include}); err != nil {
		return nil, err
	}
	if scope.Types, err = lang.TypeGlobs(req.Type); err != nil {
		return nil, err
	}
	s := searcher{env: env, query: plan.Query(search.Query{Scope: scope, LinesOnly: true, Large: search.Large{Skip: true}})}
	wantsLines := req.OutputMode == "content"
	first := &mode.Leaders[mode.PlainFile]{
		Need:    req.Offset + mode.MaxRows,
		Compare: func(a, b mode.PlainFile) int { return strings.Compare(a.Path, b.Path) },
		Rows:    func(f mode.PlainFile) int { return max(len(f.Lines), 1) },
	}
	var matches, files atomic.Int64
	seen, err := env.Tree.Search(ctx, s.query, func(hit *search.Hit) (err error) {
		f := mode.PlainFile{Path: hit.Path, Count: len(hit.Lines)}
		if wantsLines && first.Wants(f) {
			spans := hit.Lines[:min(f.Count, first.Need)]
			f.Lines, err = quote.Matches(quote.FileOfHit(hit), hit.Text, spans, hit.Matcher, env.Width())
		}
		first.Add(f)
		matches.Add(int64(f.Count))
		files.Add(1)
		return err
	})
	if err != nil {
		return nil, err
	}

	body := &mode.Plain{
		Files: skipRows(first.Sorted(), req.Offset), Lines: wantsLines,
		Offset: req.Offset, Total: int(files.Load()),
	}
	if wantsLines {
		body.Total = int(matches.Load())
	}
	body.At = func(offset int) message.Call {
		later := req
		later.Offset = offset
		return later.Call()
	}
	answer := &mode.Answer{
		Body: body, View: cmp.Or(req.OutputMode, "files_with_matches"), Seen: seen,
		TotalMatches: int(matches.Load()), TotalFiles: int(files.Load()),
	}
	if answer.TotalMatches == 0 && !seen.TimedOut {
		s.explainNoGrep(ctx, answer, req, plan)
	}
	return answer, nil
}

// skipRows drops the first n rows, which are lines if the files have any.
func skipRows(files []mode.PlainFile, n int) []mode.PlainFile {
	for len(files) > 0 && n >= max(len(files[0].Lines), 1) {
		n -= max(len(files[0].Lines), 1)
		files = files[1:]
	}
	if len(files) > 0 {
		files[0].Lines = files[0].Lines[n:]
	}
	return files
}

func grepPatternError(req request.Grep, err error) error {
	if _, ok := errors.AsType[*match.SyntaxError](err); ok {
		req.Pattern = regexp.QuoteMeta(req.Pattern)
		return message.FindAsText.Err(err, req.Call())
	}
	if errors.Is(err, match.ErrNeedsMultiline) {
		return message.UseMultiline.Err(err)
	}
	return err
}

// explainNoGrep adds the one likeliest explanation of an empty result.
func (s searcher) explainNoGrep(ctx context.Context, answer *mode.Answer, req request.Grep, plan *query.Plan) {
	spare, cancel := s.env.SpareTime(ctx)
	defer cancel()
	reading, found := s.reread(ctx, spare, plan.Readings(false))
	if found != nil {
		req.Pattern, req.Literal = reading.Regex(), false
		answer.Suggest(message.Join(message.Spaces, countOf(found), reading.Why), req.Call())
		return
	}
	if s.explainEncoding(spare, answer, req.Pattern) {
		return
	}
	for lead := range s.leads(spare, plan, &answer.Seen) {
		named := req
		named.Path, named.Include = display.Path(lead.path).Input(), ""
		switch lead.kind {
		case noFileSelected:
			answer.Advise(message.IncludeSelectsNothing.With())
		case outsideScope:
			req.Path, req.Include, req.Type = "", "", nil
			answer.Suggest(lead.message, req.Call())
		case inIgnored:
			answer.Suggest(message.IncludeIgnored.With(lead.message), named.Call())
		default:
			answer.Suggest(lead.message, named.Call())
		}
		return
	}
}
