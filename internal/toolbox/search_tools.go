package toolbox

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/route"
)

func searchTools(withWorkspaces bool) []Tool {
	return []Tool{
		searchTool[signalInput, request.Args]("signal_grep", "Search code", signalGrepDescription, withWorkspaces),
		searchTool[globInput, request.Glob]("glob_search", "Find files by glob", globSearchDescription, withWorkspaces),
		searchTool[grepInput, request.Grep]("grep_search", "Search file contents", grepSearchDescription, withWorkspaces),
	}
}

// where is the argument that the search tools gain when there are workspaces.
type where struct {
	Workspace string `json:"workspace,omitempty" doc:"Where to search. Default local, this machine. * gives a short reply from every workspace." also:"host,machine,remote,server"`
}

// An input is a search tool's own arguments and a workspace.
type input interface {
	// request returns the call for the router, and what the log says of it.
	request(*dispatch.Dispatcher) (route.Request, calllog.Record)
}

// searchTool describes a tool that takes an Input, or just its own Args if there are no workspaces.
func searchTool[Input input, Args any](name, title, description string, withWorkspaces bool) Tool {
	tool := Tool{Name: name, Title: title, Description: description, ReadOnly: true, Idempotent: true, Schema: args.Schema[Args]}
	tool.Aliases = args.Aliases[Input]
	if withWorkspaces {
		tool.Schema, tool.FullSchema = args.Schema[Input], args.FullSchema[Input]
	}
	tool.run = func(ctx context.Context, t *Toolbox, c dispatch.Call, raw json.RawMessage) outcome {
		var in Input
		err := args.Decode(raw, &in)
		if err != nil && !withWorkspaces { // the error must not offer an argument that the schema lacks
			err = cmp.Or(args.Decode(raw, new(Args)), err)
		}
		if err != nil {
			return failed(c, err)
		}
		req, record := in.request(t.dispatcher)
		workspace, found := t.router.Answer(ctx, c, req)
		record.Workspace, record.Seen = workspace, found.Seen
		if found.Failure != nil {
			return outcome{failure: found.Failure, record: record}
		}
		result := c.Style.Finish(found.Result)
		text, own := c.Style.Text(result)
		return outcome{reply: &Reply{Text: text, OwnLines: own, Result: c.Style.Relocated(result)}, record: record}
	}
	return tool
}

type signalInput struct {
	request.Args
	where
}

func (in signalInput) request(d *dispatch.Dispatcher) (route.Request, calllog.Record) {
	a, cursor := in.Args, cmp.Or(in.SourceCursor, in.Cursor)
	if in.Workspace == route.Everywhere && cursor == "" && a.ModeName() == "auto" {
		a.Mode = "summary"
	}
	run := func(ctx context.Context, c dispatch.Call) dispatch.Outcome { return d.Signal(ctx, c, a) }
	withPaths := func(replace func(string) string) route.Request {
		req, _ := signalInput{a.WithPaths(replace), in.where}.request(d)
		return req
	}
	req := route.Request{
		Tool: "signal_grep", Workspace: in.Workspace, Cursor: cursor, Arguments: a, Brief: a.Mode == "summary",
		Run: run, WithPaths: withPaths,
	}
	return req, calllog.Record{Mode: a.WithoutDefaults().ModeName(), Pattern: a.Subject()}
}

type globInput struct {
	request.Glob
	where
}

func (in globInput) request(d *dispatch.Dispatcher) (route.Request, calllog.Record) {
	run := func(ctx context.Context, c dispatch.Call) dispatch.Outcome { return d.Glob(ctx, c, in.Glob) }
	withPaths := func(replace func(string) string) route.Request {
		moved := in
		moved.Path = replace(in.Path)
		req, _ := moved.request(d)
		return req
	}
	req := route.Request{Tool: "glob_search", Workspace: in.Workspace, Arguments: in.Glob, Run: run, WithPaths: withPaths}
	return req, calllog.Record{Pattern: in.Pattern}
}

type grepInput struct {
	request.Grep
	where
}

func (in grepInput) request(d *dispatch.Dispatcher) (route.Request, calllog.Record) {
	run := func(ctx context.Context, c dispatch.Call) dispatch.Outcome { return d.Grep(ctx, c, in.Grep) }
	withPaths := func(replace func(string) string) route.Request {
		moved := in
		moved.Path = replace(in.Path)
		req, _ := moved.request(d)
		return req
	}
	req := route.Request{Tool: "grep_search", Workspace: in.Workspace, Arguments: in.Grep, Run: run, WithPaths: withPaths}
	return req, calllog.Record{Pattern: in.Pattern}
}
