// Package host reads files and runs programs where a tree lives.
//
// A Source is one such place: [Local] is this machine, and the packages below
// this one reach others. A program is given its arguments as they are, so no
// text of a caller's is ever read as shell code.
package host

import (
	"context"
	"io"

	"github.com/sigrep/sigrep/internal/message"
)

// A Source is all that git, ripgrep and the parsers need from a machine.
// Paths are slash-separated and relative to the workspace root.
type Source interface {
	// ReadFile returns the bytes of a regular file that passes the guard and
	// the size limit. A missing file is an error that wraps fs.ErrNotExist.
	ReadFile(ctx context.Context, path string) ([]byte, error)

	// Run runs a program to its end, never through a shell, and ends it when
	// ctx does. A failure is ErrNotInstalled, an *ExitError or ctx's error.
	Run(ctx context.Context, cmd Command) error
}

// A Command is one run of a program.
type Command struct {
	Name   string
	Args   []string
	Dir    string    // relative to the root; empty is the root
	Env    []string  // NAME=value sets a variable; a bare NAME removes it
	Stdin  io.Reader // nil is empty
	Stdout io.Writer // nil discards
}

// ErrNotInstalled reports that a Command's program is not on the PATH.
var ErrNotInstalled = message.NotInstalled.Errorf("not installed")

// An ExitError is a program that ran and failed.
type ExitError struct {
	Name   string
	Code   int    // -1 when a signal ended it
	Stderr string // the first few kilobytes, trimmed
}

func (e *ExitError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *ExitError) Coded() error {
	err := message.ProgramExited.Errorf("%s exited with status %d", e.Name, e.Code)
	if e.Code < 0 {
		err = message.ProgramKilled.Errorf("%s was ended by a signal", e.Name)
	}
	if e.Stderr != "" {
		return message.Labelled.Errorf("%w: %s", err, e.Stderr)
	}
	return err
}
