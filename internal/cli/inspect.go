package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/request"
)

func (a *app) inspectCommand() *cobra.Command {
	var changes changesFlags
	call, out := request.Args{Mode: "inspect"}, output{allPages: true}
	cmd := &cobra.Command{
		Use:   "inspect [PATH[:LINE[-END]]] [LINE | SYMBOL | PATH:LINE...]",
		Short: "Print a definition, by line or by name, or exactly some lines",
		Example: `  sigrep inspect store/store.go:42
  sigrep inspect store/store.go:40-70 main.go:12
  sigrep inspect store/store.go Store.List
  sigrep inspect Store.List`,
		Aliases: []string{"read", "definition"},
		RunE: func(cmd *cobra.Command, operands []string) error {
			call.Changes, call.Ref = changes.args(), changes.ref
			if len(operands) < 2 || !namesFileAndLine(operands[1]) {
				return a.inspect(cmd, call, operands, out)
			}
			for _, operand := range operands {
				if err := a.inspect(cmd, call, []string{operand}, out); err != nil {
					return err
				}
			}
			return nil
		},
	}
	addPlaceFlags(cmd, &call)
	cmd.Flags().IntVar(&call.EndLine, "end-line", 0, "with --line, the `number` of the last line to print")
	addJSONFlag(cmd, &out.json)
	changes.add(cmd)
	return cmd
}

// inspect prints the one place that the operands name.
func (a *app) inspect(cmd *cobra.Command, call request.Args, operands []string, out output) error {
	if err := cobra.MaximumNArgs(2)(cmd, operands); err != nil {
		return err
	}
	if len(operands) == 1 && call.Symbol == "" && call.Line == 0 && a.isSymbol(operands[0]) {
		call.Symbol, operands = operands[0], nil
	}
	paths := a.readPlace(operands, &call)
	_, err := a.signalGrep(cmd.Context(), call, paths, out)
	return err
}

func namesFileAndLine(operand string) bool {
	_, line, _ := request.SplitRange(operand)
	return line > 0
}

func addPlaceFlags(cmd *cobra.Command, call *request.Args) {
	cmd.Flags().IntVar(&call.Line, "line", 0, "a line `number` in the definition")
	cmd.Flags().StringVar(&call.Symbol, "symbol", "", "the definition's `name`, such as Store.List")
	cmd.Flags().StringVarP(&call.Encoding, "encoding", "E", "", "read files in this `encoding`")
}

// readPlace reads PATH[:LINE] [LINE | SYMBOL] into a call, and returns the path if there is one.
func (a *app) readPlace(operands []string, call *request.Args) (paths []string) {
	if len(operands) == 0 {
		return nil
	}
	path := operands[0]
	if !a.exists(path) {
		file, first, last := request.SplitRange(path)
		colon := strings.LastIndexByte(path, ':')
		switch {
		case first > 0:
			path, call.Line, call.EndLine = file, first, last
		case colon > 0 && len(operands) == 1:
			path, operands = path[:colon], append(operands, path[colon+1:])
		}
	}
	if len(operands) > 1 {
		_, first, last := request.SplitRange("file:" + operands[1])
		if first > 0 && !namesFileAndLine(operands[1]) {
			call.Line, call.EndLine = first, last
		} else {
			call.Symbol = operands[1]
		}
	}
	return []string{path}
}
