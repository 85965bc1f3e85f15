package cache

import (
	"errors"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/notify"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// A visitor brings one node at a time up to date, for one goroutine. It touches
// the disk only for what no watch vouches for.
type visitor struct {
	tree   *tree
	node   *node
	cursor dirfd.Cursor
	buf    dirfd.Buffer
	seen   search.Coverage

	unknown    bool  // the node had no listing before this visit
	unwatched  error // why some directory had no watch
	discovered bool  // some directory should have had one, and had none until now
}

func (v *visitor) open() (dirfd.Dir, error) { return v.cursor.Open(v.tree.below(v.node)) }

// arrive makes n's contents current. vouched says that a watch on its parent
// would have reported its replacement.
func (v *visitor) arrive(n *node, vouched bool) error {
	v.node = n
	if n.watch == 0 || !vouched {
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
	if v.unknown = n.contents == nil; v.unknown || n.stale {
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
	n.stat, n.settled = stat, err == nil && stat.Settled(t.now)
	if err == nil {
		err = t.watches.add(n, dir)
	}
	v.discovered = v.discovered || err == nil || errors.Is(err, notify.ErrFull)
	if err == nil {
		// The watch cannot vouch for anything that was looked at before it began.
		n.stale, n.allChildren = true, false
		for i := range n.records {
			n.records[i].checked = 0
		}
	} else {
		v.unwatched = err
	}
	return nil
}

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
		_, _ = v.record(i) // Before it is read. A failure shows again on the next visit.
	}
	n.contents, n.stale = walk.NewContents(dir, n.path, entries, &v.buf), false
	return nil
}

// record returns what is known to be true now of the node's file i.
func (v *visitor) record(i int) (*record, error) {
	if r := &v.node.records[i]; r.checked == v.tree.call || v.watched(r) {
		return r, nil
	}
	return v.restat(i)
}

// watched reports whether a change to r's file since its stat would have been reported.
func (v *visitor) watched(r *record) bool {
	return v.node.watch != 0 && !r.stat.Linked && r.checked >= max(v.tree.doubt, v.node.doubt)
}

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
		r.stat, r.settled, r.checked = stat, stat.Settled(t.now), t.call
	}
	return r, err
}

// shown returns the shown path of the node's entry i.
func (v *visitor) shown(i int) string {
	return v.node.contents.Entries[i].Path[len(v.tree.root.path):]
}
