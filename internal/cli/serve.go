package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/server"
	"github.com/sigrep/sigrep/internal/server/httpd"
	"github.com/sigrep/sigrep/internal/toolbox"
)

func (a *app) serveCommand() *cobra.Command {
	settings := httpd.Default()
	flags := settings.Flags()
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the tools over MCP on HTTP",
		Long: "Serve the tools over MCP on HTTP, at /mcp, with /healthz and /metrics beside it.\n\n" +
			"Each of this command's own flags has a variable, such as " + httpd.VariablePrefix + "PORT for --port.\n" +
			httpd.VariablePrefix + "CWD stands for --root.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := settings.Load(flags); err != nil {
				return err
			}
			if dir := os.Getenv(httpd.VariablePrefix + "CWD"); dir != "" && !cmd.Flags().Changed("root") {
				if info, err := os.Stat(dir); err != nil || !info.IsDir() {
					return fmt.Errorf("%sCWD: %s is not a directory", httpd.VariablePrefix, dir)
				}
				a.settings.Root = dir
			}
			a.settings.NoSSH = !settings.RemoteTools
			box, err := toolbox.New(a.settings)
			if err != nil {
				return err
			}
			defer box.Close()
			l, err := settings.Listen()
			if err != nil {
				return err
			}
			warn("serving MCP at http://%s%s", l.Addr(), httpd.Path)
			return httpd.New(server.New(box, version(), a.settings.Structured), box, settings).Serve(cmd.Context(), l)
		},
	}
	cmd.Flags().AddFlagSet(flags)
	return cmd
}
