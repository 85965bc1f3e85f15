package reply

import (
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// ViewExplore is the view of an exploration.
const ViewExplore = "explore"

// Links are the calls and the tests that an exploration found. There may be others.
type Links struct {
	// Calls are in the order in which they run, each followed by those below it.
	Calls []Link        `json:"calls"`
	Tests []RelatedTest `json:"tests"`
}

// A Numbered is a definition that matchIndex can open.
type Numbered struct {
	Index int          `json:"index"`
	Name  string       `json:"name"`
	Path  display.Path `json:"path"`
	Line  int          `json:"line"`
}

// A Link is a call from one definition to another.
type Link struct {
	From Numbered `json:"from"`
	To   Numbered `json:"to"`
	// Line is where in From the call is, and Depth counts the calls that lead up to From.
	Line  int `json:"line"`
	Depth int `json:"depth"`
	// Use is linked, dispatch or possible.
	Use string `json:"use"`
}

// A RelatedTest is a test, and what ties it to a definition.
type RelatedTest struct {
	Numbered
	Why string `json:"why"`
}

// viewExplore shows parts of definitions, and then what links them:
//
//	#1 client/retry.go:40-72 method Client.Do  [retries, back]
//	40- func (c *Client) Do(r *Request) error {
//	…
//	58- 		c.backoff(attempt)
//	calls, in order:
//	  #1 Client.Do
//	    58 → #2 Client.backoff
func viewExplore(w *writer, r *Result) message.Message {
	hasGap := false
	trim := func() {
		hasGap = true
		w.line("%s", display.Ellipsis)
	}
	for _, e := range r.Excerpts {
		w.line("#%d %s%s", e.Indices[0], strings.TrimSpace(lineRange(e.Path, e.Line, e.EndLine)+" "+e.What), tag(e.Why))
		for i, line := range e.Lines {
			if i > 0 && line.Number > e.Lines[i-1].Number+1 {
				trim()
			}
			w.source(fmt.Sprintf("%d- ", line.Number), line)
		}
		if len(e.Lines) > 0 && e.Lines[len(e.Lines)-1].Number < e.EndLine {
			trim()
		}
	}
	trimmed := message.Trimmed.With().If(hasGap || w.cut)
	w.cut = false // the source is plainly trimmed
	shown := len(r.Excerpts)
	if r.Links != nil {
		writeLinks(w, r.Links, shown)
	}
	switch {
	case r.Rows == 0:
		return nothingRanked(r)
	case shown == 0:
		return message.NoMoreToShow.With()
	case r.Offset > 0:
		return message.Join(message.Commas, message.ExploredLater.With(r.Offset+1, r.Offset+shown, r.Rows), trimmed)
	}
	return message.Join(message.Commas, message.Explored.With(shown, r.TotalFiles), trimmed)
}

// writeLinks says where a definition is, unless it is among the first few, whose source is shown.
func writeLinks(w *writer, links *Links, shown int) {
	name := func(d Numbered) string {
		if d.Index <= shown {
			return fmt.Sprintf("#%d %s", d.Index, d.Name)
		}
		return fmt.Sprintf("#%d %s (%s:%d)", d.Index, d.Name, d.Path, d.Line)
	}
	if len(links.Calls) > 0 {
		w.say(message.CallsInOrder.With())
	}
	root := 0
	for _, call := range links.Calls {
		if call.Depth == 0 && call.From.Index != root {
			root = call.From.Index
			w.line("  %s", name(call.From))
		}
		doubt := call.Use
		if doubt == "linked" {
			doubt = ""
		}
		w.line("%s%d → %s%s", strings.Repeat("  ", call.Depth+2), call.Line, name(call.To), tag(doubt))
	}
	if len(links.Tests) > 0 {
		w.say(message.SomeTests.With())
	}
	for _, test := range links.Tests {
		w.line("  %s%s", name(test.Numbered), tag(test.Why))
	}
}
