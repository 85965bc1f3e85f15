//go:build linux

// Speed times sigrep beside ripgrep and Zoekt, and checks that they agree.
//
//	go run ./bench/speed cold|broad|warm|strain|structure|mixed|scale -sigrep BINARY -tree DIR [flags]
//
// It never writes to the tree. docs/performance.md explains the figures.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed queries.tsv
var defaultQueries string

// The kinds of query.
const (
	selective = "selective" // a rare literal
	broad     = "broad"     // a common one
	scan      = "scan"      // none
)

type query struct{ kind, pattern string }

// A bench is one run of the program.
type bench struct {
	ctx     context.Context
	sigrep  string
	tree    string
	scratch string
	queries []query
	runs    int
	unseen  []string // see unseenByRipgrep

	parts      string
	zoektIndex string
	chartFile  string

	callsFile, onlyCalls string
	serverFlags          []string
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{ctx: ctx}
	commands := map[string]func() error{"cold": b.cold, "broad": b.broad, "warm": b.warm, "strain": b.strain}
	commands["structure"], commands["mixed"], commands["scale"] = b.structure, b.mixed, b.scale
	if len(args) == 0 || commands[args[0]] == nil {
		return errors.New("usage: speed cold|broad|warm|strain|structure|mixed|scale -sigrep BINARY -tree DIR [flags]")
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	flags.StringVar(&b.sigrep, "sigrep", "", "the sigrep `binary`")
	flags.StringVar(&b.tree, "tree", "", "the `directory` to search")
	flags.IntVar(&b.runs, "runs", 5, "take the median of this `many` runs")
	flags.StringVar(&b.parts, "parts", "first,repeat,change,growth", "warm: the `parts` to run")
	flags.StringVar(&b.zoektIndex, "zoekt-index", "",
		"warm: time Zoekt too, with its index in this `directory`, built if it is missing")
	flags.StringVar(&b.chartFile, "chart", "", "warm: draw the first searches in this SVG `file`")
	flags.StringVar(&b.callsFile, "calls", "",
		"structure, mixed, scale: a `file` of kind<TAB>arguments lines under a heading, in place of the corpus's")
	flags.StringVar(&b.onlyCalls, "only-calls", "", "structure, mixed, scale: keep the calls whose line matches this `regex`")
	file := flags.String("queries", "", "a `file` of kind<TAB>pattern lines under a heading, in place of the built-in one")
	only := flags.String("only", "", "keep the queries whose line matches this `regex`")
	_ = flags.Parse(args[1:])
	b.serverFlags = flags.Args() // after "--"
	if b.sigrep == "" || b.tree == "" || b.runs < 1 {
		return errors.New("-sigrep and -tree are required, and at least one run")
	}
	if b.sigrep, err = filepath.Abs(b.sigrep); err != nil {
		return err
	}
	if b.queries, err = readQueries(*file, *only); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "sigrep-speed"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	// This also brings the tree into the page cache.
	if _, err := b.ripgrepCount(filler); err != nil {
		return err
	}
	return commands[args[0]]()
}

func readQueries(file, only string) (queries []query, err error) {
	keep, err := regexp.Compile(only)
	if err != nil {
		return nil, err
	}
	text := []byte(defaultQueries)
	if file != "" {
		if text, err = os.ReadFile(file); err != nil {
			return nil, err
		}
	}
	for _, line := range lines(string(text)) {
		kind, pattern, _ := strings.Cut(line, "\t")
		switch {
		case kind == "kind" || line == "":
		case kind != selective && kind != broad && kind != scan || pattern == "":
			return nil, fmt.Errorf("%q is not selective, broad or scan, a tab and a pattern", line)
		case keep.MatchString(line):
			queries = append(queries, query{kind, pattern})
		}
	}
	if len(queries) == 0 {
		return nil, errors.New("there are no queries to run")
	}
	return queries, nil
}

func lines(text string) (all []string) {
	for line := range strings.Lines(text) {
		all = append(all, strings.TrimRight(line, "\r\n"))
	}
	return all
}
