//go:build linux

package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
)

// cold times whole processes that print every matching line.
func (b *bench) cold() error {
	table := newTable("kind\tlines\tsigrep ms\trg ms\tratio\tMiB\tpattern")
	var ratios, peaks series
	for _, q := range b.queries {
		var ours, theirs, peak series
		var total int
		for range b.runs {
			want, err := b.ripgrep("--line-number", "--regexp", q.pattern)
			if err != nil {
				return err
			}
			forgetOwnPeak()
			e, err := b.execute(b.sigrep, "search", sizeLimit, "--case-sensitive", "--regexp", q.pattern)
			if err != nil {
				return err
			}
			got, err := e.lines()
			if err == nil {
				err = sameLines(got, want.rows)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", q.pattern, err)
			}
			ours.add(e.took)
			theirs.add(want.took)
			peak, total = append(peak, e.peakMiB), len(got)
		}
		ratio := ours.median() / theirs.median()
		ratios = append(ratios, ratio)
		peaks = append(peaks, slices.Max(peak))
		fmt.Fprintf(table, "%s\t%d\t%.0f\t%.0f\t%.2f\t%.0f\t%s\n", q.kind, total, ours.median(), theirs.median(), ratio,
			slices.Max(peak), q.pattern)
	}
	fmt.Fprintf(table, "\nTime against rg: geometric mean %.2f, worst %.2f. Peak memory %.0f MiB.\n", ratios.geomean(),
		slices.Max(ratios), slices.Max(peaks))
	return table.Flush()
}

// forgetOwnPeak shrinks this process, since Linux starts a child's peak memory at its parent's.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

// sameLines compares rows by path and line number, as sigrep escapes some text.
func sameLines(ours, theirs []string) error {
	place := regexp.MustCompile(`^.*?:\d+:`)
	for _, rows := range [][]string{ours, theirs} {
		for i, row := range rows {
			rows[i] = place.FindString(row)
		}
	}
	extra, missing := difference(ours, theirs), difference(theirs, ours)
	if len(extra)+len(missing) > 0 || len(ours) != len(theirs) {
		return fmt.Errorf("sigrep found %d lines and rg %d; only sigrep: %q; only rg: %q",
			len(ours), len(theirs), extra[:min(len(extra), 5)], missing[:min(len(missing), 5)])
	}
	return nil
}
