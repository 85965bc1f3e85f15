// Command relevance measures modes find and explore through the public API, as an agent calls them.
//
//	go run ./bench/relevance -tasks TASKS.jsonl [-explore] CLONES
//	go run ./bench/relevance -labels LABELS.tsv [-repos REPOS.tsv] CHECKOUTS
//	go run ./bench/relevance -speed (-tasks TASKS.jsonl | -labels LABELS.tsv) TREE...
//	go run ./bench/relevance -symbols TREE...
//
// The first form scores whole issues and commit messages, by repository.
// The second prints NDCG@10 of short questions, beside plain BM25.
// The third times either, beside one full search of the same tree.
// The fourth checks the symbols that find names against tree-sitter.
// docs/find.md describes the files.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/sigrep/sigrep/bench/dataset"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "relevance:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	taskFile := flag.String("tasks", "", "`file` of issues and commit messages, with what their fixes changed")
	explore := flag.Bool("explore", false, "score mode explore on the tasks too")
	labelFile := flag.String("labels", "", "`file` with the columns repo, category, query, relevant and secondary")
	repoFile := flag.String("repos", "", "`file` with the columns repo and root (default: LABELS-repos.tsv, if any)")
	speed := flag.Bool("speed", false, "time the tasks or the questions on each tree")
	below := flag.Float64("below", 0, "also print each question that scores below this `NDCG`")
	symbols := flag.Bool("symbols", false, "compare the definitions that find sees in each tree with a parser's")
	flag.Parse()
	if *symbols {
		return measureSymbols(ctx, flag.Args())
	}
	if (*labelFile == "") == (*taskFile == "") || flag.NArg() == 0 || !*speed && flag.NArg() > 1 {
		flag.Usage()
		return errors.New("give -tasks or -labels, and the directory that holds the repositories")
	}
	if *taskFile != "" {
		tasks, err := dataset.ReadTasks(*taskFile)
		if err != nil {
			return err
		}
		if *speed {
			return measureSpeed(ctx, flag.Args(), func(tree string) []string { return tasksFor(tasks, tree) })
		}
		return measureTasks(ctx, tasks, flag.Arg(0), *explore)
	}
	repos, err := dataset.ReadQuestions(*labelFile, *repoFile)
	if err != nil {
		return err
	}
	if *speed {
		return measureSpeed(ctx, flag.Args(), func(tree string) []string { return questionsFor(repos, tree) })
	}
	return measureQuality(ctx, repos, flag.Arg(0), *below)
}
