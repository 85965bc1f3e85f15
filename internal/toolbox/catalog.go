package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/message"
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
	// FullSchema, unless nil, also has the rare arguments that Schema leaves out.
	FullSchema func() json.RawMessage
	// Aliases returns the other names that arguments may come under.
	Aliases func() map[string]string

	run func(context.Context, *Toolbox, dispatch.Call, json.RawMessage) outcome
}

// Catalog lists every tool, as it is when there are workspaces.
func Catalog() []Tool { return append(searchTools(true), remoteTools()...) }

func find(tools []Tool, name string) (Tool, bool) {
	i := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })
	if i < 0 {
		return Tool{}, false
	}
	return tools[i], true
}

// choose returns the named tools, or all that the workspaces allow.
func (t *Toolbox) choose(names []string) ([]Tool, error) {
	known := t.router.Workspaces()
	all := searchTools(len(known.Workspaces) > 0)
	if known.HasMachine() {
		all = append(all, remoteTools()...)
	}
	for _, name := range names {
		if _, ok := find(all, name); !ok {
			return nil, errors.New("tools: " + reply.Withheld(t.unknownTool(name, all)))
		}
	}
	return slices.DeleteFunc(all, func(t Tool) bool { return len(names) > 0 && !slices.Contains(names, t.Name) }), nil
}

func (t *Toolbox) unknownTool(name string, tools []Tool) error {
	known := t.router.Workspaces()
	_, isRemote := find(remoteTools(), name)
	switch {
	case !isRemote || known.HasMachine():
	case t.router.Withholds():
		return message.RemoteToolsOff.Err(name)
	case known.Untrusted != nil:
		return message.NeedsTrustedWorkspace.Err(name, known.Untrusted)
	default:
		return message.NeedsWorkspace.Err(name)
	}
	return message.UnknownTool.Err(strconv.Quote(name), message.Join(message.Commas, namesOf(tools)...))
}

func namesOf(tools []Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}
