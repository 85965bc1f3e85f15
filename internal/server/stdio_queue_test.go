package server_test

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/server"
	"github.com/sigrep/sigrep/internal/server/queue"
	"github.com/sigrep/sigrep/internal/testenv"
)

func TestCallsWaitTheirTurnAndNoneIsRefused(t *testing.T) {
	tools := server.Queued(mcp.NewServer(&mcp.Implementation{Name: "test"}, nil))
	var arrived, started atomic.Int64
	tools.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "tools/call" {
				arrived.Add(1)
			}
			return next(ctx, method, req)
		}
	})
	letGo := make(chan struct{})
	for _, name := range []string{"search", "remote_bash"} {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}
		tools.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if name == "search" {
				started.Add(1)
				<-letGo
			}
			return &mcp.CallToolResult{}, nil
		})
	}
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	go func() { _ = tools.Run(t.Context(), serverEnd) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	call := func(name string) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name})
		if err != nil || result.IsError {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}

	const calls = 300
	atOnce := int64(queue.DefaultSearches())
	var group sync.WaitGroup
	for range calls {
		group.Go(func() { call("search") })
	}
	testenv.Await(t, "every call to arrive", func() bool { return arrived.Load() == calls && started.Load() >= atOnce })
	call("remote_bash")
	if started.Load() != atOnce {
		t.Errorf("%d searches ran at once, want %d", started.Load(), atOnce)
	}
	close(letGo)
	group.Wait()
}
