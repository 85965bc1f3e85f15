package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/setup"
	"github.com/sigrep/sigrep/internal/workspaces"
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
  sigrep setup cursor --redact`,
		ValidArgs: setup.Clients(),
		Args:      cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, operands []string) error {
			client, err := setup.Lookup(strings.Join(operands, ""))
			if err != nil {
				return err
			}
			if client.OwnServer && cmd.Flags().NFlag() > 0 {
				return fmt.Errorf("%s starts sigrep itself, and would ignore these flags; use SIGREP_* variables or %s", client.Name, config.FilePath())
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
	if err := tryServer(a.settings); err != nil {
		return setup.Server{}, err
	}
	variables, err := a.serverVariables()
	if err != nil {
		return setup.Server{}, err
	}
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
		value := f.Value.String()
		switch f.Name {
		case "root":
			return
		case "workspaces", "log":
			if abs, err := filepath.Abs(value); err == nil && value != "-" && value != "" {
				value = abs
			}
		}
		args = append(args, "--"+f.Name+"="+value)
	})
	timeout := max(commandTimeout, a.settings.Timeout) + timeoutMargin
	return setup.Server{Program: program, Args: args, Variables: variables, Timeout: timeout}, nil
}

// serverVariables names the variables that the server needs to act as it does in this shell.
func (a *app) serverVariables() ([]string, error) {
	known, err := workspaces.Load(a.settings.Project(), a.settings.Workspaces)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if value != "" && (strings.HasPrefix(name, "SIGREP_") || name == "XDG_CONFIG_HOME") {
			names = append(names, name)
		}
	}
	for _, w := range known.Workspaces {
		if w.IsSSH() {
			names = append(names, "SSH_AUTH_SOCK")
		} else if w.TokenEnv != "" {
			names = append(names, w.TokenEnv)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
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
