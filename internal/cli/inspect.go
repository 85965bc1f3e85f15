package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/mode/inspect"
	"github.com/sigrep/sigrep/internal/request"
)

// largestPrinted is the size above which a whole file gives only its first page.
const largestPrinted = 1 << 20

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
			if !slices.ContainsFunc(operands, a.isNoTarget) {
				return a.inspectTogether(cmd, call, operands, out)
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
	if len(operands) == 1 && call.Symbol == "" && call.Line == 0 && a.isSymbol(operands[0]) && !a.isGitObject(operands[0]) {
		call.Symbol, operands = operands[0], nil
	}
	paths := a.readPlace(operands, &call)
	isWholeFile := len(paths) == 1 && call.Symbol == "" && call.Line+call.EndLine == 0
	if isWholeFile && !out.json && a.size(paths[0]) > largestPrinted {
		// As a range, it is printed to its end by the command that follows the first page.
		call.Line, call.EndLine, out.allPages = 1, inspect.ToTheEnd, false
	}
	_, err := a.signalGrep(cmd.Context(), call, paths, out)
	return err
}

// inspectTogether prints places that are each PATH:LINE, in as few replies as can hold them.
func (a *app) inspectTogether(cmd *cobra.Command, call request.Args, operands []string, out output) error {
	for batch := range slices.Chunk(operands, inspect.MaxPlaces) {
		var paths []string
		call.Targets = nil
		for _, operand := range batch {
			path, first, last := request.SplitRange(operand)
			paths = append(paths, path)
			call.Targets = append(call.Targets, request.Target{Line: first, EndLine: last})
		}
		result, err := a.signalGrep(cmd.Context(), call, paths, out)
		if err != nil {
			return err
		}
		if !result.Complete {
			a.status = exitTrouble
		}
	}
	return nil
}

// isNoTarget reports whether an operand needs a call of its own: it has no line, or it may be under another root.
func (a *app) isNoTarget(operand string) bool {
	return !namesFileAndLine(operand) || !filepath.IsLocal(operand) || a.exists(operand)
}

// isGitObject reports whether an operand looks like REF:PATH, as git show takes it.
func (a *app) isGitObject(operand string) bool {
	ref, path, _ := strings.Cut(operand, ":")
	return path != "" && a.isSymbol(ref) && !a.isSymbol(path) && path[0] != ':'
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
		case colon > 0 && len(operands) == 1 && !a.isGitObject(path):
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
