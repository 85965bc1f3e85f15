package forward

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

// patience bounds the waits that no call's deadline does, or should alone.
const patience = 10 * time.Second

// ErrLost reports that the other sigrep has gone, and its cursors with it.
var ErrLost = message.ForwardingLost.Errorf("the connection to sigrep there was lost")

// An UnusableError is a program called sigrep that failed the handshake.
type UnusableError struct{ Program, Why string }

func (e *UnusableError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *UnusableError) Coded() error {
	return message.ProgramUnusable.Errorf("%s there cannot be used: %s", e.Program, e.Why)
}

// A Client is one running sigrep. It is safe for concurrent use.
type Client struct {
	// CursorPrefix begins the cursors of this client and of no other.
	CursorPrefix string
	// Program is its path there, or its name on the PATH.
	Program string

	process  *ssh.Process
	mcp      *mcp.ClientSession
	sessions sync.Map // those that have made a call
}

// Dial starts the sigrep that Install put on the host, or else the one on its
// PATH. Without one that works, the error is [host.ErrNotInstalled] or an
// *UnusableError.
func Dial(ctx context.Context, machine *ssh.Host, name string, settings config.Settings) (*Client, error) {
	info, err := machine.Connect(ctx)
	if err != nil {
		return nil, err
	}
	hello := Hello{Protocol, args.Encode(settings), name, name + "." + strings.ToLower(rand.Text()[:4]) + "."}
	var unusable error
	for _, program := range []string{info.Home + installedPath, "sigrep"} {
		c, err := start(ctx, machine, program, hello, max(patience, settings.Timeout/3))
		if _, ok := errors.AsType[*UnusableError](err); ok {
			unusable = cmp.Or(unusable, err)
		} else if !errors.Is(err, host.ErrNotInstalled) {
			return c, err
		}
	}
	return nil, cmp.Or(unusable, host.ErrNotInstalled)
}

// start gives the program some time for the handshake. A user who allows calls longer,
// for a busy machine, allows it longer.
func start(ctx context.Context, machine *ssh.Host, program string, hello Hello, wait time.Duration) (*Client, error) {
	process, err := machine.Start(ctx, host.Command{Name: program, Args: []string{"mcp", "--forwarded"}})
	if err != nil {
		return nil, err
	}
	c := &Client{CursorPrefix: hello.CursorPrefix, Program: program, process: process}
	soon, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "sigrep", Version: fmt.Sprint("protocol ", Protocol)}, nil)
	transport := &mcp.IOTransport{Reader: process, Writer: process, MaxLineLength: -1}
	c.mcp, err = client.Connect(soon, transport, nil)
	if err == nil {
		_, err = c.call(soon, ToolOpen, hello)
	}
	if err == nil {
		return c, nil
	}
	process.Close()
	ended := process.Wait()
	_, lost := errors.AsType[*ssh.TransportError](ended)
	if lost || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), ended)
	}
	if exit, ok := errors.AsType[*host.ExitError](ended); ok {
		err = errors.New(cmp.Or(exit.Stderr, exit.Error()))
	}
	return nil, &UnusableError{program, err.Error()}
}

func (c *Client) call(ctx context.Context, tool string, arguments any) (answer string, err error) {
	result, err := c.mcp.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "", cmp.Or(ctx.Err(), ErrLost)
	}
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			answer += text.Text
		}
	}
	if result.IsError {
		return "", errors.New(answer)
	}
	return answer, nil
}

// Call makes one call there, in one round trip.
func (c *Client) Call(ctx context.Context, request Request) (response Response, err error) {
	c.sessions.Store(request.Session, true)
	answer, err := c.call(ctx, ToolCall, request)
	if err == nil {
		err = json.Unmarshal([]byte(answer), &response)
	}
	return response, err
}

// EndSession frees what a session stored there, without waiting for that.
func (c *Client) EndSession(session string) {
	_, called := c.sessions.LoadAndDelete(session)
	if called {
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), patience)
			defer cancel()
			_, _ = c.call(ctx, ToolEnd, Request{Session: session}) // results expire in any case
		}()
	}
}

// Alive reports whether the other sigrep still runs, as far as is known.
func (c *Client) Alive() bool {
	select {
	case <-c.process.Done():
		return false
	default:
		return true
	}
}

// Close ends the other sigrep, and any calls in progress.
func (c *Client) Close() {
	c.process.Close()
	c.mcp.Close()
}
