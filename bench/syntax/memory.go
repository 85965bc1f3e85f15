package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/syntax"
)

// checkMemory parses pieces of Go with every grammar, so that most parses go
// through error recovery, and gives one in ten too little time to finish.
func checkMemory(ctx context.Context) error {
	const warmUp, parses, allowedKiB = 2_000, 10_000, 4 << 10
	paths, err := goFiles(ctx)
	if err != nil {
		return err
	}
	extensions := strings.Fields(".go .js .ts .tsx .py .rs .java .c .cc .rb .php")
	parser := syntax.NewParser(0)
	var sizes []int
	for i := range warmUp + parses + 1 {
		if i >= warmUp && i%2_000 == 0 {
			size, err := residentKiB(ctx)
			if err != nil {
				return err
			}
			sizes = append(sizes, size)
		}
		text, err := os.ReadFile(paths[i%len(paths)])
		if err != nil {
			return err
		}
		limit := time.Minute
		if i%10 == 0 {
			limit = 200 * time.Microsecond
		}
		limited, cancel := context.WithTimeout(ctx, limit)
		start := append([]byte("<?php\n"), text[:min(len(text), 1500)]...)
		_, err = parser.Parse(limited, "a"+extensions[i%len(extensions)], start)
		cancel()
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
	fmt.Printf("Resident KiB every 2,000 of %d parses: %v\n", parses, sizes)
	growth := sizes[len(sizes)-1] - sizes[0]
	if growth > allowedKiB {
		return fmt.Errorf("resident size grew by %d KiB", growth)
	}
	return nil
}

func residentKiB(ctx context.Context) (int, error) {
	debug.FreeOSMemory()
	out, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(os.Getpid())).Output()
	if err != nil {
		return 0, fmt.Errorf("ps: %w", err)
	}
	return strconv.Atoi(strings.TrimSpace(string(out)))
}
