package memory

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

func TestDivide(t *testing.T) {
	const mib = 1 << 20
	for _, c := range []struct {
		total                int64
		cache                *int64
		wantTotal, wantCache int64
	}{
		{0, nil, 512 * mib, 256 * mib},
		{2048 * mib, nil, 2048 * mib, 1024 * mib},
		{2048 * mib, new(int64(256 * mib)), 2048 * mib, 256 * mib},
		{0, new(int64(0)), 512 * mib, 0},
		{0, new(int64(1024 * mib)), 1280 * mib, 1024 * mib},
	} {
		got := Divide(c.total, c.cache)
		if got.Total != c.wantTotal || got.Cache != c.wantCache || got.Call(1e9)+got.Cache > got.Total {
			t.Errorf("got %+v, want a total of %d and a cache of %d", got, c.wantTotal, c.wantCache)
		}
	}
}

func TestOneCallAtATimeHoldsMuch(t *testing.T) {
	gate := NewGate()
	large, endLarge := gate.Begin(t.Context())
	var group sync.WaitGroup
	for range 4 { // the goroutines of one call do not wait for each other
		group.Go(func() {
			if err := Hold(large, 2*little); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()

	impatient, cancel := context.WithCancel(t.Context())
	small, endSmall := gate.Begin(impatient)
	if err := Hold(small, little); err != nil {
		t.Errorf("a small call: %v", err)
	}
	cancel()
	if err := Hold(small, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a second large call gave %v, and should have waited until it was cancelled", err)
	}
	endSmall()

	next, endNext := gate.Begin(t.Context())
	defer endNext()
	go endLarge()
	if err := Hold(next, 2*little); err != nil {
		t.Error(err)
	}
}

func TestTheHeapGetsWhatIsLeftAndPressureSheds(t *testing.T) {
	const total = 256 << 20
	Enforce(total)
	roomy := debug.SetMemoryLimit(-1)
	Outside(100 << 20)
	if limit := debug.SetMemoryLimit(-1); roomy >= total || limit != roomy-100<<20 {
		t.Errorf("the collector's limit went from %d to %d", roomy, limit)
	}

	var first, second atomic.Int64
	defer OnPressure(first.Add)()
	defer OnPressure(second.Add)()
	review()
	if first.Load() != 0 {
		t.Error("something was shed with room to spare")
	}
	near := make([]byte, 74<<20) // of the 92 MiB that are left
	testenv.Await(t, "the first to shed", func() bool {
		runtime.GC()
		return first.Load() > 0
	})
	if second.Load() != 0 {
		t.Errorf("the second shed %d bytes, though the first had dropped enough", second.Load())
	}
	over := make([]byte, 46<<20)
	testenv.Await(t, "the second to shed", func() bool {
		runtime.GC()
		return second.Load() > 0
	})
	if limit := debug.SetMemoryLimit(-1); limit <= int64(len(near)+len(over)) {
		t.Errorf("the limit of %d leaves the collector no room", limit)
	}
	runtime.KeepAlive(near)
	runtime.KeepAlive(over)
	Outside(-100 << 20)
}

func TestGarbageGoesBackAfterACall(t *testing.T) {
	Enforce(Default)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_, end := NewGate().Begin(t.Context())
	runtime.KeepAlive(make([]byte, 4*worthReturning))
	_, during := heap()
	end()
	testenv.Await(t, "the memory to go back", func() bool {
		_, held := heap()
		return held < during-3*worthReturning
	})
}

func TestWorkOfUnknownSizeWaitsOnlyInACrowd(t *testing.T) {
	Enforce(4 << 30)
	gate := NewGate()
	large, endLarge := gate.Begin(t.Context())
	defer endLarge()
	if err := Hold(large, 2*little); err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	other, endOther := gate.Begin(cancelled)
	defer endOther()
	if err := errors.Join(HoldChild(other), HoldInCrowd(other, 2*little)); err != nil {
		t.Errorf("with room to spare: %v", err)
	}
	Outside(2 << 30)
	defer Outside(-2 << 30)
	if HoldChild(other) == nil || HoldInCrowd(other, 2*little) == nil {
		t.Error("it did not wait in a crowded process")
	}
}

func TestRoomIsSetAsideForAChildUntilItsCallEnds(t *testing.T) {
	Enforce(4 << 30)
	Outside(2 << 30)
	defer Outside(-2 << 30)
	before := debug.SetMemoryLimit(-1)
	ctx, end := NewGate().Begin(t.Context())
	if err := errors.Join(HoldChild(ctx), HoldChild(ctx)); err != nil {
		t.Fatal(err)
	}
	during := debug.SetMemoryLimit(-1)
	end()
	after := debug.SetMemoryLimit(-1)
	if before-during != 64<<20 || after != before {
		t.Errorf("the heap's limit went from %d to %d, and then to %d", before, during, after)
	}
}
