package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/setup"
	"github.com/sigrep/sigrep/internal/tools"
)

const (
	// commandTimeout is how long remote_bash runs a command unless told otherwise.
	commandTimeout = 10 * time.Minute
	// timeoutMargin lets sigrep give its own partial answer before a client gives up.
	timeoutMargin = time.Minute
)

func (a *app) setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "setup CLIENT",
		Short: "Print the command or config that adds sigrep to an agent",
		Long: "Print the command or config that adds sigrep to an agent: " + strings.Join(setup.Clients(), ", ") + ".\n" +
			"Nothing is written. The server gets this root, and any other flags given here.",
		Example: `  sigrep setup claude
  sigrep setup cursor --redact > .cursor/mcp.json`,
		ValidArgs: setup.Clients(),
		Args:      cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, operands []string) error {
			client, err := setup.Lookup(strings.Join(operands, ""))
			if err != nil {
				return err
			}
			server, err := a.serverFor(cmd.Flags())
			if err != nil {
				return err
			}
			// The advice goes to standard error, so that the rest can be redirected.
			fmt.Fprintln(os.Stderr, client.Advice)
			_, err = fmt.Println(client.Text(server))
			return err
		},
	}
}

// serverFor returns a command that works from any directory and with any PATH,
// because editors start their servers with neither of the shell's.
func (a *app) serverFor(flags *pflag.FlagSet) (setup.Server, error) {
	// A server that could not start is better refused here than in a client's log.
	trial := a.settings
	trial.Cache, trial.Log = "off", ""
	box, err := tools.New(trial)
	if err != nil {
		return setup.Server{}, err
	}
	defer box.Close()

	program, err := ownPath()
	if err != nil {
		return setup.Server{}, err
	}
	root, err := filepath.Abs(a.settings.Root)
	if err != nil {
		return setup.Server{}, err
	}
	args := []string{"mcp", "--root", root}
	flags.Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		switch f.Name {
		case "root":
			return
		case "redact-pattern": // a comma does not separate regexes
			values = a.settings.RedactPatterns
		case "workspaces", "log":
			if abs, err := filepath.Abs(values[0]); err == nil && values[0] != "-" && values[0] != "" {
				values[0] = abs
			}
		}
		for _, value := range values {
			args = append(args, "--"+f.Name+"="+value)
		}
	})
	return setup.Server{Program: program, Args: args, Timeout: max(commandTimeout, a.settings.Timeout) + timeoutMargin}, nil
}

// ownPath prefers this program's name on PATH, which may be a link that outlives an upgrade.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath("sigrep"); err == nil {
		a, errA := os.Stat(self)
		b, errB := os.Stat(named)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return named, nil
		}
	}
	return self, nil
}
