package httpd

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestToken(t *testing.T) {
	f := start(t, func(s *Settings, _ *timeouts) { s.Tokens = only("right") })
	for _, given := range []string{"", "Bearer", "Bearer wrong", "Bearer righ", "Bearer right1", "Basic right", "right"} {
		if a := f.post(initialize, "Authorization", given).is(t, 401, "token"); a.header.Get("WWW-Authenticate") == "" {
			t.Errorf("%q: no challenge", given)
		}
	}
	f.get("/metrics").is(t, 401, "token")
	f.get("/healthz").is(t, 200, "ok")
	session := f.post(initialize, "Authorization", "bearer right").is(t, 200, "sigrep").header.Get(sessionHeader)
	f.post(`{"jsonrpc":"2.0","id":1,"method":"ping"}`, sessionHeader, session).is(t, 401, "token")
	f.get("/metrics", "Authorization", "Bearer right").is(t, 200, `sigrep_refusals_total{reason="token"} 9`)
}

func TestOrigin(t *testing.T) {
	const page = "https://app.test"
	f := start(t, func(s *Settings, _ *timeouts) {
		s.AllowedOrigins, s.Tokens = []string{" HTTPS://App.test:443/"}, only("t")
	})
	preflight := func(origin string) answer {
		return f.send(t.Context(), http.MethodOptions, Path, nil, "Origin", origin,
			"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,mcp-session-id")
	}
	for _, foreign := range []string{"https://other.test", "http://app.test", page + ".other.test", page + ":444", "null", "", "http://" + f.address} {
		for _, a := range []answer{preflight(foreign), f.post(initialize, "Origin", foreign, "Authorization", "Bearer t")} {
			if a.is(t, 403, "ALLOWED_ORIGINS").header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%q may read the reply", foreign)
			}
		}
	}
	if h := preflight(page).is(t, 204, "").header; h.Get("Access-Control-Allow-Origin") != page ||
		!strings.Contains(h.Get("Access-Control-Allow-Headers"), "mcp-session-id") || !strings.Contains(h.Get("Access-Control-Allow-Methods"), "DELETE") {
		t.Errorf("preflight: %v", h)
	}
	h := f.post(initialize, "Origin", page, "Authorization", "Bearer t").is(t, 200, "sigrep").header
	if h.Get("Access-Control-Allow-Origin") != page || !strings.Contains(h.Get("Access-Control-Expose-Headers"), sessionHeader) {
		t.Errorf("the page cannot read its session: %v", h)
	}
}

func TestHost(t *testing.T) {
	f := start(t, func(s *Settings, _ *timeouts) { s.AllowedHosts = []string{"Search.test"} })
	for host, status := range map[string]int{
		"localhost:1": 200, "[::1]:1": 200, "search.test": 200, "search.test:8443": 200, "other.test": 403, "localhost.other.test": 403,
	} {
		f.post(initialize, "Host", host).is(t, status, "")
		f.get("/metrics", "Host", host).is(t, status, "")
	}
	// A connection beyond loopback is only described, never made.
	r := httptest.NewRequestWithContext(context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)}), http.MethodGet, "http://other.test/", nil)
	if newAccess(Settings{}).checkHost(r) != nil || f.access.checkHost(r) == nil {
		t.Error("beyond loopback, Host is checked exactly when names are listed")
	}
}

func TestBadBodies(t *testing.T) {
	f := start(t, nil)
	huge := strings.Repeat(" ", 17<<20) + initialize
	f.post(huge).is(t, 413, "16 MiB")
	ofUnknownLength := io.MultiReader(strings.NewReader(huge))
	f.send(t.Context(), http.MethodPost, Path, ofUnknownLength).is(t, 413, "16 MiB")
	f.post(huge[len(huge)-maxBodyBytes:]).is(t, 200, "sigrep")

	// This client reads nothing until it has sent everything.
	conn := f.dial(fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(huge), huge))
	if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, "413") {
		t.Errorf("got %q, %v", line, err)
	}

	deep := strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20)
	for _, c := range []*caller{f.connect(), f.sessionless()} {
		c.call("signal_grep", `{"pattern":`+deep+`}`).is(t, 400, "depth")
		c.call("signal_grep", `{"pattern":`).is(t, 400, "")
		c.works()
	}
	f.post(deep).is(t, 400, "")
	f.post("").is(t, 400, "")
	f.post(initialize, "X-Padding", strings.Repeat("x", 2*maxHeaderBytes)).is(t, 431, "")
	f.get("/").is(t, 404, Path)
	f.get(Path).is(t, 405, "POST")
	f.eventually("the failed requests hold no session", func() bool { return f.sessions.count() == 2 })
}

// dial sends raw bytes to the server.
func (f *fixture) dial(raw string) net.Conn {
	f.t.Helper()
	conn, err := f.dialer(f.t.Context(), "tcp", f.address)
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(long))
	if _, err := io.WriteString(conn, raw); err != nil {
		f.t.Fatal(err)
	}
	return conn
}

func TestSlowClients(t *testing.T) { inFakeTime(t, nil, testSlowClients) }

func testSlowClients(t *testing.T, f *fixture) {
	c := f.connect()
	held := c.hold(t.Context())
	const head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\n"
	inHeader, inBody := f.dial(head), f.dial(head+"Content-Length: 100\r\n\r\n{")
	if _, err := io.ReadAll(inHeader); err != nil {
		t.Errorf("a client that stops in its headers is kept: %v", err)
	}
	if line, err := bufio.NewReader(inBody).ReadString('\n'); !strings.Contains(line, "408") {
		t.Errorf("a client that stops in its body got %q, %v", line, err)
	}
	// The call has by now outlasted all of those limits, which are not for it.
	close(f.letGo)
	(<-held).is(t, 200, "let go")
}

func TestLargeBodiesTakeTurns(t *testing.T) {
	f := start(t, nil)
	padding := strings.Repeat(" ", 2*smallBodyBytes)
	var stalled []net.Conn
	for range maxLargeBodies {
		stalled = append(stalled, f.dial("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n"+padding))
	}
	f.eventually("every place is taken", func() bool { return len(f.largeBodies) == maxLargeBodies })
	f.post(padding+initialize).is(t, 503, "busy")
	f.connect().works()
	for _, conn := range stalled {
		conn.Close()
	}
	f.eventually("they are free", func() bool { return len(f.largeBodies) == 0 })
	f.post(padding+initialize).is(t, 200, "sigrep")
}

func TestThe101stSession(t *testing.T) {
	f := start(t, nil)
	first := f.connect()
	var admitted atomic.Int32
	var wg sync.WaitGroup
	for range 120 {
		wg.Go(func() {
			if a := f.post(initialize); a.status == http.StatusOK {
				admitted.Add(1)
			} else {
				a.is(t, 503, "the limit is 100")
			}
		})
	}
	wg.Wait()
	if n := admitted.Load() + 1; n != 100 {
		t.Errorf("%d sessions were admitted", n)
	}
	first.works()
	f.sessionless().works()
	first.leave().is(t, 204, "")
	f.connect().works()
	f.post(initialize).is(t, 503, "the limit is 100")
}

func TestBusy(t *testing.T) {
	f := start(t, func(s *Settings, _ *timeouts) { s.MaxCalls, s.MaxQueue = 1, 1 })
	c := f.connect()
	held, queued := c.hold(t.Context()), make(chan answer, 1)
	go func() { queued <- c.call("glob_search", `{"pattern":"a.*"}`) }()
	f.eventually("a call waits", func() bool { return f.queue.Waiting() == 1 })
	c.call("glob_search", `{"pattern":"a.*"}`).is(t, 200, "busy: ").is(t, 200, `"isError":true`)
	f.sessionless().call("glob_search", `{"pattern":"a.*"}`).is(t, 200, "busy: ").is(t, 200, `"resultType":"complete"`)
	f.get("/metrics").is(t, 200, "sigrep_calls_running 1\n").is(t, 200, "sigrep_calls_queued 1\n").is(t, 200, `{tool="glob_search",outcome="busy"} 2`)
	close(f.letGo)
	(<-held).is(t, 200, "let go")
	(<-queued).is(t, 200, "a.txt")
}

func TestACallDoesNotWaitForEver(t *testing.T) {
	f := start(t, func(s *Settings, p *timeouts) { s.MaxCalls, p.queue = 1, time.Millisecond })
	c := f.connect()
	c.hold(t.Context())
	c.call("glob_search", `{"pattern":"a.*"}`).is(t, 200, "busy: ")
}
