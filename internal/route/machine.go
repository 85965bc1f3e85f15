package route

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/engine/shell"
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/walk"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// recheckAfter is how long a machine is believed to have no sigrep.
const recheckAfter = 5 * time.Minute

// A machine is a workspace that SSH or a command prefix reaches.
type machine struct {
	remote.Workspace
	settings *config.Settings

	finding chan struct{} // held while an access is found, by a wait that can be given up
	access  atomic.Pointer[access]
	// bare is the last shell that searched the machine, which the results stored here came through.
	bare atomic.Pointer[shell.Host]
}

// An access is the way to search a machine: through sigrep there, or else from here with its shell.
type access struct {
	client *forward.Client
	bare   *shell.Host
	unused error // why a sigrep that is there is not used
	found  time.Time
}

func (a *access) usable() bool {
	switch {
	case a == nil:
		return false
	case a.client != nil:
		return a.client.Alive()
	}
	return time.Since(a.found) < recheckAfter
}

func newMachine(w remote.Workspace, settings *config.Settings) *machine {
	return &machine{Workspace: w, settings: settings, finding: make(chan struct{}, 1)}
}

// A Way is how a machine is searched.
type Way struct {
	// Program is the sigrep there that takes whole calls. Without one, Filter is
	// the program there that proposes files to a search from here.
	Program, Filter string
	Unused          error // why a sigrep that is there is not used
}

// Probe finds the way that a search of a machine would take.
func Probe(ctx context.Context, w workspaces.Workspace, host *ssh.Host, settings *config.Settings) (Way, error) {
	a, err := newMachine(remote.Workspace{Workspace: w, Host: host}, settings).findAccess(ctx)
	if err != nil {
		return Way{}, err
	}
	if a.client == nil {
		return Way{Filter: a.bare.Filter(), Unused: a.unused}, nil
	}
	a.client.Close()
	return Way{Program: a.client.Program}, nil
}

func (m *machine) answer(ctx context.Context, c call, req Request) dispatch.Outcome {
	if req.Cursor != "" {
		return m.resume(ctx, c, req)
	}
	// A link can be found dead only by using it, and a search is safe to repeat.
	outcome := m.search(ctx, c, req)
	if outcome.Failure != nil && linkLost(outcome.Failure) {
		return m.search(ctx, c, req)
	}
	return outcome
}

func linkLost(err error) bool {
	return ssh.IsLost(err) || errors.Is(err, forward.ErrLost)
}

// resume answers a cursor, whose result is stored either here or by sigrep there.
func (m *machine) resume(ctx context.Context, c call, req Request) dispatch.Outcome {
	if strings.HasPrefix(req.Cursor, c.CursorPrefix) {
		bare := m.bare.Load()
		if bare == nil {
			return c.Fail(snapshot.ErrUnknownCursor)
		}
		return m.runThroughShell(ctx, c, &access{bare: bare}, req)
	}
	a := m.access.Load()
	if !a.usable() || a.client == nil || !strings.HasPrefix(req.Cursor, a.client.CursorPrefix) {
		return c.Fail(message.CursorEnded.Err())
	}
	outcome := m.forward(ctx, c, a, req)
	if outcome.Failure != nil && errors.Is(outcome.Failure, forward.ErrLost) {
		return c.Fail(message.CursorEnded.Err())
	}
	return outcome
}

func (m *machine) search(ctx context.Context, c call, req Request) dispatch.Outcome {
	finding, cancel := context.WithDeadline(ctx, c.Deadline)
	defer cancel()
	a, err := m.findAccess(finding)
	if err == nil {
		req, err = m.relocate(finding, req)
	}
	switch {
	case err != nil && ctx.Err() == nil && finding.Err() != nil:
		return c.Fail(m.silent())
	case err != nil:
		return c.Fail(err)
	case a.client != nil:
		return m.forward(ctx, c, a, req)
	}
	outcome := m.runThroughShell(ctx, c, a, req)
	if outcome.Failure == nil {
		return outcome
	}
	beyond, ok := errors.AsType[*shell.BeyondError](outcome.Failure)
	if !ok {
		return outcome
	}
	m.access.CompareAndSwap(a, nil) // so that the next call notices the remedy
	if beyond.RipgrepHelps {
		return c.Fail(message.NarrowOrInstallRipgrep.Err(outcome.Failure, m.Name))
	}
	return c.Fail(message.NarrowOrInstall.Err(outcome.Failure, m.Name))
}

// relocate lets a search name a file in the ways that the remote tools take.
func (m *machine) relocate(ctx context.Context, req Request) (_ Request, failure error) {
	req = req.WithPaths(func(name string) string {
		name, err := m.SearchPath(ctx, name)
		failure = cmp.Or(failure, err)
		return name
	})
	return req, failure
}

// runThroughShell runs a request here on a machine's files, asking for each thing once.
func (m *machine) runThroughShell(ctx context.Context, c call, a *access, req Request) dispatch.Outcome {
	tree := a.bare.Tree()
	confined := tree.Confined()
	var note message.Message
	if a.unused != nil {
		note = message.SigrepUnused.With(display.Shorten(a.unused.Error(), 200), m.Name)
	}
	outcome := c.runHere(ctx, &mode.Root{
		Tree: tree, Guard: tree.Guard, Source: tree, Note: note,
		Confined: &mode.Root{Tree: confined, Guard: confined.Guard, Source: confined},
	}, req)
	// A mode may have taken a file that it could not fetch for one that is not there.
	if err := tree.Err(); err != nil {
		return c.Fail(err)
	}
	return outcome
}

func (m *machine) silent() error {
	return message.MachineSilent.Err(m.Host.Config().Machine(), m.settings.Timeout.String())
}

func (m *machine) findAccess(ctx context.Context) (*access, error) {
	select {
	case m.finding <- struct{}{}:
		defer func() { <-m.finding }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	known := m.access.Load()
	if known.usable() {
		return known, nil
	}
	s := m.settingsThere()
	client, err := forward.Dial(ctx, m.Host, m.Name, s)
	a := &access{client: client, found: time.Now()}
	_, unusable := errors.AsType[*forward.UnusableError](err)
	if unusable {
		a.unused = err
	}
	if unusable || errors.Is(err, host.ErrNotInstalled) {
		a.bare, err = shell.Open(ctx, m.Host, shell.Options{
			Guard:       local.GuardOptions(s),
			Walk:        walk.Options{ExcludeDirs: s.ExcludeDirs, MaxDepth: s.MaxDepth},
			MaxFileSize: s.MaxFileSize,
			FilterLarge: s.StreamLarge,
			Alias:       m.Cwd,
		})
	}
	if err != nil {
		return nil, err
	}
	if a.bare != nil {
		m.bare.Store(a.bare)
	}
	m.access.Store(a)
	return a, nil
}

// settingsThere returns this process's settings, without what is about this machine.
func (m *machine) settingsThere() config.Settings {
	s := *m.settings
	s.Log, s.Workspaces, s.Tools = "", "", nil
	// The other sigrep starts in the cwd, whose name as configured may be used in calls.
	s.Root = "."
	if path.IsAbs(m.Cwd) {
		s.Root = m.Cwd
	}
	return s
}

// forward has sigrep on the machine answer a call.
func (m *machine) forward(ctx context.Context, c call, a *access, req Request) dispatch.Outcome {
	waiting, cancel := context.WithDeadline(ctx, c.giveUp)
	defer cancel()
	response, err := a.client.Call(waiting, forward.Request{
		Session: c.Session, Tool: req.Tool, Arguments: args.Encode(req.Arguments),
		Budget: c.Style.Budget, Lines: c.Style.Lines, Timeout: time.Until(c.Deadline),
	})
	if err == nil {
		return dispatch.Outcome{Result: response.Result, Failure: response.Failure, Seen: response.Seen}
	}
	if ctx.Err() != nil {
		return c.Fail(err)
	}
	// It keeps the deadline itself, so silence too means that it is out of reach.
	if m.access.CompareAndSwap(a, nil) {
		go a.client.Close()
	}
	if waiting.Err() != nil {
		return c.Fail(m.silent())
	}
	return c.Fail(err)
}

func (m *machine) endSession(session string) {
	a := m.access.Load()
	if a != nil && a.client != nil {
		a.client.EndSession(session)
	}
}

// close has nothing to do: sigrep there ends with the connection.
func (*machine) close() {}
