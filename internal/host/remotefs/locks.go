package remotefs

import (
	"context"
	"fmt"
	"sync"
)

// held maps each file that is being written to a channel that is closed when
// that ends. All hosts share it, since two workspaces may be on one machine.
var held sync.Map

// lock waits for the turn to write the file at a path without links.
func (f FS) lock(ctx context.Context, path string) (unlock func(), err error) {
	config := f.host.Config()
	key := fmt.Sprintf("%q %q %q %q", config.ConfigFile, config.Target, config.Exec, path)
	mine := make(chan struct{})
	for {
		theirs, taken := held.LoadOrStore(key, mine)
		if !taken {
			return func() {
				held.Delete(key)
				close(mine)
			}, nil
		}
		select {
		case <-theirs.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
