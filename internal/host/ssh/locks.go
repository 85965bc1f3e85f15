package ssh

import (
	"context"
	"sync"
)

// fileLocks is shared by all Hosts, since two workspaces may be on one machine.
var fileLocks locks

type lockKey struct{ configFile, target, path string }

// locks lets one holder at a time have each key.
type locks struct {
	held sync.Map // from a lockKey to a channel that is closed on release
}

func (l *locks) lock(ctx context.Context, key lockKey) (unlock func(), err error) {
	mine := make(chan struct{})
	for {
		theirs, taken := l.held.LoadOrStore(key, mine)
		if !taken {
			return func() {
				l.held.Delete(key)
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
