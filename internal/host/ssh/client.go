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

// A role is what one ssh process is for.
type role int

const (
	asMaster role = iota
	asShell
	asSFTP
)

// arguments returns ssh's command line. Authentication and host keys are left
// as the user set them; only what would break a pipe to a program is overridden.
func (c *connection) arguments(r role) []string {
	args := []string{"-T", "-x"}
	if file := c.host.config.ConfigFile; file != "" {
		args = append(args, "-F", file)
	}
	options := []string{
		"BatchMode=yes", "ClearAllForwardings=yes", "PermitLocalCommand=no", "RemoteCommand=none",
		"ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=3", "ControlPersist=no",
	}
	switch {
	case c.socket == "":
		options = append(options, "ControlPath=none")
	case r == asMaster:
		options = append(options, "ControlPath="+c.socket, "ControlMaster=yes")
	default:
		options = append(options, "ControlPath="+c.socket, "ControlMaster=no")
	}
	for _, option := range options {
		args = append(args, "-o", option)
	}
	if r == asSFTP {
		return append(args, "-s", "--", c.host.config.Target, "sftp")
	}
	return append(args, "--", c.host.config.Target, "exec /bin/sh")
}

// A client is one ssh process. Its pipes are ours to close: ssh passes them on
// to the master, where they may outlive it.
type client struct {
	stdin, stdout *os.File
	stderr        errorLog
	stderrEnded   chan struct{}
	exited        chan struct{}
	kill          context.CancelFunc
}

// spawn starts ssh, and kills it when ctx ends.
func (c *connection) spawn(ctx context.Context, r role) (*client, error) {
	inR, inW, errIn := os.Pipe()
	outR, outW, errOut := os.Pipe()
	errR, errW, errErr := os.Pipe()
	defer closeAll(inR, outW, errW)

	p := &client{stdin: inW, stdout: outR, stderrEnded: make(chan struct{}), exited: make(chan struct{})}
	ctx, p.kill = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { closeAll(inW, outR, errR) })
	cmd := exec.CommandContext(ctx, "ssh", c.arguments(r)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, outW, errW
	// BatchMode does not reach the ssh that talks to a jump host.
	cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
	detach(cmd)
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		p.kill()
		if c.host.life.Err() != nil {
			return nil, ErrClosed
		}
		return nil, &TransportError{Target: c.host.config.Target, Detail: fmt.Sprintf("starting OpenSSH's client: %v", err)}
	}
	go func() {
		defer close(p.stderrEnded)
		_, _ = errR.WriteTo(&p.stderr) // it ends when the pipe is closed
	}()
	wait := func() {
		_ = cmd.Wait() // ssh's status cannot tell its failures from a program's
		close(p.exited)
	}
	if !c.host.work(wait) {
		wait()
	}
	return p, nil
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
	if _, after, ok := bytes.Cut(l.text, []byte(stderrMark)); ok && !l.marked {
		l.text, l.marked = after, true
	}
	if excess := len(l.text) - maxStderr; excess > 0 && l.marked {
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
