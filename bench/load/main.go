// Command load has many sessions call one sigrep serve while its files change.
// It checks every answer, and that the server gives back what it took. It exits
// with 1 if either fails. It needs /dev/fd, as Linux and macOS have.
//
//	go run ./bench/load
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	// timeLimit bounds the whole run.
	timeLimit = 5 * time.Minute
	// heapSlack allows for tables and queues that grew, and do not shrink.
	heapSlack = 1 << 20
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		os.Exit(runAsServer())
	}
	sessions := flag.Int("sessions", 100, "sessions open at once")
	calls := flag.Int("calls", 10_000, "calls in all")
	flag.Parse()
	if err := run(max(*sessions, 1), max(*calls, *sessions, 1)); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(sessions, calls int) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	t, err := newTree(sessions)
	if err != nil {
		return err
	}
	defer os.RemoveAll(t.root)
	s, err := startServer(ctx, t.root, sessions)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stop()) }()

	if err := warmUp(ctx, s.url, t); err != nil {
		return err
	}
	before, err := s.settledUsage()
	if err != nil {
		return err
	}
	started, changes := time.Now(), t.changes.Load()
	latencies, err := drive(ctx, s.url, t, sessions, calls/sessions)
	if err != nil {
		return err
	}
	took := time.Since(started)
	after, err := s.settledUsage()
	if err != nil {
		return err
	}

	slices.Sort(latencies)
	n := len(latencies)
	fmt.Printf("%d sessions, %d calls, all correct, on %d files with %d changes\n", sessions, n, stableFiles+sessions,
		t.changes.Load()-changes)
	fmt.Printf("%.0f calls/s, p50 %v, p99 %v\n", float64(n)/took.Seconds(), latencies[n/2].Round(10*time.Microsecond),
		latencies[n*99/100].Round(10*time.Microsecond))
	fmt.Printf("before: %v\nafter:  %v\n", before, after)
	if after.goroutines > before.goroutines || after.descriptors > before.descriptors ||
		after.heap > before.heap+heapSlack {
		return errors.New("the server did not return to its baseline")
	}
	return nil
}

// warmUp fills the server's caches, which are bounded and meant to stay, so that
// what the run adds to the baseline is a leak.
func warmUp(ctx context.Context, url string, t *tree) error {
	c, err := connect(ctx, url, 0)
	for i := 0; i < stableFiles && err == nil; i++ {
		_, err = c.expect("signal_grep", fmt.Sprintf(`{"mode":"outline","path":%q}`, stablePath(i)))
	}
	if err = errors.Join(err, c.close()); err == nil {
		_, err = drive(ctx, url, t, 1, 10*len(questions))
	}
	return err
}

// drive opens all the sessions, has each make its calls one after another, and
// closes them.
func drive(ctx context.Context, url string, t *tree, sessions, callsEach int) (latencies []time.Duration, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	clients := make([]*client, sessions)
	for i := range clients {
		if clients[i], err = connect(ctx, url, i); err != nil {
			return nil, err
		}
	}
	churning, stopChurn := context.WithCancel(ctx)
	var churn, work sync.WaitGroup
	churn.Go(func() {
		if err := t.churn(churning); err != nil {
			fail(err)
		}
	})
	for _, c := range clients {
		work.Go(func() {
			for turn := c.number; len(c.latencies) < callsEach && ctx.Err() == nil; turn++ {
				if err := questions[turn%len(questions)](c, t); err != nil {
					fail(err)
				}
			}
		})
	}
	work.Wait()
	stopChurn()
	churn.Wait()
	for _, c := range clients {
		latencies = append(latencies, c.latencies...)
		err = errors.Join(err, c.close())
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return latencies, err
}
