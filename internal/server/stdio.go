package server

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/server/queue"
)

const (
	// maxMessage bounds one line of input.
	maxMessage = 64 << 20
	// lastAnswers is how long calls may go on after the input ends.
	lastAnswers = 4 * time.Second
)

// parseError answers a line that is no message. Its code is JSON-RPC's for that.
const parseError = `{"jsonrpc":"2.0","id":null,` +
	`"error":{"code":-32700,"message":"this line is not one JSON-RPC message"}}` + "\n"

// Queued has a server's calls wait their turn. The only client can cancel a call
// that it tires of, so none is refused.
func Queued(server *mcp.Server) *mcp.Server {
	calls := queue.New(queue.DefaultSearches(), math.MaxInt)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			call, ok := req.(*mcp.CallToolRequest)
			if ok && call.Params != nil {
				leave, err := calls.Enter(ctx, call.Params.Name, 0)
				if err != nil {
					return nil, err
				}
				defer leave()
			}
			return next(ctx, method, req)
		}
	})
	return server
}

// ServeStdio serves one client on a pair of streams, until it leaves or ctx ends.
//
// The SDK alone ends the session at the first line that it cannot read, and drops
// the answers in progress when the input ends, which loses those of a script
// that writes its calls and closes the pipe.
func ServeStdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	s := &stdio{out: out, settled: make(chan struct{}, 1)}
	messages, forward := io.Pipe()
	go func() { forward.CloseWithError(s.read(in, forward)) }()
	err := server.Run(ctx, &mcp.IOTransport{Reader: messages, Writer: s, MaxLineLength: -1})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// A stdio stands between the streams and the SDK, and counts the open calls.
type stdio struct {
	mu      sync.Mutex
	out     io.Writer
	open    int
	settled chan struct{}
}

// read forwards each line that is a message, and answers the others.
func (s *stdio) read(in io.Reader, forward io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(line)
		if err != nil {
			if _, err := s.write([]byte(parseError), 0); err != nil {
				return err
			}
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			s.mu.Lock()
			s.open++
			s.mu.Unlock()
		}
		if _, err := forward.Write(append(bytes.Clone(line), '\n')); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is over the limit of %d MiB", maxMessage>>20)
	}
	return cmp.Or(s.awaitAnswers(), lines.Err())
}

func (s *stdio) awaitAnswers() error {
	late := time.After(lastAnswers)
	for {
		s.mu.Lock()
		open := s.open
		s.mu.Unlock()
		if open <= 0 {
			return nil
		}
		select {
		case <-s.settled:
		case <-late:
			return errors.New("the input ended, so calls still in progress were cancelled")
		}
	}
}

// Write takes one whole message from the SDK.
func (s *stdio) Write(message []byte) (int, error) {
	if bytes.HasPrefix(message, []byte(`{"jsonrpc":"2.0","id":`)) {
		return s.write(message, 1) // this server makes no calls, so it is an answer
	}
	return s.write(message, 0)
}

func (s *stdio) write(message []byte, answers int) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open -= answers
	select {
	case s.settled <- struct{}{}:
	default:
	}
	return s.out.Write(message)
}

func (s *stdio) Close() error { return nil }
