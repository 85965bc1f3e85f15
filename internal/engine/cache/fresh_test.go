//go:build unix

package cache

import (
	"os"
	"sync"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/engine/cache/notify"
	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/search"
)

// overflow queues more events than the kernel keeps, so that later ones are lost.
func (w *world) overflow() {
	limits, err := notify.ReadLimits()
	must(w.t, err)
	if limits.QueuedEvents > 1<<17 {
		w.t.Skipf("this kernel's queue of %d events is too long to fill", limits.QueuedEvents)
	}
	// Two files, because a repeated event is queued once.
	paths := [2]string{w.root + "/noise0", w.root + "/noise1"}
	write(paths[0], "")
	write(paths[1], "")
	for i := range limits.QueuedEvents + 1 {
		must(w.t, os.Chtimes(paths[i%2], time.Time{}, time.Unix(1, 0)))
	}
}

func TestAnswersAreNeverStale(t *testing.T) {
	for seed, tt := range []struct {
		name      string
		opts      Options
		needWatch bool
		disturb   func(w *world, step int)
	}{
		{name: "watch"},
		{name: "sweep", opts: Options{Sweep: true}},
		{name: "little memory", opts: Options{Memory: 34 << 10}},
		{name: "queue overflow", needWatch: true, disturb: func(w *world, step int) {
			if step%40 == 10 {
				w.overflow()
			}
		}},
		{name: "exhausted watches", needWatch: true, disturb: func(w *world, step int) {
			switch step % 20 {
			case 10:
				w.cached.tree.watches.limit = len(w.cached.tree.watches.nodes)
				w.grow(15)
			case 0:
				w.cached.release()
			}
		}},
		{name: "no marks", opts: Options{noMarks: true}},
		{name: "short of time", disturb: func(w *world, step int) { w.hurry(5 + step%60) }},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorld(t, uint64(seed), tt.opts)
			if tt.needWatch {
				w.needWatches()
			}
			ruledOut, modes := 0, map[string]int{}
			for step := range 120 {
				if tt.disturb != nil {
					tt.disturb(w, step)
				}
				if step%20 == 0 {
					w.settle() // or else, on a fast machine, a sweep would trust no fingerprint
				}
				var changes []string
				for range w.IntN(4) {
					changes = append(changes, w.change())
				}
				use := w.compare(w.query()).Cache
				if step%2 == 0 { // the same scope again, so that its survey is kept up to date
					w.find(w.pick(words...))
				}
				ruledOut += use.RuledOut
				modes[use.Mode]++
				if step%3 == 0 {
					w.compareList(search.Listing{Scope: w.scope(), Stat: step%2 == 0})
				}
				if t.Failed() {
					t.Fatalf("step %d, after %q", step, changes)
				}
			}
			if ruledOut < 100 || tt.name == "exhausted watches" && min(modes[Watch], modes[Sweep]) == 0 {
				t.Errorf("the cache was hardly tested: %d files ruled out, modes %v", ruledOut, modes)
			}
		})
	}
}

func TestConcurrentCallsAndChangesLeaveNothingStale(t *testing.T) {
	for _, sweep := range []bool{false, true} {
		w := newWorld(t, 9, Options{Sweep: sweep})
		for range 6 {
			var calls sync.WaitGroup
			stop := make(chan struct{})
			for range 3 {
				q := w.query()
				q.Targets = nil
				calls.Go(func() {
					for running := true; running; {
						enginetest.Search(t, w.cached, q)
						select {
						case <-stop:
							running = false
						default:
						}
					}
				})
			}
			for range 20 {
				w.rewrite(w.file())
				write(w.newFile(), w.content())
				_ = os.Rename(w.subdir(), w.newDir())
			}
			close(stop)
			calls.Wait()
			for _, word := range words[:3] {
				w.find(word)
			}
		}
	}
}
