// Package text answers searches for text: the modes auto, summary and matches,
// which differ only in how they are shown, and the tool grep_search.
//
// A reading is another way to understand a pattern, such as plain text for a
// regex. A lead is a match that lies just beyond what was searched. A search that
// finds nothing tries both, and always says what it did instead.
package text

import (
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Request is a search for a pattern, several terms or a shape.
type Request struct {
	mode.Scope
	Encoding string

	Pattern, Shape           string
	Literal, Word, Multiline bool
	IgnoreCase               *bool
	AnyOf, AllOf             []string
	Within                   string
	Roles                    []string
}

// The modes.
var (
	Auto    = mode.New("auto", run)
	Summary = mode.New("summary", run)
	Matches = mode.New("matches", run)
)

// A searcher is one search, with the looks that follow it if it finds nothing.
type searcher struct {
	env   *mode.Env
	req   Request
	query search.Query
}

func run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	if req.Shape != "" {
		return runShape(ctx, env, req)
	}
	spec, err := specOf(env, req)
	if err != nil {
		return nil, err
	}
	scope, err := env.Scope(req.Scope)
	if err != nil {
		return nil, err
	}
	s := searcher{env, req, search.Query{Scope: scope, Encoding: env.Files.Encoding}}
	plan, err := spec.Compile()
	if err != nil {
		return s.repairInvalid(ctx, spec, err)
	}
	found, err := plan.Run(ctx, env.Tree, s.query, env.Query())
	if err != nil {
		return nil, err
	}
	if found.Total > 0 || found.Seen.TimedOut {
		return s.answer(plan, found, nil), nil
	}

	spare, cancel := env.SpareTime(ctx)
	defer cancel()
	// Where a role filter dropped matches, the pattern itself was right.
	if len(found.Roles) == 0 {
		reading, other := s.reread(ctx, spare, spec.Readings(req.IgnoreCase != nil))
		if other != nil {
			return s.answer(reading.Plan, other, &mode.Repair{Pattern: reading.Pattern, Why: reading.Why}), nil
		}
	}
	answer := s.answer(plan, found, nil)
	s.explainNothing(spare, answer, plan, found)
	return answer, nil
}

// specOf reads the arguments that say what to look for.
func specOf(env *mode.Env, req Request) (spec query.Spec, err error) {
	switch {
	case req.AllOf != nil:
		err = env.Refuse(message.Of("allOf"), "pattern", "multiline", "anyOf")
	case req.AnyOf != nil:
		err = env.Refuse(message.Of("anyOf"), "pattern", "multiline", "within")
	case req.Pattern != "":
		err = env.Refuse(message.ASearchWithoutAllOf.With(), "within")
	default:
		err = message.PatternRequired.Err(env.Again(func(a *request.Args) {
			a.Mode, a.Encoding, a.Within, a.Roles = "files", "", "", nil
			a.IgnoreCase, a.Word, a.Multiline = nil, false, false
		}))
	}
	if err != nil {
		return spec, err
	}
	spec = query.Spec{
		Pattern:    req.Pattern,
		Terms:      unique(slices.Concat(req.AnyOf, req.AllOf)),
		All:        req.AllOf != nil,
		InFunction: req.Within == "function",
		Options:    match.Options{Literal: req.Literal, Word: req.Word, Multiline: req.Multiline, Case: caseOf(req.IgnoreCase)},
	}
	if req.Roles != nil {
		spec.Roles, err = syntax.ParseRoles(req.Roles...)
	}
	return spec, err
}

func caseOf(ignoreCase *bool) match.Case {
	switch {
	case ignoreCase == nil:
		return match.Smart
	case *ignoreCase:
		return match.Insensitive
	}
	return match.Sensitive
}

func unique(items []string) (kept []string) {
	for _, item := range items {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (s searcher) answer(plan *query.Plan, found *query.Outcome, repair *mode.Repair) *mode.Answer {
	answer := &mode.Answer{
		Body:         &mode.Matches{Outcome: found, Plan: plan, Repair: repair},
		TotalMatches: found.Total,
		TotalFiles:   len(found.Files),
		Seen:         found.Seen,
		Syntax:       found.Syntax,
	}
	if found.Kept < found.Total {
		answer.Partial(message.OnlySomeStored.With(found.Kept))
	}
	if found.Total > 0 && strings.Contains(plan.Pattern, "||") && plan.MatchesEmpty() {
		answer.Suggest(message.MatchesEveryLine.With(), s.env.Again(func(a *request.Args) { a.Literal = true }))
	}
	return answer
}
