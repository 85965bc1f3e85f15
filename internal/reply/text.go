package reply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// A view writes the body of a reply, and returns what its first line should say
// about how much was found and how much is shown.
type view func(w *writer, r *Result) (headline message.Message)

// views holds each view but that of a Structure, which any mode may fill.
var views = map[string]view{
	ViewMatches: viewMatches,
	ViewSummary: viewSummary,
	ViewFiles:   viewFiles,
	ViewInspect: viewInspect,
	ViewFind:    viewFind,
	ViewExplore: viewExplore,
	ViewDiff:    viewPatches,
	ViewHistory: viewPatches,

	ViewWorkspaces: viewWorkspaces,
}

func viewOf(r *Result) view {
	if r.Structure != nil {
		return viewStructure
	}
	return views[r.View]
}

// A writer collects lines. Each is escaped as a whole, so nothing that a view
// is given can begin a line of its own.
type writer struct {
	Style
	lines []string
	// What the rows so far call for a note about.
	cut, notUTF8 bool
	// last is the last line of source.
	last Line
}

func (w *writer) line(format string, a ...any) {
	w.lines = append(w.lines, display.Escape(fmt.Sprintf(format, a...)))
}

// source writes a line of source after a prefix that says where it is from.
func (w *writer) source(prefix string, l Line, tags ...string) {
	if l.Column > 0 {
		tags = append(tags, fmt.Sprintf("column %d", l.Column))
	}
	tags = slices.DeleteFunc(tags, func(t string) bool { return t == "" })
	// A notebook's cell is named at the start of each run of its lines, and beside any other tag.
	startsRun := l.Cell != w.last.Cell || l.OutsideSource != w.last.OutsideSource || l.Number != w.last.Number+1
	if l.Cell > 0 && (startsRun || len(tags) > 0) {
		cell := fmt.Sprintf("cell %d", l.Cell)
		if l.OutsideSource {
			cell += " output or metadata"
		}
		tags = append(tags, cell)
	}
	w.last = l
	if len(tags) > 0 {
		w.line("%s%s  [%s]", prefix, l.Text, strings.Join(tags, ", "))
	} else {
		w.line("%s%s", prefix, l.Text)
	}
	w.cut, w.notUTF8 = w.cut || l.Cut, w.notUTF8 || l.NotUTF8
}

// render writes the status line, the view, the notes and the ways to go on.
func (s Style) render(r *Result) string {
	r = s.Relocated(r)
	s.Relocate = nil
	if r.Plain {
		return s.renderPlain(r)
	}
	body := &writer{Style: s}
	headline := viewOf(r)(body, r)

	w := &writer{Style: s}
	w.line("%s", s.Words(statusLine(r, headline)))
	w.lines = append(w.lines, body.lines...)
	if body.cut {
		w.line("note: %s", s.Words(message.LongLineCut.With()))
	}
	if body.notUTF8 {
		w.line("note: %s", s.Words(message.NotUTF8.With()))
	}
	for _, note := range r.NoteCodes {
		w.line("note: %s", s.word(note))
	}
	if skipped := SkipList(r.Skipped); skipped != "" {
		w.line("skipped: %s", skipped)
	}
	for _, hint := range r.Hints {
		if line := s.hintLine(hint); line != "" {
			w.line("%s", line)
		}
	}
	if r.Next != nil && s.spell(r.Next) != "" {
		w.line("next: %s", s.spell(r.Next))
	}
	return strings.Join(w.lines, "\n")
}

// Finish returns a copy of a page that has its status line as a sentence.
func (s Style) Finish(r *Result) *Result {
	r = r.Clone()
	if !r.Plain {
		anywhere := *r
		anywhere.Workspace = ""
		r.Status = s.Say(statusLine(&anywhere, viewOf(r)(&writer{Style: s}, r)))
	}
	return r
}

func statusLine(r *Result, headline message.Message) message.Message {
	if r.Scope != "" {
		headline = message.Aside.With(headline, r.ScopeCode)
	}
	repair := r.Repair
	switch {
	case repair != nil && repair.Invalid != "":
		headline = message.RepairedInvalid.With(message.Term(repair.Pattern), repair.WhyCode, headline, repair.InvalidCode)
	case repair != nil:
		headline = message.Repaired.With(message.Term(repair.Pattern), repair.WhyCode, headline)
	}
	if r.Workspace != "" {
		headline = message.Join(message.Spaces, message.InWorkspace.With(r.Workspace), headline)
	}
	if r.Complete {
		return message.Complete.With(headline)
	}
	return message.Partial.With(message.Join(message.Commas, r.ReasonCodes...), headline)
}

// hintLine returns "" for a hint that its reader could not follow.
func (s Style) hintLine(h Hint) string {
	text := s.word(h.TextCode)
	// A call with a very long pattern would crowd out the answer.
	if h.Call == nil || len(h.Call) > s.Budget/2 {
		return text
	}
	if call := s.spell(h.Call); call != "" {
		return text + ": " + call
	}
	return ""
}

// SkipList writes counts by cause: "3 ignored, 1 binary".
func SkipList(skipped map[string]int) string {
	var parts []string
	for cause := range search.NumCauses {
		if n := skipped[cause.String()]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, cause))
		}
	}
	return strings.Join(parts, ", ")
}

// showing says which of a listing's rows are on this page.
func showing(r *Result, shown int) message.Message {
	return showingAs(r, shown, message.AllShown, message.Showing)
}

// showingAs is showing with the codes for all the rows and for some of them.
func showingAs(r *Result, shown int, all, some message.Code) message.Message {
	switch shown {
	case 0:
		return message.NoMoreToShow.With()
	case r.Rows:
		return all.With()
	}
	return some.With(r.Offset+1, r.Offset+shown, r.Rows)
}
