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

// watches ties the kernel's watches and marks to nodes.
type watches struct {
	root    string
	watcher *notify.Watcher
	whyNone error          // if there is no watcher
	marker  *notify.Marker // nil where marks cannot be had
	noMarks bool
	ended   func(*node) // is told of each watch that ends

	mu    sync.Mutex
	nodes map[notify.Watch]*node
	marks map[notify.Mark]*node
	limit int
	full  bool // a directory went without a watch
}

func newWatches(root string, opts Options, ended func(*node)) *watches {
	w := &watches{root: root, whyNone: errSweepSetting, noMarks: opts.noMarks, ended: ended}
	if !opts.Sweep {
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
	if err == nil && !w.noMarks {
		w.marker, _ = notify.NewMarker() // without them, more calls sweep
	}
	w.nodes, w.marks = map[notify.Watch]*node{}, map[notify.Mark]*node{}
	w.limit = limits.Watches / WatchShare
	w.whyNone = err
}

func (w *watches) close() {
	for _, n := range w.nodes {
		n.watch = 0
		w.ended(n)
	}
	if w.marker != nil {
		w.marker.Close()
	}
	w.marker, w.marks = nil, nil
	if w.watcher != nil {
		w.watcher.Close()
	}
	w.watcher, w.nodes = nil, nil
}

// rest follows each look at the disk whose outcome is kept.
func (w *watches) rest() {
	if w.watcher != nil {
		w.watcher.Rest()
	}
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
		w.ended(n)
	}
}

// mark marks a file of n, which is watched and open as dir. It returns 0 if it cannot.
func (w *watches) mark(n *node, dir dirfd.Dir, name string) notify.Mark {
	w.mu.Lock()
	// A quarter is left for the user's other programs, though few take any.
	full := len(w.marks) >= w.marker.Limit/4*3
	w.mu.Unlock()
	if full {
		return 0
	}
	fd, _ := dir.Local()
	mark, err := w.marker.Add(fd, name)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil || w.marks[mark] != nil { // its events could not reach two records
		return 0
	}
	w.marks[mark] = n
	return mark
}

// unmark stops listening to a mark of n's, if it is one. The kernel keeps it until the file is deleted.
func (w *watches) unmark(n *node, mark notify.Mark) {
	if mark == 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.marks[mark] == n {
		delete(w.marks, mark)
	}
}
