//go:build linux

package main

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// measureFirstCalls asks each question of a new process, and prints what that costs in each repository.
func measureFirstCalls(ctx context.Context, binary string, labels []label, checkouts string) error {
	seconds, mebibytes := map[string][]float64{}, map[string][]float64{}
	for _, l := range labels {
		root := filepath.Join(checkouts, l.repository)
		command := exec.CommandContext(ctx, binary, "--root", root, "call", "signal_grep", string(question("impact", l)))
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", l.definition, err, output)
		}
		state := command.ProcessState
		peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024 // Linux counts in KiB
		for _, row := range []string{l.repository, "(all)"} {
			seconds[row] = append(seconds[row], (state.UserTime() + state.SystemTime()).Seconds())
			mebibytes[row] = append(mebibytes[row], peak)
		}
	}
	fmt.Printf("%-16s %6s %12s %9s %12s %9s\n", "", "calls", "median CPU", "most", "median MiB", "most")
	for _, row := range slices.Sorted(maps.Keys(seconds)) {
		cpu, memory := slices.Sorted(slices.Values(seconds[row])), slices.Sorted(slices.Values(mebibytes[row]))
		n := len(cpu)
		fmt.Printf("%-16s %6d %10.2f s %7.2f s %12.0f %9.0f\n", row, n, cpu[n/2], cpu[n-1], memory[n/2], memory[n-1])
	}
	return nil
}
