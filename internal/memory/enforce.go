package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// unseen is the memory that nobody reports: the program's own pages, which
	// count again in each worker, a git or two, and the collector's overshoot.
	unseen = 96 << 20
	// grain is the least change outside the heap that the collector is told of.
	grain = 4 << 20
	// settling is how long after the last call the heap's free pages go back to the system.
	settling = time.Second
	// worthReturning is the least garbage and free pages that are worth a collection.
	worthReturning = 48 << 20
)

// process is the state of this process, which has one heap whatever runs in it.
var process struct {
	sync.Mutex
	total    int64 // 0 unless the budget is enforced
	ceiling  int64 // the collector's limit as the user set it
	outside  int64
	applied  int64 // outside, when the collector was last told
	live     int64 // the heap after the last collection, and the runtime's own memory
	shedders []*shedder
	settle   *time.Timer
}

// Enforce holds this process to a total from now on. It changes the garbage
// collector's settings, and so is for a program that owns its process.
func Enforce(total int64) {
	process.Lock()
	defer process.Unlock()
	if process.total == 0 {
		process.ceiling = debug.SetMemoryLimit(-1)
		afterEachCollection(review)
	}
	process.total = total
	applyLimit()
}

// Outside records a change in the memory that is held outside the Go heap: a
// mapping, an allocation in C, or a worker. For a large rise it first makes room.
func Outside(change int64) {
	process.Lock()
	process.outside += change
	isEnforced, left := process.total > 0, room()
	if isEnforced && max(process.outside-process.applied, process.applied-process.outside) >= grain {
		applyLimit()
	}
	process.Unlock()
	if isEnforced && change >= worthReturning {
		makeRoom(left)
	}
}

// makeRoom shrinks the heap towards a size at once, which a lower limit does only in time.
func makeRoom(size int64) {
	_, held := heap()
	if held > size {
		review()
		debug.FreeOSMemory()
	}
}

// room returns what the budget leaves for the Go heap. The caller holds the lock.
func room() int64 { return process.total - min(unseen, process.total/4) - process.outside }

// applyLimit tells the collector its limit. The caller holds the lock.
func applyLimit() {
	// Under a limit that it cannot meet, it would run without a pause.
	least := process.live + max(process.live/12, 16<<20)
	debug.SetMemoryLimit(min(process.ceiling, max(room(), least)))
	process.applied = process.outside
}

// afterEachCollection calls f soon after each garbage collection.
func afterEachCollection(f func()) {
	runtime.AddCleanup(new(*int), func(struct{}) {
		f()
		afterEachCollection(f)
	}, struct{}{})
}

// heap returns the memory that the runtime needs, and what it holds.
func heap() (live, held int64) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/total:bytes"},
	}
	metrics.Read(samples)
	size := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	marked, objects, free, released, total := size(0), size(1), size(2), size(3), size(4)
	held = total - released
	return held - free - objects + marked, held
}

// review has things dropped if what is live leaves the collector too little room.
func review() {
	live, _ := heap()
	process.Lock()
	process.live = live
	applyLimit()
	excess, overrun := live-room()*4/5, live-room()
	shedders := slices.Clone(process.shedders)
	process.Unlock()
	for _, s := range shedders {
		// What one drops may still be held by a call, so in an overrun all are asked.
		if max(excess, overrun) > 0 {
			excess -= s.shed(max(excess, overrun))
		}
	}
}

type shedder struct{ shed func(bytes int64) int64 }

// OnPressure has shed called, until the result is, whenever the process is near
// its budget. Shed should drop about that many bytes, and return how many it did.
// Those that were added first are asked first.
func OnPressure(shed func(bytes int64) (dropped int64)) (remove func()) {
	s := &shedder{shed}
	process.Lock()
	defer process.Unlock()
	process.shedders = append(process.shedders, s)
	return func() {
		process.Lock()
		defer process.Unlock()
		process.shedders = slices.DeleteFunc(process.shedders, func(other *shedder) bool { return other == s })
	}
}

// settleLater has garbage returned to the system, unless another call ends
// first. Left alone, an idle process keeps it for minutes.
func settleLater() {
	process.Lock()
	defer process.Unlock()
	switch {
	case process.total == 0:
	case process.settle == nil:
		process.settle = time.AfterFunc(settling, settle)
	default:
		process.settle.Reset(settling)
	}
}

// settled is what the runtime held when it last had no garbage.
var settled atomic.Int64

func settle() {
	_, held := heap()
	if held-settled.Load() < worthReturning {
		settled.Store(min(held, settled.Load()))
		return
	}
	// What a sync.Pool holds outlives one collection.
	runtime.GC()
	debug.FreeOSMemory()
	_, held = heap()
	settled.Store(held)
}
