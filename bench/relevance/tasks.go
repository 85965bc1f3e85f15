package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/sigrep/sigrep"
	"github.com/sigrep/sigrep/bench/dataset"
)

// An answer is what is scored of a reply.
type answer struct {
	Files   []struct{ Path string }
	Ranking []struct {
		Path          string
		Line, EndLine int
	}
	Excerpts []struct {
		Path  string
		Lines []struct{ Line int }
	}
	bytes int // of its text
}

// ask gives a question to mode find or explore.
func ask(ctx context.Context, box *sigrep.Toolbox, mode, question, path string) (*answer, error) {
	result, err := box.Call(ctx, "signal_grep", map[string]string{"mode": mode, "pattern": question, "path": path})
	if err != nil {
		return nil, fmt.Errorf("%s %.60q: %w", mode, question, err)
	}
	a := &answer{bytes: len(result.Text)}
	return a, json.Unmarshal(result.Structured, a)
}

func (a *answer) files() (paths []string) {
	for _, f := range a.Files {
		paths = append(paths, f.Path)
	}
	return paths
}

// ranksFunction reports whether one of the first k places is in a function that the fix changed.
func (a *answer) ranksFunction(task *dataset.Task, k int) bool {
	for _, place := range a.Ranking[:min(k, len(a.Ranking))] {
		if task.Changed(place.Path, dataset.Range{place.Line, place.EndLine}) {
			return true
		}
	}
	return false
}

// showsFunction reports whether the excerpts hold five lines of a changed function, or all of it.
func (a *answer) showsFunction(task *dataset.Task) bool {
	const enough = 5
	for path, functions := range task.Functions {
		for _, function := range functions {
			shown := map[int]bool{}
			for _, excerpt := range a.Excerpts {
				for _, line := range excerpt.Lines {
					if excerpt.Path == path && function[0] <= line.Line && line.Line <= function[1] {
						shown[line.Line] = true
					}
				}
			}
			if len(shown) >= min(enough, function[1]-function[0]+1) {
				return true
			}
		}
	}
	return false
}

// measureTasks scores find, and explore if asked, on each task at its revision.
func measureTasks(ctx context.Context, tasks []*dataset.Task, clones string, explore bool) error {
	scores := dataset.NewScores("refused", "file@1", "file@5", "function@10", "bytes", "explore", "its bytes")
	for _, group := range dataset.ByRepository(tasks) {
		clone := dataset.CloneOf(clones, group[0].GitHub)
		box, err := sigrep.Open(sigrep.Options{Root: string(clone)})
		if err != nil {
			return err
		}
		err = clone.Replay(ctx, group, func(task *dataset.Task) error {
			scores.Add(task.Kind, task.GitHub, scoreTask(ctx, box, task, explore))
			return ctx.Err()
		})
		box.Close()
		if err != nil {
			return err
		}
	}
	return scores.Print(os.Stdout)
}

// scoreTask returns the figures of one task. A refusal is a miss.
func scoreTask(ctx context.Context, box *sigrep.Toolbox, task *dataset.Task, explore bool) map[string]float64 {
	figures := map[string]float64{"refused": 0}
	try := func(mode string) *answer {
		a, err := ask(ctx, box, mode, task.Query, ".")
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", task.ID, err)
			figures["refused"] = 1
			return &answer{}
		}
		return a
	}
	found := try("find")
	figures["file@1"] = dataset.Hit(found.files(), task.Files, 1)
	figures["file@5"] = dataset.Hit(found.files(), task.Files, 5)
	figures["bytes"] = float64(found.bytes)
	if len(task.Functions) == 0 {
		return figures
	}
	figures["function@10"] = oneIf(found.ranksFunction(task, 10))
	if explore {
		explored := try("explore")
		figures["explore"] = oneIf(explored.showsFunction(task))
		figures["its bytes"] = float64(explored.bytes)
	}
	return figures
}

func oneIf(ok bool) float64 {
	if ok {
		return 1
	}
	return 0
}
