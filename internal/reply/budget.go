package reply

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
)

// MaxLines is the most lines in a reply: some clients cut the middle out of more.
const MaxLines = 200

// A Style is the rules that one call's reply follows.
type Style struct {
	Budget int // bytes of text
	// Lines, unless 0, is a lower limit than MaxLines.
	Lines int
	// Workspace, unless empty, is named in the reply and in each call that it offers.
	Workspace string
	// Quotes reads what is quoted from files. Without it, that is withheld.
	Quotes *quote.Reader
	// Shell, unless nil, spells a call as a command, for a reader who has only a
	// shell. It returns "" for a call that no command can make.
	Shell func(call json.RawMessage) string
	// Relocate, unless nil, gives a path from the root as it is from where the reader is.
	Relocate func(path string) string

	withholds bool // the words are for the log
}

func (s Style) lines() int { return cmp.Or(s.Lines, MaxLines) }

// Fits reports whether r's text is within the budget.
func (s Style) Fits(r *Result) bool {
	text, _ := s.render(r)
	return s.holds(text)
}

func (s Style) holds(text string) bool {
	return len(text) <= s.Budget && strings.Count(text, "\n") < s.lines()
}

// Fit returns the largest page that fits, of up to n rows. page must build the
// whole result for a number of rows, with its way to go on, and be cheap. A page
// has at least one row, so that paging always ends.
func (s Style) Fit(n int, page func(rows int) *Result) *Result {
	n = min(n, MaxLines)
	whole := page(n)
	if s.Fits(whole) {
		return whole
	}
	rows := sort.Search(n, func(rows int) bool { return rows > 0 && !s.Fits(page(rows)) }) - 1
	r := page(max(rows, min(n, 1)))
	for !s.Fits(r) && s.shed(r) {
		continue
	}
	return r
}

// shed drops the least important thing that r holds, if there is any.
func (s Style) shed(r *Result) bool {
	if len(r.Matches) > 0 {
		r.Matches = slices.Clone(r.Matches)
		m := &r.Matches[len(r.Matches)-1]
		switch {
		case len(m.Before) > len(m.After):
			m.Before, m.Trimmed = m.Before[1:], true
			return true
		case dropLast(&m.After):
			m.Trimmed = true
			return true
		case m.Sample:
			return dropLast(&r.Matches)
		}
	}
	if dropLast(&r.Directories) || dropLast(&r.Hints) || dropLast(&r.Roles) {
		return true
	}
	if dropLast(&r.Notes) {
		return dropLast(&r.NoteCodes)
	}
	if len(r.Terms) > 0 && !hasCode(r.ReasonCodes, message.TermsCut) {
		s.Partial(r, message.TermsCut.With())
	}
	return dropLast(&r.Terms)
}

func dropLast[T any](list *[]T) bool {
	n := len(*list)
	*list = slices.Clip((*list)[:max(n-1, 0)])
	return n > 0
}

// Text renders r. Whatever r holds, the text is within the budget: as a last
// resort the longest lines are cut, but not the one that says how to go on.
// It also says which of the lines are in sigrep's own words.
func (s Style) Text(r *Result) (string, []OwnLine) {
	text, own := s.render(r)
	if s.holds(text) {
		return text, own
	}
	lines := strings.Split(text, "\n")
	lastLine := len(lines) - 1
	last := display.Shorten(lines[len(lines)-1], s.Budget/2)
	lines = lines[:min(len(lines)-1, s.lines()-1, s.Budget/32)]
	own = slices.DeleteFunc(own, func(o OwnLine) bool { return o.Line >= len(lines) && o.Line != lastLine })
	for i := range own {
		own[i].Line = min(own[i].Line, len(lines))
	}
	cut := func(width int) string {
		var out strings.Builder
		for _, line := range lines {
			out.WriteString(display.Shorten(line, width) + "\n")
		}
		return out.String() + last
	}
	return cut(sort.Search(s.Budget, func(width int) bool { return len(cut(width)) > s.Budget }) - 1), own
}
