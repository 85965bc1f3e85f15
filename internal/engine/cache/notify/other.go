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

// Rest does nothing.
func (*Watcher) Rest() {}

// Remove does nothing.
func (*Watcher) Remove(Watch) {}

// Close does nothing.
func (*Watcher) Close() {}

// A Marker cannot be made on this system.
type Marker struct{ Limit int }

// NewMarker fails.
func NewMarker() (*Marker, error) { return nil, ErrUnsupported }

// Add fails.
func (*Marker) Add(int, string) (Mark, error) { return 0, ErrUnsupported }

// Drain fails.
func (*Marker) Drain(func(Mark)) error { return ErrUnsupported }

// Close does nothing.
func (*Marker) Close() {}
