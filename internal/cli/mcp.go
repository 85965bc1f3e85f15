package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/server"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/toolbox"
)

func (a *app) mcpCommand() *cobra.Command {
	var forwarded bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools over MCP on standard input and output",
		Args:  cobra.NoArgs,
		PersistentPreRunE: func(cmd *cobra.Command, operands []string) error {
			if forwarded {
				return nil // the caller's settings are the only ones
			}
			return cmd.Root().PersistentPreRunE(cmd, operands)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer grammar.EndWorkers()
			if forwarded {
				return server.ServeForwarded(cmd.Context(), version(), os.Stdin, os.Stdout, becomeServer)
			}
			box, err := toolbox.New(a.settings)
			if err != nil {
				return err
			}
			defer box.Close()
			becomeServer(a.settings)
			tools := server.Queued(server.New(box, version(), a.settings.Structured))
			return server.ServeStdio(cmd.Context(), tools, os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().BoolVar(&forwarded, "forwarded", false, "answer for a sigrep on another machine")
	cmd.Flags().Lookup("forwarded").Hidden = true
	return cmd
}
