package reply

import (
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// ViewFind is the view of a ranking.
const ViewFind = "find"

// A Ranked is one place in a ranking.
type Ranked struct {
	Index   int          `json:"index"` // its rank, and what matchIndex takes
	Path    display.Path `json:"path"`
	Line    int          `json:"line"`
	EndLine int          `json:"endLine"`
	Symbol  string       `json:"symbol,omitempty"`
	// Words are those of the pattern that the place or its path holds.
	Words []string `json:"words"`
	// Lines are an excerpt, without their indentation.
	Lines []Line `json:"lines"`
	Note  string `json:"note,omitempty"`
}

// viewFind lists places, the best first:
//
//	#1 client/retry.go:40-72 Client.backoff  [retries, back]
//	  42: func (c *Client) backoff(attempt int) time.Duration {
func viewFind(w *writer, r *Result) message.Message {
	for _, place := range r.Ranking {
		where := fmt.Sprintf("%s:%d", place.Path, place.Line)
		if place.EndLine > place.Line {
			where += fmt.Sprintf("-%d", place.EndLine)
		}
		w.line("#%d %s%s  [%s]", place.Index, strings.TrimSpace(where+" "+place.Symbol), aside(place.Note), display.Shorten(strings.Join(place.Words, ", "), 100))
		for _, line := range place.Lines {
			w.source(fmt.Sprintf("  %d: ", line.Number), line)
		}
	}
	w.cut = false // an excerpt is plainly not the whole
	shown := len(r.Ranking)
	switch {
	case r.Rows == 0 && r.Complete:
		return message.NoFileHasTheWords.With()
	case r.Rows == 0:
		return message.NothingToRank.With()
	case shown == 0:
		return message.NoMoreToShow.With()
	case shown == 1:
		return message.RankedOne.With(r.Offset+1, r.TotalFiles)
	case r.Offset > 0:
		return message.RankedLater.With(r.Offset+1, r.Offset+shown, r.TotalFiles)
	}
	return message.RankedBest.With(shown, r.TotalFiles)
}
