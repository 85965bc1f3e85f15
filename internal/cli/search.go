package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// searchFlags are rg's everyday flags, with rg's meanings.
type searchFlags struct {
	scopeFlags
	layout
	patterns    []string
	options     match.Options
	encoding    string
	shape       string
	roles       []string
	context     int
	color       string
	agent, json bool
	listFiles   bool
	maxCount    int
}

func (a *app) searchCommand() *cobra.Command {
	f := &searchFlags{options: match.Options{Case: match.Smart}, layout: layout{numbers: true}}
	cmd := &cobra.Command{
		Use:   "search PATTERN [PATH...]",
		Short: "Print every matching line",
		Long: "Print every line that matches a regex. Case is ignored unless the pattern has a capital.\n" +
			"A PATH of - is standard input. " +
			"The exit status is 0 if a line matched, 1 if none did, and 2 after an error.",
		Example: `  sigrep search 'func \w+Handler' internal
  sigrep search -F -t go -C 2 'Open('
  sigrep search --shape 'errors.Is($ERR, io.EOF)'
  sigrep search --agent --role declaration Close`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			paths, err := a.readExtended(f, cmd.Flags(), paths)
			if err != nil {
				return err
			}
			if f.patterns == nil && f.shape == "" && !f.listFiles {
				if len(paths) == 0 {
					return errors.New("search needs a pattern (see sigrep search --help)")
				}
				f.patterns, paths = paths[:1], paths[1:]
			}
			scope, err := f.scope(cmd, &a.settings)
			if err == nil {
				err = f.settle(cmd.Flags(), paths)
			}
			if err != nil {
				return err
			}
			if f.listFiles {
				return a.listFiles(cmd.Context(), "", f.call(scope), scope, paths)
			}
			call := f.toolCall(cmd.Flags(), scope)
			if f.agent || f.json {
				return a.searchAsAgent(cmd.Context(), call, paths, output{json: f.json})
			}
			return a.printMatches(cmd.Context(), f, call, scope, paths)
		},
	}
	f.add(cmd)
	return cmd
}

func (f *searchFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	// Of flags that contradict each other the last wins, as in rg.
	on := func(name, short, usage string, set func()) {
		flags.BoolFuncP(name, short, usage, func(string) error { set(); return nil })
	}
	flags.StringArrayVarP(&f.patterns, "regexp", "e", nil, "a `pattern` to find; may be repeated, or begin with a dash")
	on("ignore-case", "i", "ignore letter case", func() { f.options.Case = match.Insensitive })
	on("case-sensitive", "s", "heed letter case", func() { f.options.Case = match.Sensitive })
	on("smart-case", "S", "ignore case unless the pattern has a capital (default)", func() { f.options.Case = match.Smart })
	flags.BoolVarP(&f.options.Literal, "fixed-strings", "F", false, "patterns are plain text")
	flags.BoolVarP(&f.options.Word, "word-regexp", "w", false, "match whole words only")
	flags.BoolVarP(&f.options.Multiline, "multiline", "U", false, "let a match span lines")
	flags.StringVarP(&f.encoding, "encoding", "E", "", "read files in this `encoding`, such as gbk or latin1")
	flags.StringVar(&f.shape, "shape", "", "in place of a pattern, `code` with holes: 'f($A, $$$)'")
	flags.StringSliceVar(&f.roles, "role", nil, "only matches with this syntactic `role`, such as declaration or call")

	on("line-number", "n", "show line numbers (default)", func() { f.numbers = true })
	on("no-line-number", "N", "hide line numbers", func() { f.numbers = false })
	on("files-with-matches", "l", "print only the files' names", func() { f.form = namesOnly })
	on("count", "c", "print each file's number of matching lines", func() { f.form = countsOnly })
	on("quiet", "q", "print nothing, and only set the exit status", func() { f.form = nothing })
	on("with-filename", "H", "show each line's path (default, but for standard input alone)", func() { f.noPath = false })
	on("no-filename", "I", "hide the paths", func() { f.noPath = true })
	flags.BoolVarP(&f.onlyMatching, "only-matching", "o", false, "print each match, and not its line")
	flags.BoolVarP(&f.invert, "invert-match", "v", false, "select the lines that do not match")
	flags.IntVarP(&f.maxCount, "max-count", "m", -1, "stop each file after this `number` of matching lines")
	flags.Lookup("max-count").DefValue = "0" // so that the help shows no default
	flags.BoolVar(&f.listFiles, "files", false, "list the files that would be searched; takes no pattern")
	f.addGrepFlags(flags)
	flags.IntVarP(&f.after, "after-context", "A", 0, "show this many `lines` after each match")
	flags.IntVarP(&f.before, "before-context", "B", 0, "show this many `lines` before each match")
	flags.IntVarP(&f.context, "context", "C", 0, "show this many `lines` around each match")
	flags.StringVar(&f.color, "color", "auto", "`when` to use colour: auto, always or never")
	flags.Bool("no-heading", false, "put the path on every line, as in a pipe")
	f.scopeFlags.add(cmd)
	addAgentFlags(cmd, &f.agent, &f.json)
}

func addAgentFlags(cmd *cobra.Command, agent, asJSON *bool) {
	cmd.Flags().BoolVar(agent, "agent", false, "print the reply that signal_grep gives an agent")
	addJSONFlag(cmd, asJSON)
}

// settle works out the layout from the flags and the terminal.
func (f *searchFlags) settle(flags *pflag.FlagSet, paths []string) error {
	if f.maxCount < 0 && flags.Changed("max-count") {
		return errors.New("--max-count cannot be negative")
	}
	forPeople := f.invert || f.onlyMatching || f.listFiles || f.maxCount >= 0 || slices.Contains(paths, "-")
	if forPeople && (f.agent || f.json) {
		return errors.New("--agent and --json give the tool's reply, which has no -v, -o, -m, --files or standard input")
	}
	if !flags.Changed("with-filename") && slices.Equal(paths, []string{"-"}) {
		f.noPath = true
	}
	f.onlyMatching = f.onlyMatching && !f.invert
	if min(f.before, f.after, f.context) < 0 {
		return errors.New("a number of context lines cannot be negative")
	}
	if !flags.Changed("before-context") {
		f.before = f.context
	}
	if !flags.Changed("after-context") {
		f.after = f.context
	}
	terminal := term.IsTerminal(int(os.Stdout.Fd()))
	f.grouped = terminal && !flags.Changed("no-heading")
	switch f.color {
	case "auto":
		f.coloured = terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	case "always", "never":
		f.coloured = f.color == "always"
	default:
		return fmt.Errorf("--color takes auto, always or never, not %q", f.color)
	}
	return nil
}

// maxContext is the most that the tool's context argument takes.
const maxContext = 20

// toolCall returns the flags as arguments of signal_grep.
func (f *searchFlags) toolCall(flags *pflag.FlagSet, scope search.Scope) request.Args {
	call := f.call(scope)
	call.Literal, call.Word, call.Multiline = f.options.Literal, f.options.Word, f.options.Multiline
	call.Encoding, call.Roles = f.encoding, f.roles
	call.Shape = f.shape
	switch {
	case len(f.patterns) == 0:
	case len(f.patterns) == 1:
		call.Pattern = f.patterns[0]
	case call.Literal:
		call.AnyOf = f.patterns
	default:
		call.Pattern = "(?:" + strings.Join(f.patterns, ")|(?:") + ")"
	}
	if f.options.Case != match.Smart {
		call.IgnoreCase = new(f.options.Case == match.Insensitive)
	}
	switch {
	case f.before != f.after || f.before > maxContext:
		call.Before, call.After = &f.before, &f.after
	case f.before > 0 || flags.Changed("context"):
		call.Context = &f.before
	}
	if f.form != everyLine {
		call.Mode = "summary"
	}
	return call
}

func (a *app) searchAsAgent(ctx context.Context, call request.Args, paths []string, out output) error {
	result, err := a.signalGrep(ctx, call, paths, out)
	if err == nil {
		a.status = statusOf(result.TimedOut, result.Skipped, result.TotalFiles > 0)
	}
	return err
}
