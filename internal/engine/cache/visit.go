package cache

import (
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/notify"
	"github.com/sigrep/sigrep/internal/walk"
)

// A visitor brings one node at a time up to date, for one goroutine. It touches
// the disk only for what no watch covers.
type visitor struct {
	tree   *tree
	node   *node
	cursor dirfd.Cursor
	buf    dirfd.Buffer
	work   work

	newlyListed    bool  // the node had no listing before this visit
	unwatched      error // why some directory had no watch
	foundUnwatched bool  // some directory that can be watched had no watch until now
}

// work counts what a call did to bring the tree up to date.
type work struct{ choices, listings, stats int }

func (t *tree) newVisitor() visitor {
	return visitor{tree: t, cursor: t.newCursor(), buf: dirfd.Buffer{Limit: walk.MaxIgnoreFile}}
}

func (v *visitor) open() (dirfd.Dir, error) { return v.cursor.Open(v.tree.below(v.node)) }

// refresh makes n's contents current. Unless its parent is watched, n's
// directory may have been replaced with no event.
func (v *visitor) refresh(n *node, parentWatched bool) error {
	v.node = n
	if n.watch == 0 || !parentWatched {
		if err := v.checkDirectory(); err != nil {
			v.tree.watches.remove(n)
			return err
		}
	}
	for _, i := range n.ignoreFiles {
		_, _ = v.marked(i) // a change or a failure makes n stale
	}
	if n.replaced && !n.stale {
		n.stale = !v.filesRemain()
	}
	n.replaced = false
	v.newlyListed = n.contents == nil
	if v.newlyListed {
		n.firstListed = v.tree.generation
	}
	if v.newlyListed || n.stale {
		return v.list()
	}
	return nil
}

// filesRemain reports whether each listed file that has been forgotten is still a file.
func (v *visitor) filesRemain() bool {
	for i, e := range v.node.contents.Entries {
		if e.Kind != dirfd.Regular || v.node.records[i].checked != 0 {
			continue
		}
		r, err := v.marked(i)
		if err != nil || r.stat.Kind != dirfd.Regular {
			return false
		}
	}
	return true
}

// checkDirectory makes sure that the node's watch is on the directory now at its
// path, or starts one, or else finds out from its stat whether it has changed.
func (v *visitor) checkDirectory() error {
	t, n := v.tree, v.node
	dir, err := v.open()
	if err != nil {
		return err
	}
	stat, err := dir.Stat(".")
	if n.watch != 0 {
		if err == nil && stat.ID == n.stat.ID {
			return nil
		}
		t.watches.remove(n)
	}
	// On other file systems a directory's stat may not show a change of entries.
	_, local := dir.Local()
	n.stale = n.stale || !local || !n.settled || stat != n.stat
	n.stat = stat
	n.settled = err == nil && stat.Settled(t.now)
	if err == nil {
		err = t.watches.add(n, dir)
	}
	v.foundUnwatched = v.foundUnwatched || err == nil || errors.Is(err, notify.ErrFull)
	if err == nil {
		// The watch says nothing of what was seen before it began.
		n.stale = true
		n.reshaped()
		for i := range n.records {
			r := &n.records[i]
			t.watches.unmark(n, r.mark)
			r.checked, r.mark, r.markTried = 0, 0, false
		}
	} else {
		v.unwatched = err
	}
	return nil
}

// list reads the node's directory again.
func (v *visitor) list() error {
	n := v.node
	n.stale = true
	v.work.listings++
	dir, err := v.open()
	if err != nil {
		return err
	}
	entries, err := dir.Entries(n.path, &v.buf)
	if err != nil {
		return err
	}
	v.tree.setEntries(n, entries)
	for _, i := range n.ignoreFiles {
		// The stat comes before the read, so that a write between them is noticed.
		// A failure shows again on the next visit.
		_, _ = v.marked(i)
	}
	n.contents = walk.NewContents(dir, n.path, entries, &v.buf)
	n.stale = false
	return nil
}

// record returns what is known to be true now of the node's file i.
func (v *visitor) record(i int) (*record, error) {
	r := &v.node.records[i]
	if r.checked == v.tree.generation || v.watched(r) {
		return r, nil
	}
	return v.restat(i, false)
}

// marked is record for a file that is worth a mark.
func (v *visitor) marked(i int) (*record, error) {
	if v.node.watch == 0 || v.tree.watches.marker == nil || v.node.records[i].markTried {
		return v.record(i)
	}
	return v.restat(i, true)
}

// watched reports whether a change to r's file since its stat would have been reported.
func (v *visitor) watched(r *record) bool {
	if v.node.watch == 0 || r.stat.Linked || r.checked < v.node.validSince {
		return false
	}
	return r.mark != 0 || r.checked >= v.tree.validSince
}

// restat takes the stat of the node's file i, and forgets its content unless that
// is surely unchanged. With withMark, it marks the file first.
func (v *visitor) restat(i int, withMark bool) (*record, error) {
	t, n := v.tree, v.node
	v.work.stats++
	var mark notify.Mark
	var stat dirfd.Stat
	dir, err := v.open()
	if err == nil && withMark {
		mark = t.watches.mark(n, dir, n.name(i))
	}
	if err == nil {
		stat, err = dir.Stat(n.name(i))
	}
	r := &n.records[i]
	// A new mark vouches for nothing that came before it.
	trusted := r.settled || mark == 0 && v.watched(r)
	if err != nil || stat != r.stat || !trusted {
		t.forget(n, i)
		n.stale = n.stale || slices.Contains(n.ignoreFiles, i)
	}
	if err != nil {
		t.watches.unmark(n, mark)
		return r, err
	}
	r.stat = stat
	r.settled = stat.Settled(t.now)
	r.checked = t.generation
	if withMark {
		r.mark, r.markTried = mark, true
	}
	return r, nil
}
