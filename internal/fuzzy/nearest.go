// Package fuzzy finds the name that was meant: the best paths for a loose
// file-name query, and the nearest known name to a mistyped one.
//
// A [Query] is made of terms, its words and path fragments. A term matches a part
// of a path exactly, as a substring, as an abbreviation (usvc for user_service) or
// with a typo. Case and the separators between words never count.
//
// A score depends on the query and the path alone, never on the other paths.
package fuzzy

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Nearest returns the candidate that name is most likely a typo for, or false
// when none is close. Letter case and the separators between words (ignore_case,
// ignoreCase) are free; a name may be one edit away, or two from 6 characters
// and three from 12. The order of candidates does not matter.
func Nearest(name string, candidates []string) (string, bool) {
	want := letters(name)
	if len(want) == 0 {
		return "", false
	}
	var best string
	var bestRank []int
	for _, candidate := range candidates {
		have := letters(candidate)
		limit := allowedEdits(len(want), len(have))
		edits := distance(want, have, limit)
		if edits > limit {
			continue
		}
		// Among equals, swapped letters are likelier than wrong ones, and
		// then the spelling as typed decides.
		rank := []int{edits, unshared(want, have), distance([]rune(name), []rune(candidate), len(name))}
		order := slices.Compare(rank, bestRank)
		if bestRank == nil || order < 0 || order == 0 && candidate < best {
			best, bestRank = candidate, rank
		}
	}
	return best, bestRank != nil
}

// letters returns name in lower case and composed form, without word separators.
func letters(name string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(norm.NFC.String(name))), func(r rune) bool {
		return r == '_' || r == '-' || r == ' '
	})
}

// allowedEdits says how far apart names of two lengths may be.
func allowedEdits(a, b int) int {
	shorter := min(a, b)
	switch {
	case max(a, b) < 3:
		return 0
	case shorter < 6:
		return 1
	case shorter < 12:
		return 2
	}
	return 3
}

// unshared counts the characters that only one of a and b has.
func unshared(a, b []rune) int {
	rest := slices.Clone(b)
	count := 0
	for _, r := range a {
		i := slices.Index(rest, r)
		if i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		} else {
			count++
		}
	}
	return count + len(rest)
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b. Any result above limit means only "too far".
func distance(a, b []rune, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, above, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range above {
		above[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			diagonal := above[j]
			if a[i] != b[j] {
				diagonal++
			}
			row[j+1] = min(diagonal, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if slices.Min(row) > limit {
			return limit + 1
		}
		older, above, row = above, row, older
	}
	return above[len(b)]
}
