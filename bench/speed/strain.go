//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// strain times what must not cost more than its job.
func (b *bench) strain() error {
	if err := b.manyRules(); err != nil {
		return err
	}
	return b.shortTimeout()
}

// manyRules lists a generated tree whose ignore file names paths one by one.
func (b *bench) manyRules() error {
	const rules, files = 20_000, 5_000
	work := *b
	work.tree = filepath.Join(b.scratch, "rules")
	name := func(i int) string { return fmt.Sprintf("d%d/f%d.c", i%50, i) }
	var ignored strings.Builder
	for i := range rules {
		fmt.Fprintln(&ignored, name(10*i))
	}
	var err error
	for i := range files {
		path := filepath.Join(work.tree, name(i))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), appendLine(path))
	}
	err = errors.Join(err, os.WriteFile(filepath.Join(work.tree, ".gitignore"), []byte(ignored.String()), 0o600))
	if err := errors.Join(err, work.git("init", "-q")); err != nil {
		return err
	}
	var ours, theirs series
	for range b.runs {
		got, ourTime, ourErr := work.rows(b.sigrep, "files")
		want, theirTime, theirErr := work.rows("rg", append([]string{"--files"}, likeSigrep...)...)
		if err := errors.Join(ourErr, theirErr); err != nil {
			return err
		}
		if len(got) != len(want) {
			return fmt.Errorf("sigrep lists %d files and rg %d", len(got), len(want))
		}
		ours.add(ourTime)
		theirs.add(theirTime)
	}
	fmt.Printf("%d literal ignore rules on %d files: sigrep %.0f ms, rg %.0f ms, ratio %.2f\n\n",
		rules, files, ours.median(), theirs.median(), ours.median()/theirs.median())
	return nil
}

// shortTimeout counts the files that a new server's searches cover in a fifth of rg's time.
func (b *bench) shortTimeout() error {
	whole, err := b.ripgrepCount(filler)
	if err != nil {
		return err
	}
	timeout := "--timeout=" + (whole.took / 5).String()
	table := newTable("files searched with " + timeout + "\tcalls 1, 2, 3…")
	for _, mode := range []string{"--cache=off", "--cache=auto", "--cache-sweep"} {
		counts, err := b.progress(timeout, mode)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%v\n", mode, counts)
	}
	return table.Flush()
}

func (b *bench) progress(flags ...string) (counts []int, err error) {
	s, err := b.serve(flags...)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	for range firstSearches {
		if _, err := s.call("signal_grep", map[string]any{"pattern": filler}); err != nil {
			return nil, err
		}
		record, err := s.lastRecord()
		if err != nil {
			return nil, err
		}
		counts = append(counts, record.FilesScanned)
	}
	return counts, nil
}
