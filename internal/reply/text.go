package reply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/search"
)

// A view writes the body of a reply, and returns what its first line should say
// about how much was found and how much is shown.
type view func(w *writer, r *Result) (headline string)

var views = map[string]view{
	ViewMatches: viewMatches,
	ViewSummary: viewSummary,
	ViewFiles:   viewFiles,
	ViewInspect: viewInspect,
	ViewFind:    viewFind,
	ViewOutline: viewStructure,
	ViewImports: viewStructure,
	ViewTests:   viewStructure,
	ViewImpact:  viewStructure,

	ViewWorkspaces: viewWorkspaces,
}

// A writer collects lines. Each is escaped as a whole, so nothing that a view
// is given can begin a line of its own.
type writer struct {
	lines []string
	// What the rows so far call for a note about.
	cut, notUTF8 bool
}

func (w *writer) line(format string, a ...any) {
	w.lines = append(w.lines, display.Escape(fmt.Sprintf(format, a...)))
}

// source writes a line of source after a prefix that says where it is from.
func (w *writer) source(prefix string, l Line, tags ...string) {
	if l.Column > 0 {
		tags = append(tags, fmt.Sprintf("column %d", l.Column))
	}
	if tags = slices.DeleteFunc(tags, func(t string) bool { return t == "" }); len(tags) > 0 {
		w.line("%s%s  [%s]", prefix, l.Text, strings.Join(tags, ", "))
	} else {
		w.line("%s%s", prefix, l.Text)
	}
	w.cut, w.notUTF8 = w.cut || l.Cut, w.notUTF8 || l.NotUTF8
}

// render writes the status line, the view, the notes and the ways to go on.
func (s Style) render(r *Result) string {
	if r = s.Label(r); r.Plain {
		return s.renderPlain(r)
	}
	body := &writer{}
	headline := views[r.View](body, r)

	w := &writer{}
	w.line("%s", statusLine(r, headline))
	w.lines = append(w.lines, body.lines...)
	if body.cut {
		w.line("note: … marks a long line that was cut; inspect that line to read all of it")
	}
	if body.notUTF8 {
		w.line(`note: \xNN is a byte that is not UTF-8; set "encoding" to decode such files`)
	}
	for _, note := range r.Notes {
		w.line("note: %s", note)
	}
	if skipped := SkipList(r.Skipped); skipped != "" {
		w.line("skipped: %s", skipped)
	}
	for _, hint := range r.Hints {
		w.line("%s", s.hintLine(hint))
	}
	if r.Next != nil {
		w.line("next: %s", r.Next)
	}
	return strings.Join(w.lines, "\n")
}

func statusLine(r *Result, headline string) string {
	status := "complete: "
	if !r.Complete {
		status = "partial: " + strings.Join(r.Reasons, ", ") + "; "
	}
	if r.Workspace != "" {
		status += tagOf(r.Workspace) + " "
	}
	if r.Repair != nil {
		status += "nothing matched as written"
		if r.Repair.Invalid != "" {
			status += " (" + r.Repair.Invalid + ")"
		}
		status += fmt.Sprintf(", so searched %s %s: ", Quote(r.Repair.Pattern), r.Repair.Why)
	}
	if r.Scope != "" {
		headline += " (" + r.Scope + ")"
	}
	return status + headline
}

func (s Style) hintLine(h Hint) string {
	// A call with a very long pattern would crowd out the answer.
	if h.Call == nil || len(h.Call) > s.Budget/2 {
		return h.Text
	}
	return h.Text + ": " + string(h.Call)
}

// Quote sets off a pattern or a term, without doubling its backslashes.
func Quote(s string) string { return "`" + display.Shorten(s, 100) + "`" }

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
func showing(r *Result, shown int, noun string) string {
	switch {
	case shown == r.Rows && shown > 0:
		return "all " + noun + "shown"
	case shown == 0:
		return "no more to show"
	}
	return fmt.Sprintf("showing %s%d-%d of %d", noun, r.Offset+1, r.Offset+shown, r.Rows)
}
