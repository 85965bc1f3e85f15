package text

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// explainNothing adds to an empty answer what could explain it, each with the
// call that would show it.
func (s searcher) explainNothing(ctx context.Context, answer *mode.Answer, plan *query.Plan, found *query.Outcome) {
	env, req := s.env, s.req
	if len(found.Roles) > 0 {
		label := message.OnlyOtherRoles
		if len(found.Syntax.NoGrammar)+len(found.Syntax.Broken) > 0 {
			label = message.RolesNotKnown
		}
		answer.Suggest(label.With(), env.Again(func(a *request.Args) { a.Roles = nil }))
		return
	}
	if req.AllOf != nil {
		found.Terms = nil // zeros would say that no term occurs
		s.explainAllOf(ctx, answer, plan)
	}
	if env.Files.Changes != nil {
		s.explainChanges(ctx, answer, plan)
	}
	for lead := range s.leads(ctx, plan, &found.Seen) {
		s.offer(answer, lead)
	}
	s.explainFileName(ctx, answer)
	if req.Encoding == "" {
		s.explainEncoding(ctx, answer, req.Pattern+strings.Join(plan.Terms, ""))
	}
	if strings.Contains(req.Pattern, `\r`) && !req.Multiline && !req.Literal {
		answer.Suggest(message.MatchCRLF.With(), env.Again(func(a *request.Args) { a.Multiline = true }))
	}
	if isDescription(req.Pattern) {
		answer.Suggest(message.RankByWords.With(), env.Again(func(a *request.Args) {
			a.Literal, a.Word, a.Multiline = false, false, false
			a.IgnoreCase, a.Roles = nil, nil
			a.Context, a.Before, a.After = nil, nil, nil
			a.Mode = "find"
		}))
	}
	if ctx.Err() != nil {
		answer.Note(message.NoTimeForLeads.With())
	}
	if len(answer.Hints) == 0 {
		answer.Advise(s.lastAdvice(&found.Seen))
	}
}

func (s searcher) offer(answer *mode.Answer, l lead) {
	switch l.kind {
	case noFileSelected:
		answer.Note(message.GlobSelectsNothing.With(message.Term(strings.Join(s.req.Glob, ", "))))
	case outsideScope:
		answer.Suggest(l.message, s.env.Again(mode.Widen))
	case inIgnored:
		answer.Suggest(l.message, s.env.Again(func(a *request.Args) { a.Ignored = true }))
	case inBinary:
		answer.Suggest(l.message, s.env.OnlyIn(l.path))
	case inModules:
		answer.Suggest(l.message, s.env.Again(func(a *request.Args) {
			a.Path, a.Paths = display.Path(modulesOf(l.path)).Input(), nil
		}))
	}
}

// lastAdvice is what to say when no look found anything.
func (s searcher) lastAdvice(seen *search.Coverage) message.Message {
	searched := message.Files.With(seen.Scanned)
	if s.env.Files.Root.Source == nil {
		searched = message.TheIndex.With() // only the files that it proposed are counted
	}
	advice := message.TryAnotherPattern.With(searched)
	excluded := slices.DeleteFunc(slices.Clone(s.env.Settings.ExcludeDirs), func(dir string) bool {
		return strings.HasPrefix(dir, "!")
	})
	if len(excluded) == 0 || seen.Skipped[search.Ignored] == 0 {
		return advice
	}
	return message.TryExcludedDirectory.With(advice, message.ListOf(excluded))
}

// isDescription reports whether a pattern is several words, and not a regex.
func isDescription(pattern string) bool {
	words := slices.DeleteFunc(strings.Fields(pattern), func(w string) bool { return !strings.ContainsFunc(w, unicode.IsLetter) })
	// Chinese and Japanese put no spaces between words.
	isUnspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana) }
	unspaced := utf8.RuneCountInString(pattern) > 3 && strings.ContainsFunc(pattern, isUnspaced)
	return (len(words) > 1 || unspaced) && !strings.ContainsAny(pattern, `\|[*+^$`)
}

// explainAllOf counts the terms apart, which shows the one that is missing.
func (s searcher) explainAllOf(ctx context.Context, answer *mode.Answer, plan *query.Plan) {
	tree, looser := s.env.Files.Tree, *plan
	looser.InFunction = false
	if plan.InFunction {
		found := s.glance(ctx, tree, &looser, s.query)
		if found != nil {
			answer.Suggest(message.TermsMeetInFiles.With(len(found.Files)), s.env.Again(func(a *request.Args) { a.Within = "" }))
			return
		}
	}
	looser.All = false
	found := s.glance(ctx, tree, &looser, s.query)
	if found == nil {
		return
	}
	var counts []message.Message
	for _, term := range found.Terms {
		counts = append(counts, message.TermInFiles.With(message.Term(term.Name), term.Files))
	}
	answer.Suggest(message.TermsApart.With(message.Join(message.Commas, counts...)), s.env.Again(func(a *request.Args) {
		a.AnyOf, a.AllOf, a.Within = a.AllOf, nil, ""
	}))
}

func (s searcher) explainChanges(ctx context.Context, answer *mode.Answer, plan *query.Plan) {
	files := s.env.Files
	if len(files.Changes.Set.Files) == 0 {
		answer.Note(message.NothingChanged.With())
	}
	found := s.glance(ctx, files.Changes.OtherSide(), plan, s.query)
	if found != nil {
		answer.Suggest(message.OnOtherSide.With(countOf(found)), s.env.OtherSide())
	}
	found = s.glance(ctx, files.Root.Tree, plan, s.query)
	if found != nil {
		answer.Suggest(message.WithoutChanges.With(countOf(found)), s.env.Again(func(a *request.Args) { a.Changes = nil }))
	}
}

// explainFileName looks for files whose name is what was searched for.
func (s searcher) explainFileName(ctx context.Context, answer *mode.Answer) {
	name := strings.ReplaceAll(s.req.Pattern, `\.`, ".")
	if name == "" || strings.ContainsAny(name, `\^$+?()[]{}|,!`) || strings.Contains(name, ".*") {
		return
	}
	paths := mode.ListPaths(ctx, s.env.Files.Tree, search.Scope{Globs: []string{"**/" + name + "{,.*}"}})
	if len(paths) > 0 {
		call := s.env.Fresh(request.Args{Pattern: name, Mode: "files"})
		answer.Suggest(message.NameOfFiles.With(len(paths), display.Path(paths[0])), call)
	}
}

// explainEncoding counts the files in which a word outside ASCII could not have
// been found, and reports whether there are any. It guesses no encoding.
func (s searcher) explainEncoding(ctx context.Context, answer *mode.Answer, wanted string) bool {
	isIndex := s.env.Files.Root.Source == nil // it would send every file
	if isIndex || display.IsPlain(wanted) {
		return false
	}
	legacy := query.NotUTF8(ctx, s.env.Files.Tree, s.query.Scope)
	if len(legacy) > 0 {
		answer.Advise(message.FilesNotUTF8.With(len(legacy), display.Path(legacy[0])))
	}
	return len(legacy) > 0
}
