package literal

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Cover returns at most limit strings of which a text that meets n holds at least
// one, for another program to look for. It returns nil if there are none. Of several
// covers it prefers the one whose shortest string is longest.
//
// A piece of a literal is needed as much as the whole, so each is cut where such a
// program could miss it: at a line break, a NUL and U+FFFD, which a decoder may have
// made out of anything. With asciiOnly, it is also cut at whatever is not ASCII.
func (n Need) Cover(limit int, asciiOnly bool) (best []string) {
	consider := func(cover []string) {
		if len(cover) <= limit && shortestOf(cover) > shortestOf(best) {
			best = cover
		}
	}
	isCut := func(r rune) bool {
		return r == '\n' || r == '\r' || r == 0 || r == utf8.RuneError || asciiOnly && r >= utf8.RuneSelf
	}
	for piece := range strings.FieldsFuncSeq(n.Literal, isCut) {
		consider([]string{piece})
	}
	for _, part := range n.All {
		consider(part.Cover(limit, asciiOnly))
	}
	var either []string
	for _, choice := range n.Any {
		cover := choice.Cover(limit, asciiOnly)
		if cover == nil {
			return nil
		}
		either = append(either, cover...)
	}
	slices.Sort(either)
	consider(slices.Compact(either))
	return best
}

// shortestOf returns the length of the shortest of some strings, or 0 if there are none.
func shortestOf(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}
