package memory

import (
	"context"
	"sync/atomic"
)

// little is what any call may hold without waiting.
const little = 8 << 20

// A Gate lets one call at a time hold more than a little. No call waits for
// another once it is through, so none waits for ever.
type Gate struct{ turn chan struct{} }

// NewGate returns an open gate.
func NewGate() *Gate { return &Gate{turn: make(chan struct{}, 1)} }

// An account is what one call holds.
type account struct {
	gate *Gate
	held atomic.Int64
	// asking is a lock, held by the one goroutine of the call that waits at the gate.
	asking  chan struct{}
	through atomic.Bool
	// child is what is set aside for a program that the call runs.
	child atomic.Int64
}

type accountKey struct{}

// Begin returns the context of a call, for Hold, and a function to call when it has ended.
func (g *Gate) Begin(ctx context.Context) (_ context.Context, end func()) {
	a := &account{gate: g, asking: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, accountKey{}, a))
	return ctx, func() {
		cancel()
		a.asking <- struct{}{} // for good: a straggler must not go through
		Outside(-a.child.Swap(0))
		if a.through.Load() {
			<-g.turn
		}
		settleLater()
	}
}

// Hold says that the call of ctx, if it is one, is about to take some memory that
// it may keep to its end. If the call then holds much, Hold waits until no other
// does. It fails only when ctx ends.
func Hold(ctx context.Context, bytes int64) error {
	a, ok := ctx.Value(accountKey{}).(*account)
	if !ok || a.held.Add(bytes) <= little || a.through.Load() {
		return nil
	}
	select {
	case a.asking <- struct{}{}:
		defer func() { <-a.asking }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if a.through.Load() {
		return nil
	}
	select {
	case a.gate.turn <- struct{}{}:
		a.through.Store(true)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// isCrowded reports whether two fifths of the budget are in use, as a very large tree brings about.
func isCrowded() bool {
	process.Lock()
	defer process.Unlock()
	return process.total > 0 && process.live+process.outside > process.total*2/5
}

// HoldInCrowd is Hold for memory that is worth a wait only if the process is crowded.
func HoldInCrowd(ctx context.Context, bytes int64) error {
	if !isCrowded() {
		return nil
	}
	return Hold(ctx, bytes)
}

// HoldChild is HoldInCrowd before running a program that may take much, as git does in a large tree.
func HoldChild(ctx context.Context) error {
	const likelyBytes = 64 << 20
	a, ok := ctx.Value(accountKey{}).(*account)
	if !ok || !isCrowded() {
		return nil
	}
	if err := Hold(ctx, likelyBytes); err != nil {
		return err
	}
	Outside(likelyBytes - a.child.Swap(likelyBytes))
	return nil
}
