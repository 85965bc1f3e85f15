package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
)

//go:embed definitions.py
var definitionsScript string

func checkPython(ctx context.Context) error {
	out, err := exec.CommandContext(ctx, "python3", "-c", definitionsScript).Output()
	if err != nil {
		return fmt.Errorf("python3: %w", err)
	}
	var files map[string][]string
	if err := json.Unmarshal(out, &files); err != nil {
		return fmt.Errorf("python3: %w", err)
	}
	definitions := tally{what: fmt.Sprintf("Python definitions in %d standard library files", len(files))}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		facts, _, err := parseFile(ctx, path)
		if err != nil {
			return err
		}
		want, got := map[string]bool{}, map[string]bool{}
		for _, item := range files[path] {
			want[item] = true
		}
		for _, s := range facts.Symbols {
			// Assignments are symbols too, which ast does not call definitions.
			keyword, _, _ := strings.Cut(s.Signature, " ")
			if keyword == "def" || keyword == "async" || keyword == "class" {
				got[fmt.Sprintf("%s %d-%d", s.Name, s.Line, s.EndLine)] = true
			}
		}
		definitions.add(path, want, got)
	}
	return definitions.report(99.9)
}
