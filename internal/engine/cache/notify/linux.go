//go:build linux && !plainunix

package notify

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// IN_CLOSE_WRITE is the only sign of a write through a memory map.
	events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
		unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_EXCL_UNLINK | unix.IN_ONLYDIR
)

// A Watcher is a set of watches. Only Add and Remove may be called concurrently.
type Watcher struct {
	fd     int
	mounts *mounts
	buf    []byte
}

// New returns a watcher with no watches, for directories at or below root.
func New(root string) (*Watcher, error) {
	mounts, err := openMounts(root)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", mountTable, err)
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		mounts.close()
		return nil, fmt.Errorf("inotify cannot start (%w); see fs.inotify.max_user_instances", err)
	}
	return &Watcher{fd: fd, mounts: mounts, buf: make([]byte, 64<<10)}, nil
}

// Add watches the open directory fd, whose absolute path with a trailing slash is dir.
func (w *Watcher) Add(fd int, dir string) (Watch, error) {
	if w.mounts.withFile[dir] {
		return 0, ErrMountPoint
	}
	// By descriptor, since the path may lead elsewhere by now.
	watch, err := unix.InotifyAddWatch(w.fd, "/proc/self/fd/"+strconv.Itoa(fd), events)
	if errors.Is(err, unix.ENOSPC) {
		return 0, ErrFull
	} else if err != nil {
		return 0, fmt.Errorf("inotify: %w", err)
	}
	return Watch(watch), nil
}

// Remove ends a watch, unless the kernel has already.
func (w *Watcher) Remove(watch Watch) { _, _ = unix.InotifyRmWatch(w.fd, uint32(watch)) }

// Drain reports, in order, every change that finished before it was called.
func (w *Watcher) Drain(each func(Event)) error {
	if w.mounts.differ() {
		return ErrLost
	}
	// Reading only what is queued now, so that a busy writer cannot hold the call.
	queued, err := unix.IoctlGetInt(w.fd, unix.TIOCINQ)
	for queued > 0 && err == nil {
		var n int
		n, err = unix.Read(w.fd, w.buf)
		if err == nil {
			queued -= n
			err = decode(w.buf[:n], each)
		}
	}
	if err != nil {
		return ErrLost
	}
	return nil
}

// Rest says that the caller has stopped looking at the directories, until the next
// Drain. A mount that comes and goes in that time cannot have misled it.
func (w *Watcher) Rest() { w.mounts.rest() }

// decode reads inotify_event records.
func decode(records []byte, each func(Event)) error {
	for len(records) > 0 {
		field := func(i int) uint32 { return binary.NativeEndian.Uint32(records[4*i:]) }
		mask, end := field(1), unix.SizeofInotifyEvent+field(3)
		name, _, _ := bytes.Cut(records[unix.SizeofInotifyEvent:end], []byte{0})
		e := Event{Watch: Watch(field(0)), Name: string(name), IsDir: mask&unix.IN_ISDIR != 0, Move: field(2)}
		switch {
		case mask&unix.IN_Q_OVERFLOW != 0:
			return ErrLost
		case mask&unix.IN_CREATE != 0:
			e.Op = Created
		case mask&(unix.IN_DELETE|unix.IN_DELETE_SELF) != 0:
			e.Op = Deleted
		case mask&unix.IN_MOVED_FROM != 0:
			e.Op = MovedFrom
		case mask&unix.IN_MOVED_TO != 0:
			e.Op = MovedTo
		}
		each(e)
		records = records[end:]
	}
	return nil
}

// Close ends every watch.
func (w *Watcher) Close() {
	_ = unix.Close(w.fd)
	w.mounts.close()
}

// ReadLimits returns the kernel's limits.
func ReadLimits() (limits Limits, err error) {
	for name, limit := range map[string]*int{
		"max_user_watches": &limits.Watches, "max_user_instances": &limits.Instances,
		"max_queued_events": &limits.QueuedEvents,
	} {
		*limit, err = readLimit("inotify/" + name)
		if err != nil {
			return limits, fmt.Errorf("inotify's limits are unknown: %w", err)
		}
	}
	return limits, nil
}

func readLimit(name string) (int, error) {
	text, err := os.ReadFile("/proc/sys/fs/" + name)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(text)))
}
