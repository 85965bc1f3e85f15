//go:build !plainunix

package notify

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"

	"golang.org/x/sys/unix"
)

const markEvents = unix.FAN_MODIFY | unix.FAN_CLOSE_WRITE | unix.FAN_ATTRIB

// A Marker is a set of marks. Only Add may be called concurrently.
type Marker struct {
	fd   int
	seed maphash.Seed
	buf  []byte

	// Limit is the most marks that the kernel allows each user.
	Limit int
}

// NewMarker returns a marker with no marks. It needs no privilege since Linux
// 5.13, but is not tried in a container or a hardened service.
func NewMarker() (*Marker, error) {
	// systemd's filters count fanotify as privileged, and kill a process that asks for it.
	if mode, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err == nil && mode != 0 {
		return nil, errors.New("fanotify is not tried under a seccomp filter")
	}
	limit, err := readLimit("fanotify/max_user_marks")
	if err != nil {
		return nil, err
	}
	const flags = unix.FAN_CLASS_NOTIF | unix.FAN_REPORT_FID | unix.FAN_NONBLOCK | unix.FAN_CLOEXEC
	fd, err := unix.FanotifyInit(flags, unix.O_RDONLY)
	if err != nil {
		return nil, fmt.Errorf("fanotify cannot start: %w", err)
	}
	return &Marker{fd: fd, seed: maphash.MakeSeed(), buf: make([]byte, 16<<10), Limit: limit}, nil
}

// Add marks the file that has a name in the open directory dir.
func (m *Marker) Add(dir int, name string) (Mark, error) {
	// Events name a file by its handle. This call fails where a handle may change,
	// as on overlayfs.
	handle, _, err := unix.NameToHandleAt(dir, name, 0)
	if err == nil {
		err = unix.FanotifyMark(m.fd, unix.FAN_MARK_ADD|unix.FAN_MARK_DONT_FOLLOW, markEvents, dir, name)
	}
	if err != nil {
		return 0, err
	}
	return m.markOf(handle.Bytes()), nil
}

func (m *Marker) markOf(handle []byte) Mark { return Mark(maphash.Bytes(m.seed, handle) | 1) }

// Drain reports each marked file whose change finished before it was called.
func (m *Marker) Drain(each func(Mark)) error {
	// This keeps a busy writer from holding the call. A kernel counts each queued
	// event as the size of its first part, or more.
	queued, err := unix.IoctlGetInt(m.fd, unix.TIOCINQ)
	for queued > 0 && err == nil {
		var n int
		n, err = unix.Read(m.fd, m.buf)
		if err == nil {
			err = m.decode(m.buf[:n], func(mark Mark) {
				queued -= unix.FAN_EVENT_METADATA_LEN
				each(mark)
			})
		}
	}
	if err != nil && !errors.Is(err, unix.EAGAIN) {
		return ErrLost
	}
	return nil
}

// decode reads fanotify_event_metadata records, each followed by a fanotify_event_info_fid.
func (m *Marker) decode(records []byte, each func(Mark)) error {
	const (
		infoAt         = unix.FAN_EVENT_METADATA_LEN
		handleLengthAt = infoAt + 12
		handleAt       = handleLengthAt + 8
	)
	for len(records) > 0 {
		record := records[:binary.NativeEndian.Uint32(records)]
		records = records[len(record):]
		if len(record) < handleAt || record[infoAt] != unix.FAN_EVENT_INFO_TYPE_FID {
			return errors.New("an event names no file, as when the queue overflows")
		}
		length := binary.NativeEndian.Uint32(record[handleLengthAt:])
		each(m.markOf(record[handleAt:][:length]))
	}
	return nil
}

// Close ends every mark.
func (m *Marker) Close() { _ = unix.Close(m.fd) }
