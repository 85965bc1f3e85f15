//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// growth repeats the selective queries on a tenth and a third of the tree, and on all of it.
func (b *bench) growth() error {
	files, err := b.shuffledFiles()
	if err != nil {
		return err
	}
	table := newTable("files\tMiB of files\tuncached ms\twarm ms\tpeak MiB")
	for _, share := range []int{10, 3, 1} {
		kept := files[:len(files)/share]
		sample := *b
		if share > 1 {
			sample.tree = filepath.Join(b.scratch, strconv.Itoa(share))
			if err := copyFiles(kept, b.tree, sample.tree); err != nil {
				return err
			}
		}
		if err := sample.growthRow(table, kept); err != nil {
			return err
		}
	}
	return table.Flush()
}

// shuffledFiles returns whole directories in an arbitrary order, so that the first few have the tree's shape.
func (b *bench) shuffledFiles() ([]string, error) {
	files, _, err := b.rows(b.sigrep, "files")
	files = b.withoutLinks(files)
	order := func(file string) uint32 { return crc32.ChecksumIEEE([]byte(filepath.Dir(file))) }
	slices.SortFunc(files, func(a, b string) int { return cmp.Compare(order(a), order(b)) })
	return files, err
}

func copyFiles(files []string, from, to string) error {
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(from, file))
		if err != nil {
			return err
		}
		path := filepath.Join(to, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	syscall.Sync() // or the writing would go on during the timing
	return nil
}

func (b *bench) growthRow(table io.Writer, files []string) error {
	var size int64
	for _, file := range files {
		info, err := os.Lstat(filepath.Join(b.tree, file))
		if err != nil {
			return err
		}
		size += info.Size()
	}
	s, err := b.serveWarm()
	if err != nil {
		return err
	}
	defer s.stop()
	var uncached, warm series
	for _, q := range b.queries {
		if q.kind != selective {
			continue
		}
		var plain, cached series
		for range b.runs {
			rows, took, err := b.rows(b.sigrep, "search", sizeLimit, "--case-sensitive", "--regexp", q.pattern)
			if err != nil {
				return err
			}
			if len(rows) == 0 { // the server would go on to look for other readings
				break
			}
			got, err := s.summary(q.pattern, len(rows))
			if err != nil {
				return err
			}
			plain.add(took)
			cached.add(got.took)
		}
		if plain != nil {
			uncached = append(uncached, plain.median())
			warm = append(warm, cached.median())
		}
	}
	mib, err := peakMiB(s.pid)
	fmt.Fprintf(table, "%d\t%d\t%.0f\t%.1f\t%.0f\n", len(files), size>>20, uncached.geomean(), warm.geomean(), mib)
	return err
}
