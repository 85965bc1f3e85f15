package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/reply"
)

// A Tool describes one tool to a client.
type Tool struct {
	Name        string
	Title       string
	Description string
	// These are MCP's hints of the same names.
	ReadOnly, Destructive, Idempotent, OpenWorld bool
	// Schema returns the JSON Schema of the arguments.
	Schema func() json.RawMessage

	run func(*call, json.RawMessage) (*Reply, error)
}

// Catalog lists every tool, as it is when there are workspaces.
func Catalog() []Tool { return append(searchTools(true), remoteTools()...) }

func searchTools(withWorkspaces bool) []Tool {
	return []Tool{
		searchTool[signalInput, SignalArgs]("signal_grep", "Search code", signalGrepDescription, withWorkspaces),
		searchTool[globInput, globArgs]("glob_search", "Find files by glob", globSearchDescription, withWorkspaces),
		searchTool[grepInput, grepArgs]("grep_search", "Search file contents", grepSearchDescription, withWorkspaces),
	}
}

// searchTool describes a tool whose Input is its own Args and a workspace.
func searchTool[Input interface{ request() request }, Args any](name, title, description string, withWorkspaces bool) Tool {
	tool := Tool{Name: name, Title: title, Description: description, ReadOnly: true, Idempotent: true, Schema: args.Schema[Args]}
	if withWorkspaces {
		tool.Schema = args.Schema[Input]
	}
	tool.run = func(c *call, raw json.RawMessage) (*Reply, error) {
		var input Input
		if err := args.Decode(raw, &input); err != nil {
			if !withWorkspaces { // the error must not offer an argument that the schema lacks
				err = cmp.Or(args.Decode(raw, new(Args)), err)
			}
			return nil, err
		}
		result, err := c.route(input.request())
		if err != nil {
			return nil, c.explained(err)
		}
		result = c.style.Label(result)
		return &Reply{Text: c.style.Text(result), Result: result}, nil
	}
	return tool
}

type signalInput struct {
	SignalArgs
	where
}

func (in signalInput) request() request {
	a, cursor := in.SignalArgs, cmp.Or(in.SourceCursor, in.Cursor)
	if in.Workspace == everywhere && cursor == "" && a.mode() == "auto" {
		a.Mode = reply.ViewSummary
	}
	return request{in.Workspace, cursor, a, func(c *call) (*reply.Result, error) { return signalGrep(c, a) }}
}

type globInput struct {
	globArgs
	where
}

func (in globInput) request() request {
	return request{in.Workspace, "", in.globArgs, func(c *call) (*reply.Result, error) { return globSearch(c, in.globArgs) }}
}

type grepInput struct {
	grepArgs
	where
}

func (in grepInput) request() request {
	return request{in.Workspace, "", in.grepArgs, func(c *call) (*reply.Result, error) { return grepSearch(c, in.grepArgs) }}
}

// choose returns the named tools, or all that the workspaces allow.
func (t *Toolbox) choose(names []string) ([]Tool, error) {
	all := searchTools(len(t.others) > 0)
	if t.workspaces.HasSSH() {
		all = append(all, remoteTools()...)
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(t Tool) bool { return t.Name == name }) {
			return nil, fmt.Errorf("tools: %w", t.unknownTool(name, all))
		}
	}
	return slices.DeleteFunc(all, func(t Tool) bool { return len(names) > 0 && !slices.Contains(names, t.Name) }), nil
}

func (t *Toolbox) unknownTool(name string, tools []Tool) error {
	if slices.ContainsFunc(remoteTools(), func(tool Tool) bool { return tool.Name == name }) && !t.workspaces.HasSSH() {
		switch {
		case t.withheld != nil:
			return fmt.Errorf("%s is not offered, as this server was started without --remote-tools", name)
		case t.workspaces.Untrusted != nil:
			return fmt.Errorf("%s needs an SSH workspace; %w", name, t.workspaces.Untrusted)
		}
		return fmt.Errorf("%s needs an SSH workspace, and none is configured (a Zoekt index can only be searched)", name)
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return fmt.Errorf("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
}
