package cli

import (
	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/lang"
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

// changesFlags choose a part of a git diff.
type changesFlags struct {
	base, ref  string
	lines, old bool
}

func (f *changesFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.base, "changes", "", "only what differs from this git `ref` (--changes=a..b compares two)")
	flags.Lookup("changes").NoOptDefVal = "HEAD"
	flags.StringVar(&f.ref, "ref", "", "read this branch, tag or `commit` instead of the working tree")
	flags.BoolVar(&f.lines, "changed-lines", false, "with --changes, only the changed lines")
	flags.BoolVar(&f.old, "old", false, "with --changes, the side before the changes")
}

// args returns nil if no flag asks for changes.
func (f *changesFlags) args() *request.Changes {
	if f.base == "" && !f.lines && !f.old {
		return nil
	}
	changes := &request.Changes{}
	if f.base != "HEAD" {
		changes.Base = f.base
	}
	if f.lines {
		changes.Scope = "lines"
	}
	if f.old {
		changes.Side = "old"
	}
	return changes
}
