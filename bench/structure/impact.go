package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

const impactTarget = 2 * time.Second

func measureImpact(ctx context.Context, binary, root string) error {
	results, err := alternate(ctx, 5,
		[]string{binary, "--root", root, "call", "signal_grep", `{"mode":"impact","path":"strconv","symbol":"ParseInt"}`},
		[]string{"rg", "--word-regexp", "--line-number", "ParseInt", root},
	)
	if err != nil {
		return err
	}
	impact, grep := results[0], results[1]
	status, _, _ := bytes.Cut(impact.output, []byte("\n"))
	fmt.Printf("%s\nimpact in a new process: %.0f ms, %.1f times ripgrep's text search (%.0f ms)\n",
		status, milliseconds(impact.median), impact.median.Seconds()/grep.median.Seconds(), milliseconds(grep.median))
	if impact.median > impactTarget || !bytes.HasPrefix(status, []byte("complete: function ParseInt")) {
		err = fmt.Errorf("impact was not complete within %v", impactTarget)
	}
	return err
}

// countParses asks twice with one parser, as a server does. No reply tells how
// many files were parsed, so this goes below the tool.
func countParses(ctx context.Context, tree search.Tree) error {
	parser := syntax.NewParser(syntax.DefaultCacheBytes)
	for _, call := range []string{"first", "repeated"} {
		start, before := time.Now(), parser.Parses()
		e := relate.New(ctx, tree, parser, relate.Options{Resolves: true})
		targets := e.Find("ParseInt", guard.Target{Path: "strconv", IsDir: true})
		if len(targets) != 1 {
			return fmt.Errorf("strconv has %d definitions of ParseInt", len(targets))
		}
		e.TestsAmong(targets[0], e.Uses(targets[0]))
		parses := parser.Parses() - before
		fmt.Printf("%s in one process: %d files parsed, %.0f ms\n", call, parses, milliseconds(time.Since(start)))
		if _, err := e.Gaps(); err != nil {
			return err
		}
		if (parses > 0) != (call == "first") {
			return fmt.Errorf("the %s call parsed %d files", call, parses)
		}
	}
	return nil
}
