package httpd

import (
	"context"
	"net"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestCursorsBelongToTheirSession(t *testing.T) {
	f := start(t, nil)
	mine, theirs, nobodys := f.connect(), f.connect(), f.sessionless()
	nextPage := func(c *caller) string {
		body := c.call("signal_grep", `{"pattern":"hay","mode":"matches","limit":5}`).body
		found := regexp.MustCompile(`\{\\"cursor\\":\\"\w+\\"\}`).FindString(body)
		if found == "" {
			t.Fatalf("no cursor in %s", body)
		}
		return strings.ReplaceAll(found, `\`, "")
	}
	owned, shared := nextPage(mine), nextPage(nobodys)
	mine.call("signal_grep", owned).is(t, 200, "hay")
	theirs.call("signal_grep", owned).is(t, 200, "unknown cursor")
	nobodys.call("signal_grep", owned).is(t, 200, "unknown cursor")
	f.sessionless().call("signal_grep", shared).is(t, 200, "hay")
}

func TestIdleSessionsEndButNotInMidCall(t *testing.T) {
	inFakeTime(t, func(s *Settings, _ *timeouts) { s.SessionIdleMS = 700 }, testIdleSessions)
}

func testIdleSessions(t *testing.T, f *fixture) {
	var forgotten atomic.Value
	f.sessions.mu.Lock()
	f.sessions.forget = func(id string) { forgotten.Store(id) }
	f.sessions.mu.Unlock()
	working := f.connect()
	held := working.hold(t.Context())
	idle := f.connect()
	f.eventually("the idle session ends", func() bool { return f.sessions.count() == 1 })
	if forgotten.Load() != idle.session {
		t.Error("its results were not freed")
	}
	idle.call("glob_search", `{"pattern":"*"}`).is(t, 404, "initialize a new one")
	idle.leave().is(t, 404, "")
	close(f.letGo)
	(<-held).is(t, 200, "let go")
	working.works()
	f.eventually("the other ends too", func() bool { return f.sessions.count() == 0 })
}

func TestWorkStopsWhenNobodyWaits(t *testing.T) {
	for name, c := range map[string]struct {
		caller func(*fixture) *caller
		stop   func(c *caller, disconnect func())
	}{
		"disconnect":           {(*fixture).connect, func(_ *caller, disconnect func()) { disconnect() }},
		"stateless disconnect": {(*fixture).sessionless, func(_ *caller, disconnect func()) { disconnect() }},
		"end of session":       {(*fixture).connect, func(c *caller, _ func()) { c.leave().is(t, 204, "") }},
		"cancel": {(*fixture).connect, func(c *caller, _ func()) {
			c.post(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, sessionHeader, c.session).is(t, 202, "")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, func(s *Settings, _ *timeouts) { s.MaxCalls = 1 })
			ctx, disconnect := context.WithCancel(t.Context())
			defer disconnect()
			caller := c.caller(f)
			held := caller.hold(ctx)
			c.stop(caller, disconnect)
			f.eventually("the call stops", func() bool { return f.stopped.Load() == 1 })
			if a := <-held; strings.Contains(a.body, "Timeout") {
				t.Errorf("its POST stayed open: %s", a.body)
			}
			f.connect().works()
		})
	}
}

func TestAPanicFailsOneCall(t *testing.T) {
	f := start(t, func(s *Settings, _ *timeouts) { s.MaxCalls = 1 })
	for _, c := range []*caller{f.connect(), f.sessionless()} {
		c.call("panic", "{}").is(t, 200, "internal error: a bug")
		c.works()
	}
}

func TestDrain(t *testing.T) {
	f := start(t, nil)
	first, second := f.connect().hold(t.Context()), f.sessionless().hold(t.Context())
	f.shutDown()
	f.eventually("it stops listening", func() bool {
		conn, err := net.Dial("tcp", f.address)
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
	close(f.letGo)
	(<-first).is(t, 200, "let go")
	(<-second).is(t, 200, "let go")
	if err := f.wait(); err != nil {
		t.Error(err)
	}
}

func TestDrainCancelsWhatTakesTooLong(t *testing.T) {
	f := start(t, func(_ *Settings, p *timeouts) { p.drain = time.Millisecond })
	f.connect().hold(t.Context())
	f.sessionless().hold(t.Context())
	f.shutDown()
	if err := f.wait(); err != nil || f.stopped.Load() != 2 {
		t.Errorf("Serve returned %v with %d of 2 calls stopped", err, f.stopped.Load())
	}
}

func TestMetrics(t *testing.T) {
	f := start(t, nil)
	c := f.connect()
	c.call("signal_grep", `{"pattern":"needle","path":"a.txt"}`)
	c.call("signal_grep", `{"pattern":"needle"}`)
	c.call("signal_grep", `{"pattern":"needle"}`)
	c.call("signal_grep", `{"pattern":"needle","path":"nowhere"}`)
	c.call("made\"up", `{}`)
	page := f.get("/metrics")
	for _, line := range []string{
		`sigrep_calls_total{tool="signal_grep",outcome="complete"} 1`,
		`sigrep_calls_total{tool="signal_grep",outcome="partial"} 2`,
		`sigrep_calls_total{tool="signal_grep",outcome="error"} 1`,
		`sigrep_calls_total{tool="unknown",outcome="error"} 1`,
		`sigrep_call_duration_seconds_bucket{tool="signal_grep",le="60"} 4`,
		`sigrep_call_duration_seconds_count{tool="signal_grep"} 4`,
		`sigrep_sessions 1`,
	} {
		page.is(t, 200, "\n"+line+"\n")
	}
	if !regexp.MustCompile(`\nsigrep_cache_bytes [1-9]`).MatchString(page.body) {
		t.Error("the cache is not reported")
	}
	wellFormed := regexp.MustCompile(`^(# HELP \w+ .+|# TYPE \w+ (counter|gauge|histogram)|\w+(\{\w+="[\w.+]+"(,\w+="[\w.+]+")*\})? [\d.e+-]+)\n$`)
	for line := range strings.Lines(page.body) {
		if !wellFormed.MatchString(line) {
			t.Errorf("not Prometheus's format: %q", line)
		}
	}
}
