package ssh

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxStderr = 4 << 10
	// drainLimit bounds the wait for the last output of something that has ended.
	drainLimit = 200 * time.Millisecond
)

// A client is one ssh process, or one run of the command prefix here. Its pipes
// are ours to close: ssh passes them on to the master, where they may outlive it.
type client struct {
	stdin, stdout *os.File
	stderr        errorLog
	stderrEnded   chan struct{}
	exited        chan struct{}
	kill          context.CancelFunc
}

// spawn starts a client, and ends it when ctx does.
func (h *Host) spawn(ctx context.Context, words []string) (*client, error) {
	inR, inW, errIn := os.Pipe()
	outR, outW, errOut := os.Pipe()
	errR, errW, errErr := os.Pipe()
	defer closeAll(inR, outW, errW)

	p := &client{stdin: inW, stdout: outR, stderrEnded: make(chan struct{}), exited: make(chan struct{})}
	ctx, p.kill = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { closeAll(inW, outR, errR) })
	cmd := h.command(ctx, words)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, outW, errW
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		p.kill()
		if h.life.Err() != nil {
			return nil, ErrClosed
		}
		return nil, &TransportError{Target: h.config.Machine(), Detail: fmt.Sprintf("starting %s: %v", words[0], err)}
	}
	go func() {
		defer close(p.stderrEnded)
		_, _ = errR.WriteTo(&p.stderr) // it ends when the pipe is closed
	}()
	wait := func() {
		_ = cmd.Wait() // ssh's status cannot tell its failures from a program's
		close(p.exited)
	}
	if !h.work(wait) {
		wait()
	}
	return p, nil
}

// command prepares a client that has no terminal to prompt on.
func (h *Host) command(ctx context.Context, words []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	// BatchMode does not reach the ssh that talks to a jump host.
	cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
	cmd.WaitDelay = time.Second
	detach(cmd)
	if h.config.Target == "" {
		// The process may be the shell itself. The end of its input tells it to
		// tidy up, and what it left running on purpose must not die with it.
		cmd.Cancel = func() error { return nil }
	}
	return cmd
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}

func (p *client) close() {
	p.kill()
	<-p.exited
}

// lastWords returns standard error once it has ended, or is taken to have.
func (p *client) lastWords(limit time.Duration) string {
	select {
	case <-p.stderrEnded:
	case <-time.After(limit):
	}
	return p.stderr.String()
}

// complaint returns the last few lines of standard error, as one.
func (p *client) complaint() string {
	lines := strings.FieldsFunc(p.lastWords(drainLimit), func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	return strings.Join(lines[max(len(lines)-3, 0):], "; ")
}

// stderrMark parts what ssh and start-up files print from what a program does.
const stderrMark = "\x1esigrep\x1e"

// An errorLog keeps the end of what precedes stderrMark, until the start of
// what follows it takes its place.
type errorLog struct {
	mu     sync.Mutex
	text   []byte
	marked bool
}

func (l *errorLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, p...)
	_, after, found := bytes.Cut(l.text, []byte(stderrMark))
	if found && !l.marked {
		l.text, l.marked = after, true
	}
	excess := len(l.text) - maxStderr
	if excess > 0 && l.marked {
		l.text = l.text[:maxStderr]
	} else if excess > 0 {
		l.text = l.text[excess:]
	}
	return len(p), nil
}

func (l *errorLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.TrimSpace(string(l.text))
}
