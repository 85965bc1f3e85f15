package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/server"
	"github.com/sigrep/sigrep/internal/server/httpd"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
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
			httpd.VariablePrefix + "CWD stands for --root.\n\nSIGHUP reloads the token file and reopens the log.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := settings.Load(flags); err != nil {
				return err
			}
			dir := os.Getenv(httpd.VariablePrefix + "CWD")
			if dir != "" && !cmd.Flags().Changed("root") {
				info, err := os.Stat(dir)
				if err != nil || !info.IsDir() {
					return fmt.Errorf("%sCWD: %s is not a directory", httpd.VariablePrefix, dir)
				}
				a.settings.Root = dir
			}
			return a.serve(cmd.Context(), settings)
		},
	}
	cmd.Flags().AddFlagSet(flags)
	return cmd
}

func (a *app) serve(ctx context.Context, settings httpd.Settings) error {
	becomeServer(a.settings)
	defer grammar.EndWorkers()
	a.settings.NoSSH = !settings.RemoteTools
	box, err := toolbox.New(a.settings)
	if err != nil {
		return err
	}
	defer box.Close()
	listener, err := settings.Listen()
	if err != nil {
		return err
	}
	daemon := httpd.New(server.New(box, version(), a.settings.Structured), box, settings)
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	warn("serving MCP at http://%s%s", listener.Addr(), httpd.Path)
	stopped := make(chan error, 1)
	go func() { stopped <- daemon.Serve(ctx, listener) }()
	for {
		select {
		case <-hangups:
			reload(daemon, box)
		case err := <-stopped:
			return err
		}
	}
}

// reload reports each failure and goes on, as a slip in a file must not stop a team's server.
func reload(daemon *httpd.Server, box *toolbox.Toolbox) {
	if err := box.ReopenLog(); err != nil {
		warn("the log goes on in its old file: %v", err)
	}
	tokens, err := daemon.ReloadTokens()
	switch {
	case err != nil:
		warn("the old tokens stay in force: %v", err)
	case tokens > 0:
		warn("reloaded %s", display.Plural(tokens, "token"))
	}
}
