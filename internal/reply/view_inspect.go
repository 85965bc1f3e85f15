package reply

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// viewInspect shows source. A line that was asked for has a colon after its
// number, the others a dash, and a further piece of a long line a plus.
func viewInspect(w *writer, r *Result) message.Message {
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
		for i, l := range e.Lines {
			if i > 0 && l.Number > e.Lines[i-1].Number+1 {
				w.line("%s", display.Ellipsis)
			}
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
		if e.SourceCursor != "" || lastRun(e.Lines) > 0 || len(e.Lines) > 0 && e.Lines[len(e.Lines)-1].Number < e.EndLine {
			unfinished++
		}
		if e.Next != nil && !bytes.Equal(e.Next, r.Next) && w.spell(e.Next) != "" {
			w.say(message.MoreLine.With(Sentence{Call: e.Next}))
		}
	}
	return inspectHeadline(r.Excerpts, unfinished)
}

func inspectHeadline(excerpts []Excerpt, unfinished int) message.Message {
	if len(excerpts) == 1 && len(excerpts[0].Lines) > 0 {
		e := excerpts[0]
		first, last := e.Lines[lastRun(e.Lines)], e.Lines[len(e.Lines)-1]
		inPart := unfinished > 0 || first.Number > e.Line || first.Continued
		switch {
		case inPart && e.Line == e.EndLine:
			return message.ShowingPartOfLine.With(1, e.Line)
		case inPart:
			return message.ShowingLines.With(1, first.Number, last.Number, e.Line, e.EndLine)
		}
	}
	if unfinished > 0 {
		return message.ShownInPart.With(len(excerpts), unfinished)
	}
	return message.ShownWhole.With(len(excerpts))
}

// lastRun returns the index at which the last run of consecutive lines begins.
func lastRun(lines []Line) int {
	i := max(len(lines)-1, 0)
	for i > 0 && lines[i].Number <= lines[i-1].Number+1 {
		i--
	}
	return i
}
