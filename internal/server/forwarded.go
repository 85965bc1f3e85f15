package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/toolbox"
)

var errNotOpen = errors.New("there has been no handshake")

// ServeForwarded answers the calls that another sigrep forwards, until it leaves.
// It tells onOpen the settings that the other has sent.
func ServeForwarded(ctx context.Context, version string, in io.Reader, out io.Writer, onOpen func(config.Settings)) error {
	var opened atomic.Pointer[toolbox.Toolbox]
	server := mcp.NewServer(&mcp.Implementation{Name: "sigrep", Version: version}, nil)
	addForwarded(server, forward.ToolOpen, func(_ context.Context, hello forward.Hello) (any, error) {
		if hello.Protocol != forward.Protocol {
			return nil, fmt.Errorf("it is version %s, which speaks protocol %d and not %d",
				version, forward.Protocol, hello.Protocol)
		}
		if hello.Settings == nil {
			return nil, nil
		}
		box, err := toolbox.NewForwarded(hello)
		if err == nil && !opened.CompareAndSwap(nil, box) {
			err = errors.Join(errors.New("there has been a handshake already"), box.Close())
		}
		if err == nil {
			onOpen(box.Settings())
		}
		return nil, err
	})
	addForwarded(server, forward.ToolCall, func(ctx context.Context, request forward.Request) (any, error) {
		box := opened.Load()
		if box == nil {
			return nil, errNotOpen
		}
		return box.Answer(ctx, request), nil
	})
	addForwarded(server, forward.ToolEnd, func(_ context.Context, request forward.Request) (any, error) {
		box := opened.Load()
		if box == nil {
			return nil, errNotOpen
		}
		box.EndSession(request.Session)
		return nil, nil
	})
	err := ServeStdio(ctx, server, in, out)
	box := opened.Load()
	if box != nil {
		err = errors.Join(err, box.Close())
	}
	return err
}

func addForwarded[In any](server *mcp.Server, name string, handle func(context.Context, In) (any, error)) {
	tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}
	server.AddTool(tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var in In
		var answer any
		err := json.Unmarshal(req.Params.Arguments, &in)
		if err == nil {
			answer, err = handle(ctx, in)
		}
		if err != nil {
			return failure(err, false), nil
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(args.Encode(answer))}}}, nil
	})
}
