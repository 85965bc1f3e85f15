package reply

import (
	"fmt"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
)

// viewInspect shows source. A line that was asked for has a colon after its
// number, the others a dash, and a further piece of a long line a plus.
func viewInspect(w *writer, r *Result) string {
	unfinished := 0
	for _, e := range r.Excerpts {
		heading := fmt.Sprintf("%s:%d-%d %s", e.Path, e.Line, e.EndLine, e.What)
		if e.EndLine == 0 {
			heading = fmt.Sprintf("%s %s", e.Path, e.What)
		}
		for _, index := range e.Indices {
			heading += fmt.Sprintf(" #%d", index)
		}
		w.line("%s", heading)
		for _, l := range e.Lines {
			mark := "-"
			if l.Continued {
				mark = "+"
			} else if slices.Contains(e.Focus, l.Number) {
				mark = ":"
			}
			w.source(fmt.Sprintf("%d%s ", l.Number, mark), l)
		}
		for _, l := range e.Ahead {
			w.line("%s", display.Ellipsis)
			w.source(fmt.Sprintf("%d: ", l.Number), l)
		}
		if e.SourceCursor != "" {
			if unfinished++; len(r.Excerpts) > 1 {
				w.line("more: %s", callIn(r.Workspace, fmt.Appendf(nil, `{"sourceCursor":%q}`, e.SourceCursor)))
			}
		}
	}
	places := display.Plural(len(r.Excerpts), "place")
	if len(r.Excerpts) == 1 && len(r.Excerpts[0].Lines) > 0 {
		e := r.Excerpts[0]
		first, last := e.Lines[0], e.Lines[len(e.Lines)-1]
		switch inPart := unfinished > 0 || first.Number > e.Line || first.Continued; {
		case inPart && e.Line == e.EndLine:
			return fmt.Sprintf("%s, showing part of line %d", places, e.Line)
		case inPart:
			return fmt.Sprintf("%s, showing lines %d-%d of %d-%d", places, first.Number, last.Number, e.Line, e.EndLine)
		}
	}
	if unfinished > 0 {
		return fmt.Sprintf("%s, %d shown in part", places, unfinished)
	}
	return places + ", shown whole"
}
