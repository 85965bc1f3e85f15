//go:build unix

package worker

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
)

func measure() usage {
	var taken syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &taken); err != nil {
		return usage{}
	}
	u := usage{cpu: time.Duration(taken.Utime.Nano() + taken.Stime.Nano())}
	peak := int64(taken.Maxrss) //nolint:unconvert // It is narrower on some systems.
	switch runtime.GOOS {
	case "darwin":
		u.resident = peak
	case "linux":
		// There, a process starts with its parent's peak.
		var size, pages int64
		statm, _ := os.ReadFile("/proc/self/statm")
		_, _ = fmt.Sscan(string(statm), &size, &pages)
		u.resident = pages * int64(os.Getpagesize())
	default:
		u.resident = peak << 10
	}
	return u
}
