package cache

import (
	"errors"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/notify"
)

// WatchShare divides the user's limit on watches: editors need theirs too.
const WatchShare = 2

var (
	errSweepSetting = errors.New("the cache-sweep setting is on")
	errNotLocal     = errors.New("the file system may be changed from elsewhere, as a network or FUSE one can")
	errMountedTwice = errors.New("a directory is mounted in two places")
)

// watches ties the kernel's watches to nodes.
type watches struct {
	root    string
	watcher *notify.Watcher
	whyNone error // if there is no watcher

	mu    sync.Mutex
	nodes map[notify.Watch]*node
	limit int
	full  bool // a directory went without a watch
}

func newWatches(root string, sweep bool) *watches {
	w := &watches{root: root, whyNone: errSweepSetting}
	if !sweep {
		w.start()
	}
	return w
}

// start begins again with no watches.
func (w *watches) start() {
	w.close()
	limits, err := notify.ReadLimits()
	if err == nil {
		w.watcher, err = notify.New(w.root)
	}
	w.nodes = map[notify.Watch]*node{}
	w.limit = limits.Watches / WatchShare
	w.whyNone = err
}

func (w *watches) close() {
	for _, n := range w.nodes {
		n.watch = 0
	}
	if w.watcher != nil {
		w.watcher.Close()
	}
	w.watcher, w.nodes = nil, nil
}

// closeIfFull hands all watches back once there are too few. A hard link in a
// directory without one could change a file in any other, so a partial set is of no use.
func (w *watches) closeIfFull() {
	if w.full {
		w.close()
		w.whyNone = notify.ErrFull
	}
}

// add watches n, which is open as dir, or says why it cannot.
func (w *watches) add(n *node, dir dirfd.Dir) error {
	if w.watcher == nil {
		return w.whyNone
	}
	fd, local := dir.Local()
	if !local {
		return errNotLocal
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.full = w.full || len(w.nodes) >= w.limit
	if w.full {
		return notify.ErrFull
	}
	watch, err := w.watcher.Add(fd, n.path)
	switch {
	case errors.Is(err, notify.ErrFull):
		w.full = true
	case err == nil && w.nodes[watch] != nil:
		err = errMountedTwice
	case err == nil:
		// A child of a watched directory is taken not to have been replaced. That
		// is known only from now on, so the older watches below n are ended.
		n.each(w.drop)
		n.watch, w.nodes[watch] = watch, n
	}
	return err
}

// remove ends the watches of n and of every node below it.
func (w *watches) remove(n *node) {
	if w.watcher != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		n.each(w.drop)
	}
}

func (w *watches) drop(n *node) {
	if n.watch != 0 {
		w.watcher.Remove(n.watch)
		delete(w.nodes, n.watch)
		n.watch = 0
	}
}
