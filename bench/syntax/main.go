// Command syntax checks internal/syntax against independent parsers, and
// measures its speed and memory. It exits with 1 if a target is missed.
//
//	go run ./bench/syntax                  agreement with go/ast and Python's ast, and resident size
//	go run ./bench/syntax speed DIR...     cold cost, throughput and error rate by language
//	go run ./bench/syntax errors DIR...    the share of each repository's files with a syntax error
//	go run ./bench/syntax list-errors DIR...  the same, with each file's first error
//	go run ./bench/syntax reader LANG DIR  the built-in reader beside a grammar (see docs/languages.md)
//	go run ./bench/syntax growth           that the built-in readers take linear time
//	go run ./bench/syntax outline FILE...  the symbols and error lines of files
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	switch {
	case !syntax.HasGrammar("a.go"):
		return errors.New("this needs a build with cgo")
	case len(args) == 0:
		return errors.Join(checkGo(ctx), checkPython(ctx), checkMemory(ctx))
	case args[0] == "speed":
		return measureSpeed(ctx, args[1:])
	case args[0] == "errors", args[0] == "list-errors":
		return measureErrors(ctx, args[1:], args[0] == "list-errors")
	case args[0] == "reader":
		return checkReader(ctx, args[1:])
	case args[0] == "growth":
		return checkGrowth(ctx)
	case args[0] == "outline":
		return outline(ctx, args[1:])
	}
	return fmt.Errorf("unknown command %q: use speed, errors, list-errors, reader, growth, outline or none", args[0])
}

func parseFile(ctx context.Context, path string) (*syntax.Facts, []byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	facts, err := syntax.NewParser(0).Parse(ctx, path, text)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return facts, text, nil
}

// sourceFiles lists the files under dir that have a grammar, by language.
func sourceFiles(dir string, into map[lang.ID][]string) error {
	return filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && syntax.HasGrammar(path) {
			into[lang.IDOf(path)] = append(into[lang.IDOf(path)], path)
		}
		return err
	})
}

func outline(ctx context.Context, paths []string) error {
	for _, path := range paths {
		facts, text, err := parseFile(ctx, path)
		if err != nil {
			return err
		}
		fmt.Printf("%s (%s, %s)\n", path, facts.Language, facts.Method)
		for _, s := range facts.Symbols {
			indent := strings.Repeat("  ", s.Depth)
			fmt.Printf("%s%d-%d %s %s | %s\n", indent, s.StartLine, s.EndLine, s.Kind, s.Qualified(), s.Signature)
		}
		lines := strings.Split(string(text), "\n")
		for _, r := range facts.Errors {
			fmt.Printf("error %d-%d | %s\n", r.Start, r.End, strings.TrimSpace(lines[r.Start-1]))
		}
	}
	return nil
}
