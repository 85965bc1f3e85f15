// Package ssh runs programs and handles files on another machine, through the
// system's ssh, so that the user's keys, aliases and jump hosts just work.
//
// One ssh process owns the connection, and runs an idle remote shell that ends
// when this process does. Every command, and SFTP, is a further session on it.
// The account's login shell may be anything, so it is only ever told to start
// /bin/sh, which gets its script on standard input.
package ssh

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// A Config says how to reach a directory on another machine.
type Config struct {
	Target     string // as ssh takes it
	ConfigFile string // for ssh -F; may be empty
	Cwd        string // may begin with ~; empty is where a login starts
	Path       string // empty is the login shell's PATH
}

// Info is what connecting found out.
type Info struct {
	Cwd  string // absolute, without symbolic links
	Home string
	Path string
	// Connection is different for every connection that is ever made.
	Connection string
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

func (e *TransportError) Error() string {
	msg := "cannot connect to " + e.Target
	if e.Lost {
		msg = "lost the connection to " + e.Target
	}
	if e.Detail != "" {
		msg += ": " + e.Detail
	}
	return msg
}

// ErrClosed reports the use of a Host after Close.
var ErrClosed = errors.New("the workspace is closed")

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
	orphans []string // temporary files that a lost connection left behind
}

// New returns a Host without connecting to it.
func New(config Config) *Host {
	h := &Host{config: config, opening: make(chan struct{}, maxOpening)}
	h.life, h.end = context.WithCancel(context.Background())
	return h
}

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
			return nil, fmt.Errorf("connecting to %s: %w", h.config.Target, ctx.Err())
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
