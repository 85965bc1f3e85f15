//go:build !plainunix

package fingerprint

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/sigrep/sigrep/internal/memory"
)

// allocate returns nil if the system refuses.
func allocate(words int) []uint64 {
	mapped, err := unix.Mmap(-1, 0, 8*words, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil
	}
	memory.Outside(int64(len(mapped)))
	// A search probes all of it at random, and would miss the TLB each time.
	_ = unix.Madvise(mapped, unix.MADV_HUGEPAGE)
	return unsafe.Slice((*uint64)(unsafe.Pointer(&mapped[0])), words)
}

func release(chunk []uint64) {
	memory.Outside(-8 * int64(len(chunk)))
	_ = unix.Munmap(unsafe.Slice((*byte)(unsafe.Pointer(&chunk[0])), 8*len(chunk)))
}
