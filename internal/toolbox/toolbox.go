// Package toolbox holds the tools that agents call, and the life of one call:
// read its arguments, route it, render its reply, and log it.
//
// The MCP servers, the command line and the Go API all come through
// [Toolbox.Call], so a reply or a failure is always within the budget and safe
// to show.
package toolbox

import (
	"fmt"
	"slices"

	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/engine/cache"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/route"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// A Toolbox is the tools of one root and its workspaces. It is safe for concurrent use.
type Toolbox struct {
	settings config.Settings
	offered  []Tool

	home       *local.Tree
	ranker     *rank.Ranker
	redactor   *redact.Redactor
	dispatcher *dispatch.Dispatcher
	machines   *remote.Machines
	router     *route.Router
	log        *calllog.Log

	// standsFor is set if the calls come from another sigrep.
	standsFor forward.Hello
}

// New checks the settings and returns their tools. It reads none of the tree,
// and connects to nothing.
func New(settings config.Settings) (*Toolbox, error) {
	known, err := workspaces.Load(settings.Project(), settings.Workspaces)
	if err != nil {
		return nil, fmt.Errorf("workspaces: %w", err)
	}
	return open(settings, known)
}

// NewLocal is New without any workspace but this machine.
func NewLocal(settings config.Settings) (*Toolbox, error) {
	return open(settings, &workspaces.Config{})
}

func open(settings config.Settings, known *workspaces.Config) (t *Toolbox, err error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	t = &Toolbox{settings: settings}
	if t.redactor, err = redact.New(settings.RedactPatterns); err != nil {
		return nil, fmt.Errorf("redact-pattern: %w", err)
	}
	// The memory of the ranker, and of other directories here, comes out of the cache's.
	var share int64
	whole := settings.Shares().Cache
	if settings.Cache != cache.Off {
		share = whole / 8
	}
	settings.CacheMemory = new(whole - share - route.DirectoryMemory(whole, known))
	if t.home, err = local.OpenCached(settings); err != nil {
		return nil, err
	}
	t.ranker = rank.New(share)
	t.dispatcher = dispatch.New(&t.settings, t.ranker, t.redactor)
	var masks *redact.Redactor
	if settings.Redact {
		masks = t.redactor
	}
	t.machines = remote.NewMachines(known, t.home.Guard, masks)
	t.router = route.New(&t.settings, t.home, known, t.machines, t.dispatcher)
	if t.offered, err = t.choose(settings.Tools); err == nil {
		t.log, err = calllog.Open(settings.Log)
	}
	if err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

// Close releases the connections, the cache and the log. Calls must have ended.
func (t *Toolbox) Close() error {
	t.release()
	return t.log.Close()
}

func (t *Toolbox) release() {
	t.machines.Close()
	t.router.Close()
	t.dispatcher.Close()
	t.ranker.Close()
	t.home.Close()
}

// Settings returns those that the toolbox was made with.
func (t *Toolbox) Settings() config.Settings { return t.settings }

// ReopenLog is [calllog.Log.Reopen].
func (t *Toolbox) ReopenLog() error { return t.log.Reopen() }

// Tools lists the tools on offer.
func (t *Toolbox) Tools() []Tool { return slices.Clone(t.offered) }

// Workspaces names the workspaces besides the root.
func (t *Toolbox) Workspaces() []string { return t.router.Workspaces().Names() }

// Guidance tells an agent about the workspaces. It is empty if there are none.
func (t *Toolbox) Guidance() string {
	return t.router.Workspaces().Guidance(namesOf(t.offered))
}

// EndSession frees the results that a session stored.
func (t *Toolbox) EndSession(session string) {
	t.dispatcher.EndSession(session)
	t.router.EndSession(session)
}
