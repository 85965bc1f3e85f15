package cache

import (
	"errors"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/notify"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// A visitor brings one node at a time up to date, for one goroutine. It touches
// the disk only for what no watch covers.
type visitor struct {
	tree   *tree
	node   *node
	cursor dirfd.Cursor
	buf    dirfd.Buffer
	seen   search.Coverage

	newlyListed    bool  // the node had no listing before this visit
	unwatched      error // why some directory had no watch
	foundUnwatched bool  // some directory that can be watched had no watch until now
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
		before := n.version
		_, err := v.record(i)
		n.stale = n.stale || err != nil || n.version != before
	}
	v.newlyListed = n.contents == nil
	if v.newlyListed || n.stale {
		return v.list()
	}
	return nil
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
		n.stale, n.allChildren = true, false
		for i := range n.records {
			n.records[i].checked = 0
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
		_, _ = v.record(i)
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
	return v.restat(i)
}

// watched reports whether a change to r's file since its stat would have been reported.
func (v *visitor) watched(r *record) bool {
	return v.node.watch != 0 && !r.stat.Linked && r.checked >= max(v.tree.validSince, v.node.validSince)
}

// restat takes the stat of the node's file i, and forgets its content unless that is surely unchanged.
func (v *visitor) restat(i int) (*record, error) {
	t, n := v.tree, v.node
	var stat dirfd.Stat
	dir, err := v.open()
	if err == nil {
		stat, err = dir.Stat(n.name(i))
	}
	r := &n.records[i]
	if err != nil || stat != r.stat || !r.settled && !v.watched(r) {
		t.forget(n, i)
	}
	if err == nil {
		r.stat = stat
		r.settled = stat.Settled(t.now)
		r.checked = t.generation
	}
	return r, err
}

// shown returns the shown path of the node's entry i.
func (v *visitor) shown(i int) string {
	return v.node.contents.Entries[i].Path[len(v.tree.root.path):]
}
