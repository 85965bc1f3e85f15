package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/sigrep/sigrep"
	"github.com/sigrep/sigrep/bench/dataset"
)

// timedQuestions is how many questions are asked of each tree.
const timedQuestions = 20

// measureSpeed times the first question to a new toolbox, and then each of the
// others, none of which it has seen. The yardstick is one search with no cache,
// which reads every file and so also warms the system's page cache.
func measureSpeed(ctx context.Context, trees []string, questions func(tree string) []string) error {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "tree\tfiles\tfull search\tfirst\tlater: median\tslowest\theap held")
	for _, dir := range trees {
		files, scan, err := timeScan(ctx, dir)
		if err != nil {
			return err
		}
		times, held, err := timeQuestions(ctx, dir, questions(filepath.Base(dir)))
		if err != nil {
			return err
		}
		show := func(d time.Duration) string {
			return fmt.Sprintf("%d ms (%.1f×)", d.Milliseconds(), float64(d)/float64(scan))
		}
		first, later := times[0], times[min(1, len(times)-1):]
		slices.Sort(later)
		fmt.Fprintf(out, "%s\t%d\t%d ms\t%s\t%s\t%s\t%d MiB\n",
			filepath.Base(dir), files, scan.Milliseconds(),
			show(first), show(later[len(later)/2]), show(later[len(later)-1]), held>>20)
	}
	return out.Flush()
}

// questionsFor returns a repository's own questions, or else some from each of the others.
func questionsFor(repos []*dataset.Repo, name string) (texts []string) {
	for _, r := range repos {
		if r.Name == name {
			repos = []*dataset.Repo{r}
		}
	}
	for i := range timedQuestions {
		for _, r := range repos {
			if i < len(r.Questions) && len(texts) < timedQuestions {
				texts = append(texts, r.Questions[i].Text)
			}
		}
	}
	return texts
}

// tasksFor returns the last tasks of the repository that a tree is named after, or else of any.
func tasksFor(tasks []*dataset.Task, name string) (texts []string) {
	isOther := func(t *dataset.Task) bool { return !strings.HasSuffix(strings.ReplaceAll(t.GitHub, "/", "+"), name) }
	own := slices.DeleteFunc(slices.Clone(tasks), isOther)
	if len(own) == 0 {
		own = tasks
	}
	for _, task := range own[max(len(own)-timedQuestions, 0):] {
		texts = append(texts, task.Query)
	}
	return texts
}

func timeScan(ctx context.Context, dir string) (files int, took time.Duration, err error) {
	box, err := sigrep.Open(sigrep.Options{Root: dir, Cache: "off"})
	if err != nil {
		return 0, 0, err
	}
	defer box.Close()
	for range 2 {
		start := time.Now()
		if _, err := box.Call(ctx, "grep_search", `{"pattern":"sigrep|[Cc]opyright 1980"}`); err != nil {
			return 0, 0, err
		}
		took = time.Since(start)
	}
	answer, err := box.Call(ctx, "signal_grep", `{"mode":"files"}`)
	if err != nil {
		return 0, 0, err
	}
	var result struct{ TotalFiles int }
	err = json.Unmarshal(answer.Structured, &result)
	return result.TotalFiles, took, err
}

// timeQuestions also returns the bytes of Go heap that the toolbox holds afterwards.
func timeQuestions(ctx context.Context, dir string, questions []string) (times []time.Duration, held int64, err error) {
	before := liveHeap()
	box, err := sigrep.Open(sigrep.Options{Root: dir})
	if err != nil {
		return nil, 0, err
	}
	defer box.Close()
	for _, question := range questions {
		start := time.Now()
		if _, err := ask(ctx, box, "find", question, "."); err != nil {
			return nil, 0, err
		}
		times = append(times, time.Since(start))
	}
	return times, liveHeap() - before, nil
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
