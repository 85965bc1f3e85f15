package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/request"
)

func (a *app) inspectCommand() *cobra.Command {
	var changes changesFlags
	call, out := request.Args{Mode: "inspect"}, output{allPages: true}
	cmd := &cobra.Command{
		Use:   "inspect [PATH[:LINE]] [LINE | SYMBOL]",
		Short: "Print a whole definition, by line or by name",
		Example: `  sigrep inspect store/store.go:42
  sigrep inspect store/store.go Store.List
  sigrep inspect Store.List`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, operands []string) error {
			call.Changes, call.Ref = changes.args(), changes.ref
			if len(operands) == 1 && call.Symbol == "" && call.Line == 0 && a.isSymbol(operands[0]) {
				call.Symbol, operands = operands[0], nil
			}
			paths := a.readPlace(operands, &call)
			_, err := a.signalGrep(cmd.Context(), call, paths, out)
			return err
		},
	}
	addPlaceFlags(cmd, &call)
	addJSONFlag(cmd, &out.json)
	changes.add(cmd)
	return cmd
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
	if colon := strings.LastIndexByte(path, ':'); colon > 0 && len(operands) == 1 && !a.exists(path) {
		path, operands = path[:colon], append(operands, path[colon+1:])
	}
	if len(operands) > 1 {
		if line, err := strconv.Atoi(operands[1]); err == nil {
			call.Line = line
		} else {
			call.Symbol = operands[1]
		}
	}
	return []string{path}
}
