package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/request"
)

// gitFlags are those that diff and history share.
type gitFlags struct {
	scopeFlags
	encoding       string
	context, limit int
	agent, asJSON  bool
}

func (f *gitFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVarP(&f.context, "context", "C", 0, "show this `number` of unchanged lines around each change")
	flags.IntVar(&f.limit, "limit", 0, "put at most this `number` of commits, or of a diff's rows, on a page")
	flags.StringVarP(&f.encoding, "encoding", "E", "", "read files in this `encoding`")
	f.scopeFlags.add(cmd)
	addAgentFlags(cmd, &f.agent, &f.asJSON)
}

// call returns the arguments that the flags give to the command's mode.
func (f *gitFlags) call(a *app, cmd *cobra.Command) (request.Args, error) {
	scope, err := f.scope(cmd, &a.settings)
	call := f.scopeFlags.call(scope)
	call.Mode, call.Encoding, call.Limit = cmd.Name(), f.encoding, f.limit
	if cmd.Flags().Changed("context") {
		call.Context = &f.context
	}
	return call, err
}

func (a *app) diffCommand() *cobra.Command {
	var flags gitFlags
	cmd := &cobra.Command{
		Use:   "diff [BASE [TARGET]] [--] [PATH...]",
		Short: "Show git's changes, under the definitions that they touch",
		Example: `  sigrep diff
  sigrep diff main...HEAD src
  sigrep diff --ref 1a2b3c4`,
		RunE: func(cmd *cobra.Command, operands []string) error {
			call, err := flags.call(a, cmd)
			if err != nil {
				return err
			}
			refs, paths := a.splitRefs(operands, cmd.ArgsLenAtDash(), call)
			if len(refs) > 2 || len(refs) > 0 && flags.changes.base != "" {
				return errors.New("diff compares two states at most; put -- before the paths")
			}
			if len(refs) > 0 {
				call.Changes = &request.Changes{Base: refs[0], Target: strings.Join(refs[1:], "")}
			}
			_, err = a.signalGrep(cmd.Context(), call, paths, output{json: flags.asJSON, allPages: !flags.agent})
			return err
		},
	}
	flags.add(cmd)
	return cmd
}

// splitRefs parts the refs from the paths as git does: at a --, or else at the
// first operand that exists. Where flags name the states, all are paths.
func (a *app) splitRefs(operands []string, dash int, call request.Args) (refs, paths []string) {
	if dash >= 0 {
		return operands[:dash], operands[dash:]
	}
	n := 0
	for call.Changes == nil && call.Ref == "" && n < min(len(operands), 2) && !a.exists(operands[n]) {
		// A file that was deleted is still a path.
		if lang.Of(operands[n]) != nil {
			break
		}
		n++
	}
	return operands[:n], operands[n:]
}

func (a *app) historyCommand() *cobra.Command {
	var flags gitFlags
	var given request.Args
	var ignoreCase, caseSensitive bool
	cmd := &cobra.Command{
		Use:   "history [PATH[:LINE[-END]]] [SYMBOL]",
		Short: "List the commits that changed a symbol, lines or a file, or added or removed a pattern",
		Example: `  sigrep history Store.List
  sigrep history store/store.go:40-52
  sigrep history -e retry_limit src`,
		RunE: func(cmd *cobra.Command, operands []string) error {
			call, err := flags.call(a, cmd)
			if err != nil {
				return err
			}
			call.Symbol, call.Line, call.EndLine = given.Symbol, given.Line, given.EndLine
			call.Pattern, call.Literal, call.Word, call.Multiline = given.Pattern, given.Literal, given.Word, given.Multiline
			if ignoreCase || caseSensitive {
				call.IgnoreCase = &ignoreCase
			}
			var paths []string
			for _, operand := range operands {
				if call.Symbol == "" && call.Line == 0 && a.isSymbol(operand) {
					call.Symbol = operand
				} else {
					paths = append(paths, operand) // The mode reads a :LINE-END.
				}
			}
			_, err = a.signalGrep(cmd.Context(), call, paths, output{json: flags.asJSON, allPages: !flags.agent})
			return err
		},
	}
	own := cmd.Flags()
	own.StringVar(&given.Symbol, "symbol", "", "the definition's `name`, such as Store.List")
	own.IntVar(&given.Line, "line", 0, "a line `number` in the definition, or the first of some lines")
	own.IntVar(&given.EndLine, "end-line", 0, "the `number` of the last of those lines")
	own.StringVarP(&given.Pattern, "regexp", "e", "", "only commits that add or remove a match of this `pattern`")
	own.BoolVarP(&given.Literal, "fixed-strings", "F", false, "the pattern is plain text")
	own.BoolVarP(&given.Word, "word-regexp", "w", false, "match whole words only")
	own.BoolVarP(&given.Multiline, "multiline", "U", false, "matches may span lines")
	own.BoolVarP(&ignoreCase, "ignore-case", "i", false, "ignore letter case")
	own.BoolVarP(&caseSensitive, "case-sensitive", "s", false, "heed letter case")
	flags.add(cmd)
	return cmd
}
