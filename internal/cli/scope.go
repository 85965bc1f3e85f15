package cli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/tools"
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
func (f *scopeFlags) call(scope search.Scope) (tools.SignalArgs, error) {
	call := tools.SignalArgs{
		Glob: slices.Concat(scope.Globs, scope.Types), Exclude: scope.Excludes,
		Ignored: scope.Ignored, MaxDepth: scope.MaxDepth, Changes: f.changes.args(),
	}
	if scope.SkipHidden {
		call.Hidden = new(false)
	}
	if scope.Types != nil && slices.ContainsFunc(scope.Globs, func(g string) bool { return !strings.HasPrefix(g, "!") }) {
		return call, errors.New("the tool's reply cannot combine --glob with --type; put the extension in the glob")
	}
	return call, nil
}

// report says on standard error what a search did not see, and sets the exit status.
func (a *app) report(seen *search.Coverage, found bool) {
	r := reply.New("")
	reply.Style{Budget: int(a.settings.Budget)}.Disclose(r, seen, tools.LimitsOf(a.settings))
	if !r.Complete {
		warn("partial: %s", strings.Join(r.Reasons, ", "))
	}
	for _, note := range r.Notes {
		warn("%s", note)
	}
	switch {
	case !found && seen.Skipped[search.Ignored] > 0:
		warn("nothing found; skipped %s (--no-ignore searches ignored files; node_modules and excluded directories must be named)", reply.SkipList(r.Skipped))
	case !found && len(r.Skipped) > 0:
		warn("nothing found; skipped %s", reply.SkipList(r.Skipped))
	}
	a.status = max(a.status, statusOf(r, found))
}

// statusOf returns the exit status of a search. A file over the size limit is
// the user's own choice, and no trouble.
func statusOf(r *reply.Result, found bool) int {
	switch {
	case r.TimedOut || r.Skipped[search.Unreadable.String()]+r.Skipped[search.TooSlow.String()] > 0:
		return exitTrouble
	case !found:
		return exitNothing
	}
	return exitFound
}

// logged runs a search for a person, and writes its record to the log.
func (a *app) logged(ctx context.Context, tool, pattern string, run func(seen *search.Coverage) error) error {
	log, err := tools.OpenLog(a.settings.Log)
	if err != nil {
		return err
	}
	defer log.Close()
	record := tools.Record{Tool: tool, Pattern: pattern, Started: time.Now()}
	err = run(&record.Seen)
	log.Write(ctx, record, err)
	if err == nil {
		a.report(&record.Seen, record.Seen.Matched > 0)
	}
	return err
}
