package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// stableFiles is enough for the server to use its cache.
	stableFiles = 1000
	packages    = 20
	// perFile is how many functions a stable file has.
	perFile = 20
)

// A tree has files that never change, one that each session rewrites, and others
// that come and go.
type tree struct {
	root    string
	changes atomic.Int64
}

func stablePath(i int) string    { return fmt.Sprintf("pkg%02d/file%04d.go", i%packages, i) }
func ownPath(session int) string { return fmt.Sprintf("own/session%d.txt", session) }

// handlerLine is where a stable file declares its function n.
func handlerLine(n int) int { return 3 + 4*n }

func newTree(sessions int) (t *tree, err error) {
	t = &tree{}
	if t.root, err = os.MkdirTemp("", "sigrep-load"); err != nil {
		return nil, err
	}
	for i := 0; i < stableFiles && err == nil; i++ {
		var text strings.Builder
		fmt.Fprintf(&text, "package pkg%02d\n", i%packages)
		for n := range perFile {
			fmt.Fprintf(&text, "\nfunc Handle%04dx%02d() int {\n\treturn compute(%d, %d)\n}\n", i, n, i, n)
		}
		err = t.write(stablePath(i), text.String())
	}
	for i := 0; i < sessions && err == nil; i++ {
		err = t.write(ownPath(i), "nothing yet\n")
	}
	return t, err
}

func (t *tree) write(path, text string) error {
	t.changes.Add(1)
	full := filepath.Join(t.root, path)
	if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
		return err
	}
	return os.WriteFile(full, []byte(text), 0o644)
}

// churn makes and removes files and directories until ctx ends.
func (t *tree) churn(ctx context.Context) error {
	for i := 0; ctx.Err() == nil; i++ {
		err := t.write(fmt.Sprintf("churn/%d/%d.txt", i%3, i%10), fmt.Sprintf("passing through %d\n", i))
		if err == nil && i%30 == 29 {
			err = os.RemoveAll(filepath.Join(t.root, "churn"))
		}
		if err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return os.RemoveAll(filepath.Join(t.root, "churn"))
}
