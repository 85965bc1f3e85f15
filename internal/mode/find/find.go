// Package find answers the mode find: the places that best fit a description.
// Its answer is a ranking, and never claims to be a full list.
package find

import (
	"cmp"
	"context"
	"errors"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// A Request is a description in plain words.
type Request struct {
	mode.Scope
	Pattern, Encoding string
	Limit             int
	// These are let through, as that is how words are always read.
	Literal    bool
	IgnoreCase *bool
}

// Mode is the mode find.
var Mode = mode.New("find", run)

// PageSize is how many places a ranking shows without a limit.
const PageSize = 10

func run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	if req.Pattern == "" {
		return nil, message.FindNeedsPattern.Err()
	}
	if req.IgnoreCase != nil && !*req.IgnoreCase {
		return nil, env.Refuse(message.TheMode.With("find"), "ignoreCase")
	}
	scope, err := env.Scope(req.Scope)
	if err != nil {
		return nil, err
	}
	found, err := env.Ranker.Find(ctx, env.Tree, rank.Request{
		Scope: scope, Encoding: env.Files.Encoding, Text: req.Pattern, Want: cmp.Or(req.Limit, PageSize),
	})
	if errors.Is(err, rank.ErrNoWords) {
		return nil, message.FindLiterally.Err(err, env.Again(func(a *request.Args) { a.Mode, a.Literal = "", true }))
	}
	if err != nil {
		return nil, err
	}
	answer := &mode.Answer{TotalMatches: found.Files, TotalFiles: found.Files, Seen: found.Seen}
	if list := found.Shortlist; list != nil {
		answer.Partial(message.TooLargeToRank.With())
		answer.Note(message.Shortlisted.With(wordList(list.Words, message.OneOf), list.Ranked))
	}
	if len(found.Places) == 0 {
		explainNoPlaces(env, answer, req)
		return answer, nil
	}
	if len(found.Absent) > 0 {
		answer.Note(message.NoFileHas.With(wordList(found.Absent, message.AnyOf)))
	}
	answer.Body = &mode.Ranking{Places: found.Places, PageSize: PageSize}
	return answer, nil
}

// wordList quotes some words, inside a message of this code if there are several.
func wordList(words []string, several message.Code) message.Message {
	terms := make([]message.Term, len(words))
	for i, word := range words {
		terms[i] = message.Term(word)
	}
	if len(terms) == 1 {
		return message.Of(terms[0])
	}
	return several.With(message.ListOf(terms))
}

func explainNoPlaces(env *mode.Env, answer *mode.Answer, req Request) {
	answer.Advise(message.TryOtherWords.With(answer.Seen.Scanned))
	switch {
	case req.Narrows() || req.Changes != nil:
		answer.Suggest(message.RankWholeTree.With(), env.Again(func(a *request.Args) {
			mode.Widen(a)
			a.Changes = nil
		}))
	case answer.Seen.Skipped[search.Ignored] > 0:
		answer.Suggest(message.RankIgnored.With(), env.Again(func(a *request.Args) { a.Ignored = true }))
	}
}
