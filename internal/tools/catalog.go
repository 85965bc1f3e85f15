package tools

import (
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
	// ReadOnly says that the tool changes nothing.
	ReadOnly bool
	// Schema returns the JSON Schema of the arguments.
	Schema func() json.RawMessage

	run func(*call, json.RawMessage) (*reply.Result, error)
}

// Catalog lists every tool.
func Catalog() []Tool {
	return []Tool{
		searchTool("signal_grep", "Search code", signalGrepDescription, signalGrep),
		searchTool("glob_search", "Find files by glob", globSearchDescription, globSearch),
		searchTool("grep_search", "Search file contents", grepSearchDescription, grepSearch),
	}
}

func searchTool[Args any](name, title, description string, run func(*call, Args) (*reply.Result, error)) Tool {
	return Tool{
		Name: name, Title: title, Description: description, ReadOnly: true, Schema: args.Schema[Args],
		run: func(c *call, raw json.RawMessage) (*reply.Result, error) {
			var a Args
			if err := args.Decode(raw, &a); err != nil {
				return nil, err
			}
			return run(c, a)
		},
	}
}

// choose returns the named tools, or all of them.
func choose(names []string) ([]Tool, error) {
	all := Catalog()
	for _, name := range names {
		if !slices.ContainsFunc(all, func(t Tool) bool { return t.Name == name }) {
			return nil, fmt.Errorf("tools: %w", unknownTool(name, all))
		}
	}
	return slices.DeleteFunc(all, func(t Tool) bool { return len(names) > 0 && !slices.Contains(names, t.Name) }), nil
}

func unknownTool(name string, tools []Tool) error {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return fmt.Errorf("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
}
