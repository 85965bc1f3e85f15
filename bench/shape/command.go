package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// extensions are the files that both programs are given for each language.
var extensions = map[string]string{"go": "go", "python": "py", "typescript": "ts", "rust": "rs", "java": "java"}

// A command searches the directory that it runs in.
type command struct {
	words []string
	// place returns the "path:line" of the match in a line of its output, or "" if there is none.
	place func(line []byte) (string, error)
}

func sigrepCommand(program string, q question) command {
	glob := "*." + extensions[q.language]
	return command{
		words: []string{program, "search", "--no-heading", "--no-hidden", "-g", glob, "--shape", q.shape},
		place: func(line []byte) (string, error) {
			// The later lines of a node are set off with "-", as context is.
			path, rest, _ := bytes.Cut(line, []byte("."+extensions[q.language]))
			if !bytes.HasPrefix(rest, []byte(":")) {
				return "", nil
			}
			number, _, _ := bytes.Cut(rest[1:], []byte(":"))
			return fmt.Sprintf("%s.%s:%s", path, extensions[q.language], number), nil
		},
	}
}

func astGrepCommand(program string, q question) command {
	glob := "*." + extensions[q.language]
	return command{
		words: []string{program, "run", "--json=stream", "--globs", glob, "-l", q.language, "-p", q.shape},
		place: func(line []byte) (string, error) {
			var match struct {
				File  string
				Range struct{ Start struct{ Line int } }
			}
			err := json.Unmarshal(line, &match)
			return fmt.Sprintf("%s:%d", match.File, match.Range.Start.Line+1), err
		},
	}
}

// A result is the distinct lines that a command found, sorted, and what that cost.
type result struct {
	lines     []string
	wall, cpu time.Duration
}

func (c command) run(ctx context.Context, dir string) (result, error) {
	process := exec.CommandContext(ctx, c.words[0], c.words[1:]...)
	process.Dir = dir
	start := time.Now()
	output, err := process.Output()
	r := result{wall: time.Since(start)}
	// Both exit with 1 when nothing matches.
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && failure.ExitCode() > 1 && len(output) == 0 {
		return r, fmt.Errorf("%s: %s", c.words[0], failure.Stderr)
	} else if !ok && err != nil {
		return r, err
	}
	r.cpu = process.ProcessState.UserTime() + process.ProcessState.SystemTime()

	for line := range bytes.Lines(output) {
		place, err := c.place(line)
		if err != nil {
			return r, err
		}
		if place != "" {
			r.lines = append(r.lines, place)
		}
	}
	slices.Sort(r.lines)
	r.lines = slices.Compact(r.lines)
	return r, nil
}
