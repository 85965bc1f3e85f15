package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/embedded"
)

// fewestFiles is how many files of a language a repository needs to be held to the target.
const fewestFiles = 50

// errorTarget returns the share of a language's files that may have a syntax error.
func errorTarget(language lang.ID) float64 {
	if language == lang.CPP {
		return 0.02
	}
	return 0.005
}

// measureErrors reports how many files of each repository have a syntax error,
// and with list, the first error of each.
func measureErrors(ctx context.Context, dirs []string, list bool) error {
	var missed []string
	fmt.Println("repository            language     files  with errors")
	for _, dir := range dirs {
		files, faulty := map[lang.ID]int{}, map[lang.ID]int{}
		err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err != nil || !d.Type().IsRegular() || !syntax.HasGrammar(path) || isInvalidOnPurpose(path[len(dir):]) {
				return err
			}
			facts, text, err := parseFile(ctx, path)
			if err != nil || facts.Method != syntax.MethodTreeSitter {
				return err
			}
			language := facts.Language
			if embedded.IsHost(lang.IDOf(path)) {
				language = lang.IDOf(path)
			}
			files[language]++
			faulty[language] += min(1, len(facts.Errors))
			if list && len(facts.Errors) > 0 {
				first := facts.Errors[0].Start
				line := bytes.TrimSpace(bytes.Split(text, []byte("\n"))[first-1])
				fmt.Printf("%s:%d: (%d) %.140s\n", path, first, len(facts.Errors), line)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, language := range slices.Sorted(maps.Keys(files)) {
			if files[language] < fewestFiles {
				continue
			}
			share := float64(faulty[language]) / float64(files[language])
			name := filepath.Base(dir)
			fmt.Printf("%-21s %-11s %6d %6d %5.2f%%\n", name, language, files[language], faulty[language], 100*share)
			if share >= errorTarget(language) {
				missed = append(missed, fmt.Sprintf("%s in %s", language, name))
			}
		}
	}
	if missed != nil {
		return fmt.Errorf("too many files have a syntax error: %s", strings.Join(missed, ", "))
	}
	return nil
}

// isInvalidOnPurpose reports whether a file lies where projects keep inputs for their tests.
func isInvalidOnPurpose(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(dir string) bool {
		return dir == "testdata" || dir == "fixtures"
	})
}
