package httpd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/server"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// long bounds every wait, and is never reached by a test that passes.
const long = 2 * time.Minute

// A fixture is a running server. Besides sigrep's tools it has "panic", and
// "hold", which runs until it is let go or cancelled.
type fixture struct {
	*Server
	t                *testing.T
	address, log     string
	dialer           dialer
	client           *http.Client
	letGo            chan struct{}
	holding, stopped atomic.Int32
	// shutDown begins a drain, and wait returns when it is over.
	shutDown func()
	wait     func() error
}

func start(t *testing.T, adjust func(*Settings, *timeouts)) *fixture {
	t.Helper()
	settings := Default()
	settings.Port = 0
	l, err := settings.Listen()
	if err != nil {
		t.Fatal(err)
	}
	return startOn(t, l, new(net.Dialer).DialContext, adjust)
}

// inFakeTime runs a test of timeouts. Its clock moves only when everything waits,
// so a busy machine cannot make a client late, and a minute takes no time.
func inFakeTime(t *testing.T, adjust func(*Settings, *timeouts), test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		l := &pipeListener{accepted: make(chan net.Conn), closed: make(chan struct{})}
		f := startOn(t, l, l.dial, adjust)
		f.client.Timeout = 0
		test(t, f)
	})
}

// A pipeListener is a network in memory, as the fake clock needs.
type pipeListener struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }
func (l *pipeListener) Close() error   { close(l.closed); return nil }

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	l.accepted <- server
	return client, nil
}

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

func startOn(t *testing.T, l net.Listener, dial dialer, adjust func(*Settings, *timeouts)) *fixture {
	t.Helper()
	testenv.Isolate(t)
	base := config.Default()
	base.LimitFileSize(10_000)
	base.Cache = "eager"
	base.Root = testenv.Tree(t, map[string]string{
		"a.txt": "one needle\n", "many.txt": strings.Repeat("hay\n", 300), "big/big.txt": strings.Repeat("x\n", 10_000), ".env": "needle\n",
	})
	base.Log = filepath.Join(t.TempDir(), "log")
	box, err := toolbox.New(base)
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{t: t, letGo: make(chan struct{}), log: base.Log, dialer: dial}
	f.client = &http.Client{Timeout: long, Transport: &http.Transport{DialContext: dial}}
	served := server.New(box, "test", false)
	anything := json.RawMessage(`{"type":"object"}`)
	served.AddTool(&mcp.Tool{Name: "panic", Description: "Panics.", InputSchema: anything},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { panic("a bug") })
	served.AddTool(&mcp.Tool{Name: "hold", Description: "Waits.", InputSchema: anything},
		func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			f.holding.Add(1)
			select {
			case <-f.letGo:
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "let go"}}}, nil
			case <-ctx.Done():
				f.stopped.Add(1)
				return nil, ctx.Err()
			}
		})

	settings, limits := Default(), defaultTimeouts()
	f.address, settings.AllowedOrigins = l.Addr().String(), []string{"http://" + l.Addr().String()}
	if adjust != nil {
		adjust(&settings, &limits)
	}
	f.Server = New(served, box, settings)
	f.timeouts = limits
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- f.Serve(ctx, l) }()
	f.shutDown, f.wait = cancel, sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() {
		f.client.CloseIdleConnections()
		if err := f.wait(); err != nil {
			t.Error(err)
		}
		box.Close()
	})
	return f
}

// An answer has status 0 if there was none.
type answer struct {
	status int
	header http.Header
	body   string
}

func (a answer) is(t *testing.T, status int, part string) answer {
	t.Helper()
	if a.status != status || !strings.Contains(a.body, part) {
		t.Errorf("got %d %.400q, want %d with %q", a.status, a.body, status, part)
	}
	return a
}

// send takes headers as names and values in turn.
func (f *fixture) send(ctx context.Context, method, path string, body io.Reader, headers ...string) answer {
	req, err := http.NewRequestWithContext(ctx, method, "http://"+f.address+path, body)
	if err != nil {
		return answer{body: err.Error()}
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := f.client.Do(req)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return answer{resp.StatusCode, resp.Header, string(text)}
}

func (f *fixture) post(body string, headers ...string) answer {
	return f.send(f.t.Context(), http.MethodPost, Path, strings.NewReader(body), headers...)
}

func (f *fixture) get(path string, headers ...string) answer {
	return f.send(f.t.Context(), http.MethodGet, path, nil, headers...)
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// A caller is a session, or the stateless revision if it has no id.
type caller struct {
	*fixture
	session string
	calls   atomic.Int32
}

func (f *fixture) connect() *caller {
	f.t.Helper()
	c := &caller{fixture: f, session: f.post(initialize).is(f.t, 200, "sigrep").header.Get(sessionHeader)}
	f.post(`{"jsonrpc":"2.0","method":"notifications/initialized"}`, sessionHeader, c.session).is(f.t, 202, "")
	return c
}

func (f *fixture) sessionless() *caller { return &caller{fixture: f} }

func (c *caller) call(tool, arguments string) answer {
	return c.callUntil(c.t.Context(), tool, arguments)
}

func (c *caller) callUntil(ctx context.Context, tool, arguments string) answer {
	meta, headers := "", []string{sessionHeader, c.session, versionHeader, "2025-11-25"}
	if c.session == "" {
		meta = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
		headers = []string{versionHeader, firstStateless, "Mcp-Method", "tools/call", "Mcp-Name", tool}
	}
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s%s}}`, c.calls.Add(1), tool, arguments, meta)
	return c.send(ctx, http.MethodPost, Path, strings.NewReader(body), headers...)
}

// hold starts a call of that tool, and returns once it runs.
func (c *caller) hold(ctx context.Context) <-chan answer {
	c.t.Helper()
	before, done := c.holding.Load(), make(chan answer, 1)
	go func() { done <- c.callUntil(ctx, "hold", "{}") }()
	c.eventually("the call runs", func() bool { return c.holding.Load() > before })
	return done
}

func (c *caller) works() {
	c.t.Helper()
	c.call("grep_search", `{"pattern":"needle","output_mode":"content"}`).is(c.t, 200, `a.txt:1:one needle`)
}

func (c *caller) leave() answer {
	return c.send(c.t.Context(), http.MethodDelete, Path, nil, sessionHeader, c.session)
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.t.Helper()
	for limit := time.Now().Add(long); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(limit) {
			f.t.Fatalf("it never happened that %s", what)
		}
	}
}
