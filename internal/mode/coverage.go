package mode

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
)

// Finish completes the outcome of a mode with all that the call did not see.
// Every answer passes through here, and so does every "not found".
func (e *Env) Finish(answer *Answer, err error) (*Answer, error) {
	if err != nil {
		return nil, e.qualify(err)
	}
	disclosed, err := e.account(answer.Seen)
	if err != nil {
		return nil, err
	}
	DiscloseSyntax(disclosed, answer.Syntax)
	disclosed.Note(e.Files.Root.Note)
	for _, reason := range answer.Reasons {
		disclosed.Partial(reason)
	}
	for _, note := range answer.Notes {
		disclosed.Note(note)
	}
	answer.Seen, answer.Reasons, answer.Notes = disclosed.Seen, disclosed.Reasons, disclosed.Notes
	if answer.Scope.IsZero() {
		answer.Scope = e.Files.Describe()
	}
	if answer.isEmpty() {
		e.explainPlace(answer)
	}
	return answer, nil
}

// account joins a mode's own account of its search with the ledger's.
func (e *Env) account(seen search.Coverage) (*Answer, error) {
	var all []relate.Gaps
	for _, explorer := range e.ledger.explorers {
		gaps, err := explorer.Gaps()
		if err != nil {
			return nil, err
		}
		if seen.Engine == "" {
			seen = gaps.Coverage
		}
		seen.Revisit(&gaps.Coverage)
		all = append(all, gaps)
	}
	seen.Revisit(&e.ledger.seen)
	disclosed := Disclose(seen, e.Settings)
	for _, gaps := range all {
		discloseGaps(disclosed, gaps)
	}
	return disclosed, nil
}

// A NotFound is an error that says that something is not there. Since that is a
// claim about the files, what was not seen is added to it.
type NotFound struct{ error }

// Unwrap returns the error that says what is not there.
func (e NotFound) Unwrap() error { return e.error }

// NothingFound marks an error as a [NotFound].
func NothingFound(err error) error { return NotFound{err} }

func (e *Env) qualify(err error) error {
	missing, ok := errors.AsType[NotFound](err)
	if !ok {
		return err
	}
	disclosed, err := e.account(search.Coverage{})
	switch {
	case err != nil:
		return err
	case disclosed.Seen.Complete():
		return missing.error
	}
	unseen := Disclose(disclosed.Seen, e.Settings)
	return message.Unseen.Err(missing.error, message.Join(message.Semicolons, slices.Concat(unseen.Reasons, unseen.Notes)...))
}

// Disclose returns an answer that holds only what a search did not see.
func Disclose(seen search.Coverage, settings *config.Settings) *Answer {
	a := &Answer{Seen: seen}
	if seen.TimedOut {
		a.Partial(message.StoppedAtDeadline.With(settings.Timeout.String(), seen.Scanned))
	}
	gaps := seen.Gaps()
	if len(gaps) > 0 {
		a.Partial(message.Unavailable.With(message.ListOf(gaps)))
	}
	var named []message.Message
	for cause := range search.NumCauses {
		reason := reasonFor(cause, &seen, settings)
		if seen.Skipped[cause] > 0 && !reason.IsZero() {
			a.Partial(reason)
			named = append(named, message.Missed.With(cause.String(), listMisses(seen.Missed[cause], seen.Skipped[cause])))
		}
	}
	a.Note(message.Join(message.Semicolons, named...))
	links := seen.Missed[search.Symlink]
	if len(links) > 0 {
		a.Note(message.LinksPassed.With(listMisses(links, len(links))))
	}
	for _, note := range seen.Notes {
		a.Note(note)
	}
	if len(seen.Revisions) > 0 {
		a.Note(message.FromIndex.With(message.ListOf(seen.Revisions)))
	}
	return a
}

// reasonFor returns why the skips of one cause make an answer partial, if they do.
func reasonFor(cause search.Cause, seen *search.Coverage, settings *config.Settings) message.Message {
	n := seen.Skipped[cause]
	switch cause {
	case search.TooLarge:
		return message.TooLarge.With(n, config.FormatSize(cmp.Or(seen.SizeLimit, settings.MaxFileSize)))
	case search.Unreadable:
		return message.Unreadable.With(n)
	case search.TooDeep:
		return message.TooDeep.With(n, settings.MaxDepth)
	case search.TooSlow:
		return message.TooSlow.With(n)
	case search.Absent:
		return message.Absent.With(n)
	case search.NotParsed:
		return message.ParseFailed.With(n)
	}
	return message.Message{}
}

func listMisses(missed []search.Miss, total int) message.List {
	list := message.List{Total: total}
	for _, miss := range missed {
		var item any = display.Path(miss.Path)
		if miss.Why != "" {
			item = message.Aside.With(item, miss.Why)
		}
		list.Items = append(list.Items, item)
	}
	return list
}

// DiscloseSyntax says which files with matches could not be told by their syntax.
func DiscloseSyntax(a *Answer, gaps query.SyntaxGaps) {
	if len(gaps.OverLimit) > 0 {
		a.Partial(message.MatchesOverParseLimit.With(len(gaps.OverLimit)))
		a.Note(message.RaiseParseLimitFor.With(message.Paths(gaps.OverLimit)))
	}
	if len(gaps.NoGrammar) > 0 {
		a.Partial(message.MatchesUnsupported.With(len(gaps.NoGrammar)))
		a.Note(message.RolesUnknownIn.With(message.Paths(gaps.NoGrammar)))
	}
	if len(gaps.Broken) > 0 {
		a.Partial(message.MatchesInSyntaxErrors.With(len(gaps.Broken)))
		a.Note(message.RolesUnsureIn.With(message.Paths(gaps.Broken)))
	}
	if gaps.ByLexer > 0 {
		a.Note(message.RolesByLexer.With(gaps.ByLexer))
	}
	discloseShape(a, gaps.Shape)
	if len(gaps.Flawed) > 0 {
		a.Note(message.SyntaxErrorsElsewhere.With(message.Paths(gaps.Flawed)))
	}
}

// discloseShape says which files could not be searched for a shape.
func discloseShape(a *Answer, gaps query.ShapeGaps) {
	if len(gaps.NoGrammar) > 0 {
		a.Partial(message.Unsupported.With(len(gaps.NoGrammar)))
		a.Note(message.ShapeNeedsGrammar.With(message.Paths(gaps.NoGrammar)))
	}
	if len(gaps.Broken) > 0 {
		a.Partial(message.SyntaxErrorsIn.With(len(gaps.Broken)))
		a.Note(message.ShapeMayHideIn.With(message.Paths(gaps.Broken)))
	}
	if len(gaps.Foreign) > 0 {
		a.Note(message.ShapeIsForeign.With(message.Paths(gaps.Foreign)))
	}
}

// discloseGaps says which files an explorer could not understand.
func discloseGaps(a *Answer, gaps relate.Gaps) {
	if gaps.Unparsed > 0 {
		reason := message.OverParseLimit.With(gaps.Unparsed)
		if gaps.TimedOut {
			reason = message.ParseFailed.With(gaps.Unparsed)
		}
		a.Partial(reason)
		a.Note(message.NearestParsedFirst.With())
	}
	if gaps.Stopped {
		a.Partial(message.TooManySearches.With())
	}
	if len(gaps.Unsupported) > 0 {
		a.Partial(message.Unsupported.With(len(gaps.Unsupported)))
		a.Note(message.LinksUnknownIn.With(message.Paths(gaps.Unsupported)))
	}
	var broken []message.Message
	for _, path := range slices.Sorted(maps.Keys(gaps.Broken)) {
		broken = append(broken, message.AtLine.With(display.Path(path), gaps.Broken[path]))
	}
	if len(broken) > 0 {
		a.Partial(message.SyntaxErrorsIn.With(len(broken)))
		a.Note(message.NearSyntaxErrors.With(message.ListOf(broken)))
	}
}
