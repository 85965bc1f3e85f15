package httpd

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// Prometheus's text format is written here, because its client library adds over
// a millisecond to the start of every command.

var (
	outcomes = []string{"complete", "partial", "error", "cancelled", "busy"}
	// bounds are the upper ends of the latency buckets, in seconds.
	bounds = [...]float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60}
)

// unknownTool stands for any name that is not offered, so callers cannot add series.
const unknownTool = "unknown"

type metrics struct {
	mu                sync.Mutex
	tools             map[string]*toolMetrics
	refusals          map[string]int
	scanned, ruledOut int
	cache             search.CacheUse // as of the last search that used it
}

type toolMetrics struct {
	outcomes map[string]int
	within   [len(bounds)]int
	calls    int
	seconds  float64
}

func newMetrics(offered []toolbox.Tool) *metrics {
	m := &metrics{tools: map[string]*toolMetrics{unknownTool: {outcomes: map[string]int{}}}, refusals: map[string]int{}}
	for _, tool := range offered {
		m.tools[tool.Name] = &toolMetrics{outcomes: map[string]int{}}
	}
	return m
}

func (m *metrics) called(name, outcome string, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t, offered := m.tools[name]
	if !offered {
		t = m.tools[unknownTool]
	}
	t.outcomes[outcome]++
	t.calls++
	t.seconds += took.Seconds()
	for i, bound := range bounds {
		if took.Seconds() <= bound {
			t.within[i]++
		}
	}
}

func (m *metrics) searched(seen *search.Coverage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scanned += seen.Scanned
	if seen.Cache.Mode != "" {
		m.ruledOut += seen.Cache.RuledOut
		m.cache = seen.Cache
	}
}

func (m *metrics) refused(reason string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusals[reason]++
}

// An exposition is metrics in Prometheus's text format.
type exposition struct {
	bytes.Buffer
	name string
}

func (p *exposition) family(name, kind, help string) *exposition {
	p.name = name
	fmt.Fprintf(p, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	return p
}

// sample adds a value of the current family; series is any suffix and labels.
func (p *exposition) sample(value any, series string, a ...any) {
	fmt.Fprintf(p, "%s%s %v\n", p.name, fmt.Sprintf(series, a...), value)
}

func (p *exposition) single(name, kind, help string, value any) {
	p.family(name, kind, help).sample(value, "")
}

func (m *metrics) write(p *exposition) {
	m.mu.Lock()
	defer m.mu.Unlock()
	names := slices.Sorted(maps.Keys(m.tools))
	p.family("sigrep_calls_total", "counter", "Tool calls, by how they ended.")
	for _, name := range names {
		for _, outcome := range outcomes {
			p.sample(m.tools[name].outcomes[outcome], "{tool=%q,outcome=%q}", name, outcome)
		}
	}
	p.family("sigrep_call_duration_seconds", "histogram", "Time from a call's arrival to its answer.")
	for _, name := range names {
		t := m.tools[name]
		for i, bound := range bounds {
			p.sample(t.within[i], `_bucket{tool=%q,le="%v"}`, name, bound)
		}
		p.sample(t.calls, `_bucket{tool=%q,le="+Inf"}`, name)
		p.sample(t.seconds, "_sum{tool=%q}", name)
		p.sample(t.calls, "_count{tool=%q}", name)
	}
	p.family("sigrep_refusals_total", "counter", "HTTP requests turned away.")
	for _, reason := range slices.Sorted(maps.Keys(m.refusals)) {
		p.sample(m.refusals[reason], "{reason=%q}", reason)
	}
	p.single("sigrep_files_scanned_total", "counter", "Files searched or listed.", m.scanned)
	p.single("sigrep_cache_files_ruled_out_total", "counter", "Files searched that the cache spared a read.", m.ruledOut)
	p.single("sigrep_cache_files_pending", "gauge", "Files with no fingerprint at the last search.", m.cache.Pending)
	p.single("sigrep_cache_bytes", "gauge", "Memory of the cache at the last search.", m.cache.Bytes)
}

func (s *Server) serveMetrics(w http.ResponseWriter) {
	var p exposition
	s.metrics.write(&p)
	p.single("sigrep_calls_running", "gauge", "Tool calls in progress.", s.queue.Running())
	p.single("sigrep_calls_queued", "gauge", "Tool calls waiting their turn.", s.queue.Waiting())
	p.single("sigrep_sessions", "gauge", "Sessions open.", s.sessions.count())
	p.single("sigrep_sessions_limit", "gauge", "Sessions allowed.", s.sessions.limit)
	p.single("go_goroutines", "gauge", "Goroutines that exist.", runtime.NumGoroutine())
	heap := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	runtimemetrics.Read(heap)
	p.single("go_gc_heap_live_bytes", "gauge", "Heap in use at the last garbage collection.", heap[0].Value.Uint64())
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = p.WriteTo(w)
}
