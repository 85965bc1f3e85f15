// Command mktasks makes tasks for bench/relevance and bench/fit from the fix
// commits of repositories, and prints them as JSON, one a line.
//
//	go run ./bench/mktasks -n 60 CLONES OWNER/NAME... > tasks.jsonl
//
// A task's query is a commit's message, and its answer is the product code that
// the commit changed. Tasks come in batches that share one revision, from before
// all of them, so that scoring needs few checkouts.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/bench/dataset"
)

// batchSize is how many fixes share a revision.
const batchSize = 20

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "mktasks:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	want := flag.Int("n", 60, "how many fixes to take from each repository")
	from := flag.String("from", "HEAD", "the newest `revision` to take fixes from")
	flag.Parse()
	if flag.NArg() < 2 {
		return errors.New("give the directory of clones, and repositories as owner/name")
	}
	out := json.NewEncoder(os.Stdout)
	for _, github := range flag.Args()[1:] {
		tasks, err := makeTasks(ctx, dataset.CloneOf(flag.Arg(0), github), *from, *want)
		if err != nil {
			return err
		}
		for _, task := range tasks {
			task.GitHub = github
			task.ID = strings.ReplaceAll(github, "/", "__") + "-" + task.ID
			if err := out.Encode(task); err != nil {
				return err
			}
		}
	}
	return nil
}

func makeTasks(ctx context.Context, clone dataset.Clone, from string, want int) ([]*dataset.Task, error) {
	fixes, err := findFixes(ctx, clone, from, want)
	if err != nil {
		return nil, err
	}
	var tasks []*dataset.Task
	for batch := range slices.Chunk(fixes, batchSize) {
		// The common ancestor of the fixes' parents holds none of the fixes.
		args := []string{"merge-base", "--octopus"}
		for _, f := range batch {
			args = append(args, f.hash+"^")
		}
		base, err := clone.Git(ctx, args...)
		if err != nil {
			fmt.Fprintf(os.Stderr, "mktasks: skipping %d fixes with no common ancestor: %v\n", len(batch), err)
			continue
		}
		for _, f := range batch {
			task, err := f.taskAt(ctx, clone, strings.TrimSpace(base))
			if err != nil {
				return nil, err
			}
			if len(task.Files) > 0 {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks, nil
}
