package text

import (
	"context"
	"errors"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/shape"
)

// runShape answers a search for a shape.
func runShape(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	refused := []string{"pattern", "literal", "word", "multiline", "anyOf", "allOf", "within", "roles"}
	if req.IgnoreCase != nil && *req.IgnoreCase {
		refused = append(refused, "ignoreCase")
	}
	if err := env.Refuse(message.Of("shape"), refused...); err != nil {
		return nil, err
	}
	scope, err := env.Scope(req.Scope)
	if err != nil {
		return nil, err
	}
	plan, err := query.Spec{Shape: req.Shape}.Compile()
	if err != nil {
		return nil, err
	}
	s := searcher{env, req, search.Query{Scope: scope, Encoding: env.Files.Encoding}}
	found, err := plan.Run(ctx, env.Tree, s.query, env.Query())
	if invalid, ok := errors.AsType[*shape.SyntaxError](err); ok {
		return nil, message.ShapeInvalid.Err(whyInvalid(invalid))
	}
	if err != nil {
		return nil, err
	}
	answer := s.answer(plan, found, nil)
	if found.Total == 0 && !found.Seen.TimedOut {
		spare, cancel := env.SpareTime(ctx)
		defer cancel()
		s.explainNoShape(spare, answer, plan, found)
	}
	return answer, nil
}

func whyInvalid(err *shape.SyntaxError) message.Message {
	return message.ShapeErrorAt.With(string(err.Language), err.Cause, err.Line, err.Column)
}

// explainNoShape adds to an empty answer what could explain it.
func (s searcher) explainNoShape(ctx context.Context, answer *mode.Answer, plan *query.Plan, found *query.Outcome) {
	why := found.Syntax.Shape.Why
	if why != nil {
		answer.Note(whyInvalid(why))
	}
	if s.env.Files.Changes != nil {
		s.explainChanges(ctx, answer, plan)
	}
	for lead := range s.leads(ctx, plan, &found.Seen) {
		s.offer(answer, lead)
	}
	if len(answer.Hints) > 0 {
		return
	}
	answer.Suggest(message.ShapeIsExact.With(found.Seen.Scanned), s.env.Again(func(a *request.Args) {
		a.Shape, a.Pattern, a.Literal = "", plan.Anchor(), true
	}))
}
