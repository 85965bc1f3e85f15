package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// maxLiterals keeps grep's command line short.
const maxLiterals = 1000

// literalsOf returns strings of which, ignoring ASCII case, every file with a
// match holds at least one in its bytes, unless it is marked as UTF-16. It
// returns nil if there are none.
func literalsOf(q *search.Query) []string {
	// A piece of a required string is required too. grep cannot be given a line
	// break or a NUL, and a decoder may have made U+FFFD out of anything.
	splits := func(r rune) bool { return r == '\n' || r == '\r' || r == 0 || r == utf8.RuneError }
	name := q.Encoding.Name()
	switch {
	case strings.HasPrefix(name, "utf-16") || name == "iso-2022-jp":
		return nil
	case name != "":
		// Every other encoding spells ASCII as it is.
		inUTF8 := splits
		splits = func(r rune) bool { return inUTF8(r) || r >= utf8.RuneSelf }
	}
	return cover(match.Need{All: []match.Need{q.Pattern.Requires(), q.Need}}, splits)
}

// cover returns strings of which a text that meets need holds at least one.
func cover(need match.Need, splits func(rune) bool) (best []string) {
	consider := func(literals []string) {
		if literals != nil && len(literals) <= maxLiterals && (best == nil || shortest(literals) > shortest(best)) {
			best = literals
		}
	}
	for piece := range strings.FieldsFuncSeq(need.Literal, splits) {
		consider([]string{piece})
	}
	for _, part := range need.All {
		consider(cover(part, splits))
	}
	var either []string
	for _, choice := range need.Any {
		literals := cover(choice, splits)
		if literals == nil {
			return nil
		}
		either = append(either, literals...)
	}
	slices.Sort(either)
	consider(slices.Compact(either))
	return best
}

func shortest(literals []string) int {
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}
