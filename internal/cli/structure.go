package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/request"
)

func (a *app) structureCommands() []*cobra.Command {
	return []*cobra.Command{
		a.structureCommand(&cobra.Command{
			Use:   "outline [PATH] [SYMBOL]",
			Short: "List a file's symbols, or map a directory",
			Example: `  sigrep outline store/store.go
  sigrep outline src`,
		}),
		a.structureCommand(&cobra.Command{
			Use:   "imports [PATH] [SYMBOL]",
			Short: "Show what a file imports and who imports it, or follow one name",
			Example: `  sigrep imports src/cart.ts
  sigrep imports src/cart.ts formatPrice`,
		}),
		a.structureCommand(&cobra.Command{
			Use:   "tests [PATH[:LINE]] [SYMBOL]",
			Short: "List the tests that may exercise a file, a symbol or a change",
			Example: `  sigrep tests store/store.go
  sigrep tests Store.List
  sigrep tests --changes`,
		}),
		a.structureCommand(&cobra.Command{
			Use:     "impact [PATH[:LINE]] [SYMBOL]",
			Aliases: []string{"references"},
			Short:   "Show a symbol's definition, uses and tests, or those of a change",
			Example: `  sigrep impact Store.List
  sigrep impact store/store.go:42
  sigrep impact --changes=main`,
		}),
		a.structureCommand(&cobra.Command{
			Use:   "callers [PATH[:LINE]] [SYMBOL]",
			Short: "Show the tree of what calls a symbol",
			Example: `  sigrep callers Store.List --depth 3
  sigrep callers Store.List --to main`,
		}),
		a.structureCommand(&cobra.Command{
			Use:   "callees [PATH[:LINE]] [SYMBOL]",
			Short: "Show the tree of what a symbol calls",
			Example: `  sigrep callees serve --depth 2
  sigrep callees main --to Store.List`,
		}),
		a.structureCommand(&cobra.Command{
			Use:   "implementations [PATH[:LINE]] [SYMBOL]",
			Short: "List the subtypes of a type, or the overriders of a method",
			Example: `  sigrep implementations Handler
  sigrep implementations Handler.Serve`,
		}),
	}
}

// structureCommand makes cmd run the mode of its name.
func (a *app) structureCommand(cmd *cobra.Command) *cobra.Command {
	var flags scopeFlags
	var agent, asJSON bool
	var given request.Args
	cmd.Args = cobra.MaximumNArgs(2)
	cmd.RunE = func(cmd *cobra.Command, operands []string) error {
		scope, err := flags.scope(cmd, &a.settings)
		if err != nil {
			return err
		}
		call := flags.call(scope)
		call.Mode, call.Line, call.Symbol = cmd.Name(), given.Line, given.Symbol
		call.Encoding, call.MaxFilesToParse = given.Encoding, given.MaxFilesToParse
		call.Depth, call.To = given.Depth, given.To
		// A symbol may come alone, or first as a pattern does in search.
		alone := len(operands) == 1 && call.Mode != "outline"
		beforePath := len(operands) == 2 && a.exists(operands[1])
		if (alone || beforePath) && a.isSymbol(operands[0]) {
			call.Symbol, operands = operands[0], operands[1:]
		}
		paths := a.readPlace(operands, &call)
		_, err = a.signalGrep(cmd.Context(), call, paths, output{json: asJSON, allPages: !agent})
		return err
	}
	addPlaceFlags(cmd, &given)
	if cmd.Name() == "callers" || cmd.Name() == "callees" {
		cmd.Flags().IntVar(&given.Depth, "depth", 0, "follow this `number` of calls, from 1 to 5 (default 1)")
		cmd.Flags().StringVar(&given.To, "to", "", "show only the shortest call paths to this `symbol`")
	}
	cmd.Flags().IntVar(&given.MaxFilesToParse, "max-files-to-parse", 0,
		"parse at most this `number` of files, in place of the default bound by bytes")
	flags.add(cmd)
	addAgentFlags(cmd, &agent, &asJSON)
	return cmd
}

// isSymbol reports whether an operand is neither a path nor a slip for one.
func (a *app) isSymbol(operand string) bool {
	name, _, _ := strings.Cut(strings.ReplaceAll(operand, "::", "."), ":")
	// Response.json is likelier a method than a file of data.
	language := lang.Of(name)
	looksLikeFile := strings.Contains(name, "/") || language != nil && language.Form != lang.Values
	return !looksLikeFile && !a.exists(name)
}
