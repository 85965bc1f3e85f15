package cache

import (
	"context"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
)

// maxUnsearched bounds the time and the watches spent on directories that are not searched.
const maxUnsearched = 10_000

// watchUnsearched watches the directories that no search has entered, such as ignored ones.
// A hard link made in one of them is a way to write a file with no other event.
func (t *tree) watchUnsearched(ctx context.Context) {
	if t.watches.watcher == nil {
		return
	}
	w := unsearchedWalk{visitor: t.newVisitor(), room: sync.OnceValue(t.roomForUnsearched)}
	defer w.cursor.Close()
	_ = w.watchBelow(ctx, t.root)
	// A link may have been made after this call's stats and before its directory's
	// watch began, so the next call takes them again.
	if w.foundUnwatched || ctx.Err() != nil {
		t.validSince = t.generation + 1
	}
}

func (t *tree) roomForUnsearched() int {
	unsearched := 0
	for _, n := range t.watches.nodes {
		if n.contents == nil {
			unsearched++
		}
	}
	// Half of the watches are left for the directories that later searches enter.
	return min(t.watches.limit/2-len(t.watches.nodes), maxUnsearched-unsearched)
}

// An unsearchedWalk adds watches to directories without keeping their listings.
type unsearchedWalk struct {
	visitor
	room  func() int // for more watches, before it added any
	added int
}

// watchBelow watches n and the directories below it. It fails if n cannot be read.
func (w *unsearchedWalk) watchBelow(ctx context.Context, n *node) error {
	t := w.tree
	w.node = n
	if n.watch == 0 && t.protects(n) {
		n.allWatched.Store(true)
		return nil
	}
	if ctx.Err() != nil || n.watch == 0 && w.added >= w.room() {
		return nil
	}
	before := n.watch
	if before == 0 || n == t.root {
		if err := w.checkDirectory(); err != nil || n.watch == 0 {
			return err
		}
		if n.watch != before {
			w.added++
		}
	}
	if n.allWatched.Load() {
		return nil
	}
	if err := w.findChildren(); err != nil {
		return err
	}
	all := true
	for name, child := range n.children {
		if dirfd.Gone(w.watchBelow(ctx, child)) {
			t.dropChild(n, name)
		} else {
			all = all && child.allWatched.Load()
		}
	}
	n.allWatched.Store(all)
	return nil
}

// reshaped notes that n, or a directory in it, may now have no watch.
func (n *node) reshaped() {
	n.allChildren = false
	for ; n != nil; n = n.parent {
		n.allWatched.Store(false)
	}
}

// findChildren gives each subdirectory a node, and remembers nothing of the files.
func (w *unsearchedWalk) findChildren() error {
	n := w.node
	if n.allChildren {
		return nil
	}
	var entries []dirfd.Entry
	if n.contents != nil && !n.stale {
		entries = n.contents.Entries
	} else {
		dir, err := w.open()
		if err != nil {
			return err
		}
		entries, err = dir.Entries(n.path, &w.buf)
		if err != nil {
			return err
		}
	}
	for _, e := range entries {
		if e.Kind == dirfd.Directory {
			n.child(e.Path + "/")
		}
	}
	n.allChildren = true
	return nil
}

// protects reports whether n is a place that is not even listed, such as a credential store.
func (t *tree) protects(n *node) bool {
	return n != t.root && !n.inGitDir() && t.guard.Hides(strings.TrimSuffix(n.path, "/"), true)
}

func (n *node) inGitDir() bool { return strings.Contains(n.path, "/.git/") }
