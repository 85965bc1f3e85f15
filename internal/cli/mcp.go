package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/server"
	"github.com/sigrep/sigrep/internal/tools"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools over MCP on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			box, err := tools.New(a.settings)
			if err != nil {
				return err
			}
			defer box.Close()
			return server.ServeStdio(cmd.Context(), server.New(box, version(), a.settings.Structured), os.Stdin, os.Stdout)
		},
	}
}
