package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// mostSilences is how many periods in a row a worker may give no sign of life.
// They are counted one by one, so that a suspended machine loses only one.
const mostSilences = 5

var errNotReceived = fmt.Errorf("%w before it had the text", ErrCrashed)

// A process is one worker, as its parent sees it. One goroutine uses it at a time.
type process struct {
	cmd *exec.Cmd
	in  *bufio.Writer
	out *bufio.Reader
	// These are for an idle one.
	expiry    *time.Timer
	idleSince time.Time
	// end kills the process, and returns when its memory is free.
	end func()

	silence  time.Duration
	silences atomic.Int32
}

// startProcess starts a worker, and waits until it is ready.
func startProcess(program *Program, silence time.Duration) (*process, error) {
	cmd, err := program.command()
	if err != nil {
		return nil, err
	}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	w := &process{cmd: cmd, silence: silence}
	w.in, w.out = bufio.NewWriterSize(in, pipeSize), bufio.NewReaderSize(out, pipeSize)
	w.end = sync.OnceFunc(func() {
		w.kill()
		_ = cmd.Wait() // It was killed, or has crashed.
	})

	unwatch := w.watch(context.Background())
	first, err := w.readReport()
	if !unwatch() || err != nil || first.status != alive {
		w.end()
		return nil, errors.New("the worker did not start")
	}
	return w, nil
}

func (w *process) kill() { _ = w.cmd.Process.Kill() }

// watch kills the worker when ctx ends or it falls silent, until the result is
// called. That reports whether the worker was spared.
func (w *process) watch(ctx context.Context) (unwatch func() bool) {
	w.silences.Store(0)
	done, spared := make(chan struct{}), make(chan bool, 1)
	go func() { spared <- w.outlasts(ctx, done) }()
	return func() bool {
		close(done)
		return <-spared
	}
}

func (w *process) outlasts(ctx context.Context, done <-chan struct{}) bool {
	ticker := time.NewTicker(w.silence)
	defer ticker.Stop()
	for ctx.Err() == nil && w.silences.Load() < mostSilences {
		select {
		case <-done:
			return true
		case <-ticker.C:
			w.silences.Add(1)
		case <-ctx.Done():
		}
	}
	w.kill()
	return false
}

// Read reads what the worker writes, all of which is a sign of life.
func (w *process) Read(buffer []byte) (int, error) {
	n, err := w.out.Read(buffer)
	w.silences.Store(0)
	return n, err
}

func (w *process) readReport() (r report, err error) {
	_, err = io.ReadFull(w, bytesOf(&r))
	return r, err
}

// parse runs a job, and reports whether the worker can take another.
func (w *process) parse(ctx context.Context, j job) (nodes []cst.Node, reusable bool, err error) {
	unwatch := w.watch(ctx)
	nodes, peak, err := w.exchange(j)
	spared := unwatch()
	if !spared && errors.Is(err, ErrCrashed) {
		return nil, false, fmt.Errorf("%w (it stopped answering)", ErrCrashed)
	}
	return nodes, spared && err == nil && peak <= mostKept, err
}

func (w *process) exchange(j job) (nodes []cst.Node, peak int64, err error) {
	// A bufio.Writer keeps its first error for Flush.
	_, _ = w.in.Write(bytesOf(&request{j.limits, j.cpu, int64(len(j.name)), int64(len(j.text))}))
	_, _ = w.in.WriteString(j.name)
	_, _ = w.in.Write(j.text)
	if err := w.in.Flush(); err != nil {
		return nil, 0, errNotReceived
	}

	r := report{status: alive}
	for err == nil && r.status == alive {
		r, err = w.readReport()
	}
	switch {
	case err != nil:
		return nil, 0, w.crash()
	case r.status == outOfMemory:
		return nil, 0, cst.ErrTooMuchMemory
	case r.status == outOfWork:
		return nil, 0, cst.ErrTooMuchWork
	case r.status != parsed || r.nodes < 1 || r.nodes > j.limits.Memory/int64(nodeSize):
		return nil, 0, fmt.Errorf("%w (its answer made no sense)", ErrCrashed)
	}
	nodes = make([]cst.Node, r.nodes)
	if _, err := io.ReadFull(w, bytesOfNodes(nodes)); err != nil {
		return nil, 0, w.crash()
	}
	return nodes, r.peak, nil
}

// crash returns the error of a worker whose output has ended.
func (w *process) crash() error {
	w.end()
	return fmt.Errorf("%w (%v)", ErrCrashed, w.cmd.ProcessState)
}
