package history

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/search"
)

// A Pattern is what a commit must add or remove. A match that only moves within
// its file is neither, but one whose text changes is both.
type Pattern struct {
	*match.Pattern
	// Text is the pattern if it is plain text, with no condition on what lies around it.
	Text string
}

// propose makes git pass over the commits that cannot add or remove a match.
func (p *Pattern) propose(q *git.LogQuery) {

	// Git folds only ASCII letters, and knows nothing of CRLF.
	if p.Text != "" && (ascii.Only(p.Text) || !p.IgnoresCase()) && !strings.ContainsAny(p.Text, "\x00\n") {
		q.Counting = p.Text
		q.IgnoreCase = p.IgnoresCase()
		return
	}
	// A match of several lines can change on a line that holds none of its literals.
	if p.Multiline() {
		return
	}
	literals := p.Requires().Cover(maxLiterals, false)
	for i, literal := range literals {
		literals[i] = quoteExtended(literal)
	}
	q.Touching = strings.Join(literals, "|")
	q.IgnoreCase = true
}

// maxLiterals keeps git's regex quick.
const maxLiterals = 64

// quoteExtended writes text as a POSIX extended regex, in which an escaped
// closing bracket or brace has no defined meaning.
func quoteExtended(text string) string {
	return strings.NewReplacer(`\\`, `\\`, `\]`, `]`, `\}`, `}`).Replace(regexp.QuoteMeta(text))
}

// mark fills in the lines on which matches came and went, and reports whether there are any.
func (p *Pattern) mark(ctx context.Context, c *Change) (bool, error) {
	matcher := p.NewMatcher(ctx)
	before, err := p.matchesIn(matcher, c.Old, c.Part.Old)
	if err != nil {
		return false, err
	}
	after, err := p.matchesIn(matcher, c.New, c.Part.New)
	if err != nil {
		return false, err
	}
	reversed := make([]changes.Edit, len(c.Edits))
	for i, e := range c.Edits {
		reversed[i] = changes.Edit{Old: e.New, New: e.Old}
	}
	c.Came = surplus(after, before, c.Edits)
	c.Went = surplus(before, after, reversed)
	if len(c.Came)+len(c.Went) == 0 {
		return false, nil
	}
	// A match that went from one place as more came to another is half of the story.
	c.Came = withEdited(c.Came, after, c.Edits)
	c.Went = withEdited(c.Went, before, reversed)
	return true, nil
}

// withEdited adds to some lines those of the matches that lie in the new side of an edit.
func withEdited(lines []int, matches map[string][]int, edits []changes.Edit) []int {
	for _, found := range matches {
		for _, e := range edits {
			lines = append(lines, within(found, e.New)...)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// matchesIn returns the line of each match in a part of a text, by the text that matched.
func (p *Pattern) matchesIn(matcher *match.Matcher, text []byte, part changes.Range) (map[string][]int, error) {
	text = patch.Slice(text, part)
	lines, err := matcher.AppendLines(nil, text, -1)
	if err != nil {
		return nil, err
	}
	occurrences, err := matcher.Occurrences(text, lines, -1)
	matches := map[string][]int{}
	counter := search.LineCounter{Text: text}
	for _, span := range slices.Concat(occurrences...) {
		matched := text[span.Start:span.End]
		if p.IgnoresCase() {
			matched = bytes.ToLower(matched)
		}
		matches[string(matched)] = append(matches[string(matched)], counter.Number(span.Start)+part.First-1)
	}
	return matches, err
}

// surplus returns the lines of the matches whose text is more frequent here than
// there, in the edits that made it so. The edits lead from there to here.
func surplus(here, there map[string][]int, edits []changes.Edit) []int {
	var lines []int
	for text, found := range here {
		if len(found) <= len(there[text]) {
			continue
		}
		known := len(lines)
		for _, e := range edits {
			gained := within(found, e.New)
			if len(gained) > len(within(there[text], e.Old)) {
				lines = append(lines, gained...)
			}
		}
		if len(lines) == known { // A match can come to be by an edit to another of its lines.
			lines = append(lines, found...)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// within returns those of some ascending lines that are in a range.
func within(lines []int, r changes.Range) []int {
	first, _ := slices.BinarySearch(lines, r.First)
	end, _ := slices.BinarySearch(lines, r.Last+1)
	return lines[first:end]
}
