package cli

import (
	"context"
	"time"

	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

// logged runs a search for a person, and writes its record to the log.
func (a *app) logged(ctx context.Context, tool, pattern string, run func(total *query.Outcome) error) error {
	log, err := calllog.Open(a.settings.Log)
	if err != nil {
		return err
	}
	defer log.Close()
	record := calllog.Record{Tool: tool, Pattern: pattern, Started: time.Now()}
	var total query.Outcome
	err = run(&total)
	record.Seen = total.Seen
	log.Write(ctx, record, err)
	if err == nil {
		a.report(&total)
	}
	return err
}

// report says on standard error what a search did not see, and sets the exit status.
func (a *app) report(found *query.Outcome) {
	seen := found.Seen
	disclosed := mode.Disclose(seen, &a.settings)
	mode.DiscloseSyntax(disclosed, found.Syntax)
	style := a.style()
	if disclosed.Reasons != nil {
		warn("partial: %s", style.Words(message.Join(message.Commas, disclosed.Reasons...)))
	}
	for _, note := range disclosed.Notes {
		warn("%s", style.Words(note))
	}
	skipped := seen.SkippedByName()
	switch {
	case seen.Matched > 0:
	case seen.Skipped[search.Ignored] > 0:
		warn("nothing found; skipped %s (--no-ignore searches ignored files; "+
			"node_modules and excluded directories must be named)",
			reply.SkipList(skipped))
	case len(skipped) > 0:
		warn("nothing found; skipped %s", reply.SkipList(skipped))
	}
	a.status = max(a.status, statusOf(seen.TimedOut, skipped, seen.Matched > 0))
}

// statusOf returns the exit status of a search. A file over the size limit is
// the user's own choice, and no trouble.
func statusOf(timedOut bool, skipped map[string]int, found bool) int {
	switch {
	case timedOut || skipped[search.Unreadable.String()]+skipped[search.TooSlow.String()] > 0:
		return exitTrouble
	case !found:
		return exitNothing
	}
	return exitFound
}

// style returns the rules for words that are meant for a person at a shell.
func (a *app) style() reply.Style {
	return reply.Style{Budget: int(a.settings.Budget), Shell: a.spell}
}
