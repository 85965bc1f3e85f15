package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/embedded"
)

// unfinished are pieces of code that open something and never close it, or the reverse.
var unfinished = []string{
	"(", "{\n", "}", "(]", "a<", "a.", "a = ", "a => ", "- ", "a: ", "@a ", "/* ", "/", `"`, `\"`, `"\(`, `"${`, `$"{`,
	"$((", "$a$ ", "<<A\n", "#if a\n{\n#else\n", "[[", "do ", "class A {", "func f(", "var a, ", "// a\n", "case ",
	"<a ", "<A :b=\"", "{{", "{a \\\"", "<!--", "<script>", "{#if a}", `{"cells":[`, "[a]\n", "? ",
}

// checkGrowth times each built-in reader on a piece repeated, and on eight times as much of it.
func checkGrowth(ctx context.Context) error {
	const size, factor, limit = 8 << 10, 8, 3.0
	var worst float64
	for _, language := range lang.All() {
		file := "a" + language.Files[0]
		if !syntax.InProcess(file) || syntax.HasGrammar(file) && !embedded.IsHost(language.ID) {
			continue
		}
		for _, piece := range unfinished {
			short := strings.Repeat(piece, size/len(piece))
			growth := 2 * limit
			// A busy machine can only add time, so a bad figure is tried again.
			for try := 0; try < 5 && growth > limit/2; try++ {
				little, err := timeOf(ctx, file, short, factor)
				if err != nil {
					return err
				}
				much, err := timeOf(ctx, file, strings.Repeat(short, factor), 1)
				if err != nil {
					return err
				}
				growth = min(growth, float64(much)/float64(little))
			}
			if growth > limit {
				fmt.Printf("  %s, %q: a byte takes %.1f times as long\n", language.ID, piece, growth)
			}
			worst = max(worst, growth)
		}
	}
	fmt.Printf("in a text %d times as long, a byte takes at most %.1f times as long\n", factor, worst)
	if worst > limit {
		return fmt.Errorf("that is over %v", limit)
	}
	return nil
}

// timeOf returns the time that it takes to read a text some times over.
func timeOf(ctx context.Context, file, text string, times int) (time.Duration, error) {
	start := time.Now()
	for range times {
		host := lang.IDOf(file)
		if embedded.IsHost(host) {
			embedded.Of(host, []byte(text)) // the rest is a grammar's work
			continue
		}
		_, err := syntax.NewParser(0).ParseInProcess(ctx, file, []byte(text))
		if err != nil {
			return 0, fmt.Errorf("%s with %.20q: %w", file, text, err)
		}
	}
	return time.Since(start), nil
}
