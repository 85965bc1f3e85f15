// Package dataset reads the labelled data on which mode find is fitted and scored.
//
// A question is a few words, with the files that answer it. A task is an issue
// or a commit message, with the code that its fix changed. Neither the labels
// nor the repositories are part of this project; docs/find.md gives the formats.
package dataset

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// A Task is an issue or a commit message, and what its fix changed.
type Task struct {
	ID   string `json:"id"`
	Kind string `json:"kind"` // issue or commit
	// GitHub is the repository, as owner/name.
	GitHub string `json:"github"`
	// Revision is a commit before the fix. Files and Functions are as they were there.
	Revision  string             `json:"revision"`
	Query     string             `json:"query"`
	Files     []string           `json:"files"`
	Functions map[string][]Range `json:"functions"`
}

// A Range is a first and a last line, counted from 1.
type Range [2]int

// Overlap returns how many lines two ranges share.
func (r Range) Overlap(other Range) int {
	return max(0, min(r[1], other[1])-max(r[0], other[0])+1)
}

// countedLines is how much of a place counts, so that a whole file is no answer.
const countedLines = 200

// Changed reports whether the start of a place overlaps a function that the fix changed.
func (t *Task) Changed(path string, place Range) bool {
	place[1] = min(place[1], place[0]+countedLines-1)
	return slices.ContainsFunc(t.Functions[path], func(r Range) bool { return r.Overlap(place) > 0 })
}

// ReadTasks reads files that hold one task a line, as JSON.
func ReadTasks(paths ...string) ([]*Task, error) {
	var tasks []*Task
	for _, path := range paths {
		more, err := readTasks(path)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, more...)
	}
	return tasks, nil
}

func readTasks(path string) ([]*Task, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var tasks []*Task
	for decoder := json.NewDecoder(file); decoder.More(); {
		task := new(Task)
		if err := decoder.Decode(task); err != nil {
			return nil, fmt.Errorf("%s: task %d: %w", path, len(tasks)+1, err)
		}
		if task.GitHub == "" || task.Revision == "" || len(task.Files) == 0 {
			return nil, fmt.Errorf("%s: task %d needs github, revision and files", path, len(tasks)+1)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}
