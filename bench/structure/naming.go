package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

const (
	namingTarget = 50 * time.Millisecond
	marker       = "marker_for_the_benchmark"

	// The modes of signal_grep. Only the first is held to the target.
	namesOnly       = "matches"
	withDefinitions = "auto"
)

var errNotNamed = errors.New("no symbol was named")

type sample struct {
	ext  string
	text []byte
}

// measureNaming times a search in copies of real files, against the same copies
// named .txt, in which nothing is parsed. The largest file that the tool will
// parse is the worst case, as only one core can do it.
func measureNaming(ctx context.Context, binary, dir string) error {
	samples := map[lang.ID][]sample{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !syntax.HasGrammar(path) {
			return err
		}
		text, err := os.ReadFile(path)
		text = append(text, "\n// "+marker+"\n"...)
		language := lang.IDOf(path)
		samples[language] = append(samples[language], sample{filepath.Ext(path), text})
		return err
	})
	for _, language := range []lang.ID{lang.Go, lang.TypeScript, lang.CPP} {
		files := samples[language]
		if len(files) == 0 {
			continue
		}
		slices.SortStableFunc(files, func(a, b sample) int { return len(b.text) - len(a.text) })
		// Definitions have a larger allowance, so their turn comes first.
		for _, mode := range []string{withDefinitions, namesOnly} {
			alone := compareNaming(ctx, binary, mode, language, files[:1])
			for ; errors.Is(alone, errNotNamed) && len(files) > 1; alone = compareNaming(ctx, binary, mode, language, files[:1]) {
				files = files[1:]
			}
			err = errors.Join(err, alone)
		}
		err = errors.Join(err, compareNaming(ctx, binary, namesOnly, language, files[:min(len(files), 40)]))
	}
	return err
}

func compareNaming(ctx context.Context, binary, mode string, language lang.ID, files []sample) error {
	root, err := os.MkdirTemp("", "sigrep-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	size := 0
	for i, f := range files {
		size += len(f.text)
		for _, ext := range []string{f.ext, ".txt"} {
			if err := os.WriteFile(filepath.Join(root, fmt.Sprintf("%02d%s", i, ext)), f.text, 0o644); err != nil {
				return err
			}
		}
	}
	search := func(glob string) []string {
		call := fmt.Sprintf(`{"pattern":%q,"mode":%q,"glob":[%q]}`, marker, mode, glob)
		return []string{binary, "--root", root, "call", "signal_grep", call}
	}
	results, err := alternate(ctx, 9, search("!*.txt"), search("*.txt"))
	if err != nil {
		return err
	}
	named, added := bytes.Count(results[0].output, []byte("[comment")), results[0].median-results[1].median
	if named == 0 {
		return errNotNamed
	}
	fmt.Printf("%s, mode %s, files: %d (%d KiB), parsed: %d; naming adds %.0f ms to %.0f ms\n",
		language, mode, len(files), size>>10, named, milliseconds(added), milliseconds(results[1].median))
	if mode == namesOnly && added > namingTarget {
		return fmt.Errorf("%s: symbols were not named within %v", language, namingTarget)
	}
	return nil
}
