// Command shape runs the shapes of shapes.tsv with sigrep and with ast-grep,
// each in a new process, and compares their lines and their times. It exits
// with 1 if a target is missed, or if lines differ for no stated reason.
//
//	go run ./bench/shape [-rounds N] [-v] SIGREP AST-GREP LANGUAGE=DIR...
//
// A language is one of shapes.tsv, and its directory a repository written in it.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// The targets.
const (
	leastAgreement = 0.98
	mostTime       = 1.0 / 3
)

//go:embed shapes.tsv
var shapesTable string

var (
	rounds  = flag.Int("rounds", 3, "time each program this often, and take the median")
	verbose = flag.Bool("v", false, "list every line that only one program finds")
)

// A question is a row of shapes.tsv.
type question struct{ language, shape, why string }

func main() {
	flag.Parse()
	if flag.NArg() < 3 || *rounds < 1 {
		fmt.Fprintln(os.Stderr, "usage: shape [-rounds N] [-v] SIGREP AST-GREP LANGUAGE=DIR...")
		os.Exit(2)
	}
	if err := run(context.Background(), flag.Arg(0), flag.Arg(1), flag.Args()[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func questions(language string) (found []question) {
	for line := range strings.Lines(shapesTable) {
		fields := strings.Split(strings.TrimRight(line, "\r\n")+"\t", "\t")
		if fields[0] == language {
			found = append(found, question{language, strings.ReplaceAll(fields[1], "⏎", "\n"), fields[2]})
		}
	}
	return found
}

func run(ctx context.Context, sigrep, astGrep string, places []string) error {
	var total comparison
	var failures []error
	fmt.Printf("%-11s %-44s %6s %7s %9s %6s %5s\n", "language", "shape", "both", "sigrep", "ast-grep", "time", "CPU")
	for _, place := range places {
		language, dir, _ := strings.Cut(place, "=")
		if len(questions(language)) == 0 {
			return fmt.Errorf("there are no shapes for %q", language)
		}
		for _, q := range questions(language) {
			c, err := compare(ctx, dir, sigrepCommand(sigrep, q), astGrepCommand(astGrep, q))
			if err != nil {
				return fmt.Errorf("%s: %w", q.shape, err)
			}
			c.print(language, strings.Join(strings.Fields(q.shape), " "))
			failures = append(failures, explain(q, c))
			total.add(c)
		}
	}
	total.print("all", "")

	agreement := float64(total.both) / float64(total.both+len(total.only[0])+len(total.only[1]))
	fmt.Printf("\nThe same lines: %.2f%%. Time: %.2f of ast-grep's.\n", 100*agreement, ratio(total.wall))
	if agreement < leastAgreement {
		failures = append(failures, errors.New("too many lines differ"))
	}
	if ratio(total.wall) > mostTime {
		failures = append(failures, errors.New("sigrep takes over a third of ast-grep's time"))
	}
	return errors.Join(failures...)
}

// explain prints why a shape's lines differ, and fails if the table does not say.
func explain(q question, c comparison) error {
	if len(c.only[0])+len(c.only[1]) == 0 {
		return nil
	}
	for i, name := range []string{"sigrep", "ast-grep"} {
		for n, line := range c.only[i] {
			if n < 2 || *verbose {
				fmt.Printf("    only %s: %s\n", name, line)
			}
		}
	}
	if q.why == "" {
		return fmt.Errorf("the lines of %q differ for no stated reason", q.shape)
	}
	fmt.Printf("    %s\n", q.why)
	return nil
}

// A comparison holds sigrep's figures first, and then ast-grep's.
type comparison struct {
	both      int
	only      [2][]string
	wall, cpu [2]time.Duration
}

func (c *comparison) add(other comparison) {
	c.both += other.both
	for i := range 2 {
		c.only[i] = append(c.only[i], other.only[i]...)
		c.wall[i] += other.wall[i]
		c.cpu[i] += other.cpu[i]
	}
}

func ratio(times [2]time.Duration) float64 { return times[0].Seconds() / times[1].Seconds() }

func (c *comparison) print(language, shape string) {
	fmt.Printf("%-11s %-44s %6d %7d %9d %6.2f %5.2f\n",
		language, shape, c.both, len(c.only[0]), len(c.only[1]), ratio(c.wall), ratio(c.cpu))
}

// compare runs two commands in turn.
func compare(ctx context.Context, dir string, commands ...command) (comparison, error) {
	var lines [2][]string
	var wall, cpu [2][]time.Duration
	for range *rounds {
		for i, command := range commands {
			result, err := command.run(ctx, dir)
			if err != nil {
				return comparison{}, err
			}
			lines[i] = result.lines
			wall[i], cpu[i] = append(wall[i], result.wall), append(cpu[i], result.cpu)
		}
	}
	var c comparison
	for i := range 2 {
		c.wall[i], c.cpu[i] = median(wall[i]), median(cpu[i])
		for _, line := range lines[i] {
			if _, ok := slices.BinarySearch(lines[1-i], line); !ok {
				c.only[i] = append(c.only[i], line)
			}
		}
	}
	c.both = len(lines[0]) - len(c.only[0])
	return c, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
