// Package notify reports changes in directories and files, when asked.
//
// A [Watcher] holds a [Watch] for each directory. To drain it is to read the
// events that have queued up. A drain reports them all, or fails with [ErrLost].
//
// A watch reports only what is done through its own directory, so it misses a write
// through a hard link elsewhere. A [Marker] holds a [Mark] for each file, which
// reports a change through any name. Marks are fanotify's: inotify could do the
// same, but would use up the watches that editors need.
//
// It exists for Linux only, which queues an event before the call that caused
// it returns, so a drain sees every change that has finished, and nothing has to
// run in between. The interfaces of other systems deliver events later.
package notify

import "errors"

// A Watch identifies a watched directory. It is never 0.
type Watch int32

// A Mark identifies a marked file within its file system. It is never 0.
type Mark uint64

// An Op is what happened.
type Op uint8

// The things that happen. Changed covers content and attributes.
const (
	Changed Op = iota
	Created
	Deleted
	MovedFrom
	MovedTo
)

// An Event is a change to an entry of a directory, or with no Name to itself.
type Event struct {
	Watch Watch
	Name  string
	Op    Op
	IsDir bool
	Move  uint32 // the same in both halves of a rename
}

// Limits are the kernel's, for each user.
type Limits struct{ Watches, Instances, QueuedEvents int }

var (
	// ErrUnsupported is a system with no way to ask for changes up to now.
	ErrUnsupported = errors.New("this system does not report changes as they happen")
	// ErrFull is the limit on watches.
	ErrFull = errors.New("there are too few inotify watches (raise fs.inotify.max_user_watches)")
	// ErrMountPoint is a directory with a file mounted in it.
	ErrMountPoint = errors.New("a file is mounted there, and may be written from elsewhere")
	// ErrLost is a Watcher or a Marker that has missed changes, and has to be replaced.
	ErrLost = errors.New("events were lost")
)
