// Command structure times the modes that parse. It exits with 1 if a target is missed.
//
//	go run ./bench/structure SIGREP GOSRC [DIR...]
//
// SIGREP is the binary and GOSRC is Go's src directory, in which impact is
// timed. The cost of naming symbols is measured on the Go, TypeScript and C++
// files of GOSRC/net/http and of each DIR.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/local"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: structure SIGREP GOSRC [DIR...]")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary, goSource string, dirs []string) error {
	settings := config.Default()
	settings.Root, settings.Cache = goSource, "off"
	tree, err := local.Open(settings)
	if err != nil {
		return err
	}
	err = errors.Join(measureImpact(ctx, binary, goSource), countParses(ctx, tree))
	for _, dir := range append([]string{filepath.Join(goSource, "net", "http")}, dirs...) {
		err = errors.Join(err, measureNaming(ctx, binary, dir))
	}
	return err
}

// A timing is a command's output and its median time.
type timing struct {
	output []byte
	median time.Duration
}

// alternate runs the commands in turn, each as a new process, after one round to warm the page cache.
func alternate(ctx context.Context, rounds int, commands ...[]string) ([]timing, error) {
	results, times := make([]timing, len(commands)), make([][]time.Duration, len(commands))
	for round := range rounds + 1 {
		for i, words := range commands {
			start := time.Now()
			output, err := exec.CommandContext(ctx, words[0], words[1:]...).Output()
			if err != nil {
				return nil, fmt.Errorf("%q: %w", words, err)
			}
			results[i].output = output
			if round > 0 {
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].median = times[i][rounds/2]
	}
	return results, nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
