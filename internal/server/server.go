// Package server offers the tools over the Model Context Protocol.
//
// [New] describes a toolbox to a client. [ServeStdio] serves it on a pair of
// streams, and package httpd on HTTP. [ServeForwarded] answers another sigrep.
//
// A call that fails is a tool result, never a protocol error, so that the model
// sees the remedy.
package server

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// mainTool is the tool that an agent should have at hand from its first turn.
const mainTool = "signal_grep"

const (
	whatItDoes = "Search code with " + mainTool + ", not grep or rg: text, definitions, callers, implementations, " +
		"find by description, explore a question, diffs, history, code shapes."
	howItAnswers = "Replies are short, and say what was not seen. Paths are relative to the project root. " +
		"To search a git worktree under it, give that worktree as path."
)

// instructions are one paragraph that begins with what matters most. Where Codex
// defers a server, the first 250 characters are all that its model sees of it.
func instructions(box *toolbox.Toolbox) string {
	if !slices.ContainsFunc(box.Tools(), func(t toolbox.Tool) bool { return t.Name == mainTool }) {
		return box.Guidance()
	}
	opening := whatItDoes
	if len(box.Workspaces()) > 0 {
		opening += " It also reaches the workspaces " + strings.Join(box.Workspaces(), ", ") + "."
	}
	return strings.TrimSpace(opening + " " + howItAnswers + "\n" + box.Guidance())
}

// New returns an MCP server of the toolbox's tools. With structured, each reply
// carries its result as structuredContent too.
func New(box *toolbox.Toolbox, version string, structured bool) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sigrep", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		Instructions: instructions(box),
	})
	for _, tool := range box.Tools() {
		described := describe(tool, structured)
		server.AddTool(described, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			ctx = withProgress(ctx, req, structured)
			answer, err := box.Call(ctx, req.Session.ID(), tool.Name, req.Params.Arguments)
			if err != nil {
				return failure(err, structured), nil
			}
			return success(answer, structured), nil
		})
	}
	return server
}

func describe(tool toolbox.Tool, structured bool) *mcp.Tool {
	described := &mcp.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Schema(),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    tool.ReadOnly,
			IdempotentHint:  tool.Idempotent,
			DestructiveHint: new(tool.Destructive),
			OpenWorldHint:   new(tool.OpenWorld),
		},
	}
	described.Meta = mcp.Meta{}
	if tool.Name == mainTool {
		// Otherwise Claude Code shows its model only the name.
		described.Meta["anthropic/alwaysLoad"] = true
	}
	if structured {
		// For a client that checks or shows a call before it is sent.
		described.Meta["sigrep/aliases"] = tool.Aliases()
	}
	return described
}

// structuredContent is a reply or a failure for programs.
type structuredContent struct {
	*reply.Result
	// Text stands in for a result, as some clients show their model nothing but this.
	Text     string          `json:"text,omitempty"`
	OwnLines []reply.OwnLine `json:"ownLines,omitempty"`
}

func success(answer *toolbox.Reply, structured bool) *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer.Text}}}
	if structured && answer.Result != nil {
		result.StructuredContent = structuredContent{Result: answer.Result, OwnLines: answer.OwnLines}
	} else if structured {
		result.StructuredContent = structuredContent{Text: answer.Text, OwnLines: answer.OwnLines}
	}
	if answer.Image != nil {
		result.Content = append(result.Content, &mcp.ImageContent{Data: answer.Image, MIMEType: answer.MIMEType})
	}
	return result
}

func failure(err error, structured bool) *mcp.CallToolResult {
	result := &mcp.CallToolResult{}
	result.SetError(err)
	if failed, ok := errors.AsType[*toolbox.Failure](err); ok && structured {
		result.StructuredContent = structuredContent{Text: failed.Error(), OwnLines: failed.OwnLines}
	}
	return result
}

// withProgress passes a call's news on to a client that asked for it. Many
// clients give up on a call that stays silent for a minute.
func withProgress(ctx context.Context, req *mcp.CallToolRequest, structured bool) context.Context {
	token := req.Params.GetProgressToken()
	if token == nil {
		return ctx
	}
	var sent atomic.Int64
	return toolbox.WithProgress(ctx, func(news *toolbox.Reply) {
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(sent.Add(1)), Message: news.Text}
		if structured {
			params.Meta = mcp.Meta{"sigrep/ownLines": news.OwnLines}
		}
		// If the client has gone, the call ends with ctx.
		_ = req.Session.NotifyProgress(ctx, params)
	})
}
