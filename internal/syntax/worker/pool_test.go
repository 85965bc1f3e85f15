//go:build cgo

package worker

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	c "github.com/tree-sitter/tree-sitter-c/bindings/go"

	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/testenv"
)

const (
	asWorker = "as-worker"
	sample   = "int f(int a) { return g(a, 1); }\n"
	// signVariable names a file that a looping worker makes.
	signVariable = "WORKER_TEST_SIGN"
)

var grammarOfC = sync.OnceValue(func() *cst.Grammar { return cst.NewGrammar(c.Language()) })

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != asWorker {
		os.Exit(m.Run())
	}
	if err := Serve(faultyGrammar); err != nil {
		os.Exit(1)
	}
}

// faultyGrammar stands in for a grammar with the fault that its name says.
func faultyGrammar(name string) *cst.Grammar {
	var hoard [][]byte
	switch name {
	case "crash":
		os.Exit(3)
	case "babble":
		_, _ = os.Stdout.WriteString(strings.Repeat("a scanner's debugging output\n", 3))
	case "loop":
		_ = os.WriteFile(os.Getenv(signVariable), nil, 0o600)
		for {
			_ = time.Now()
		}
	case "hoard":
		for len(hoard) < 4<<10 {
			hoard = append(hoard, slices.Repeat([]byte{1}, 1<<20))
		}
	}
	return grammarOfC()
}

// A testPool counts the memory that it has charged.
type testPool struct {
	*Pool
	charged, most atomic.Int64
}

func newTestPool(t *testing.T, memory int64, program *Program) *testPool {
	p := &testPool{}
	var mu sync.Mutex
	p.Pool = NewPool(Options{Memory: memory, Program: program, Charge: func(bytes int64) {
		mu.Lock()
		defer mu.Unlock()
		p.most.Store(max(p.most.Load(), p.charged.Add(bytes)))
	}})
	p.silence, p.idleLimit = time.Hour, time.Hour
	t.Cleanup(func() {
		p.EndIdle()
		if p.charged.Load() != 0 {
			t.Errorf("%d bytes are still charged", p.charged.Load())
		}
	})
	return p
}

func (p *testPool) workers() int64 { return p.charged.Load() / Footprint }

func (p *testPool) mustParse(t *testing.T, text string) []cst.Node {
	t.Helper()
	nodes, err := p.Parse(t.Context(), "c", grammarOfC(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return nodes
}

// awaitLoop returns a function that waits until a worker is in its loop.
func awaitLoop(t *testing.T) func() {
	sign := filepath.Join(t.TempDir(), "looping")
	t.Setenv(signVariable, sign)
	return func() {
		testenv.Await(t, "the loop", func() bool {
			_, err := os.Stat(sign)
			return err == nil
		})
	}
}

func TestAWorkerGivesTheTreeThatThisProcessWould(t *testing.T) {
	here, there := newTestPool(t, 64<<20, nil), newTestPool(t, 64<<20, Self(asWorker))
	if there.workers() != 0 {
		t.Error("a worker started before there was a text")
	}
	// The dense text needs a second try, with more memory.
	for _, text := range []string{"", "int a[] = {" + strings.Repeat("a,", 60_000) + "};", strings.Repeat(sample, 500), "int f( {é"} {
		if !slices.Equal(here.mustParse(t, text), there.mustParse(t, text)) {
			t.Errorf("the trees of %.20q differ", text)
		}
	}
	if here.workers() != 0 || there.workers() != 1 {
		t.Errorf("the pools have %d and %d workers", here.workers(), there.workers())
	}
}

func TestAFaultFailsOneText(t *testing.T) {
	for name, want := range map[string]error{
		"crash": ErrCrashed, "babble": ErrCrashed, "loop": cst.ErrTooMuchWork, "hoard": cst.ErrTooMuchMemory,
	} {
		t.Run(name, func(t *testing.T) {
			p := newTestPool(t, 2<<20, Self(asWorker))
			if name == "loop" {
				p.limits = func(int) (int64, time.Duration) { return 1e6, 50 * time.Millisecond }
			}
			if _, err := p.Parse(t.Context(), name, grammarOfC(), []byte(sample)); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			if p.workers() != 0 {
				t.Error("the worker was kept")
			}
			p.mustParse(t, sample)
		})
	}
}

func TestLimitsAreTheSameWithAndWithoutWorkers(t *testing.T) {
	for _, program := range []*Program{nil, Self(asWorker)} {
		p := newTestPool(t, 4<<20, program)
		text := []byte(strings.Repeat(sample, 10_000))
		if _, err := p.Parse(t.Context(), "c", grammarOfC(), text); !errors.Is(err, cst.ErrTooMuchMemory) {
			t.Errorf("got %v, want ErrTooMuchMemory", err)
		}
		p.limits = func(int) (int64, time.Duration) { return 1000, time.Hour }
		if _, err := p.Parse(t.Context(), "c", grammarOfC(), text[:10_000]); !errors.Is(err, cst.ErrTooMuchWork) {
			t.Errorf("got %v, want ErrTooMuchWork", err)
		}
		p.mustParse(t, sample)
	}
}

// A failure here is a test that never ends.
func TestACancelStopsALoop(t *testing.T) {
	await := awaitLoop(t)
	p := newTestPool(t, 64<<20, Self(asWorker))
	p.limits = func(int) (int64, time.Duration) { return 1e6, time.Hour }
	ctx, cancel := context.WithCancel(t.Context())
	failure := make(chan error)
	go func() {
		_, err := p.Parse(ctx, "loop", grammarOfC(), nil)
		failure <- err
	}()
	await()
	cancel()
	if err := <-failure; !errors.Is(err, context.Canceled) || p.workers() != 0 {
		t.Errorf("got %v, with %d workers left", err, p.workers())
	}
}

func TestAWorkerEndsWithItsParent(t *testing.T) {
	for _, isBusy := range []bool{false, true} {
		await := awaitLoop(t)
		cmd, err := Self(asWorker).command()
		if err != nil {
			t.Fatal(err)
		}
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = out.Read(bytesOf(&report{}))
		if isBusy {
			r := request{limits: cst.Limits{Memory: 1 << 30}, cpu: time.Hour, nameSize: 4}
			_, _ = in.Write(slices.Concat(bytesOf(&r), []byte("loop")))
			await()
		}
		// That is all that a worker sees of a parent's death.
		in.Close()
		out.Close()
		if err := cmd.Wait(); (err != nil) != isBusy {
			t.Errorf("busy %v: got %v", isBusy, err)
		}
	}
}

func TestWorkersEndWhenIdleOrLarge(t *testing.T) {
	p := newTestPool(t, 64<<20, Self(asWorker))
	p.mustParse(t, strings.Repeat(sample, 10_000))
	if p.workers() != 0 {
		t.Error("a worker outlived a large tree")
	}
	p.idleLimit = time.Millisecond
	p.mustParse(t, sample)
	testenv.Await(t, "the worker to end", func() bool { return p.workers() == 0 })
}

func TestPressureEndsOnlyAWorkerThatIsNotNeeded(t *testing.T) {
	p := newTestPool(t, 64<<20, Self(asWorker))
	p.mustParse(t, sample)
	p.idle[0].idleSince = time.Now().Add(time.Hour)
	if p.Shed(1) != 0 || p.workers() != 1 {
		t.Fatal("a worker was ended between two texts")
	}
	p.idle[0].idleSince = time.Time{}
	if p.Shed(1) != Footprint || p.workers() != 0 {
		t.Error("a spare worker was kept")
	}
}

func TestAnExpectedTextHasOneWorkerStarted(t *testing.T) {
	p := newTestPool(t, 64<<20, Self(asWorker))
	p.Expect()
	p.Expect()
	testenv.Await(t, "the worker to start", func() bool { return p.workers() == 1 })
	p.mustParse(t, sample)
	p.review(p.idle[0])
	if p.workers() != 1 {
		t.Errorf("there are %d workers, and the last should stay", p.workers())
	}
}

func TestAWorkerThatDiedIdleFailsNothing(t *testing.T) {
	p := newTestPool(t, 64<<20, Self(asWorker))
	p.mustParse(t, sample)
	p.idle[0].end()
	p.mustParse(t, sample)
}

func TestWithoutItsProgramAPoolParsesHere(t *testing.T) {
	p := newTestPool(t, 64<<20, Self("-test.run=^$"))
	if len(p.mustParse(t, sample)) == 0 || p.workers() != 0 {
		t.Errorf("there are %d workers", p.workers())
	}
}

func TestParsesShareTheMemory(t *testing.T) {
	const memory = 6 << 20
	p := newTestPool(t, memory, nil)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if _, err := p.Parse(t.Context(), "c", grammarOfC(), []byte(strings.Repeat(sample, 1000))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if most := p.most.Load(); most == 0 || most > memory {
		t.Errorf("the parses held %d bytes at once", most)
	}
}
