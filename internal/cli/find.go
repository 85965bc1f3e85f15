package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/mode/find"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
)

func (a *app) findCommand() *cobra.Command {
	var flags scopeFlags
	var agent, asJSON bool
	var given request.Args
	cmd := &cobra.Command{
		Use:   "find WORDS [PATH...]",
		Short: "Find code by describing it",
		Long:  "Rank the places that best fit a description in plain words. It is a ranking, not a full list.",
		Example: `  sigrep find "where retries back off"
  sigrep find "tests for session expiry" src --limit 20`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, operands []string) error {
			scope, err := flags.scope(cmd, &a.settings)
			if err != nil {
				return err
			}
			call := flags.call(scope)
			call.Mode, call.Pattern, call.Limit, call.Encoding = "find", operands[0], given.Limit, given.Encoding
			paths := operands[1:]
			if !strings.Contains(call.Pattern, " ") && slices.ContainsFunc(paths, func(p string) bool { return !a.exists(p) && !strings.Contains(p, "/") }) {
				call.Pattern, paths = strings.Join(operands, " "), nil // a description without its quotes
			}
			out := output{json: asJSON}
			if !agent && !asJSON {
				out = output{allPages: true, reword: a.withoutCursors(cmp.Or(call.Limit, find.PageSize))}
			}
			result, err := a.signalGrep(cmd.Context(), call, paths, out)
			if err == nil && len(result.Files) == 0 {
				a.status = exitNothing
			}
			return err
		},
	}
	cmd.Flags().IntVar(&given.Limit, "limit", 0, fmt.Sprintf("show this `number` of places, up to 100 (default %d)", find.PageSize))
	cmd.Flags().StringVarP(&given.Encoding, "encoding", "E", "", "read files in this `encoding`")
	flags.add(cmd)
	addAgentFlags(cmd, &agent, &asJSON)
	return cmd
}

// withoutCursors shows the first places of a ranking, less the calls that only an agent can make.
func (a *app) withoutCursors(places int) func(*reply.Result) (string, json.RawMessage) {
	return func(page *reply.Result) (text string, next json.RawMessage) {
		r := page.Clone()
		if r.Ranking = r.Ranking[:min(len(r.Ranking), places-r.Offset)]; r.Offset+len(r.Ranking) < places {
			next = r.Next
		}
		r.Next, r.Hints = nil, slices.DeleteFunc(slices.Clone(r.Hints), func(h reply.Hint) bool { return h.Call != nil })
		return reply.Style{Budget: int(a.settings.Budget)}.Text(r), next
	}
}
