package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// scopeFlags choose files, as rg's flags of the same names do.
type scopeFlags struct {
	globs, types, notTypes []string
	noIgnore, noHidden     bool
	changes                changesFlags
	maxDepth               *int
}

func (f *scopeFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.globs, "glob", "g", nil, "only files that match this `glob`; !glob leaves them out")
	flags.StringArrayVarP(&f.types, "type", "t", nil, "only files of this `type`, such as go, py or ts")
	flags.StringArrayVarP(&f.notTypes, "type-not", "T", nil, "leave out files of this `type`")
	flags.BoolVar(&f.noIgnore, "no-ignore", false, "also search files that git ignores")
	flags.BoolVar(&f.noHidden, "no-hidden", false, "leave out dot-files")
	flags.Bool("hidden", true, "search dot-files")
	f.changes.add(cmd)
}

// scope reads the flags. Typed here, --max-depth is part of the question, and
// no limit that would make the answer partial.
func (f *scopeFlags) scope(cmd *cobra.Command, settings *config.Settings) (scope search.Scope, err error) {
	if cmd.Flags().Changed("max-depth") {
		f.maxDepth, settings.MaxDepth = new(settings.MaxDepth), 0
	}
	hidden, _ := cmd.Flags().GetBool("hidden")
	scope = search.Scope{Globs: f.globs, Ignored: f.noIgnore, SkipHidden: f.noHidden || !hidden, MaxDepth: f.maxDepth}
	if scope.Types, err = lang.TypeGlobs(f.types); err == nil {
		scope.Excludes, err = lang.TypeGlobs(f.notTypes)
	}
	if err == nil {
		_, err = scope.Compile()
	}
	return scope, err
}

// call returns the arguments of signal_grep for a scope.
func (f *scopeFlags) call(scope search.Scope) request.Args {
	call := request.Args{
		Glob: scope.Globs, Type: f.types, Exclude: scope.Excludes,
		Ignored: scope.Ignored, MaxDepth: scope.MaxDepth, Changes: f.changes.args(), Ref: f.changes.ref,
	}
	if scope.SkipHidden {
		call.Hidden = new(false)
	}
	return call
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

// style returns the rules for words that are meant for a person at a shell.
func (a *app) style() reply.Style {
	return reply.Style{Budget: int(a.settings.Budget), Shell: a.spell}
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
