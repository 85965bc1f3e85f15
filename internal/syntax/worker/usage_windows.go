package worker

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	size, pageFaults           uint32
	peakWorkingSet, workingSet uintptr
	_                          [6]uintptr
}

func measure() (u usage) {
	self := windows.CurrentProcess()
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(self, &created, &exited, &kernel, &user); err == nil {
		u.cpu = span(kernel) + span(user)
	}
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")
	if query.Find() == nil {
		counters := memoryCounters{size: uint32(unsafe.Sizeof(memoryCounters{}))}
		_, _, _ = query.Call(uintptr(self), uintptr(unsafe.Pointer(&counters)), uintptr(counters.size))
		u.resident = int64(counters.workingSet)
	}
	return u
}

// span reads a Filetime that is a length of time, and not a date.
func span(t windows.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100 * time.Nanosecond
}
