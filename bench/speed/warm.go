//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// warm times a server that keeps its cache.
func (b *bench) warm() error {
	parts := map[string]func() error{"first": b.first, "repeat": b.repeat, "change": b.change, "growth": b.growth}
	for name := range strings.SplitSeq(b.parts, ",") {
		if parts[name] == nil {
			return fmt.Errorf("%q is not first, repeat, change or growth", name)
		}
		if err := parts[name](); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

// firstSearches is how many searches a new server is followed for.
const firstSearches = 20

// first times a new server's first searches, while it fills its cache.
func (b *bench) first() error {
	queries := slices.DeleteFunc(slices.Clone(b.queries), func(q query) bool { return q.kind == scan })
	if len(queries) == 0 {
		return errors.New("the first searches need selective or broad queries")
	}
	var ours, theirs [firstSearches]series
	warmAfter := 0
	once := func() error {
		s, err := b.serve()
		if err != nil {
			return err
		}
		defer s.stop()
		for i := range firstSearches {
			pattern := queries[i%len(queries)].pattern
			want, err := b.ripgrepCount(pattern)
			if err != nil {
				return err
			}
			got, err := s.summary(pattern, want.total)
			if err != nil {
				return err
			}
			ours[i].add(got.took)
			theirs[i].add(want.took)
			if warm, err := s.isWarm(); err != nil {
				return err
			} else if !warm {
				warmAfter = max(warmAfter, i+2)
			}
		}
		return nil
	}
	for range b.runs {
		if err := once(); err != nil {
			return err
		}
	}
	table := newTable("search\tsigrep ms\trg -c ms\tratio\tpattern")
	var ourTotal, theirTotal, worst float64
	for i := range firstSearches {
		our, their := ours[i].median(), theirs[i].median()
		ourTotal += our
		theirTotal += their
		worst = max(worst, our/their)
		fmt.Fprintf(table, "%d\t%.1f\t%.0f\t%.2f\t%s\n", i+1, our, their, our/their, queries[i%len(queries)].pattern)
	}
	state := fmt.Sprint("warm after search ", warmAfter)
	if warmAfter > firstSearches {
		state = "still not warm"
	}
	fmt.Fprintf(table, "\nThe first %d searches: %.1fx as fast as rg in total; the worst takes %.2f of rg's time; %s.\n",
		firstSearches, theirTotal/ourTotal, worst, state)
	if err := table.Flush(); err != nil || b.chartFile == "" {
		return err
	}
	return os.WriteFile(b.chartFile, chart(ours[:], theirs[:]), 0o644)
}
