package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/message"
)

const (
	maxStderr = 4 << 10
	// pipeGrace bounds the wait for a grandchild that inherited a pipe.
	pipeGrace = time.Second
)

// Exec runs cmd on this machine, with root as the base of cmd.Dir.
func Exec(ctx context.Context, root string, cmd Command) error {
	stderr := &headWriter{room: maxStderr}
	c := exec.CommandContext(ctx, cmd.Name, cmd.Args...)
	c.Dir = filepath.Join(root, filepath.FromSlash(cmd.Dir))
	c.Env = environ(cmd.Env)
	c.Stdin, c.Stdout, c.Stderr = cmd.Stdin, cmd.Stdout, stderr
	c.WaitDelay = pipeGrace

	err := c.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return message.ProgramIs.Errorf("%s is %w", cmd.Name, ErrNotInstalled)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &ExitError{Name: cmd.Name, Code: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.head.String())}
	}
	return fmt.Errorf("running %s: %w", cmd.Name, err)
}

// environ applies a Command's changes to this process's environment.
func environ(changes []string) []string {
	env := os.Environ()
	for _, change := range changes {
		name, _, set := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, name+"=") })
		if set {
			env = append(env, change)
		}
	}
	return env
}

// A headWriter keeps the start of a stream and drops the rest.
type headWriter struct {
	head bytes.Buffer
	room int
}

func (w *headWriter) Write(p []byte) (int, error) {
	n := min(len(p), w.room)
	w.head.Write(p[:n])
	w.room -= n
	return len(p), nil
}
