// Command references scores impact against the uses that compilers find.
//
//	go run ./bench/references [-v] [-only WORD] [-implementations | -first SIGREP] LABELS CHECKOUTS
//
// LABELS is a file with these columns between tabs: language, github, revision,
// scope, kind, path, line, name, uses and unjudged. The last two list PATH:LINE
// between commas. CHECKOUTS holds each repository under its own name, at that
// revision.
//
// Precision and recall are of the lines that are called linked. Unjudged lines
// count neither way. A true use is denied if it is called other or text, or is
// not shown.
//
// With -implementations, the labels list subtypes and overriders in place of
// uses, and the mode of that name is scored. bench/labels makes both kinds.
//
// With -first, nothing is scored. Each question is put to a new process of that
// binary, and its CPU time and peak memory are measured, on Linux.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	verbose := flag.Bool("v", false, "list each line on which impact and the compiler disagree")
	only := flag.String("only", "", "score only the labels with this language, repository or name")
	implementations := flag.Bool("implementations", false, "score implementations, and not impact")
	binary := flag.String("first", "", "measure a first call of this sigrep, in place of scoring")
	flag.Parse()
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: references [-v] [-only WORD] [-implementations | -first SIGREP] LABELS CHECKOUTS")
		os.Exit(2)
	}
	labels, err := readLabels(flag.Arg(0))
	labels = slices.DeleteFunc(labels, func(l label) bool {
		return *only != "" && !slices.Contains([]string{l.language, l.repository, l.name}, *only)
	})
	switch {
	case err != nil:
	case *binary != "":
		err = measureFirstCalls(context.Background(), *binary, labels, flag.Arg(1))
	default:
		err = scoreAll(context.Background(), labels, flag.Arg(1), *implementations, *verbose)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func scoreAll(ctx context.Context, labels []label, checkouts string, implementations, verbose bool) (err error) {
	var rows []string
	tallies, askers := map[string]*tally{}, map[string]*asker{}
	for _, l := range labels {
		root := filepath.Join(checkouts, l.repository)
		if askers[root] == nil {
			clear(askers)
			askers[root], err = newAsker(root, implementations)
			if err != nil {
				return err
			}
		}
		classes, err := askers[root].classes(ctx, l)
		if err != nil {
			fmt.Printf("%s %s: %v\n", l.definition, l.name, err)
		}
		t, faults := score(l, classes)
		if verbose {
			printFaults(root, l, faults)
		}
		for _, row := range []string{l.language + " " + l.repository + " " + l.kind, "~all " + l.kind} {
			if tallies[row] == nil {
				tallies[row] = &tally{}
				rows = append(rows, row)
			}
			tallies[row].add(t)
		}
	}
	slices.Sort(rows)
	fmt.Printf("%-34s %6s %6s %10s %7s %7s %9s\n", "", "labels", "uses", "precision", "recall", "denied", "possible")
	for _, row := range rows {
		t := tallies[row]
		fmt.Printf("%-34s %6d %6d %9.1f%% %6.1f%% %7d %9d\n",
			strings.TrimPrefix(row, "~"), t.definitions, t.uses, t.precision(), t.recall(), t.denied, t.possible)
	}
	return nil
}

// shownFaults is how many disagreements of one label are listed.
const shownFaults = 5

func printFaults(root string, l label, faults []string) {
	if len(faults) > 0 {
		fmt.Printf("%s %s %s: %d\n", l.kind, l.name, l.definition, len(faults))
	}
	step := max(len(faults)/shownFaults, 1)
	for i := 0; i < len(faults); i += step {
		p, _ := parsePlace(faults[i][strings.LastIndexByte(faults[i], ' ')+1:])
		text, _ := os.ReadFile(filepath.Join(root, p.path))
		line := ""
		lines := strings.Split(string(text), "\n")
		if p.line <= len(lines) {
			line = strings.TrimSpace(lines[p.line-1])
		}
		fmt.Printf("    %s: %.110s\n", faults[i], line)
	}
}
