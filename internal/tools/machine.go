package tools

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/shell"
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/walk"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// recheckAfter is how long a machine is believed to have no sigrep.
const recheckAfter = 5 * time.Minute

var errStaleCursor = errors.New("this cursor's result was held by sigrep on that machine, and ended with the connection; search again without it")

// A machine is an SSH workspace.
type machine struct {
	workspaces.Workspace
	host    *ssh.Host
	finding chan struct{} // held while a route is found, by a wait that can be given up
	route   atomic.Pointer[route]
}

// A route is the way to search a machine: through sigrep there, or else from here.
type route struct {
	client *forward.Client

	bare  *shell.Host
	note  string // why a sigrep that is there goes unused
	found time.Time
}

func (r *route) usable() bool {
	return r != nil && (r.client != nil && r.client.Alive() || r.bare != nil && time.Since(r.found) < recheckAfter)
}

func newMachine(w workspaces.Workspace, host *ssh.Host) *machine {
	return &machine{Workspace: w, host: host, finding: make(chan struct{}, 1)}
}

func (m *machine) answer(c *call, req request) (*reply.Result, error) {
	if strings.HasPrefix(req.cursor, c.cursorPrefix) {
		return c.runFromAfar(req) // a stored result knows its site
	}
	if req.cursor != "" {
		r := m.route.Load()
		if !r.usable() || r.client == nil || !strings.HasPrefix(req.cursor, r.client.CursorPrefix) {
			return nil, errStaleCursor
		}
		result, err := m.forward(c, r, req)
		if errors.Is(err, forward.ErrLost) {
			err = errStaleCursor
		}
		return result, err
	}
	// A link can be found dead only by using it, and a search is safe to repeat.
	result, err := m.search(c, req)
	if link, ok := errors.AsType[*ssh.TransportError](err); ok && link.Lost || errors.Is(err, forward.ErrLost) {
		return m.search(c, req)
	}
	return result, err
}

func (m *machine) search(c *call, req request) (result *reply.Result, err error) {
	r, err := m.findRoute(c.deadline, c.settings)
	switch {
	case err != nil:
		if c.ctx.Err() == nil && c.deadline.Err() != nil {
			err = m.silent(c)
		}
	case r.client != nil:
		return m.forward(c, r, req)
	default:
		c.site = remoteSite(r.bare.Tree())
		c.site.note = r.note
		result, err = c.runFromAfar(req)
	}
	if beyond, ok := errors.AsType[*shell.BeyondError](err); ok {
		m.route.CompareAndSwap(r, nil) // so that the next call notices the remedy
		remedy := m.installAdvice()
		if beyond.RipgrepHelps {
			remedy += ", or to install ripgrep (rg) there"
		}
		err = fmt.Errorf("%w. Narrow the search with path or glob, or %s", err, remedy)
	}
	return result, err
}

// runFromAfar runs a call here on a machine's files, asking for each thing once.
func (c *call) runFromAfar(req request) (*reply.Result, error) {
	memory := new(shell.Memory)
	c.ctx, c.deadline = memory.In(c.ctx), memory.In(c.deadline)
	result, err := c.runHere(req)
	// A mode may have taken a file that it could not fetch for one that is not there.
	if failure := memory.Err(); failure != nil {
		return nil, failure
	}
	return result, err
}

func (m *machine) installAdvice() string {
	return "ask the user to run `sigrep remote install " + m.Name + "`"
}

func (m *machine) silent(c *call) error {
	return fmt.Errorf("%s did not answer within the %v deadline", m.Target, c.settings.Timeout)
}

func (m *machine) findRoute(ctx context.Context, s config.Settings) (*route, error) {
	select {
	case m.finding <- struct{}{}:
		defer func() { <-m.finding }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if r := m.route.Load(); r.usable() {
		return r, nil
	}
	// The other sigrep starts in the cwd. Its name as configured may be used in calls.
	if s.Root, s.Log, s.Workspaces, s.Tools = ".", "", "", nil; path.IsAbs(m.Cwd) {
		s.Root = m.Cwd
	}
	client, err := forward.Dial(ctx, m.host, m.Name, s)
	r := &route{client: client, found: time.Now()}
	_, unusable := errors.AsType[*forward.UnusableError](err)
	if unusable {
		r.note = fmt.Sprintf("%s; for faster searches, %s", display.Shorten(err.Error(), 200), m.installAdvice())
	}
	if unusable || errors.Is(err, host.ErrNotInstalled) {
		r.bare, err = shell.Open(ctx, m.host, shell.Options{
			Guard: guardOptions(s), Walk: walk.Options{ExcludeDirs: s.ExcludeDirs, MaxDepth: s.MaxDepth}, MaxFileSize: s.MaxFileSize, Alias: m.Cwd,
		})
	}
	if err != nil {
		return nil, err
	}
	m.route.Store(r)
	return r, nil
}

// forward has sigrep on the machine answer a call.
func (m *machine) forward(c *call, r *route, req request) (*reply.Result, error) {
	ctx, cancel := context.WithDeadline(c.ctx, c.giveUp)
	defer cancel()
	deadline, _ := c.deadline.Deadline()
	response, err := r.client.Call(ctx, forward.Request{
		Session: c.session, Tool: c.record.Tool, Arguments: args.Encode(req.args),
		Budget: c.style.Budget, Lines: c.style.Lines, Timeout: time.Until(deadline),
	})
	if err != nil && c.ctx.Err() == nil {
		// It keeps the deadline itself, so silence too means that it is out of reach.
		if m.route.CompareAndSwap(r, nil) {
			go r.client.Close()
		}
		if ctx.Err() != nil {
			err = m.silent(c)
		}
	}
	if err != nil {
		return nil, err
	}
	c.record.Mode, c.record.Pattern, c.record.Seen = response.Mode, response.Pattern, response.Seen
	if response.Result == nil {
		detail, _ := strings.CutPrefix(response.Error, response.ErrorToLog)
		return nil, &quotingError{response.Error[:len(response.Error)-len(detail)], detail}
	}
	return response.Result, nil
}

func (m *machine) endSession(session string) {
	if r := m.route.Load(); r != nil && r.client != nil {
		r.client.EndSession(session)
	}
}

// close ends the connection, and with it sigrep there.
func (m *machine) close() { m.host.Close() }
