// Package find answers the mode find: the places that best fit a description
// or a whole task.
// Its answer is a ranking, and never claims to be a full list.
package find

import (
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// A Request is a description in plain words, or a whole task.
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

func run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	if req.Pattern == "" {
		return nil, message.FindNeedsPattern.Err()
	}
	ranked, err := Rank(ctx, env, "find", req)
	if err != nil {
		return nil, err
	}
	if len(ranked.Places) > 0 {
		ranked.Answer.Body = &mode.Ranking{Files: ranked.Files, Places: ranked.Places, PageSize: pageSize(ranked.Ranking)}
	}
	return ranked.Answer, nil
}

// pageSize returns how many places make a page without a limit: the leaders, and
// then enough for each of as many files to have one.
func pageSize(r *rank.Ranking) int {
	size := rank.Leaders
	for _, file := range r.Files[:min(len(r.Files), rank.Leaders)] {
		size = max(size, 1+slices.IndexFunc(r.Places, func(p rank.Place) bool { return p.Path == file }))
	}
	return size
}

// A Ranked is a ranking, its scope, and an answer with no body that says what there is to say of it.
type Ranked struct {
	*rank.Ranking
	Scope  search.Scope
	Answer *mode.Answer
}

// Rank ranks the places for a request of the named mode.
func Rank(ctx context.Context, env *mode.Env, modeName string, req Request) (*Ranked, error) {
	if req.IgnoreCase != nil && !*req.IgnoreCase {
		return nil, env.Refuse(message.TheMode.With(modeName), "ignoreCase")
	}
	if len(req.Pattern) > task.MaxBytes {
		return nil, message.TaskTooLong.Err(len(req.Pattern), task.MaxBytes)
	}
	scope, err := env.Scope(req.Scope)
	if err != nil {
		return nil, err
	}
	found, err := env.Ranker.Find(ctx, env.Tree, rank.Request{
		Scope: scope, Encoding: env.Files.Encoding, Text: req.Pattern, Want: max(req.Limit, rank.Leaders),
		Git: env.Files.Root.Source, Revision: revisionOf(env.Files),
	})
	if errors.Is(err, task.ErrNoWords) {
		literally := env.Again(func(a *request.Args) { a.Mode, a.Literal = "", true })
		return nil, message.FindLiterally.Err(err, literally)
	}
	if err != nil {
		return nil, err
	}
	answer := &mode.Answer{TotalMatches: max(found.Candidates, len(found.Places)), TotalFiles: found.Candidates, Seen: found.Seen}
	if found.Shortlist != nil {
		answer.Partial(message.TooLargeToRank.With())
		answer.Note(message.Shortlisted.With(wordList(found.Shortlist.Words, message.OneOf), found.Shortlist.Ranked))
	}
	if len(found.Places) == 0 {
		explainNoPlaces(env, answer, scope)
	} else if len(found.Absent) > 0 {
		answer.Note(message.NoFileHas.With(wordList(found.Absent, message.AnyOf)))
	}
	return &Ranked{found, scope, answer}, nil
}

// revisionOf returns the commit whose history leads up to some files, or "" for HEAD.
func revisionOf(files mode.Files) string {
	if files.Snapshot != nil {
		return files.Snapshot.Commit
	}
	if files.Changes == nil {
		return ""
	}
	compared := files.Changes.Comparison()
	if compared.Old {
		return compared.Base
	}
	return compared.Target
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

func explainNoPlaces(env *mode.Env, answer *mode.Answer, scope search.Scope) {
	answer.Advise(message.TryOtherWords.With(answer.Seen.Scanned))
	switch {
	case scope.Narrows() || env.Files.Changes != nil:
		answer.Hints = append(answer.Hints, env.Repeat(message.RankWholeTree.With(), func(a *request.Args) {
			mode.Widen(a)
			a.Changes = nil
		}))
	case answer.Seen.Skipped[search.Ignored] > 0:
		hint := env.Repeat(message.RankIgnored.With(), func(a *request.Args) { a.Ignored = true })
		answer.Hints = append(answer.Hints, hint)
	}
}
