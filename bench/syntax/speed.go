package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// measureSpeed parses an even sample of each language's files on one core. The
// cold cost is that of the first parse, of an empty text.
func measureSpeed(ctx context.Context, dirs []string) error {
	const sample = 200
	files := map[lang.ID][]string{}
	for _, dir := range dirs {
		if err := sourceFiles(dir, files); err != nil {
			return err
		}
	}
	parser := syntax.NewParser(0)
	fmt.Println("language    files      MB  cold ms    MB/s  files with errors  lines in errors")
	for _, language := range slices.Sorted(maps.Keys(files)) {
		paths := files[language]
		start := time.Now()
		if _, err := parser.Parse(ctx, paths[0], nil); err != nil {
			return err
		}
		cold := time.Since(start)

		var spent time.Duration
		var size, lines, faultyFiles, faultyLines int
		count := min(sample, len(paths))
		for i := range count {
			path := paths[i*len(paths)/count]
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			start := time.Now()
			facts, err := parser.Parse(ctx, path, text)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			spent += time.Since(start)
			size += len(text)
			lines += bytes.Count(text, []byte("\n"))
			faultyFiles += min(1, len(facts.Errors))
			for _, r := range facts.Errors {
				faultyLines += r.End - r.Start + 1
			}
		}
		fmt.Printf("%-10s %6d %7.1f %8.1f %7.1f %17.1f%% %15.2f%%\n", language, count, float64(size)/1e6,
			cold.Seconds()*1e3, float64(size)/1e6/spent.Seconds(),
			100*float64(faultyFiles)/float64(count), 100*float64(faultyLines)/float64(max(1, lines)))
	}
	return nil
}
