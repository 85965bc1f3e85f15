package reply

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/search"
)

// Limits are the settings that a reply names when a search runs into them.
type Limits struct {
	FileSize string
	Depth    int
	Timeout  time.Duration
}

// Disclose adds to r what a search did not see.
func (s Style) Disclose(r *Result, seen *search.Coverage, limits Limits) {
	if seen.TimedOut {
		r.TimedOut = true
		r.Partial("stopped at the %v deadline after %s", limits.Timeout, display.Plural(seen.Scanned, "file"))
	}
	if gaps := seen.Gaps(); len(gaps) > 0 {
		r.Partial("%s", display.Escape(s.Names(gaps, len(gaps))))
	}
	var named []string
	for cause := range search.NumCauses {
		n := seen.Skipped[cause]
		if n == 0 || cause == search.Unavailable {
			continue
		}
		r.Skipped[cause.String()] += n
		var what string
		switch cause {
		case search.TooLarge:
			what = fmt.Sprintf("%s over the %s limit", display.Plural(n, "file"), limits.FileSize)
		case search.Unreadable:
			what = display.Plural(n, "unreadable path")
		case search.TooDeep:
			what = fmt.Sprintf("%s below the depth limit of %d", display.Plural(n, "directory"), limits.Depth)
		case search.TooSlow:
			what = display.Plural(n, "file") + " on which look-around or back-references took too long"
		case search.Absent:
			what = display.Plural(n, "file") + " outside the sparse checkout"
		default:
			continue
		}
		r.Partial("%s not searched", what)
		named = append(named, cause.String()+": "+s.Names(describeMisses(seen.Missed[cause]), n))
	}
	if len(named) > 0 {
		r.Note("%s", strings.Join(named, "; "))
	}
	r.Notes = append(r.Notes, seen.Notes...)
	s.Indexed(r, seen.Revisions)
}

// Indexed says that r comes from an index of these revisions, if there are any.
func (s Style) Indexed(r *Result, revisions []string) {
	if len(revisions) > 0 {
		r.Note("%s%s", indexNote, display.Escape(s.Names(revisions, len(revisions))))
	}
}

const indexNote = "from an index, which may be behind the source: "

// FromIndex reports whether r says that it comes from an index.
func (r *Result) FromIndex() bool {
	return slices.ContainsFunc(r.Notes, func(note string) bool { return strings.HasPrefix(note, indexNote) })
}

func describeMisses(missed []search.Miss) []string {
	names := make([]string, len(missed))
	for i, miss := range missed {
		names[i] = display.Path(miss.Path).String() + aside(miss.Why)
	}
	return names
}

// Names lists as many of names as a small share of the budget holds, and counts
// the rest of total.
func (s Style) Names(names []string, total int) string {
	n, room := 0, s.Budget/20
	for n < len(names) && (n == 0 || len(names[n]) <= room) {
		room -= len(names[n]) + len(", ")
		n++
	}
	list := strings.Join(names[:n], ", ")
	if total > n {
		list += fmt.Sprintf(" and %d more", total-n)
	}
	return list
}
