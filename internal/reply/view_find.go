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
	// Why is what led to the place besides its words, such as a stack trace.
	Why string `json:"why,omitempty"`
	// Words are the weightiest of the pattern that the place or its path holds.
	Words []string `json:"words"`
	// Lines are an excerpt, without their indentation.
	Lines []Line `json:"lines"`
	Note  string `json:"note,omitempty"`
}

// viewFind lists files, the best first, each with its places. Their numbers are their ranks.
//
//	#1 client/retry.go:40-72 Client.backoff  [in the trace; retries, back]
//	  42: func (c *Client) backoff(attempt int) time.Duration {
//	  #3 :80-95 jitter  [retries]
//	    80: func jitter() time.Duration {
func viewFind(w *writer, r *Result) message.Message {
	var others []string
	for _, file := range r.Files {
		path, indent := file.Path, ""
		for _, place := range r.Ranking {
			if place.Path == file.Path {
				writePlace(w, indent, path, place)
				path, indent = "", "  "
			}
		}
		if file.Count == 0 {
			others = append(others, file.Path.String())
		}
	}
	w.cut = false // an excerpt is plainly not the whole
	if len(others) > 0 {
		w.say(message.OtherLikelyFiles.With(strings.Join(others, ", ")))
	}
	shown := len(r.Ranking)
	switch {
	case r.Rows == 0:
		return nothingRanked(r)
	case shown == 0:
		return message.NoMoreToShow.With()
	case shown == 1:
		return message.RankedOne.With(r.Offset+1, r.TotalFiles)
	case r.Offset > 0:
		return message.RankedLater.With(r.Offset+1, r.Offset+shown, r.TotalFiles)
	}
	return message.RankedBest.With(shown, r.TotalFiles)
}

func writePlace(w *writer, indent string, path display.Path, place Ranked) {
	why := display.Shorten(strings.Join(place.Words, ", "), 100)
	if place.Why != "" {
		why = strings.TrimSuffix(place.Why+"; "+why, "; ")
	}
	where := strings.TrimSpace(lineRange(path, place.Line, place.EndLine) + " " + place.Symbol)
	w.line("%s#%d %s%s%s", indent, place.Index, where, aside(place.Note), tag(why))
	for _, line := range place.Lines {
		w.source(fmt.Sprintf("%s  %d: ", indent, line.Number), line)
	}
}

func nothingRanked(r *Result) message.Message {
	if r.Complete {
		return message.NoFileHasTheWords.With()
	}
	return message.NothingToRank.With()
}

// lineRange writes "path:3-9", or "path:3" for one line.
func lineRange(path display.Path, first, last int) string {
	if last > first {
		return fmt.Sprintf("%s:%d-%d", path, first, last)
	}
	return fmt.Sprintf("%s:%d", path, first)
}

// tag sets some text off at the end of a line.
func tag(text string) string {
	if text == "" {
		return ""
	}
	return "  [" + text + "]"
}
