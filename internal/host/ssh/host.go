// Package ssh runs programs on another machine, through the system's ssh, so
// that the user's keys, aliases and jump hosts just work. The machine may also
// be a container, which a command prefix enters from here or from a host.
//
// A connection is one client process and the idle remote shell that it runs,
// which ends when this process does. Every command, and SFTP, is a further
// session on it. The account's login shell may be anything, so it is only ever
// told to start /bin/sh, which gets its script on standard input. No text of
// the user's is ever part of a script except as a quoted word.
//
// A command is never run twice: when the link breaks under one, the error says
// that its outcome is unknown.
package ssh

import (
	"context"
	"errors"
	"sync"

	"github.com/sigrep/sigrep/internal/message"
)

// A Config says how to reach a directory on another machine.
type Config struct {
	Target     string   // as ssh takes it; may be empty if Exec is not
	ConfigFile string   // for ssh -F; may be empty
	Exec       []string // a command prefix that runs on Target, or else here
	Cwd        string   // may begin with ~; empty is where a login starts

	Path  string            // may use ~ and variables; empty is the login shell's PATH
	Env   map[string]string // taken as it is
	Init  string            // a shell line that runs before each [Line]
	Ports []Port
}

// Machine names the machine in messages. It leaves out the arguments of Exec, which may hold secrets.
func (c Config) Machine() string {
	switch {
	case len(c.Exec) == 0:
		return c.Target
	case c.Target == "":
		return "the container (" + c.Exec[0] + ")"
	}
	return "the container (" + c.Exec[0] + ") on " + c.Target
}

// Info is what connecting found out.
type Info struct {
	Cwd  string // absolute, without symbolic links
	Home string
	// Borrowed says that the connection goes through a master that the user opened.
	Borrowed bool
}

// A TransportError is a failure to reach the machine or to stay in touch with
// it, as opposed to anything that a program or the file system there reported.
type TransportError struct {
	Target string
	Detail string // what ssh said
	// Lost says that the link broke with work under way, whose outcome is then
	// unknown. Otherwise nothing was sent.
	Lost bool
}

func (e *TransportError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *TransportError) Coded() error {
	err := message.RemoteCannotConnect.Errorf("cannot connect to %s", e.Target)
	if e.Lost {
		err = message.RemoteLinkLost.Errorf("lost the connection to %s", e.Target)
	}
	if e.Detail != "" {
		return message.Labelled.Errorf("%w: %s", err, e.Detail)
	}
	return err
}

// IsLost reports whether err is a link that broke with work under way.
func IsLost(err error) bool {
	transport, ok := errors.AsType[*TransportError](err)
	return ok && transport.Lost
}

// ErrClosed reports the use of a Host after Close.
var ErrClosed = message.WorkspaceClosed.Errorf("the workspace is closed")

// maxOpening keeps a burst of sessions under sshd's default MaxStartups. Past
// its MaxSessions, ssh makes a separate connection for each.
const maxOpening = 6

// A Host is one directory on one machine. It connects on first use, and again
// after a drop. It is safe for concurrent use.
type Host struct {
	config Config
	// life ends with Close, and takes every ssh process with it.
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup
	opening chan struct{}

	mu      sync.Mutex
	conn    *connection
	found   *Info    // from the first connection
	probe   *probe   // nil until a command needs the environment
	orphans []string // temporary files that wait for a connection to remove them

	ports forwarder
}

// New returns a Host without connecting to it.
func New(config Config) *Host {
	h := &Host{config: config, opening: make(chan struct{}, maxOpening)}
	h.life, h.end = context.WithCancel(context.Background())
	return h
}

// Config returns what h was made from.
func (h *Host) Config() Config { return h.config }

// Connect makes sure of a connection. While there is one, it costs nothing.
func (h *Host) Connect(ctx context.Context) (Info, error) {
	c, err := h.connect(ctx)
	if err != nil {
		return Info{}, err
	}
	return c.info, nil
}

// Close ends the connection and whatever runs on it, and waits for that.
func (h *Host) Close() error {
	h.mu.Lock()
	h.end()
	h.mu.Unlock()
	h.workers.Wait()
	return nil
}

// work runs f in a goroutine that Close waits for, unless the Host is closed.
func (h *Host) work(f func()) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.life.Err() != nil {
		return false
	}
	h.workers.Go(f)
	return true
}

// connect returns the live connection. Callers that arrive together share one
// attempt, which goes on even if they give up.
func (h *Host) connect(ctx context.Context) (*connection, error) {
	for {
		h.mu.Lock()
		if h.life.Err() != nil {
			h.mu.Unlock()
			return nil, ErrClosed
		}
		if h.conn == nil || h.conn.life.Err() != nil {
			h.conn = newConnection(h)
			h.workers.Go(h.conn.serve)
		}
		c := h.conn
		settled := c.settled
		h.mu.Unlock()

		select {
		case <-ctx.Done():
			return nil, message.Connecting.Errorf("connecting to %s: %w", h.config.Machine(), ctx.Err())
		case <-settled:
		}
		if c.err != nil {
			return nil, c.err
		}
		if c.life.Err() == nil {
			return c, nil
		}
	}
}
