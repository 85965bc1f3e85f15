// Command relevance measures mode find through the public API, as an agent calls it.
//
//	go run ./bench/relevance -labels LABELS.tsv -repos REPOS.tsv CHECKOUTS
//	go run ./bench/relevance -labels LABELS.tsv -speed TREE...
//	go run ./bench/relevance -symbols TREE...
//
// The first form prints NDCG@10 by repository and category, beside plain BM25.
// The second times questions, beside one full search of the same tree.
// The third checks the symbols that it names against tree-sitter.
// docs/find.md describes the files.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/sigrep/sigrep"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "relevance:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	labelFile := flag.String("labels", "", "`file` with the columns repo, category, query, relevant and secondary")
	repoFile := flag.String("repos", "", "`file` with the columns repo and root (default: LABELS-repos.tsv if there is one, else whole repositories)")
	speed := flag.Bool("speed", false, "time the labels' questions on each tree")
	below := flag.Float64("below", 0, "also print each question that scores below this `NDCG`")
	symbols := flag.Bool("symbols", false, "compare the definitions that find sees in each tree with a parser's")
	flag.Parse()
	if *symbols {
		return measureSymbols(ctx, flag.Args())
	}
	if *labelFile == "" || flag.NArg() == 0 || !*speed && flag.NArg() > 1 {
		flag.Usage()
		return errors.New("give -labels, and the directory that holds a checkout of each repository")
	}
	repos, err := readLabels(*labelFile, *repoFile)
	if err != nil {
		return err
	}
	if *speed {
		return measureSpeed(ctx, repos, flag.Args())
	}
	return measureQuality(ctx, repos, flag.Arg(0), *below)
}

// find returns the files of a reply, in order, and the bytes of its text.
func find(ctx context.Context, box *sigrep.Toolbox, question, path string) (files []string, size int, err error) {
	answer, err := box.Call(ctx, "signal_grep", struct {
		Mode    string `json:"mode"`
		Pattern string `json:"pattern"`
		Path    string `json:"path"`
	}{"find", question, path})
	if err != nil {
		return nil, 0, fmt.Errorf("%q: %w", question, err)
	}
	var result struct{ Files []struct{ Path string } }
	err = json.Unmarshal(answer.Structured, &result)
	for _, f := range result.Files {
		files = append(files, f.Path)
	}
	return files, len(answer.Text), err
}
