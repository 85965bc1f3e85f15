package page

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/query"
)

const (
	// leadingDefinitions is the most definitions that lead a summary.
	leadingDefinitions = 5
	// mostCandidates is the most lines that are checked for being one.
	mostCandidates = 12
)

// A candidate is a stored match that looks like a definition.
type candidate struct {
	file  *query.File
	index int // into its matches
	// The likeliest come first: in the product's own code, with the best odds.
	aside bool
	odds  query.Odds
}

// definitions returns the matches that define the name that was searched for,
// the likeliest first. Their look chooses which files to parse, and the parser
// decides. more says that some likely ones are not among them.
func (l *matchListing) definitions(b *builder) (found *matchRows, more bool, err error) {
	name, isName := l.Plan.Name()
	if !isName || l.Plan.Roles != 0 {
		return newMatchRows(b, l.Plan), false, nil
	}
	candidates := l.candidates(name)
	// Lines like calls are many, and seldom definitions.
	likely := slices.DeleteFunc(slices.Clone(candidates), candidate.isLikeCall)
	found, more, err = l.confirm(b, name, likely)
	if err != nil || len(found.rows) > 0 {
		return found, more, err
	}
	return l.confirm(b, name, slices.DeleteFunc(candidates, func(c candidate) bool { return !c.isLikeCall() }))
}

func (c candidate) isLikeCall() bool { return c.odds == query.LikeCall }

// confirm is definitions for some candidates, of which it parses the first few.
func (l *matchListing) confirm(b *builder, name string, candidates []candidate) (found *matchRows, more bool, err error) {
	found = newMatchRows(b, l.Plan)
	checked := candidates[:min(len(candidates), mostCandidates)]
	// A file's rows must stand together.
	for i, c := range checked {
		if slices.IndexFunc(checked, func(other candidate) bool { return other.file == c.file }) != i {
			continue
		}
		for _, same := range checked[i:] {
			if same.file == c.file {
				found.add(same.file, same.index)
			}
		}
	}
	for _, rows := range byFile(found.rows) {
		slices.SortFunc(rows, func(x, y matchRow) int { return x.shown.Index - y.shown.Index })
	}
	found.quote()
	if err := found.load(true); err != nil {
		return nil, false, err
	}
	more = len(found.unnamed) > 0
	clear(found.unnamed)
	found.rows = slices.DeleteFunc(found.rows, func(row matchRow) bool {
		return !row.shown.Defines || !strings.EqualFold(row.symbol.Name, name)
	})
	isLikelyLeft := len(checked) < len(candidates) && candidates[len(checked)].odds == query.AfterKeyword
	more = more || len(found.rows) > leadingDefinitions || isLikelyLeft
	found.rows = found.rows[:min(len(found.rows), leadingDefinitions)]
	for i := range found.rows {
		found.rows[i].shown.Sample = true
	}
	return found, more && len(found.rows) > 0, nil
}

func (l *matchListing) candidates(name string) (candidates []candidate) {
	for _, f := range l.Files {
		first := len(candidates)
		for i := range f.Matches {
			odds := f.Matches[i].DefinitionOdds(name)
			if odds != query.NoOdds {
				candidates = append(candidates, candidate{file: f, index: i, odds: odds})
			}
		}
		if len(candidates) == first {
			continue
		}
		if !lang.IsSource(f.Path) {
			candidates = candidates[:first]
		}
		aside := lang.PurposeOf(f.Path) != 0
		for i := first; i < len(candidates); i++ {
			candidates[i].aside = aside
		}
	}
	rank := func(c candidate) int {
		if c.aside {
			return 2*int(c.odds) - 3
		}
		return 2 * int(c.odds)
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return rank(y) - rank(x) })
	return candidates
}
