package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// maxArguments bounds a call's JSON when it comes from standard input.
const maxArguments = 16 << 20

func (a *app) callCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "call TOOL [JSON]",
		Short:   "Call a tool once, as an agent would",
		Long:    "Call a tool once, as an agent would. JSON is its arguments; - reads them from standard input.",
		Example: `  sigrep call grep_search '{"pattern": "func main", "output_mode": "content"}'`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, operands []string) (err error) {
			arguments := []byte(strings.Join(operands[1:], ""))
			if string(arguments) == "-" {
				if arguments, err = readStdin(maxArguments); err != nil {
					return err
				}
			}
			_, err = a.callTool(cmd.Context(), operands[0], charset.Encoding{}.Decode(arguments), output{json: asJSON})
			return err
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the tool's structured result")
}

// output says how to print a tool's reply.
type output struct {
	json bool
	// allPages follows the reply to its end, unless it is printed as JSON.
	allPages bool
	// shell, unless nil, spells the calls that the text suggests as commands.
	shell func(json.RawMessage) string
	// rest is the command that prints the pages after the first too.
	rest string
	// reword, if set, gives the text of a page and the call for the next.
	reword func(*reply.Result) (string, json.RawMessage)
}

// callTool prints a tool's reply, and returns its first result.
func (a *app) callTool(ctx context.Context, name string, arguments json.RawMessage, out output) (first *reply.Result, err error) {
	a.settings.Cache = "off" // no later call would gain by it
	box, err := toolbox.New(a.settings)
	if err != nil {
		return nil, err
	}
	defer box.Close()
	caller := toolbox.Caller{Relocate: a.relocate, Shell: out.shell}
	// waiting are the calls that go on with the places of a reply after its first.
	var waiting []json.RawMessage
	for {
		answer, err := withProgress("working", func() (*toolbox.Reply, error) {
			return box.CallFor(ctx, caller, name, arguments)
		})
		if err != nil {
			return nil, err
		}
		if answer.Result == nil { // the remote_* tools answer in text alone
			_, err = fmt.Println(answer.Text)
			return nil, err
		}
		first, arguments = cmp.Or(first, answer.Result), answer.Result.Next
		if out.json || a.settings.Structured {
			_, err = fmt.Printf("%s\n", display.Escape(string(args.Encode(answer.Result))))
			return first, err
		}
		if out.reword != nil {
			answer.Text, arguments = out.reword(answer.Result)
		}
		waiting = append(waiting, otherContinuations(answer.Result)...)
		if arguments == nil && len(waiting) > 0 {
			arguments, waiting = waiting[0], waiting[1:]
		}
		if _, err := fmt.Println(answer.Text); err != nil || arguments == nil {
			return first, err
		}
		if !out.allPages {
			switch {
			case out.rest != "":
				fmt.Println("all of it:", display.Escape(out.rest))
			case !answer.Result.Plain:
				warn("a cursor ends with this command; to page, use sigrep mcp, or narrow the call")
			}
			return first, nil
		}
	}
}

// otherContinuations returns the calls for the rest of each place that a result's Next does not go on with.
func otherContinuations(r *reply.Result) (calls []json.RawMessage) {
	for _, e := range r.Excerpts {
		if r.View == reply.ViewInspect && e.Next != nil && !bytes.Equal(e.Next, r.Next) {
			calls = append(calls, e.Next)
		}
	}
	return calls
}

// signalGrep prints signal_grep's reply about the paths that a person typed.
// In a call with targets, those are the targets' paths.
func (a *app) signalGrep(ctx context.Context, call request.Args, typed []string, out output) (*reply.Result, error) {
	typed = a.widen(ctx, &call, typed)
	var root string
	for i, name := range typed {
		place, err := a.locate(name)
		if err != nil {
			return nil, err
		}
		if i > 0 && place.root != root {
			return nil, fmt.Errorf("%s and %s are in different trees; set --root to a directory that holds both", typed[0], name)
		}
		root, call.Paths = place.root, append(call.Paths, display.Path(place.path).Input())
	}
	switch {
	case len(call.Targets) > 0:
		for i := range call.Targets {
			call.Targets[i].Path = call.Paths[i]
		}
		call.Paths = nil
	case len(call.Paths) == 1:
		call.Path, call.Paths = call.Paths[0], nil
	}
	root = cmp.Or(root, a.settings.Root)
	if root != "." && (a.relocate == nil || root != a.settings.Root) {
		a.replyRoot = root
	}
	a.settings.Root = root
	// JSON is for programs, which get the tool's own calls.
	if !out.json && !a.settings.Structured {
		out.shell, out.rest = a.spell, a.spellRest(a.fromHere(call))
	}
	return a.callTool(ctx, "signal_grep", args.Encode(call), out)
}

// fromHere returns a call with its paths as they are from the current directory.
func (a *app) fromHere(call request.Args) request.Args {
	if a.relocate == nil {
		return call
	}
	return call.Relocated(a.relocate).(request.Args)
}
