//go:build !linux || plainunix

package notify

// A Watcher cannot be made on this system.
type Watcher struct{}

// New fails with [ErrUnsupported].
func New(string) (*Watcher, error) { return nil, ErrUnsupported }

// ReadLimits fails with [ErrUnsupported].
func ReadLimits() (Limits, error) { return Limits{}, ErrUnsupported }

// Add fails with [ErrUnsupported].
func (*Watcher) Add(int, string) (Watch, error) { return 0, ErrUnsupported }

// Drain fails with [ErrUnsupported].
func (*Watcher) Drain(func(Event)) error { return ErrUnsupported }

// Remove does nothing.
func (*Watcher) Remove(Watch) {}

// Close does nothing.
func (*Watcher) Close() {}
