package cache

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/engine/cache/notify"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/walk"
)

// A tree is all that the cache remembers. During a traversal each node belongs to
// the worker that visits it, with the nodes below it until it hands them on.
type tree struct {
	guard   *guard.Guard
	root    *node
	repos   walk.Repos
	watches *watches
	surveys []*survey // the latest first

	generation uint64    // counts the traversals
	now        time.Time // when this one began
	// validSince is the oldest generation whose stats a watch keeps valid. Before
	// it, files may have changed with no event.
	validSince uint64

	memory       int64 // the limit on listings, surveys and fingerprints together
	listBytes    atomic.Int64
	fingerprints fingerprint.Store[*node]

	work work // of the latest call, for tests
}

// A node is what is known of the directory at one path.
type node struct {
	path     string // absolute, with a trailing slash
	parent   *node
	children map[string]*node
	// allChildren says that each subdirectory is among them, for as long as the watch lasts.
	allChildren bool
	// allWatched says that this directory and all below it have a watch, or must have none.
	allWatched atomic.Bool

	contents    *walk.Contents // sorted by name; nil until it is listed
	firstListed uint64         // the generation in which it was
	records     []record       // one for each entry
	ignoreFiles []int          // the indexes of the entries that are ignore files
	stale       bool           // it has to be listed again
	replaced    bool           // files have been deleted or replaced, which may leave the listing as it was
	bytes       int64          // its share of listBytes

	watch      notify.Watch // 0 if there is none
	validSince uint64       // as in tree, for this directory alone
	// Without a watch, the directory's own stat says whether its entries changed.
	stat    dirfd.Stat
	settled bool

	// version changes whenever a record does, so that an update made from an older state is dropped.
	version uint64
	// changed is the generation of the last change to any of this, and changedBelow
	// that of the last one here or in a node below.
	changed      uint64
	changedBelow atomic.Uint64
	// The same for the last search that passed one of its fingerprints.
	passed, passedBelow uint64
}

// A record is what is known of one file. The zero value is nothing.
type record struct {
	fingerprint fingerprint.ID // set if content is text
	content     content
	settled     bool
	markTried   bool
	mark        notify.Mark // 0 if there is none; it was made before stat was taken
	checked     uint64      // the generation that last took stat, or 0
	stat        dirfd.Stat
}

// A content is what a file turned out to be, in the default encoding.
type content uint8

const (
	unread content = iota
	text
	binary
	tooLarge
	numContents
)

func newTree(g *guard.Guard, opts Options) *tree {
	t := &tree{guard: g, root: &node{path: g.Root() + "/"}, validSince: 1, memory: opts.Memory}
	t.watches = newWatches(g.Root(), opts, func(ended *node) {
		t.touch(ended)
		ended.reshaped()
	})
	return t
}

func (t *tree) bytes() int64 {
	bytes := t.listBytes.Load() + t.fingerprints.Bytes()
	for _, s := range t.surveys {
		bytes += s.total.bytes
	}
	return bytes
}

// touch notes a change to n, so that each survey comes back to it.
func (t *tree) touch(n *node) {
	n.changed = t.generation
	for n != nil && n.changedBelow.Swap(t.generation) != t.generation {
		n = n.parent
	}
}

// below returns a directory's path as a [dirfd.Cursor] from the root takes it.
func (t *tree) below(n *node) string { return n.path[len(t.root.path):] }

// shown returns the shown path of n's entry i.
func (t *tree) shown(n *node, i int) string { return n.contents.Entries[i].Path[len(t.root.path):] }

func (t *tree) newCursor() dirfd.Cursor {
	return dirfd.Cursor{Top: func() (dirfd.Dir, error) { return t.guard.OpenDir(".") }}
}

// descend returns the node of a shown directory.
func (t *tree) descend(shown string) *node {
	n := t.root
	for name := range strings.SplitSeq(shown, "/") {
		if name != "." {
			n = n.child(n.path + name + "/")
		}
	}
	return n
}

// child returns the node of a subdirectory, given its whole path.
func (n *node) child(path string) *node {
	name := path[len(n.path) : len(path)-1]
	child := n.children[name]
	if child == nil {
		if n.children == nil {
			n.children = map[string]*node{}
		}
		child = &node{path: path, parent: n}
		n.children[name] = child
	}
	return child
}

// each calls do for n and every node below it.
func (n *node) each(do func(*node)) {
	do(n)
	for _, child := range n.children {
		child.each(do)
	}
}

func (n *node) name(i int) string { return n.contents.Entries[i].Path[len(n.path):] }

// find returns the index of the entry that has a name.
func (n *node) find(name string) (int, bool) {
	if n.contents == nil {
		return 0, false
	}
	return slices.BinarySearchFunc(n.contents.Entries, name, func(e dirfd.Entry, name string) int {
		return strings.Compare(e.Path[len(n.path):], name)
	})
}

// forget drops what is known of one file.
func (t *tree) forget(n *node, i int) {
	t.fingerprints.Free(n.records[i].fingerprint)
	t.watches.unmark(n, n.records[i].mark)
	n.records[i] = record{}
	n.version++
	t.touch(n)
}

// setEntries gives n a new listing, and keeps the records of the names that stay.
func (t *tree) setEntries(n *node, entries []dirfd.Entry) {
	slices.SortFunc(entries, func(a, b dirfd.Entry) int {
		return strings.Compare(a.Path[len(n.path):], b.Path[len(n.path):])
	})
	records := make([]record, len(entries))
	// An entry also has a verdict, a mark and a place in the store.
	const nodeBytes, entryBytes = 1 << 10, unsafe.Sizeof(record{}) + unsafe.Sizeof(dirfd.Entry{}) + 40
	bytes := int64(nodeBytes)
	for i, e := range entries {
		if old, ok := n.find(e.Path[len(n.path):]); ok && e.Kind == dirfd.Regular {
			records[i], n.records[old] = n.records[old], record{}
		}
		// The path counts twice, as git's list of tracked files holds it too.
		bytes += int64(entryBytes) + 2*int64(len(e.Path))
	}
	t.empty(n)
	n.contents = &walk.Contents{Entries: entries}
	n.records = records
	n.bytes = bytes
	t.listBytes.Add(bytes)

	for _, name := range walk.IgnoreFiles {
		if i, ok := n.find(name); ok {
			n.ignoreFiles = append(n.ignoreFiles, i)
		}
	}
	for name := range n.children {
		if i, ok := n.find(name); !ok || entries[i].Kind != dirfd.Directory {
			t.dropChild(n, name)
		}
	}
}

// dropChild forgets a subdirectory that is gone.
func (t *tree) dropChild(n *node, name string) {
	t.watches.remove(n.children[name])
	n.children[name].each(t.empty)
	delete(n.children, name)
	t.touch(n)
}

// empty drops n's listing and records.
func (t *tree) empty(n *node) {
	for i := range n.records {
		t.forget(n, i)
	}
	t.listBytes.Add(-n.bytes)
	n.contents = nil
	n.records = nil
	n.ignoreFiles = nil
	n.bytes = 0
	t.touch(n)
}

// forgetWhere drops what is known of the file of n whose record passes a test.
func (t *tree) forgetWhere(n *node, test func(*record) bool) {
	for i := range n.records {
		if test(&n.records[i]) {
			t.forget(n, i)
			return
		}
	}
}

// evict drops surveys and fingerprints while the tree is over its memory.
func (t *tree) evict() {
	for len(t.surveys) > 1 && t.bytes() > t.memory {
		t.keepSurveys(len(t.surveys) - 1)
	}
	for id, n := range t.fingerprints.All() {
		if t.bytes() <= t.memory {
			return
		}
		t.forgetWhere(n, func(r *record) bool { return r.fingerprint == id })
	}
	if t.bytes() > t.memory {
		t.keepSurveys(0)
	}
}
