package httpd

import (
	"context"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/server/queue"
	"github.com/sigrep/sigrep/internal/toolbox"
)

var errGone = errors.New("the client has gone")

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
	name := req.Params.Name

	started, outcome := time.Now(), "error"
	var result mcp.Result
	leave, err := s.queue.Enter(ctx, name, s.timeouts.queue)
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
		leave()
	}
	_, panicked := errors.AsType[*pool.PanicError](err)
	switch {
	case errors.Is(err, queue.ErrBusy):
		outcome = "busy"
	case ctx.Err() != nil:
		outcome = "cancelled"
	}
	s.metrics.called(name, outcome, time.Since(started))
	if panicked || errors.Is(err, queue.ErrBusy) {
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
