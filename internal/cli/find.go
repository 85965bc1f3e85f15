package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
)

func (a *app) findCommand() *cobra.Command {
	return a.rankingCommand(&cobra.Command{
		Use:   "find WORDS [PATH...]",
		Short: "Find code by describing it, or from an issue",
		Long: "Rank the places that best fit a description in plain words, or a whole issue of up to 64 KiB. " +
			"With - for WORDS, they come from standard input. It is a ranking, not a full list.",
		Example: `  sigrep find "where retries back off"
  sigrep find "tests for session expiry" src --limit 20
  sigrep find --file issue.md`,
	}, "show this `number` of places, up to 100 (default: the best 10, and one in each of the best 10 files)")
}

func (a *app) exploreCommand() *cobra.Command {
	return a.rankingCommand(&cobra.Command{
		Use:   "explore WORDS [PATH...]",
		Short: "Show how something works: its source, calls and tests",
		Long: "Show the definitions that matter most for a question or a whole issue, the calls between them and " +
			"their tests. Given names, show what joins them. With - for WORDS, they come from standard input.",
		Example: `  sigrep explore "how is a request retried"
  sigrep explore "Client.Do, backoff"
  gh issue view 12 | sigrep explore -`,
	}, "show the source of this `number` of definitions (default: as many as suit the budget)")
}

// rankingCommand completes the command of a mode that takes a description.
func (a *app) rankingCommand(cmd *cobra.Command, limitUsage string) *cobra.Command {
	var flags scopeFlags
	var agent, asJSON bool
	var file string
	var given request.Args
	cmd.RunE = func(cmd *cobra.Command, operands []string) error {
		scope, err := flags.scope(cmd, &a.settings)
		if err != nil {
			return err
		}
		pattern, paths, err := a.description(file, operands)
		if err != nil {
			return err
		}
		call := flags.call(scope)
		call.Mode, call.Pattern = cmd.Name(), pattern
		call.Limit, call.Encoding = given.Limit, given.Encoding
		out := output{json: asJSON}
		if !agent && !asJSON {
			out = output{allPages: true, reword: a.firstPlaces(call.Limit)}
		}
		result, err := a.signalGrep(cmd.Context(), call, paths, out)
		if err == nil && len(result.Files) == 0 {
			a.status = exitNothing
		}
		return err
	}
	cmd.Flags().IntVar(&given.Limit, "limit", 0, limitUsage)
	cmd.Flags().StringVarP(&file, "file", "f", "", "read the words from this `file`; every operand is then a path")
	cmd.Flags().StringVarP(&given.Encoding, "encoding", "E", "", "read files in this `encoding`")
	flags.add(cmd)
	addAgentFlags(cmd, &agent, &asJSON)
	return cmd
}

// description returns the text that a command is given, and the paths that follow it.
func (a *app) description(file string, operands []string) (text string, paths []string, err error) {
	if file != "" {
		text, err = readTask(file)
		return text, operands, err
	}
	if len(operands) == 0 {
		return "", nil, errors.New("give the words, - to read them from standard input, or --file")
	}
	text, paths = operands[0], operands[1:]
	isWord := func(operand string) bool { return !a.exists(operand) && !strings.Contains(operand, "/") }
	switch {
	case text == "-":
		text, err = readTask("-")
	case !strings.Contains(text, " ") && slices.ContainsFunc(paths, isWord):
		text, paths = strings.Join(operands, " "), nil // a description without its quotes
	}
	return text, paths, err
}

// readTask reads a file, or standard input for "-".
func readTask(name string) (string, error) {
	in := os.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		in = file
	}
	// A task in UTF-16 takes up to twice the bytes, and two more for its mark.
	const most = 2*task.MaxBytes + 2
	raw, err := io.ReadAll(io.LimitReader(in, most+1))
	if len(raw) > most {
		return "", fmt.Errorf("the text is too long: the limit is %d bytes", task.MaxBytes)
	}
	return string(charset.Encoding{}.Decode(raw)), err
}

// firstPlaces shows as many pages as hold the places that were asked for.
func (a *app) firstPlaces(limit int) func(*reply.Result) (string, json.RawMessage) {
	return func(page *reply.Result) (text string, next json.RawMessage) {
		r := page.Clone()
		if limit > 0 {
			r.Ranking = r.Ranking[:min(len(r.Ranking), limit-r.Offset)]
			r.Excerpts = r.Excerpts[:min(len(r.Excerpts), limit-r.Offset)]
		}
		shown := r.Offset + len(r.Ranking) + len(r.Excerpts)
		if shown < limit || limit == 0 && r.View == reply.ViewFind && shown < rank.Leaders {
			next = r.Next
		}
		text, _ = a.style().Text(r)
		return text, next
	}
}
