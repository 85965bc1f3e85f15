package query

import (
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// everyLine returns the pattern that each line matches.
func everyLine() *match.Pattern {
	pattern, err := match.Compile([]string{"^"}, match.Options{})
	if err != nil {
		panic(err) // the pattern is fixed
	}
	return pattern
}

// searchInverted finds the lines that do not match. It asks the tree for every
// line, so that a tree of changed lines still gives only those.
func (r *run) searchInverted(tree search.Engine, q search.Query) (err error) {
	q.Pattern, q.FirstLine = everyLine(), false
	matchers := sync.Pool{New: func() any { return r.pattern.NewMatcher(r.ctx) }}
	q.Large.EveryPiece = false
	var uncertain search.Coverage
	var latest string // the latest large file that had a line
	r.outcome.Seen, err = tree.Search(r.ctx, q, func(hit *search.Hit) error {
		matcher := matchers.Get().(*match.Matcher)
		defer matchers.Put(matcher)
		matching, err := matcher.AppendLines(nil, hit.Text, -1)
		if err != nil {
			return err
		}
		hit.Lines = slices.DeleteFunc(hit.Lines, func(line match.Span) bool {
			for len(matching) > 0 && matching[0].Start < line.Start {
				matching = matching[1:]
			}
			return len(matching) > 0 && matching[0] == line
		})
		if len(hit.Lines) == 0 {
			return nil
		}
		if hit.Part != nil && hit.Part.Piece {
			uncertain.Gap(message.LineTooLongToRuleOut.Errorf(
				"%s has a line that is too long to rule out a match in", display.Path(hit.Path)))
			return nil
		}
		if hit.Part != nil {
			hit.SameFile = latest == hit.Path
			latest = hit.Path
		}
		return r.sink(hit, nil)
	})
	r.outcome.Seen.Revisit(&uncertain)
	return err
}
