//go:build linux

package main

import (
	"errors"
	"fmt"
	"slices"
)

// commonWord is on a large share of the lines of any source tree.
const commonWord = "return"

// broad times the summary of a very large result with no cache, and its next page.
func (b *bench) broad() error {
	var ours, theirs, page, peak series
	var total int
	once := func() error {
		want, err := b.ripgrepCount(commonWord)
		if err != nil {
			return err
		}
		s, err := b.serve("--cache", "off")
		if err != nil {
			return err
		}
		defer s.stop()
		first, err := s.summary(commonWord, want.total)
		if err != nil {
			return err
		}
		if first.Next == nil {
			return errors.New("the summary has no next page; the tree is too small")
		}
		next, err := s.call("signal_grep", first.Next)
		if err != nil {
			return err
		}
		mib, err := peakMiB(s.pid)
		ours.add(first.took)
		theirs.add(want.took)
		page.add(next.took)
		peak, total = append(peak, mib), want.total
		return err
	}
	for range b.runs {
		if err := once(); err != nil {
			return err
		}
	}
	table := newTable("lines\tsigrep ms\trg -c ms\tratio\tMiB\tnext page ms")
	fmt.Fprintf(table, "%d\t%.0f\t%.0f\t%.2f\t%.0f\t%.1f\n",
		total, ours.median(), theirs.median(), ours.median()/theirs.median(), slices.Max(peak), page.median())
	return table.Flush()
}
