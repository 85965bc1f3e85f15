package cache

import (
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/notify"
	"github.com/sigrep/sigrep/internal/pool"
)

// manyNames is how many new names are worth another goroutine.
const manyNames = 16

// applyEvents begins a call, by forgetting whatever has been reported as changed.
func (t *tree) applyEvents(now time.Time) error {
	t.generation++
	t.now = now
	t.watches.closeIfFull()
	if t.watches.watcher == nil {
		t.validSince = t.generation
		t.repos.Refresh()
		return nil
	}
	var links newLinks
	err := t.watches.watcher.Drain(func(e notify.Event) {
		n := t.watches.nodes[e.Watch]
		if n != nil {
			t.apply(n, e)
			links.observe(n, e)
		}
	})
	if err == nil && t.watches.marker != nil {
		err = t.watches.marker.Drain(t.applyMark)
	}
	if err != nil {
		t.watches.start()
		links.unchecked = true
	}
	// After a checkout each of these takes milliseconds, and otherwise less than a goroutine does.
	checks := []func(){t.repos.Refresh, func() {
		if links.possible(t) {
			t.validSince = t.generation
		}
	}}
	if len(links.arrived) < manyNames {
		checks[0]()
		checks[1]()
		return nil
	}
	return pool.Each(len(checks), func(_, i int) error {
		checks[i]()
		return nil
	})
}

// apply forgets what one event in n's directory makes untrue.
func (t *tree) apply(n *node, e notify.Event) {
	t.touch(n)
	if e.Name == "" {
		t.watches.remove(n)
		return
	}
	child := n.children[e.Name]
	if child != nil {
		t.watches.remove(child)
	}
	if e.IsDir {
		n.reshaped()
	}
	i, listed := n.find(e.Name)
	if listed {
		t.forget(n, i)
	} else {
		// Probably a new file; but where case is ignored, perhaps an old one spelled otherwise.
		n.validSince = t.generation
	}
	switch {
	case e.Op == notify.Changed:
	case listed && !e.IsDir && n.contents.Entries[i].Kind == dirfd.Regular:
		n.replaced = true // as git does to each file that it checks out
	default:
		n.stale = true
	}
}

// applyMark forgets a file that has changed, unless its directory's event has done that.
func (t *tree) applyMark(mark notify.Mark) {
	n := t.watches.marks[mark]
	if n != nil {
		t.forgetWhere(n, func(r *record) bool { return r.mark == mark })
	}
}

// newLinks looks for hard links made since the last call.
//
// After "ln src/a tmp/b; echo x >tmp/b", inotify has reported a new file and a
// write in tmp, and nothing in src. So the link count of each new name is
// checked, and if that is not 1, or cannot be had, the stat of every file that
// has no mark is taken again.
type newLinks struct {
	arrived    map[entryName]bool // the names that were created or moved in
	moving     map[uint32]bool    // renames of those names whose destination has not been seen
	lockRename uint32             // the latest rename of one of git's lock files
	unchecked  bool               // a name was gone or replaced before it could be checked
}

type entryName struct {
	dir  *node
	name string
}

func (l *newLinks) observe(n *node, e notify.Event) {
	if l.arrived == nil {
		l.arrived = map[entryName]bool{}
		l.moving = map[uint32]bool{}
	}
	entry := entryName{n, e.Name}
	switch {
	case (e.IsDir || e.Name == "") && e.Op == notify.Deleted: // it was watched to the end
	case e.IsDir || e.Name == "": // what happens in it was not watched throughout
		l.unchecked = true
	case strings.HasSuffix(e.Name, ".lock") && n.inGitDir():
		// git makes each as a new file, even for a status, which should not cost a sweep.
		l.lockRename = e.Move
	case e.Op == notify.MovedTo && e.Move == l.lockRename && !l.arrived[entry]:
		// git has renamed a lock file into place.
	case e.Op == notify.Created || e.Op == notify.MovedTo:
		l.unchecked = l.unchecked || l.arrived[entry]
		l.arrived[entry] = true
		delete(l.moving, e.Move)
	case e.Op == notify.MovedFrom && l.arrived[entry]:
		l.moving[e.Move] = true
		delete(l.arrived, entry)
	}
}

// possible reports whether a file may have been written through a new link.
func (l *newLinks) possible(t *tree) bool {
	if l.unchecked || len(l.moving) > 0 {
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
