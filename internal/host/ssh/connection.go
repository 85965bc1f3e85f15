package ssh

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// connectLimit covers the handshake, any jumps and the login shell's start-up.
	connectLimit = 25 * time.Second
	// answerLimit is how long a live connection may take over one round trip.
	answerLimit = 5 * time.Second
)

// A connection is the ssh process that others share, and its remote shell.
type connection struct {
	host *Host
	life context.Context
	drop context.CancelFunc
	// settled is closed while the connection is neither being made nor in
	// doubt. It is guarded by the Host's mutex.
	settled chan struct{}
	orders  chan order
	files   chan *fileSession // holds the SFTP session, or nil, when no one is opening it
	kept    atomic.Int64      // counts the files put in scratch

	// These are fixed once settled is first closed.
	err    error
	info   Info
	socket string
	master *client
	// scratch names a remote directory that the connection's shell removes as it ends.
	scratch string
}

// An order is a line for the connection's own shell.
type order struct {
	script string
	done   chan struct{}
}

func newConnection(h *Host) *connection {
	c := &connection{host: h, settled: make(chan struct{}), orders: make(chan order), files: make(chan *fileSession, 1)}
	c.life, c.drop = context.WithCancel(h.life)
	c.files <- nil
	return c
}

// serve makes the connection, and looks after it until it ends.
func (c *connection) serve() {
	settled := c.settled
	fail := func(err error) {
		c.err = err
		c.drop()
		close(settled)
	}
	if canShare {
		dir, err := os.MkdirTemp(socketParent(), "sigrep-")
		if err != nil {
			fail(fmt.Errorf("making a directory for ssh's socket: %w", err))
			return
		}
		defer os.RemoveAll(dir)
		c.socket = filepath.Join(dir, "s")
	}
	var err error
	if c.master, err = c.spawn(c.life, asMaster); err != nil {
		fail(err)
		return
	}
	defer c.master.close()
	replies := newStream(c.master.stdout)
	if err := c.greet(replies); err != nil {
		fail(err)
		return
	}
	close(settled)
	defer c.drop()
	for {
		select {
		case <-c.life.Done():
			return
		case <-c.master.exited:
			return
		case o := <-c.orders:
			timer := time.AfterFunc(answerLimit, c.drop)
			fmt.Fprintf(c.master.stdin, "{ %s; %s; } 2>/dev/null\n", o.script, replies.say("done"))
			_, err := replies.next(io.Discard)
			if timer.Stop(); err != nil {
				return
			}
			close(o.done)
		}
	}
}

// socketParent returns a directory in which a socket's path, with the 17 bytes
// that ssh adds, stays within macOS's 104 and holds nothing that ssh expands.
func socketParent() string {
	if dir := os.TempDir(); len(dir) <= 60 && filepath.IsAbs(dir) && !strings.ContainsAny(dir, "%$ \t\"'\\") {
		return dir
	}
	return "/tmp"
}

// greet waits for the remote shell, and on a Host's first connection asks it
// about its surroundings.
func (c *connection) greet(replies *stream) error {
	h := c.host
	h.mu.Lock()
	found := h.found
	h.mu.Unlock()
	script := scratchScript(replies) + replies.say("ready")
	if found == nil {
		script = discoveryScript(h.config, replies) + script
	}
	timer := time.AfterFunc(connectLimit, c.master.kill)
	defer timer.Stop()
	fmt.Fprintf(c.master.stdin, "{ %s\n} </dev/null\n", script)

	facts := map[string]string{}
	for word := ""; word != "ready"; {
		message, err := replies.next(io.Discard)
		if err != nil {
			return c.explainFailure(!timer.Stop(), facts["home"] != "")
		}
		word, message, _ = strings.Cut(message, " ")
		facts[word] = message
	}
	if found == nil {
		if facts["cwd"] == "" {
			return fmt.Errorf("cannot enter the workspace's cwd %s on %s: %w", cmp.Or(h.config.Cwd, "."), h.config.Target, fs.ErrNotExist)
		}
		found = &Info{Cwd: facts["cwd"], Home: facts["home"], Path: cmp.Or(h.config.Path, facts["loginPath"], facts["path"])}
		h.mu.Lock()
		h.found = found
		h.mu.Unlock()
	}
	c.info, c.scratch = *found, facts["scratch"]
	c.info.Connection = rand.Text()
	return nil
}

func (c *connection) explainFailure(timedOut, loggedIn bool) error {
	err := &TransportError{Target: c.host.config.Target, Detail: c.master.complaint()}
	switch {
	case c.host.life.Err() != nil:
		return ErrClosed
	case timedOut && loggedIn:
		err.Detail = fmt.Sprintf(`the login shell did not start within %v; set "path" for the workspace to do without it`, connectLimit)
	case timedOut:
		err.Detail = fmt.Sprintf("no answer within %v", connectLimit)
	case strings.Contains(err.Detail, "Host key verification failed"), strings.Contains(err.Detail, "Permission denied"):
		err.Detail += fmt.Sprintf(" (sigrep cannot answer prompts: `ssh %s` must log in without asking anything)", err.Target)
	case err.Detail == "":
		err.Detail = "the session ended before /bin/sh answered"
	}
	return err
}

// tell has the connection's shell run a line, and reports whether it did. A
// connection that does not answer is dropped.
func (c *connection) tell(script string) bool {
	o := order{script, make(chan struct{})}
	select {
	case c.orders <- o:
	case <-c.life.Done():
		return false
	}
	select {
	case <-o.done:
		return true
	case <-c.life.Done():
		return false
	}
}

// doubt makes the next call wait until the connection has either answered or
// been dropped.
func (c *connection) doubt() {
	settled := make(chan struct{})
	c.host.mu.Lock()
	c.settled = settled
	c.host.mu.Unlock()
	go func() {
		c.tell(":")
		close(settled)
	}()
}

// lost describes the untimely end of one of the connection's sessions.
func (c *connection) lost(session *client) error {
	if c.host.life.Err() != nil {
		return ErrClosed
	}
	c.doubt()
	detail := session.complaint()
	if c.life.Err() != nil {
		detail = cmp.Or(c.master.complaint(), detail)
	}
	return &TransportError{Target: c.host.config.Target, Detail: detail, Lost: true}
}

// admit waits for a turn to open a session, and returns the function that ends it.
func (c *connection) admit(ctx context.Context) (func(), error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case c.host.opening <- struct{}{}:
		return func() { <-c.host.opening }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
