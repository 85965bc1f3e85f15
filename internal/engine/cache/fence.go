package cache

import (
	"context"
	"strings"

	"github.com/sigrep/sigrep/internal/dirfd"
)

// maxFence bounds the time and the watches spent on directories that are not searched.
const maxFence = 10_000

// fence watches the directories that no search has entered, such as ignored ones.
// A hard link made in one of them is a way to write a file with no other event.
func (t *tree) fence(ctx context.Context) {
	if t.watches.watcher == nil {
		return
	}
	// Half of the watches are left for the directories that later searches enter.
	f := fencer{visitor{tree: t, cursor: t.newCursor()}, t.watches.limit/2 - len(t.watches.nodes)}
	defer f.cursor.Close()
	unsearched := 0
	for _, n := range t.watches.nodes {
		if n.contents == nil {
			unsearched++
		}
	}
	f.room = min(f.room, maxFence-unsearched)
	// A link may have been made since the survey's stats, before its watch began.
	if _ = f.cover(ctx, t.root); f.discovered || ctx.Err() != nil {
		t.doubt = t.call + 1
	}
}

type fencer struct {
	visitor
	room int // for more watches
}

// cover watches n and the directories below it. It fails if n cannot be read.
func (f *fencer) cover(ctx context.Context, n *node) error {
	t := f.tree
	if f.node = n; ctx.Err() != nil || n.watch == 0 && (f.room <= 0 || t.protects(n)) {
		return nil
	}
	if before := n.watch; before == 0 || n == t.root {
		if err := f.checkDirectory(); err != nil || n.watch == 0 {
			return err
		}
		if n.watch != before {
			f.room--
		}
	}
	if err := f.findChildren(); err != nil {
		return err
	}
	for name, child := range n.children {
		if dirfd.Gone(f.cover(ctx, child)) {
			t.dropChild(n, name)
		}
	}
	return nil
}

// findChildren gives each subdirectory a node, and remembers nothing of the files.
func (f *fencer) findChildren() error {
	n := f.node
	if n.allChildren {
		return nil
	}
	var entries []dirfd.Entry
	if n.contents != nil && !n.stale {
		entries = n.contents.Entries
	} else if dir, err := f.open(); err != nil {
		return err
	} else if entries, err = dir.Entries(n.path, &f.buf); err != nil {
		return err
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
