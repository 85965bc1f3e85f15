// Package server offers the tools over the Model Context Protocol.
package server

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/toolbox"
)

const instructions = "Search this project with signal_grep: it answers small questions whole, summarises broad ones, " +
	"and says what it did not see. Paths are relative to the project root."

// New returns an MCP server of the toolbox's tools. With structured, each reply
// carries its result as structuredContent too.
func New(box *toolbox.Toolbox, version string, structured bool) *mcp.Server {
	opts := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	if slices.ContainsFunc(box.Tools(), func(t toolbox.Tool) bool { return t.Name == "signal_grep" }) {
		opts.Instructions = instructions
	}
	opts.Instructions = strings.TrimSpace(opts.Instructions + "\n\n" + box.Guidance())
	server := mcp.NewServer(&mcp.Implementation{Name: "sigrep", Version: version}, opts)
	for _, tool := range box.Tools() {
		server.AddTool(&mcp.Tool{
			Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Schema(),
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint: tool.ReadOnly, IdempotentHint: tool.Idempotent, DestructiveHint: new(tool.Destructive), OpenWorldHint: new(tool.OpenWorld),
			},
		}, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			answer, err := box.Call(withProgress(ctx, req), req.Session.ID(), tool.Name, req.Params.Arguments)
			result := &mcp.CallToolResult{}
			if err != nil {
				// A tool result, not a protocol error, so that the model sees the remedy.
				result.SetError(err)
				return result, nil
			}
			if result.Content = []mcp.Content{&mcp.TextContent{Text: answer.Text}}; structured && answer.Result != nil {
				result.StructuredContent = answer.Result
			}
			if answer.Image != nil {
				result.Content = append(result.Content, &mcp.ImageContent{Data: answer.Image, MIMEType: answer.MIMEType})
			}
			return result, nil
		})
	}
	return server
}

// withProgress passes a call's news on to a client that asked for it. Many
// clients give up on a call that stays silent for a minute.
func withProgress(ctx context.Context, req *mcp.CallToolRequest) context.Context {
	token := req.Params.GetProgressToken()
	if token == nil {
		return ctx
	}
	var sent atomic.Int64
	return toolbox.WithProgress(ctx, func(message string) {
		// If the client has gone, the call ends with ctx.
		_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(sent.Add(1)), Message: message})
	})
}
