package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/server/httpd"
	"github.com/sigrep/sigrep/internal/setup"
)

const (
	// commandTimeout is how long remote_bash runs a command unless told otherwise.
	commandTimeout = 10 * time.Minute
	// timeoutMargin lets sigrep give its own partial answer before a client gives up.
	timeoutMargin = time.Minute
)

// defaultTokenVariable is where a client finds the token of a team's server.
const defaultTokenVariable = "SIGREP_TOKEN"

// setupOptions are the flags of setup itself. Any other goes on to the server.
type setupOptions struct {
	write, remove      bool
	url, tokenVariable string
}

func (a *app) setupCommand() *cobra.Command {
	var opts setupOptions
	cmd := &cobra.Command{
		Use:   "setup [CLIENT]",
		Short: "Add sigrep to an agent",
		Long: "Add sigrep to an agent: " + strings.Join(setup.Clients(), ", ") + ".\n" +
			"With no client, list those installed.\n\n" +
			"Run it in the project. Without --write it only prints the command or config.\n" +
			"The server searches whatever project or worktree the agent has open, unless --root fixes one.\n" +
			"It gets any other settings given here.",
		Example: `  sigrep setup claude --write
  sigrep setup cursor --write --redact
  sigrep setup codex --write --url https://search.example.com/mcp --token-env SEARCH_TOKEN
  sigrep setup claude --remove`,
		ValidArgs: setup.Clients(),
		Args:      cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, operands []string) error {
			if len(operands) == 0 && !opts.write && !opts.remove {
				return listClients()
			}
			client, err := setup.Lookup(strings.Join(operands, ""))
			if err != nil {
				return err
			}
			return a.setUp(cmd, client, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.write, "write", false, "add the server, through the agent's own command or in its config file")
	flags.BoolVar(&opts.remove, "remove", false, "take the server out again")
	flags.StringVar(&opts.url, "url", "", "use the team's sigrep serve at this `URL`, and start none")
	flags.StringVar(&opts.tokenVariable, "token-env", "",
		"the agent finds that server's token in this `variable` (default "+defaultTokenVariable+", if it is set)")
	cmd.MarkFlagsMutuallyExclusive("write", "remove")
	return cmd
}

func listClients() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	var missing []string
	for _, name := range setup.Clients() {
		client, _ := setup.Lookup(name)
		where := client.Find()
		if where == "" {
			missing = append(missing, name)
			continue
		}
		fmt.Fprintf(table, "%s\tsigrep setup %[1]s --write\t(found %s)\n", name, display.Escape(where))
	}
	err := table.Flush()
	if len(missing) > 0 {
		fmt.Fprintln(os.Stderr, "Not found here, though setup can write for them too:", strings.Join(missing, ", "))
	}
	return err
}

// setUp prints its result alone on standard output, so that it can be redirected.
func (a *app) setUp(cmd *cobra.Command, client setup.Client, opts setupOptions) error {
	if opts.remove {
		done, err := client.Remove(cmd.Context())
		if err == nil {
			_, err = fmt.Println(done)
		}
		return err
	}
	server, err := a.serverFor(client, opts, givenSettings(cmd))
	if err != nil {
		return err
	}
	result, advice := client.Text(server), client.Advice(server)
	if opts.write {
		result, err = client.Add(cmd.Context(), server)
		if err != nil {
			return err
		}
		advice = strings.TrimSpace("It is used from the agent's next start. " + client.Note())
	}
	if _, err := fmt.Println(result); err != nil {
		return err
	}
	if server.URL != "" && server.TokenVariable == "" {
		advice += "\nNo token is sent. If the server wants one, put it in a variable and name that with --token-env."
	}
	fmt.Fprintf(os.Stderr, "\n%s\n\nAgents pick sigrep more often with these lines in %s:\n\n%s\n",
		advice, client.NotesFile(), setup.AgentNotes)
	return nil
}

// givenSettings returns the settings that were given as flags, by name.
func givenSettings(cmd *cobra.Command) (given []*pflag.Flag) {
	cmd.InheritedFlags().VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			given = append(given, f)
		}
	})
	return given
}

func (a *app) serverFor(client setup.Client, opts setupOptions, given []*pflag.Flag) (setup.Server, error) {
	server := setup.Server{Timeout: max(commandTimeout, a.settings.Timeout) + timeoutMargin}
	var err error
	switch {
	case client.OwnServer && (len(given) > 0 || opts.url != ""):
		err = fmt.Errorf("%s starts sigrep itself, and would ignore these flags; use SIGREP_* variables or %s",
			client.Name, config.FilePath())
	case opts.url == "" && opts.tokenVariable != "":
		err = errors.New("--token-env needs --url")
	case opts.url == "":
		err = a.describeProgram(&server, given)
	case len(given) > 0:
		err = fmt.Errorf("--%s cannot go with --url: whoever runs that server chooses its settings", given[0].Name)
	default:
		err = describeAddress(&server, opts)
	}
	return server, err
}

// describeAddress fills in a team's server. Its token is never written down.
func describeAddress(server *setup.Server, opts setupOptions) error {
	address, err := url.Parse(opts.url)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("--url wants an address such as https://search.example.com" + httpd.Path)
	case address.User != nil:
		return errors.New("--url holds a password, which would be saved; put the token in a variable and give --token-env")
	case strings.ContainsFunc(opts.tokenVariable, isNotInName):
		return errors.New("--token-env wants the name of a variable, such as " + defaultTokenVariable + ", not the token")
	}
	if strings.Trim(address.Path, "/") == "" {
		address.Path = httpd.Path
	}
	server.URL, server.TokenVariable = address.String(), opts.tokenVariable
	if opts.tokenVariable == "" && os.Getenv(defaultTokenVariable) != "" {
		server.TokenVariable = defaultTokenVariable
	}
	return nil
}

func isNotInName(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N) }

// describeProgram fills in a command that works from any directory and with any
// PATH, because editors start their servers with neither of the shell's.
func (a *app) describeProgram(server *setup.Server, given []*pflag.Flag) (err error) {
	// A server that could not start is better refused here than in a client's log.
	if err := tryServer(a.settings); err != nil {
		return err
	}
	for _, f := range given {
		value := f.Value.String()
		isPath := f.Name == "root" || (f.Name == "workspaces" || f.Name == "log") && value != "-" && value != ""
		if isPath {
			value, err = filepath.Abs(value)
		}
		switch {
		case err != nil:
			return err
		case f.Name == "root":
			server.Root = value
		default:
			server.Flags = append(server.Flags, "--"+f.Name+"="+value)
		}
	}
	server.Variables, err = a.serverVariables()
	if err != nil {
		return err
	}
	server.Program, err = ownPath()
	return err
}

// serverVariables names the variables that the server needs to act as it does in this shell.
func (a *app) serverVariables() ([]string, error) {
	known, err := a.loadWorkspaces()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if value != "" && (strings.HasPrefix(name, "SIGREP_") && name != defaultTokenVariable || name == "XDG_CONFIG_HOME") {
			names = append(names, name)
		}
	}
	for _, w := range known.Workspaces {
		if w.IsMachine() {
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
	if named, err := exec.LookPath("sigrep"); err == nil && host.SameFile(self, named) {
		return named, nil
	}
	return self, nil
}
