package delta

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/history"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
)

// A history gives the places of up to fewPresent matches. Of up to fewTraced, it
// also gives the text, and the last editsEach commits that edited each.
const (
	fewPresent = 8
	fewTraced  = 3
	editsEach  = 4
)

// A presentLine is a line that matches today.
type presentLine struct {
	path   string
	number int
	text   quote.Phrase
}

func (l presentLine) place() message.Message {
	return message.AtLine.With(display.Path(l.path), l.number)
}

// tellPresent says where a pattern is today, if that is in few places. A commit
// that only edits around a match is no part of the history that was found, and
// is often the one that is wanted, so those are named too.
func (h *historian) tellPresent(ctx context.Context, answer *mode.Answer, scope search.Scope, found *history.Result) {
	if h.query.Pattern == nil || len(found.Entries) == 0 || h.env.Files.Changes != nil {
		return
	}
	lines, ok := h.present(ctx, scope)
	switch {
	case !ok:
	case len(lines) == 0:
		answer.Note(message.MatchesNoLonger.With())
	case len(lines) <= fewTraced:
		for _, line := range lines {
			answer.Note(message.MatchNow.With(line.place(), line.text))
		}
		edits := h.otherEdits(ctx, lines, found)
		answer.Note(message.OnlyEditedBy.With(message.Join(message.Semicolons, edits...)).If(edits != nil))
	default:
		var places []message.Message
		for _, line := range lines {
			places = append(places, line.place())
		}
		answer.Note(message.MatchesNow.With(message.ListOf(places)))
	}
}

// present returns the lines that match now, unless they are many or not all were seen.
func (h *historian) present(ctx context.Context, scope search.Scope) (lines []presentLine, ok bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var mu sync.Mutex
	q := search.Query{Scope: scope, Pattern: h.query.Pattern.Pattern, Encoding: h.env.Files.Encoding}
	seen, err := h.env.Files.Tree.Search(ctx, q, func(hit *search.Hit) error {
		mu.Lock()
		defer mu.Unlock()
		file, counter := quote.FileOf(hit.Path, hit.Text), search.LineCounter{Text: hit.Text}
		for _, span := range hit.Lines[:min(len(hit.Lines), fewPresent+1)] {
			text := quote.PhraseOf(file, span, string(bytes.TrimSpace(hit.Text[span.Start:span.End])))
			lines = append(lines, presentLine{hit.Path, counter.Number(span.Start), text.Within(quote.MaxRowChars / 2)})
		}
		if len(lines) > fewPresent {
			cancel()
		}
		return nil
	})
	slices.SortFunc(lines, func(a, b presentLine) int {
		return cmp.Or(strings.Compare(a.path, b.path), a.number-b.number)
	})
	return lines, err == nil && seen.Complete() && len(lines) <= fewPresent
}

// otherEdits names the latest commits that changed some lines, but for those found already.
func (h *historian) otherEdits(ctx context.Context, lines []presentLine, found *history.Result) (edits []message.Message) {
	told := map[string]bool{}
	for _, entry := range found.Entries {
		if entry.Commit != nil {
			told[entry.Commit.ID] = true
		}
	}
	for _, line := range lines {
		subject := history.Subject{Path: line.path, Lines: changes.Range{First: line.number, Last: line.number}}
		traced, err := h.reader.Trace(ctx, subject, history.Query{Ref: h.query.Ref, Limit: editsEach})
		if err != nil {
			continue // this only adds to an answer that stands without it
		}
		for _, entry := range traced.Entries {
			c := entry.Commit
			if c == nil || entry.CutOff || told[c.ID] {
				continue
			}
			told[c.ID] = true
			text := []byte(c.Message)
			title := quote.PhraseAt(quote.Held("", text), text, 0, c.Subject()).Within(mode.MaxNameBytes)
			edits = append(edits, message.Join[any](message.Spaces, display.ShortID(c.ID), c.Date.Format(time.DateOnly), title))
		}
	}
	return edits
}
