//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// statOf returns the fields of a process's stat from its state on, or nil if it has gone.
func statOf(pid int) []string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}

// family returns a process and its children: a server's parsers, and any git.
func family(pid int) []int {
	pids := []int{pid}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		other, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat := statOf(other)
		if len(stat) > 1 && stat[1] == strconv.Itoa(pid) {
			pids = append(pids, other)
		}
	}
	return pids
}

// familyMiB returns the sum of their resident memory. A page that several share counts for each.
func familyMiB(pid int) (mib float64) {
	var parent []byte
	for _, member := range family(pid) {
		// Until it runs its own program, a child is in its parent's memory.
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", member))
		if member == pid {
			parent = line
		} else if bytes.Equal(line, parent) {
			continue
		}
		var size, pages int
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", member))
		_, _ = fmt.Sscan(string(statm), &size, &pages)
		mib += float64(pages*os.Getpagesize()) / (1 << 20)
	}
	return mib
}

// familyTime returns the processor time that they have used, with that of children that have ended.
func familyTime(pid int) (total time.Duration) {
	for _, member := range family(pid) {
		stat := statOf(member)
		if len(stat) == 0 {
			continue
		}
		for _, field := range stat[11:15] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * 10 * time.Millisecond
		}
	}
	return total
}

// watchMemory samples familyMiB until the result is called, which returns the peak.
func watchMemory(pid int) (stop func() float64) {
	done, peak := make(chan struct{}), make(chan float64)
	go func() {
		most := 0.0
		for {
			most = max(most, familyMiB(pid))
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(25 * time.Millisecond):
			}
		}
	}()
	return func() float64 {
		close(done)
		return <-peak
	}
}
