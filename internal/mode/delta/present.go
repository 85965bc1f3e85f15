package delta

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// fewPresent is the most matches whose places a history gives.
const fewPresent = 8

type place struct {
	path string
	line int
}

// tellPresent says where a pattern is today, if that is in few places. A commit
// that only edits around a match neither adds nor removes it, so the history of
// its line is offered too.
func (h *historian) tellPresent(ctx context.Context, answer *mode.Answer, scope search.Scope) {
	places, ok := h.present(ctx, scope)
	switch {
	case !ok:
		return
	case len(places) == 0:
		answer.Note(message.MatchesNoLonger.With())
		return
	}
	var listed []message.Message
	for _, p := range places {
		listed = append(listed, message.AtLine.With(display.Path(p.path), p.line))
	}
	answer.Note(message.MatchesNow.With(message.ListOf(listed)))
	if len(places) == 1 {
		path, line := display.Path(places[0].path).Input(), places[0].line
		answer.Suggest(message.EditsOfLine.With(), h.env.Fresh(request.Args{Mode: "history", Path: path, Line: line, EndLine: line}))
	}
}

// present returns the lines that match now, unless they are many or not all were seen.
func (h *historian) present(ctx context.Context, scope search.Scope) (places []place, ok bool) {
	ctx, cancel := h.env.SpareTime(ctx)
	defer cancel()
	var mu sync.Mutex
	q := search.Query{Scope: scope, Pattern: h.query.Pattern.Pattern, Encoding: h.env.Files.Encoding}
	seen, err := h.env.Files.Tree.Search(ctx, q, func(hit *search.Hit) error {
		mu.Lock()
		defer mu.Unlock()
		counter := search.LineCounter{Text: hit.Text}
		for _, line := range hit.Lines[:min(len(hit.Lines), fewPresent+1)] {
			places = append(places, place{hit.Path, counter.Number(line.Start)})
		}
		if len(places) > fewPresent {
			cancel()
		}
		return nil
	})
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(strings.Compare(a.path, b.path), a.line-b.line) })
	return places, err == nil && seen.Complete() && len(places) <= fewPresent
}
