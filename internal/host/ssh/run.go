package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/sigrep/sigrep/internal/host"
)

// Run runs a program as [host.Source] does, with the cwd as the root.
// When ctx ends, the program's process group is killed. A failure of the link
// is a *TransportError, and the program is never run a second time.
func (h *Host) Run(ctx context.Context, cmd host.Command) error {
	s, err := h.open(ctx, job{Command: cmd, fed: cmd.Stdin != nil})
	if err != nil {
		return err
	}
	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	if cmd.Stdin != nil {
		go s.feed(cmd.Stdin, abort)
	}
	if _, err = s.wait(running); ctx.Err() == nil && errors.Is(err, context.Canceled) && running.Err() != nil {
		return context.Cause(running)
	}
	return err
}

// feed copies input to the program. Input that fails must not look like input
// that ended, so it aborts the job.
func (s *session) feed(input io.Reader, abort context.CancelCauseFunc) {
	// Until it has started the program, the shell would take this for its script.
	select {
	case <-s.started:
	case <-s.ended:
		return
	}
	buf := make([]byte, 64<<10)
	for {
		n, err := input.Read(buf)
		if _, err := s.client.stdin.Write(buf[:n]); err != nil {
			return
		}
		if err == io.EOF {
			s.client.stdin.Close()
			return
		} else if err != nil {
			abort(fmt.Errorf("reading the input of %s: %w", s.job.Name, err))
			return
		}
	}
}

// An InterruptedError is a shell command whose context ended after it was sent.
type InterruptedError struct {
	Cause error
	// Killed says that the machine confirmed the end of its process group.
	Killed bool
}

func (e *InterruptedError) Error() string { return "the command was interrupted: " + e.Cause.Error() }
func (e *InterruptedError) Unwrap() error { return e.Cause }

// Shell runs a command line in the cwd with bash, or with sh where there is no
// bash, and writes both of its output streams to out. It has no input and no
// terminal. Shell returns its exit status when the shell exits, whatever that
// leaves running. If ctx ends first, the error is an *InterruptedError.
func (h *Host) Shell(ctx context.Context, command string, env []string, out io.Writer) (status int, err error) {
	// bash would take itself for sshd's child, and read .bashrc a second time.
	const chooseShell = `command -v bash >/dev/null && exec bash --norc -c -- "$1"; exec /bin/sh -c -- "$1" sh`
	cmd := host.Command{Name: "/bin/sh", Args: []string{"-c", chooseShell, "sh", command}, Env: env, Stdout: out}
	s, err := h.open(ctx, job{Command: cmd, shell: true})
	if err != nil {
		return 0, err
	}
	gone, err := s.wait(ctx)
	if s.last == saidExit {
		return s.status, s.writeErr
	}
	if exit, ok := errors.AsType[*host.ExitError](err); ok {
		return exit.Code, nil
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = &InterruptedError{Cause: err, Killed: gone}
	}
	return 0, err
}

// A Process is a running program. Reading gives its standard output, and
// writing goes to its standard input.
type Process struct {
	// Connection is the Info.Connection that it was started on.
	Connection string

	stdin  io.Writer
	stdout *io.PipeReader
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// Start starts a program that outlives ctx, and ignores cmd's Stdin and Stdout.
// It fails as Run does.
func (h *Host) Start(ctx context.Context, cmd host.Command) (*Process, error) {
	r, w := io.Pipe()
	cmd.Stdout = w
	s, err := h.open(ctx, job{Command: cmd, fed: true})
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(h.life)
	// Output that nobody reads must not hold up the end.
	context.AfterFunc(life, func() { w.Close() })
	p := &Process{Connection: s.conn.info.Connection, stdin: s.client.stdin, stdout: r, cancel: cancel, done: make(chan struct{})}
	go func() {
		_, p.err = s.wait(life)
		close(p.done)
		cancel()
	}()
	select {
	case <-s.started:
	case <-p.done:
		if s.group == 0 {
			return nil, p.err
		}
	case <-ctx.Done():
		cancel()
		return nil, ctx.Err()
	}
	return p, nil
}

// Read returns io.EOF however the program ended; Wait tells how.
func (p *Process) Read(b []byte) (int, error) { return p.stdout.Read(b) }

func (p *Process) Write(b []byte) (int, error) { return p.stdin.Write(b) }

// Done is closed when the program has ended or is out of reach.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for Done, and returns what Run would have.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Close kills the program's process group, if it still runs.
func (p *Process) Close() error {
	p.cancel()
	<-p.done
	return nil
}
