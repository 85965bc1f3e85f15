package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

func (a *app) filesCommand() *cobra.Command {
	var flags scopeFlags
	var agent, asJSON bool
	cmd := &cobra.Command{
		Use:   "files [GLOB | NAME] [PATH...]",
		Short: "List files: all of them, by glob, or by a loose name",
		Long:  "List the files that a search would cover. A glob narrows them; a loose name puts the best first.",
		Example: `  sigrep files src
  sigrep files '*_test.go'
  sigrep files usrctrl`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var pattern string
			if len(paths) > 0 && !a.exists(paths[0]) && !filepath.IsAbs(paths[0]) && !strings.HasPrefix(paths[0], "..") {
				pattern, paths = paths[0], paths[1:]
			}
			scope, err := flags.scope(cmd, &a.settings)
			if err != nil {
				return err
			}
			if !agent && !asJSON && flags.changes == (changesFlags{}) {
				return a.listFiles(cmd.Context(), pattern, request.Args{}, scope, paths)
			}
			call := flags.call(scope)
			call.Mode, call.Pattern = "files", pattern
			return a.searchAsAgent(cmd.Context(), call, paths, output{json: asJSON, allPages: !agent})
		},
	}
	flags.add(cmd)
	addAgentFlags(cmd, &agent, &asJSON)
	return cmd
}

func (a *app) listFiles(ctx context.Context, pattern string, call request.Args, scope search.Scope, typed []string) error {
	clock := newClock(ctx, a.settings.Timeout, os.Stdout)
	defer clock.stop()
	return a.logged(ctx, "files", pattern, func(total *query.Outcome) error {
		return a.eachOperand(ctx, call, typed, func(o *operand) error {
			scope.Targets = o.targets
			score, err := query.NewScorer(pattern, false, o.targets)
			if err != nil {
				return err
			}
			paths, seen, err := query.RankPaths(clock, o.Tree, scope, score)
			if err != nil {
				return err
			}
			seen.Matched = len(paths)
			total.Seen.Add(&seen)
			var out []byte
			for _, path := range paths {
				out = append(append(out, o.show(path).String()...), '\n')
			}
			return clock.write(out)
		})
	})
}
