// Command fit fits the weights of mode find to labelled tasks and questions.
//
//	go run ./bench/fit -evidence FILE -clones DIR -labels LABELS.tsv -checkouts DIR TASKS.jsonl...
//	go run ./bench/fit -evidence FILE,... [-folds N] [-without SIGNAL,...] [-write]
//
// The first form ranks every task and question, and saves the signals of the
// candidates. The second fits weights to those, which takes seconds, and prints
// how they score on repositories that were left out of the fit. With -write it
// replaces internal/rank/weights/fitted.go. The weights choose the candidates, so
// do both steps twice after a signal changes. Run it at the root of the project.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	evidence := flag.String("evidence", "", "`file` of saved signals; to fit, several may be divided by commas")
	clones := flag.String("clones", "", "`directory` with a clone named owner+name for each repository of the tasks")
	labelFile := flag.String("labels", "", "`file` of short questions")
	checkouts := flag.String("checkouts", "", "`directory` with a checkout of each repository of the questions")
	folds := flag.Int("folds", 0, "leave the repositories out in this many groups (default: one at a time)")
	without := flag.String("without", "", "fit as if these `signals`, divided by commas, did not exist")
	write := flag.Bool("write", false, "write the weights, fitted to everything, instead of scoring them")
	flag.Parse()
	if *evidence == "" {
		flag.Usage()
		return errors.New("give -evidence")
	}
	if flag.NArg() > 0 || *labelFile != "" {
		examples, err := collect(ctx, flag.Args(), *clones, *labelFile, *checkouts)
		if err != nil {
			return err
		}
		return save(*evidence, examples)
	}
	var examples []*example
	for file := range strings.SplitSeq(*evidence, ",") {
		more, err := load(file)
		if err != nil {
			return err
		}
		examples = append(examples, more...)
	}
	names, err := readSignalNames()
	if err != nil {
		return err
	}
	if err := names.erase(examples, strings.FieldsFunc(*without, func(r rune) bool { return r == ',' })); err != nil {
		return err
	}
	balance(examples)
	if *write {
		return writeWeights(names, fitAll(examples, nil))
	}
	return crossValidate(os.Stdout, examples, *folds)
}
