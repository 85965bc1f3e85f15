//go:build linux

package main

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"
)

// globs are timed against rg --files: a rare name, a common ending, and one between.
var globs = []string{"**/*socket*.h", "**/*.go", "**/Makefile"}

const idleTime = 2 * time.Second

// timings are those of one query, for each program.
type timings struct {
	ripgrep, watch, sweep, zoekt series
	total, zoektTotal            int
}

// A repeat times queries that are new to servers that are warm.
type repeat struct {
	*bench
	zoekt    *zoekt // nil if it takes no part
	searches []timings
	listings []timings
	peakMiB  series
	idleCPU  time.Duration
}

func (b *bench) repeat() (err error) {
	r := &repeat{bench: b, searches: make([]timings, len(b.queries)), listings: make([]timings, len(globs))}
	if b.zoektIndex != "" {
		if r.zoekt, err = b.startZoekt(); err != nil {
			return err
		}
		defer r.zoekt.stop()
	}
	for range b.runs {
		if err := r.once(); err != nil {
			return err
		}
	}
	return r.report()
}

func (r *repeat) once() error {
	watch, err := r.serveWarm()
	if err != nil {
		return err
	}
	defer watch.stop()
	sweep, err := r.serveWarm("--cache-sweep")
	if err != nil {
		return err
	}
	defer sweep.stop()
	for i, q := range r.queries {
		if err := r.search(q, &r.searches[i], watch, sweep); err != nil {
			return err
		}
	}
	for i, glob := range globs {
		if err := r.list(glob, &r.listings[i], watch); err != nil {
			return err
		}
	}
	mib, memoryErr := peakMiB(watch.pid)
	before := familyTime(watch.pid)
	time.Sleep(idleTime)
	after := familyTime(watch.pid)
	r.peakMiB, r.idleCPU = append(r.peakMiB, mib), max(r.idleCPU, after-before)
	return memoryErr
}

func (r *repeat) search(q query, c *timings, watch, sweep *server) error {
	want, err := r.ripgrepCount(q.pattern)
	if err != nil {
		return err
	}
	watched, watchErr := watch.summary(q.pattern, want.total)
	swept, sweepErr := sweep.summary(q.pattern, want.total)
	c.total = want.total
	c.ripgrep.add(want.took)
	c.watch.add(watched.took)
	c.sweep.add(swept.took)
	// An index of trigrams is no help without a literal.
	if r.zoekt != nil && q.kind != scan {
		var indexed answer
		indexed, err = r.zoekt.search(q.pattern)
		c.zoekt.add(indexed.took)
		c.zoektTotal = indexed.total
	}
	return errors.Join(watchErr, sweepErr, err)
}

func (r *repeat) list(glob string, c *timings, s *server) error {
	// Of two globs the later wins, so the protected names stay out.
	rows, took, err := r.rows("rg", slices.Concat([]string{"--files", "--glob", glob}, likeSigrep)...)
	if err != nil {
		return err
	}
	c.total = len(rows)
	for _, file := range difference(r.unseen, rows) {
		matches, _ := path.Match(path.Base(glob), path.Base(file))
		if matches {
			c.total++
		}
	}
	got, err := s.call("glob_search", map[string]any{"pattern": glob})
	if err == nil && got.TotalFiles != c.total {
		err = fmt.Errorf("%s: sigrep lists %d files and rg %d", glob, got.TotalFiles, c.total)
	}
	c.ripgrep.add(took)
	c.watch.add(got.took)
	return err
}

func (r *repeat) report() error {
	type speedups struct{ watch, sweep, zoekt series }
	kinds := map[string]*speedups{selective: {}, broad: {}, scan: {}, "glob": {}}
	cell := func(c *timings, times series, all *series) string {
		if times == nil {
			return "-"
		}
		*all = append(*all, c.ripgrep.median()/times.median())
		return fmt.Sprintf("%.1f", times.median())
	}
	table := newTable("kind\tfound\trg ms\twatch ms\tsweep ms\tZoekt ms\tZoekt found\tpattern")
	row := func(kind, pattern string, c *timings) {
		k := kinds[kind]
		fmt.Fprintf(table, "%s\t%d\t%.0f\t%s\t%s\t%s\t%d\t%s\n", kind, c.total, c.ripgrep.median(),
			cell(c, c.watch, &k.watch), cell(c, c.sweep, &k.sweep), cell(c, c.zoekt, &k.zoekt), c.zoektTotal, pattern)
	}
	for i, q := range r.queries {
		row(q.kind, q.pattern, &r.searches[i])
	}
	for i, glob := range globs {
		row("glob", glob, &r.listings[i])
	}
	mean := func(s series) string {
		if s == nil {
			return "-"
		}
		return fmt.Sprintf("%.1fx", s.geomean())
	}
	fmt.Fprintln(table, "\nspeed against rg\twatch\tsweep\tZoekt")
	for _, kind := range []string{selective, broad, scan, "glob"} {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", kind, mean(kinds[kind].watch), mean(kinds[kind].sweep),
			mean(kinds[kind].zoekt))
	}
	fmt.Fprintf(table, "\nsigrep: peak memory %.0f MiB; %v of processor time in %v idle.\n", slices.Max(r.peakMiB),
		r.idleCPU, idleTime)
	if err := table.Flush(); err != nil || r.zoekt == nil {
		return err
	}
	return r.zoekt.report()
}
