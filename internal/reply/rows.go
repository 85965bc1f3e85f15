package reply

import (
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// The views of grep_search that show more than paths. That of glob_search is ViewFiles.
const (
	ViewContent = "content"
	ViewCount   = "count"
)

// renderPlain writes bare rows, and then notes in brackets.
func (s Style) renderPlain(r *Result) string {
	w := &writer{Style: s}
	switch r.View {
	case ViewContent:
		for _, m := range r.Matches {
			writePlainContext(w, m.Path, m.Before)
			w.line("%s:%d:%s", m.Path, m.Number, m.Text)
			writePlainContext(w, m.Path, m.After)
		}
	case ViewCount:
		for _, f := range r.Files {
			w.line("%s:%d", f.Path, f.Count)
		}
	default:
		for _, f := range r.Files {
			w.line("%s", f.Path)
		}
	}
	shown := len(r.Files)
	if r.View == ViewContent {
		shown = len(r.Matches)
	}
	switch {
	case shown == 0 && r.View == ViewFiles:
		w.line("No files found")
	case shown == 0:
		w.line("No matches found")
	}

	if r.Workspace != "" {
		w.line("%s", s.Words(message.InWorkspace.With(r.Workspace)))
	}
	if !r.Complete {
		w.line("[partial: %s]", strings.Join(r.Reasons, ", "))
	}
	writeLineNotes(w, r.Matches)
	for _, note := range r.Notes {
		w.line("[%s]", note)
	}
	skipped := SkipList(r.Skipped)
	if skipped != "" {
		w.line("[skipped: %s]", skipped)
	}
	for _, hint := range r.Hints {
		w.line("[hint: %s]", s.Words(s.hintLine(hint)))
	}
	switch {
	case len(r.Next) > s.Budget/4:
		w.line(`[%s; next: the same call with "offset":%d]`, s.Words(showing(r, shown)), r.Offset+shown)
	case r.Next != nil:
		w.line("[%s; next: %s]", s.Words(showing(r, shown)), r.Next)
	case r.Offset > 0:
		w.line("[%s]", s.Words(showing(r, shown)))
	}
	return strings.Join(w.lines, "\n")
}

func writePlainContext(w *writer, path display.Path, lines []Line) {
	for _, l := range lines {
		w.line("%s-%d-%s", path, l.Number, l.Text)
	}
}

func writeLineNotes(w *writer, matches []Match) {
	var cut []Match
	notUTF8 := false
	for _, m := range matches {
		notUTF8 = notUTF8 || m.NotUTF8
		if m.Cut {
			cut = append(cut, m)
		}
	}
	if len(cut) > 0 {
		where := fmt.Sprintf("%s:%d matches at column %d", cut[0].Path, cut[0].Number, max(cut[0].Column, 1))
		w.line("[%s cut at … (%s); signal_grep with path and line reads all of a line]",
			display.Plural(len(cut), "long line"), where)
	}
	if notUTF8 {
		w.line(`[\xNN is a byte that is not UTF-8; signal_grep's "encoding" decodes such files]`)
	}
}
