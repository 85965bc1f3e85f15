package dirfd

import (
	"hash/maphash"
	"time"
)

// A Stat is what a search needs from an inode. Any write changes it, even one
// that keeps the size and puts the modification time back, except on Windows,
// whose Stat has neither a change time nor an identity.
type Stat struct {
	ID       ID
	Size     int64
	Modified int64 // nanoseconds since 1970
	Changed  int64 // the inode's change time, which no program can set
	Kind     Kind
	Linked   bool // it has other names, through which it may be written
}

// An ID tells an inode from the others that exist at the same time.
type ID struct{ Device, Inode uint64 }

// Settled reports whether every write after the time now is sure to change s,
// which must have been taken no earlier. File times advance in ticks, so a second
// write within the tick of the first leaves no trace.
func (s Stat) Settled(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 { // FAT counts in two seconds, HFS+ in one
		tick = 3 * time.Second
	}
	return s.Changed < now.UnixNano()-int64(tick)
}

var versionSeed = maphash.MakeSeed()

// Version returns a number that stands for the content within this process,
// given that s is settled. It is never 0.
func (s Stat) Version() uint64 { return maphash.Comparable(versionSeed, s) | 1 }
