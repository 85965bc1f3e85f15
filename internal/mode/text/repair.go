package text

import (
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
)

// reread returns the first reading that finds something in the search's own
// scope, or a nil outcome. One pass over the tree, which ends with probing,
// finds the files worth trying them on.
func (s searcher) reread(ctx, probing context.Context, readings []query.Reading) (query.Reading, *query.Outcome) {
	if len(readings) == 0 {
		return query.Reading{}, nil
	}
	tree, q := s.env.Files.Tree, s.query
	paths, seen, err := query.Probe(probing, tree, q, readings)
	if err != nil || len(paths) == 0 {
		return query.Reading{}, nil
	}
	// A probe that ran out of time has shown that a full search is worth its cost.
	if !seen.TimedOut {
		q.Only = paths
	}
	for _, reading := range readings {
		found, err := reading.Run(ctx, tree, q, s.env.Query())
		if err != nil || found.Total == 0 {
			continue
		}
		if q.Only != nil {
			seen.Revisit(&found.Seen)
			found.Seen = seen
		}
		return reading, found
	}
	return query.Reading{}, nil
}

// repairInvalid answers a pattern that does not compile as written.
func (s searcher) repairInvalid(ctx context.Context, spec query.Spec, invalid error) (*mode.Answer, error) {
	cause := invalidCause(invalid)
	reading, found := s.reread(ctx, ctx, spec.Readings(s.req.IgnoreCase != nil))
	if found != nil {
		return s.answer(reading.Plan, found, &mode.Repair{Pattern: reading.Pattern, Why: reading.Why, Invalid: cause}), nil
	}
	if !cause.IsZero() {
		answer := s.explainAsText(ctx, spec, cause)
		if answer != nil {
			return answer, nil
		}
	}
	switch {
	case ctx.Err() != nil: // the other readings were not all tried
	case errors.Is(invalid, match.ErrNeedsMultiline):
		return nil, message.NothingAcrossLines.Err(invalid)
	case !cause.IsZero() && s.req.Pattern != "":
		return nil, message.NothingAsText.Err(invalid)
	}
	return nil, invalid
}

func invalidCause(err error) message.Message {
	if syntaxErr, ok := errors.AsType[*match.SyntaxError](err); ok {
		return message.InvalidRegex.With(syntaxErr.Cause)
	}
	return message.Message{}
}

// explainAsText searches for an invalid regex as plain text, which is known to
// find nothing. It returns nil unless there is more to say than that.
func (s searcher) explainAsText(ctx context.Context, spec query.Spec, cause message.Message) *mode.Answer {
	spec.Literal = true
	plan, err := spec.Compile()
	if err != nil {
		return nil
	}
	found, err := plan.Run(ctx, s.env.Tree, s.query, s.env.Query())
	if err != nil {
		return nil
	}
	spare, cancel := s.env.SpareTime(ctx)
	defer cancel()
	answer := s.answer(plan, found, &mode.Repair{Pattern: spec.Pattern, Why: message.AsPlainText.With(), Invalid: cause})
	s.explainNothing(spare, answer, plan, found)
	offersCall := slices.ContainsFunc(answer.Hints, func(h mode.Hint) bool { return h.Call.Arguments != nil })
	if found.Seen.Complete() && !offersCall {
		return nil
	}
	return answer
}
