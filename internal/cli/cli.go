// Package cli is the sigrep command: one file a subcommand.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// The exit statuses are grep's.
const (
	exitFound = iota
	exitNothing
	exitTrouble
)

// An app is one run of the command.
type app struct {
	settings config.Settings
	status   int
	// running is the command that was typed, and asAgent says that it has --agent.
	running *cobra.Command
	asAgent bool
	// replyRoot is where the paths in a reply start, unless that is the current directory.
	replyRoot string
	// hasOwnRoot says that the user set the root.
	hasOwnRoot bool
	// relocate, unless nil, gives a path from the root as it is from the current directory.
	relocate func(path string) string
}

// Main runs the command line, and returns the exit status.
func Main() int {
	if isWorker() {
		return runWorker()
	}
	a := &app{settings: config.Default()}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal then ends a process that is blocked on its output.
	context.AfterFunc(ctx, stop)
	if err := a.command().ExecuteContext(ctx); err != nil {
		_, fromTool := errors.AsType[*toolbox.Failure](err)
		if fromTool && strings.Contains(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, err) // a failed command's output, already safe to show
		} else if ctx.Err() == nil {
			warn("%s", a.style().Words(err))
		}
		return exitTrouble
	}
	return a.status
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:           "sigrep",
		Short:         "Code search for coding agents, and for the people beside them",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.settings.Load(cmd.Flags()); err != nil && !servesTheShell(cmd) {
				return err
			}
			limitMemory(a.settings, nil)
			a.running, a.asAgent = cmd, cmd.Flags().Changed("agent")
			a.hasOwnRoot = cmd.Flags().Changed("root") || a.settings.Root != config.Default().Root
			return nil
		},
	}
	a.settings.AddFlags(root.PersistentFlags())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.searchCommand(),
		a.filesCommand(),
		a.findCommand(),
		a.exploreCommand(),
		a.inspectCommand(),
		a.diffCommand(),
		a.historyCommand(),
		a.callCommand(),
		a.mcpCommand(),
		a.serveCommand(),
		a.doctorCommand(),
		a.setupCommand(),
		a.trustCommand(),
		a.remoteCommand(),
		versionCommand(),
	)
	root.AddCommand(a.structureCommands()...)
	addCompletionCommand(root)
	a.addCompletions(root)
	return root
}

// warn writes a message on standard error. It may quote names from the tree.
func warn(format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		line = strings.TrimSpace(line)
		if line != "" {
			fmt.Fprintln(os.Stderr, "sigrep:", display.Escape(line))
		}
	}
}
