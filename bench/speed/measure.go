//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"
)

// A series is one thing's measurements.
type series []float64

func (s *series) add(d time.Duration) { *s = append(*s, d.Seconds()*1000) }

func (s series) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[len(s)/2] + sorted[(len(s)-1)/2]) / 2
}

func (s series) geomean() float64 {
	logs := 0.0
	for _, x := range s {
		logs += math.Log(x)
	}
	return math.Exp(logs / float64(len(s)))
}

func newTable(heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	return table
}

// An execution is a program that has run to its end.
type execution struct {
	took    time.Duration
	peakMiB float64
	status  int
	output  string // the name of a file, until the next execution
}

// execute runs a search program in the tree. Its output goes to a file, so that
// no reader competes with it for a core.
func (b *bench) execute(name string, args ...string) (execution, error) {
	out, err := os.Create(filepath.Join(b.scratch, "output"))
	if err != nil {
		return execution{}, err
	}
	defer out.Close()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(b.ctx, name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.tree, out, &stderr
	start := time.Now()
	err = cmd.Run()
	took := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1 is no match
		return execution{}, fmt.Errorf("%s: %w: %s", name, err, &stderr)
	}
	mib := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	return execution{took, mib, cmd.ProcessState.ExitCode(), out.Name()}, nil
}

func (e execution) lines() ([]string, error) {
	text, err := os.ReadFile(e.output)
	return lines(string(text)), err
}

// peakMiB returns the most resident memory so far of a running process.
func peakMiB(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, err = fmt.Sscan(rest, &kib)
	return kib / 1024, err
}
