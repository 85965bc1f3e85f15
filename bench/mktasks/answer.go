package main

import (
	"context"
	"regexp"
	"strconv"

	"github.com/sigrep/sigrep/bench/dataset"
	"github.com/sigrep/sigrep/internal/rank/outline"
)

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? `)

// taskAt makes the task of a fix, with its answer as it stood at an earlier revision.
func (f fix) taskAt(ctx context.Context, clone dataset.Clone, revision string) (*dataset.Task, error) {
	task := &dataset.Task{
		ID: f.hash[:10], Kind: "commit", Revision: revision, Query: f.message,
		Functions: map[string][]dataset.Range{},
	}
	for _, path := range f.files {
		early, err := clone.Git(ctx, "cat-file", "blob", revision+":"+path)
		if err != nil {
			continue // the file came later
		}
		task.Files = append(task.Files, path)
		changed, err := f.changedFunctions(ctx, clone, path)
		if err != nil {
			return nil, err
		}
		for _, fn := range functionsOf(path, early) {
			if changed[fn.head] {
				task.Functions[path] = append(task.Functions[path], fn.lines)
			}
		}
	}
	return task, nil
}

// changedFunctions returns the heads of the functions of a file that the fix changed.
func (f fix) changedFunctions(ctx context.Context, clone dataset.Clone, path string) (map[string]bool, error) {
	before, err := clone.Git(ctx, "cat-file", "blob", f.hash+"^:"+path)
	if err != nil {
		return nil, err
	}
	diff, err := clone.Git(ctx, "diff", "--unified=0", f.hash+"^", f.hash, "--", path)
	if err != nil {
		return nil, err
	}
	functions := functionsOf(path, before)
	changed := map[string]bool{}
	for _, header := range hunkHeader.FindAllStringSubmatch(diff, -1) {
		first, _ := strconv.Atoi(header[1])
		count := 1
		if header[2] != "" {
			count, _ = strconv.Atoi(header[2])
		}
		// Lines that are only added follow the first, and belong to a function that goes on after it.
		hunk := dataset.Range{first, first + max(count, 1) - 1}
		for _, fn := range functions {
			if fn.lines.Overlap(hunk) > 0 && (count > 0 || first < fn.lines[1]) {
				changed[fn.head] = true
			}
		}
	}
	return changed, nil
}

// A function is known from one revision to the next by its name and first line.
type function struct {
	head  string
	lines dataset.Range
}

// functionsOf returns the functions of a text, less any that is a test.
func functionsOf(path, text string) []function {
	var o outline.Outline
	o.Read(path, []byte(text))
	var functions []function
	for i, block := range o.Blocks {
		head := o.Lines[block.Head]
		if head.Kind == outline.Function && !o.IsTest(i) {
			lines := dataset.Range{block.Head + 1, block.Last + 1}
			functions = append(functions, function{o.Name(i) + " " + string(head.Text), lines})
		}
	}
	return functions
}
