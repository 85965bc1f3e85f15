package ssh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sigrep/sigrep/internal/message"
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
	noSFTP  bool              // belongs to whoever has taken from files
	kept    atomic.Int64      // counts the files put in scratch

	// These are fixed once settled is first closed.
	err    error
	info   Info
	route  route
	master *client
	// scratch names a remote directory that the connection's shell removes as it ends.
	scratch string
}

// An order is a line for the connection's own shell.
type order struct {
	script string
	status chan int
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
	replies, err := c.establish()
	if c.route.socket != "" {
		defer os.RemoveAll(filepath.Dir(c.route.socket))
	}
	if err != nil {
		c.err = err
		c.drop()
		close(settled)
		return
	}
	defer c.master.close()
	defer c.drop()
	c.host.forwardPorts()
	close(settled)
	go c.removeOrphans()
	for {
		select {
		case <-c.life.Done():
			return
		case <-c.master.exited:
			return
		case o := <-c.orders:
			timer := time.AfterFunc(answerLimit, c.drop)
			fmt.Fprintf(c.master.stdin, "{ %s; %s; } 2>/dev/null\n", o.script, replies.say("$?"))
			message, err := replies.next(io.Discard)
			timer.Stop()
			if err != nil {
				return
			}
			status, _ := strconv.Atoi(message)
			o.status <- status
		}
	}
}

// establish starts the connection's shell: through the user's own master if one
// is open and works, and otherwise through a new one that is ours.
func (c *connection) establish() (replies *stream, err error) {
	c.route, err = c.host.findRoute(c.life)
	if err != nil {
		return nil, err
	}
	if c.route.borrowed {
		replies, err = c.startShell()
		_, failed := errors.AsType[*TransportError](err)
		if !failed {
			return replies, err
		}
		c.route.borrowed = false
	}
	if canShare && c.host.config.Target != "" {
		dir, err := os.MkdirTemp(socketParent(), "sigrep-")
		if err != nil {
			return nil, fmt.Errorf("making a directory for ssh's socket: %w", err)
		}
		c.route.socket = filepath.Join(dir, "s")
	}
	return c.startShell()
}

func (c *connection) startShell() (replies *stream, err error) {
	c.master, err = c.host.spawn(c.life, c.route.shell(asMaster))
	if err != nil {
		return nil, err
	}
	replies = newStream(c.master.stdout)
	if err := c.greet(replies); err != nil {
		c.master.close()
		return nil, err
	}
	return replies, nil
}

// socketParent returns a directory in which a socket's path, with the 17 bytes
// that ssh adds, stays within macOS's 104 and holds nothing that ssh expands.
func socketParent() string {
	dir := os.TempDir()
	if len(dir) <= 60 && filepath.IsAbs(dir) && !strings.ContainsAny(dir, "%$ \t\"'\\") {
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
		script = discoveryScript(h.config.Cwd, replies) + script
	}
	timer := time.AfterFunc(connectLimit, c.master.kill)
	defer timer.Stop()
	fmt.Fprintf(c.master.stdin, "%s{ %s\n} </dev/null\n", c.route.entry(), script)

	facts := map[string]string{}
	for word := ""; word != "ready"; {
		message, err := replies.next(io.Discard)
		if err != nil {
			return c.explainFailure(!timer.Stop())
		}
		word, message, _ = strings.Cut(message, " ")
		facts[word] = message
	}
	if found == nil {
		if facts["cwd"] == "" {
			cwd := cmp.Or(h.config.Cwd, ".")
			return message.CannotEnterWorkspace.Errorf(
				"cannot enter the workspace's cwd %s on %s: %w", cwd, h.config.Machine(), fs.ErrNotExist)
		}
		found = &Info{Cwd: facts["cwd"], Home: facts["home"]}
		h.mu.Lock()
		h.found = found
		h.mu.Unlock()
	}
	c.info, c.scratch = *found, facts["scratch"]
	c.info.Borrowed = c.route.borrowed
	return nil
}

func (c *connection) explainFailure(timedOut bool) error {
	config := c.host.config
	err := &TransportError{Target: config.Machine(), Detail: c.master.complaint()}
	wantsPrompt := strings.Contains(err.Detail, "Host key verification failed") ||
		strings.Contains(err.Detail, "Permission denied (")
	switch {
	case c.host.life.Err() != nil:
		return ErrClosed
	case timedOut:
		err.Detail = fmt.Sprintf("no answer within %v", connectLimit)
	case wantsPrompt:
		err.Detail += fmt.Sprintf(" (sigrep cannot answer prompts: `ssh %s` must log in without asking anything, "+
			"or the user must be logged in already with ControlMaster)", config.Target)
	case err.Detail == "" && len(config.Exec) > 0:
		err.Detail = "exec ended before /bin/sh answered; it must pass on standard input, as `docker exec -i` does"
	case err.Detail == "":
		err.Detail = "the session ended before /bin/sh answered"
	}
	return err
}

// tell has the connection's shell run a line, and returns its status. A
// connection that does not answer is dropped.
func (c *connection) tell(script string) (status int, answered bool) {
	o := order{script, make(chan int, 1)}
	select {
	case c.orders <- o:
	case <-c.life.Done():
		return 0, false
	}
	select {
	case status := <-o.status:
		return status, true
	case <-c.life.Done():
		return 0, false
	}
}

// answers reports whether the connection still works.
func (c *connection) answers() bool {
	_, answered := c.tell(":")
	return answered
}

// doubt makes the next call wait until the connection has either answered or
// been dropped.
func (c *connection) doubt() {
	settled := make(chan struct{})
	c.host.mu.Lock()
	c.settled = settled
	c.host.mu.Unlock()
	go func() {
		c.answers()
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
	return &TransportError{Target: c.host.config.Machine(), Detail: detail, Lost: true}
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
