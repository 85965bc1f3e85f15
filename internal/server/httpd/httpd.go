// Package httpd serves an MCP server over HTTP to a team. The SDK speaks the
// protocol; this package decides who gets in, and bounds what they can take.
//
// A request passes the checks of origin, host and token, in that order (access.go).
// The name of its token is its caller. A POST is read whole and becomes an exchange
// (exchange.go), and a tool call in it waits for its turn in a queue (calls.go).
// A session belongs to the caller that began it (sessions.go).
//
// Everything that a client can hold has a limit in number and in time, and no
// call outlives the request that waits for its answer.
package httpd

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/server/queue"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// Path is where MCP is served.
const Path = "/mcp"

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// firstStateless is the revision from which the protocol has no sessions.
	firstStateless = "2026-07-28"
	maxHeaderBytes = 32 << 10
)

// timeouts are how long the server waits.
type timeouts struct {
	header, request, write, keepAlive time.Duration // from a client
	queue, drain                      time.Duration // for a call to start, and at shutdown for calls to end
}

func defaultTimeouts() timeouts {
	return timeouts{
		header: 10 * time.Second, request: time.Minute, write: 30 * time.Second, keepAlive: 2 * time.Minute,
		// With a search's 30 s, this stays within the minute that many clients allow.
		queue: 20 * time.Second,
		drain: 30 * time.Second,
	}
}

// A Server serves one toolbox.
type Server struct {
	mcp                 *mcp.Server
	stateful, stateless http.Handler
	timeouts            timeouts

	access    *access
	tokenFile string
	sessions  *sessions
	// A command may run for minutes, so it does not take a search's slot.
	queue       *queue.Queue
	largeBodies chan struct{}
	exchanges   sync.Map // of *exchange, by id
	metrics     *metrics
}

// New takes over an MCP server of the toolbox's tools. The settings must be valid.
func New(server *mcp.Server, box *toolbox.Toolbox, settings Settings) *Server {
	s := &Server{
		mcp:         server,
		timeouts:    defaultTimeouts(),
		access:      newAccess(settings),
		tokenFile:   settings.TokenFile,
		sessions:    newSessions(settings.MaxSessions, box.EndSession),
		queue:       queue.New(settings.MaxCalls, settings.MaxQueue),
		largeBodies: make(chan struct{}, maxLargeBodies),
		metrics:     newMetrics(box.Tools()),
	}
	server.AddReceivingMiddleware(s.intercept)
	theServer := func(*http.Request) *mcp.Server { return server }
	opts := mcp.StreamableHTTPOptions{
		DisableLocalhostProtection: true, // checkHost does that, and knows the names that a proxy may use
		MaxRequestBodyBytes:        maxBodyBytes,
		SessionTimeout:             settings.sessionIdle(),
	}
	s.stateful = mcp.NewStreamableHTTPHandler(theServer, &opts)
	opts.Stateless, opts.PropagateRequestCancellation = true, true
	s.stateless = mcp.NewStreamableHTTPHandler(theServer, &opts)
	return s
}

// Serve answers on l until ctx ends. It then lets the calls in progress finish,
// cancels those that take too long, and returns when none is left.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	server := &http.Server{
		Handler: s, MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: s.timeouts.header, ReadTimeout: s.timeouts.request, IdleTimeout: s.timeouts.keepAlive,
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(l) }()
	var err error
	select {
	case err = <-stopped:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeouts.drain)
	defer cancel()
	if errors.Is(server.Shutdown(grace), context.DeadlineExceeded) {
		server.Close() // a call ends with its connection
	}
	for session := range s.mcp.Sessions() {
		session.Close()
	}
	return err
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w = deadlineWriter{w, s.timeouts.write}
	refused := s.route(w, r)
	if refused != nil {
		s.metrics.refused(refused.reason)
		refused.write(w, r)
	}
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) *refusal {
	refused := s.access.checkOrigin(w, r)
	if refused != nil {
		return refused
	}
	// A probe has no token, and uses whatever address it was given.
	if r.URL.Path == "/healthz" {
		fmt.Fprintln(w, "ok")
		return nil
	}
	refused = s.access.checkHost(r)
	if refused != nil || answerPreflight(w, r) {
		return refused
	}
	caller, refused := s.access.authenticate(r)
	if refused != nil {
		return refused
	}
	switch r.URL.Path {
	case Path, Path + "/":
		return s.serveMCP(w, r, caller)
	case "/metrics":
		s.serveMetrics(w)
		return nil
	}
	return &refusal{http.StatusNotFound, "path", "there is nothing here; MCP is at " + Path}
}

func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request, caller string) *refusal {
	id := r.Header.Get(sessionHeader)
	isStateless := r.Header.Get(versionHeader) >= firstStateless
	session := s.sessions.find(id)
	if id != "" && !isStateless && (session == nil || session.caller != caller) {
		return &refusal{http.StatusNotFound, "session", "session not found: it has ended or expired; initialize a new one"}
	}
	handler := s.stateful
	if isStateless {
		handler = s.stateless
	}
	switch r.Method {
	case http.MethodPost:
		return s.servePost(handler, w, r, caller, id == "" && !isStateless)
	case http.MethodDelete:
		if session != nil && !isStateless {
			session.end()
			w.WriteHeader(http.StatusNoContent)
		} else {
			handler.ServeHTTP(w, r)
		}
		return nil
	}
	// The server never speaks first, so a standing stream would only hold a socket.
	w.Header().Set("Allow", "POST, DELETE")
	http.Error(w, "send requests by POST; this server offers no event stream", http.StatusMethodNotAllowed)
	return nil
}

// A deadlineWriter gives each write a deadline. One for the whole response
// would cut off a long call.
type deadlineWriter struct {
	http.ResponseWriter
	limit time.Duration
}

func (w deadlineWriter) Write(p []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.limit))
	return w.ResponseWriter.Write(p)
}

func (w deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
