package httpd

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// maxCommands bounds the remote_* calls that run at once.
const maxCommands = 32

var (
	errBusy = errors.New("busy: the server is running as many calls as it can, and this one was not started; " +
		"send it again in a few seconds")
	errGone = errors.New("the client has gone")
)

// intercept stands between the SDK and each message's handler.
func (s *Server) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		run := func(ctx context.Context) (result mcp.Result, err error) {
			err = pool.Protect(func() error {
				result, err = next(ctx, method, req)
				return err
			})
			return result, err
		}
		switch method {
		case "tools/call":
			return s.call(ctx, req.(*mcp.CallToolRequest), run)
		case "initialize":
			return s.initialize(ctx, req, run)
		}
		return run(ctx)
	}
}

type handler = func(context.Context) (mcp.Result, error)

func (s *Server) initialize(ctx context.Context, req mcp.Request, run handler) (mcp.Result, error) {
	ss := req.GetSession().(*mcp.ServerSession)
	if ss.ID() != "" && s.sessions.find(ss.ID()) == nil {
		// If it then fails, the SDK closes the session, which frees the slot.
		x := s.exchangeOf(req)
		if x == nil || x.reservation == nil || !x.reservation.commit(ss, x.caller) {
			return nil, errGone
		}
	}
	return run(ctx)
}

// call runs a tool when its turn comes, for as long as someone waits for the answer.
func (s *Server) call(ctx context.Context, req *mcp.CallToolRequest, run handler) (mcp.Result, error) {
	x := s.exchangeOf(req)
	if x == nil {
		return nil, errGone
	}
	// No stream can be resumed here, so a disconnect is final in every revision.
	ctx, release := alsoUntil(calllog.WithCaller(ctx, x.caller), x.ctx)
	defer release()
	session := s.sessions.find(req.Session.ID())
	if session != nil {
		ctx, release = alsoUntil(ctx, session.ctx)
		defer release()
	}
	name, limiter := req.Params.Name, s.searches
	if strings.HasPrefix(name, "remote_") {
		limiter = s.commands
	}

	started, outcome := time.Now(), "error"
	var result mcp.Result
	err := limiter.acquire(ctx, s.timeouts.queue)
	if err == nil {
		result, err = run(toolbox.WithObserver(ctx, func(record calllog.Record, answer *toolbox.Reply) {
			s.metrics.searched(&record.Seen)
			if answer != nil {
				outcome = "complete"
				if answer.Result != nil && !answer.Result.Complete {
					outcome = "partial"
				}
			}
		}))
		limiter.release()
	}
	_, panicked := errors.AsType[*pool.PanicError](err)
	switch {
	case errors.Is(err, errBusy):
		outcome = "busy"
	case ctx.Err() != nil:
		outcome = "cancelled"
	}
	s.metrics.called(name, outcome, time.Since(started))
	if panicked || errors.Is(err, errBusy) {
		// A tool result, not a protocol error, so that the model sees the remedy.
		failure := &mcp.CallToolResult{}
		failure.SetError(err)
		return failure, nil
	}
	return result, err
}

// alsoUntil returns a context like ctx that also ends when other does.
func alsoUntil(ctx, other context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() { stop(); cancel() }
}

// A limiter lets some calls run, and some more wait their turn, first come first.
type limiter struct {
	running    chan struct{}
	waiting    atomic.Int64
	maxWaiting int64
}

func newLimiter(running, waiting int) *limiter {
	return &limiter{running: make(chan struct{}, running), maxWaiting: int64(waiting)}
}

func (l *limiter) acquire(ctx context.Context, timeout time.Duration) error {
	select {
	case l.running <- struct{}{}:
		return nil
	default:
	}
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) > l.maxWaiting {
		return errBusy
	}
	select {
	case l.running <- struct{}{}:
		return nil
	case <-time.After(timeout):
		return errBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *limiter) release() { <-l.running }
