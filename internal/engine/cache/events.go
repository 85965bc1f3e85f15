package cache

import (
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/engine/cache/notify"
)

// catchUp begins a call, by forgetting whatever has been reported as changed.
func (t *tree) catchUp(now time.Time) {
	t.call, t.now = t.call+1, now
	t.repos.Refresh()
	if t.watches.giveUpIfFull(); t.watches.watcher == nil {
		t.doubt = t.call
		return
	}
	var links newLinks
	err := t.watches.watcher.Drain(func(e notify.Event) {
		if n := t.watches.nodes[e.Watch]; n != nil {
			t.apply(n, e)
			links.observe(n, e)
		}
	})
	if err != nil {
		t.watches.start()
	}
	if err != nil || links.possible(t) {
		t.doubt = t.call
	}
}

func (t *tree) apply(n *node, e notify.Event) {
	if e.Name == "" {
		t.watches.remove(n)
		return
	}
	if child := n.children[e.Name]; child != nil {
		t.watches.remove(child)
	}
	n.stale, n.allChildren = n.stale || e.Op != notify.Changed, n.allChildren && !e.IsDir
	if i, ok := n.find(e.Name); ok {
		t.forget(n, i)
	} else {
		// Probably a new file; but where case is ignored, perhaps an old one spelled otherwise.
		n.doubt = t.call
	}
}

// newLinks looks for hard links made since the last call. The kernel reports a
// write under the name that it went through only, and the making of a link under
// the new name only. So each new name has to be shown to be its file's one name.
type newLinks struct {
	arrived map[entryName]bool
	moving  map[uint32]bool // renames of those, half seen
	commit  uint32          // the latest rename of one of git's lock files
	lost    bool            // one went out of sight before it could be looked at
}

type entryName struct {
	dir  *node
	name string
}

func (l *newLinks) observe(n *node, e notify.Event) {
	if l.arrived == nil {
		l.arrived, l.moving = map[entryName]bool{}, map[uint32]bool{}
	}
	entry := entryName{n, e.Name}
	switch {
	case e.IsDir || e.Name == "": // what happens in it was not watched throughout
		l.lost = true
	case strings.HasSuffix(e.Name, ".lock") && n.inGitDir():
		// git makes each as a new file, even for a status, which should not cost a sweep.
		l.commit = e.Move
	case e.Op == notify.MovedTo && e.Move == l.commit && !l.arrived[entry]:
	case e.Op == notify.Created || e.Op == notify.MovedTo:
		l.lost = l.lost || l.arrived[entry]
		l.arrived[entry] = true
		delete(l.moving, e.Move)
	case e.Op == notify.MovedFrom && l.arrived[entry]:
		l.moving[e.Move] = true
		delete(l.arrived, entry)
	}
}

// possible reports whether a file may have been written through a new link.
func (l *newLinks) possible(t *tree) bool {
	if l.lost || len(l.moving) > 0 {
		return true
	}
	cursor := t.newCursor()
	defer cursor.Close()
	for entry := range l.arrived {
		dir, err := cursor.Open(t.below(entry.dir))
		if err != nil {
			return true
		}
		if stat, err := dir.Stat(entry.name); err != nil || stat.Linked {
			return true
		}
	}
	return false
}
