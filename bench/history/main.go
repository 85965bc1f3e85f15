// Command history sets the modes diff and history beside the git commands that
// answer the same questions, on a seeded sample of each repository's commits and
// functions.
//
//	go run ./bench/history SIGREP REPOSITORY...
//
// It prints the bytes of all of sigrep's pages and of git's output, how many
// answers took one call, the CPU time, and how many of git's commits sigrep lists.
package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// The size of the sample in each repository.
const (
	commits   = 20
	functions = 15
	names     = 4
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: history SIGREP REPOSITORY...")
		os.Exit(2)
	}
	b := &bench{binary: os.Args[1], tallies: map[string]*tally{}}
	for _, dir := range os.Args[2:] {
		b.dir, b.random = dir, rand.New(rand.NewPCG(1, 2))
		if err := b.measure(context.Background()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	for _, peer := range b.order {
		b.tallies[peer].print(peer)
	}
}

type bench struct {
	binary, dir string
	random      *rand.Rand
	tallies     map[string]*tally // by git's command
	order       []string
}

func (b *bench) measure(ctx context.Context) error {
	log, err := b.run(ctx, "git", "rev-list", "--no-merges", "--max-count=500", "HEAD")
	if err != nil {
		return err
	}
	ids := strings.Fields(log.text)
	for range commits {
		id := ids[b.random.IntN(len(ids))]
		if err := b.compare(ctx, "git show", []string{"diff", "--ref", id}, []string{"show", id}); err != nil {
			return err
		}
	}
	for i := range functions {
		path, symbol, err := b.pickFunction(ctx)
		if err != nil {
			return err
		}
		lines := fmt.Sprintf("-L%d,%d", symbol.StartLine, symbol.EndLine)
		ours := []string{"history", fmt.Sprintf("%s:%d", path, symbol.Line)}
		if err := b.compare(ctx, "git log -L", ours, []string{"log", "--no-merges", lines + ":" + path}); err != nil {
			return err
		}
		if err := b.compare(ctx, "git blame", ours, []string{"blame", lines, "--", path}); err != nil {
			return err
		}
		if i >= names {
			continue
		}
		ours = []string{"history", "-Fs", "-e", symbol.Name}
		if err := b.compare(ctx, "git log -p -S", ours, []string{"log", "-p", "-S" + symbol.Name}); err != nil {
			return err
		}
	}
	return nil
}

// pickFunction returns a random function of the product's own code, with a name
// long enough to be searched for.
func (b *bench) pickFunction(ctx context.Context) (string, syntax.Symbol, error) {
	const tries, shortestName = 1000, 8
	listing, err := b.run(ctx, "git", "ls-files", "-z")
	if err != nil {
		return "", syntax.Symbol{}, err
	}
	paths := slices.DeleteFunc(strings.Split(listing.text, "\x00"), func(path string) bool {
		return !syntax.HasGrammar(path) || lang.PurposeOf(path) != 0
	})
	parser := syntax.NewParser(syntax.DefaultCacheBytes)
	for range min(tries, tries*len(paths)) {
		path := paths[b.random.IntN(len(paths))]
		text, err := os.ReadFile(filepath.Join(b.dir, path))
		if err != nil {
			continue
		}
		facts, err := parser.Parse(ctx, path, text)
		if err != nil || len(facts.Symbols) == 0 {
			continue
		}
		symbol := facts.Symbols[b.random.IntN(len(facts.Symbols))]
		if symbol.Kind.IsFunction() && !symbol.Test && len(symbol.Name) >= shortestName {
			return path, symbol, nil
		}
	}
	return "", syntax.Symbol{}, fmt.Errorf("%s has no function to ask about", b.dir)
}

// An output is what a command printed, and the CPU time of it and its children.
type output struct {
	text string
	cpu  time.Duration
}

func (b *bench) run(ctx context.Context, program string, args ...string) (output, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = b.dir
	text, err := cmd.Output()
	if err != nil {
		return output{}, fmt.Errorf("%s %q in %s: %w", program, args, b.dir, err)
	}
	return output{string(text), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}

func (b *bench) compare(ctx context.Context, peer string, sigrepArgs, gitArgs []string) error {
	ours, err := b.run(ctx, b.binary, append(sigrepArgs, "--timeout=10m")...)
	if err != nil {
		return err
	}
	theirs, err := b.run(ctx, "git", gitArgs...)
	if err != nil {
		return err
	}
	if b.tallies[peer] == nil {
		b.tallies[peer] = &tally{}
		b.order = append(b.order, peer)
	}
	b.tallies[peer].add(ours, theirs)
	return nil
}

// A tally sums up the answers to one kind of question.
type tally struct {
	ratios               []float64 // of bytes
	ourBytes, theirBytes int
	ourCPU, theirCPU     time.Duration
	inOneCall            int
	commits, listed      int // git's, and those of them that sigrep lists
}

var (
	statusLine = regexp.MustCompile(`(?m)^(complete|partial): `)
	// gitCommit matches the start of an id in a log or in a blame.
	gitCommit = regexp.MustCompile(`(?m)^(?:commit |\^)?([0-9a-f]{7})[0-9a-f]*(?: |$)`)
)

func (t *tally) add(ours, theirs output) {
	t.ratios = append(t.ratios, float64(len(ours.text))/float64(len(theirs.text)))
	t.ourBytes += len(ours.text)
	t.theirBytes += len(theirs.text)
	t.ourCPU += ours.cpu
	t.theirCPU += theirs.cpu
	if len(statusLine.FindAllString(ours.text, 2)) == 1 {
		t.inOneCall++
	}
	seen := map[string]bool{}
	for _, found := range gitCommit.FindAllStringSubmatch(theirs.text, -1) {
		seen[found[1]] = true
	}
	for id := range seen {
		t.commits++
		if strings.Contains(ours.text, "\n"+id) {
			t.listed++
		}
	}
}

func (t *tally) print(peer string) {
	slices.Sort(t.ratios)
	fmt.Printf("%-14s %3d questions, %3d in one call; bytes: median %.2f×, in all %.2f×; CPU %.1f×; %d of git's %d commits\n",
		peer, len(t.ratios), t.inOneCall, t.ratios[len(t.ratios)/2], float64(t.ourBytes)/float64(t.theirBytes),
		t.ourCPU.Seconds()/t.theirCPU.Seconds(), t.listed, t.commits)
}
