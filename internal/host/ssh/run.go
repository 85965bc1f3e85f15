package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sigrep/sigrep/internal/host"
)

// Run runs a program as [host.Source] does, with the cwd as the root.
// When ctx ends, the program's process group is killed. A failure of the link
// is a *TransportError, and the program is never run a second time.
func (h *Host) Run(ctx context.Context, cmd host.Command) error {
	j, err := h.userJob(ctx, cmd)
	if err != nil {
		return err
	}
	return h.run(ctx, j)
}

// A Script is one of sigrep's own shell scripts. It runs in the cwd without the
// user's environment, so that no PATH or variable of theirs can break it.
type Script struct {
	Text   string
	Args   []string
	Stdin  io.Reader
	Stdout io.Writer
}

// RunScript runs a script with /bin/sh, and fails as Run does.
func (h *Host) RunScript(ctx context.Context, s Script) error {
	return h.run(ctx, s.job())
}

func (s Script) job() job {
	args := append([]string{"-c", s.Text, "sh"}, s.Args...)
	return job{Command: host.Command{Name: "/bin/sh", Args: args, Stdin: s.Stdin, Stdout: s.Stdout}}
}

// userJob gives a command the user's environment, under its own changes.
func (h *Host) userJob(ctx context.Context, cmd host.Command) (job, error) {
	env, err := h.Environment(ctx)
	if err != nil {
		return job{}, err
	}
	cmd.Env = slices.Concat(env.login, env.configured, cmd.Env)
	return job{Command: cmd, dir: "./" + cmd.Dir, path: env.Path}, nil
}

func (h *Host) run(ctx context.Context, j job) error {
	j.fed = j.Stdin != nil
	s, err := h.open(ctx, j)
	if err != nil {
		return err
	}
	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	if j.fed {
		go s.feed(j.Stdin, abort)
	}
	_, err = s.wait(running)
	if ctx.Err() == nil && errors.Is(err, context.Canceled) && running.Err() != nil {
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

// A Process is a running program. Reading gives its standard output, and
// writing goes to its standard input.
type Process struct {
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
	j, err := h.userJob(ctx, cmd)
	if err != nil {
		return nil, err
	}
	j.fed = true
	s, err := h.open(ctx, j)
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(h.life)
	// Output that nobody reads must not hold up the end.
	context.AfterFunc(life, func() { w.Close() })
	p := &Process{stdin: s.client.stdin, stdout: r, cancel: cancel, done: make(chan struct{})}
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
