package ssh

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

// A Line is a caller's own command line. It runs with bash, or with sh where
// there is no bash, after the Config's Init, with no input and no terminal.
type Line struct {
	Text string
	Dir  string // absolute; empty is the cwd
}

// An Exit is how a Line ended.
type Exit struct {
	Status int // -1 if the shell was killed
	// Abandoned says that a process which it left running still held its output,
	// and so will be ended by SIGPIPE when it next prints.
	Abandoned bool
}

// An InterruptedError is a shell command whose context ended after it was sent.
type InterruptedError struct {
	Cause error
	// Killed says that the machine confirmed the end of its process group.
	Killed bool
}

func (e *InterruptedError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *InterruptedError) Coded() error {
	return message.CommandInterrupted.Errorf("the command was interrupted: %w", e.Cause)
}
func (e *InterruptedError) Unwrap() error { return e.Cause }

// unattended keeps programs from waiting for a person.
var unattended = []string{"PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=false", "TERM=dumb"}

const (
	// Without --norc, bash would take itself for sshd's child and read .bashrc a second time.
	chooseShell = `command -v bash >/dev/null && exec bash --norc -c -- "$1"; exec /bin/sh -c -- "$1" sh`

	// runInit goes before a command, on its first line so that errors keep their
	// line numbers. Init runs in the cwd, where its relative paths were written for.
	runInit = `cd "$SIGREP_CWD" && eval "$SIGREP_INIT" || { set -- $?; ` +
		`echo "the workspace's init failed with status $1, so the command was not run"; exit $1; }; ` +
		`[ -z "$SIGREP_DIR" ] || cd "$SIGREP_DIR" || exit; unset SIGREP_CWD SIGREP_INIT SIGREP_DIR; `
)

// Shell runs a line, and writes both of its output streams to out. It returns
// when the shell exits, whatever that leaves running. If ctx ends first, the
// error is an *InterruptedError.
func (h *Host) Shell(ctx context.Context, line Line, out io.Writer) (Exit, error) {
	j, err := h.lineJob(ctx, line)
	if err != nil {
		return Exit{}, err
	}
	j.Stdout = out
	s, err := h.open(ctx, j)
	if err != nil {
		return Exit{}, err
	}
	gone, err := s.wait(ctx)
	// A shell that is process 1 of its namespace cannot be killed, and reports our SIGTERM as a status.
	const terminated = 128 + 15
	if s.last == saidExit && (ctx.Err() == nil || s.status != terminated) {
		return Exit{Status: s.status, Abandoned: s.abandoned}, s.writeErr
	}
	if exit, ok := errors.AsType[*host.ExitError](err); ok {
		return Exit{Status: exit.Code}, nil
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = &InterruptedError{Cause: err, Killed: gone}
	}
	return Exit{}, err
}

// ScriptOf returns a script for /bin/sh that runs a line as Shell would, once it
// has been started in the line's directory. It holds the values of variables.
func (h *Host) ScriptOf(ctx context.Context, line Line) (string, error) {
	j, err := h.lineJob(ctx, line)
	if err != nil {
		return "", err
	}
	script := j.invocation() + "\n"
	return script, checkScript(script)
}

func (h *Host) lineJob(ctx context.Context, line Line) (job, error) {
	env, err := h.Environment(ctx)
	if err != nil {
		return job{}, err
	}
	variables := slices.Concat(env.login, unattended, env.configured)
	if h.config.Init != "" {
		info, err := h.Connect(ctx)
		if err != nil {
			return job{}, err
		}
		variables = append(variables, "SIGREP_CWD="+info.Cwd, "SIGREP_INIT="+h.config.Init, "SIGREP_DIR="+line.Dir)
		line.Text = runInit + line.Text
	}
	cmd := host.Command{Name: "/bin/sh", Args: []string{"-c", chooseShell, "sh", line.Text}, Env: variables}
	return job{Command: cmd, dir: line.Dir, shell: true}, nil
}
