// Package route sends a search tool's call to the workspace that it names: this
// root, another directory here, another machine, a Zoekt index, or all at once.
//
// A call runs here whenever this process can read the workspace's files, and is
// forwarded whole when the other machine has a sigrep of its own. A cursor always
// goes back to the workspace, and the process, that made it.
package route

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/workspaces"
)

const (
	// Everywhere is the workspace argument that asks them all.
	Everywhere = "*"
	// heldHere marks the cursor of a result that this process stores. The cursor of
	// another workspace is its name, this or a connection's mark, and the rest,
	// joined by dots.
	heldHere = "0000"
	// grace is how long after the deadline another machine may take to answer.
	grace = 2 * time.Second
)

// A Request is a search tool's call, before it is known where it will run.
type Request struct {
	Tool, Workspace, Cursor string
	// Arguments are the tool's own, without the workspace.
	Arguments any
	// Brief says that a short reply from each workspace is enough.
	Brief bool
	// Run answers it in this process.
	Run func(context.Context, dispatch.Call) dispatch.Outcome
	// WithPaths returns the same request, with each path in its arguments replaced.
	WithPaths func(replace func(path string) string) Request
}

// A Router knows the workspaces. It is safe for concurrent use.
type Router struct {
	settings *config.Settings
	home     *mode.Root
	known    *workspaces.Config
	others   map[string]elsewhere
	withheld []string // the SSH workspaces that the settings rule out
	// holds reports whether a cursor is for a result of this machine's.
	holds func(session, cursor string) bool
}

// An elsewhere is a workspace that is not this process's own root.
type elsewhere interface {
	answer(context.Context, call, Request) dispatch.Outcome
	endSession(session string)
	close()
}

// A call is a dispatch.Call that may have to wait for another machine.
type call struct {
	dispatch.Call
	// giveUp is when to stop waiting.
	giveUp time.Time
}

// New returns the router of a tree and its workspaces. It connects to nothing.
func New(
	settings *config.Settings, home *local.Tree, known *workspaces.Config, machines *remote.Machines, d *dispatch.Dispatcher,
) *Router {
	r := &Router{settings: settings, home: LocalRoot(home), others: map[string]elsewhere{}, holds: d.Holds}
	usable := *known
	usable.Workspaces = nil
	for _, w := range known.Workspaces {
		switch {
		case w.IsIndex():
			r.others[w.Name] = newIndex(w, *settings)
		case w.IsDir():
			r.others[w.Name] = newDirectory(w, *settings, known)
		case settings.NoSSH:
			r.withheld = append(r.withheld, w.Name)
			continue
		default:
			r.others[w.Name] = newMachine(machines.Named(w.Name), settings)
		}
		usable.Workspaces = append(usable.Workspaces, w)
	}
	r.known = &usable
	return r
}

// LocalRoot returns a tree on this machine as a mode sees it.
func LocalRoot(tree *local.Tree) *mode.Root {
	confined := tree.Confined()
	return &mode.Root{
		Tree: tree, Guard: tree.Guard, Source: tree,
		Confined: &mode.Root{Tree: confined, Guard: confined.Guard, Source: confined},
	}
}

// Workspaces returns those that calls can name.
func (r *Router) Workspaces() *workspaces.Config { return r.known }

// Withholds reports whether the settings rule out any SSH workspace.
func (r *Router) Withholds() bool { return r.withheld != nil }

// EndSession frees the results that a session stored on other machines.
func (r *Router) EndSession(session string) {
	for _, other := range r.others {
		other.endSession(session)
	}
}

// Close releases the directories and the indexes. The machines belong to whoever gave them.
func (r *Router) Close() {
	for _, other := range r.others {
		other.close()
	}
}

// Answer runs a request in the workspace that it, or its cursor, names. It also
// returns that name, unless it is this machine.
func (r *Router) Answer(ctx context.Context, c dispatch.Call, req Request) (workspace string, _ dispatch.Outcome) {
	name, err := r.workspaceOf(c, req)
	if err != nil {
		return "", c.Fail(err)
	}
	waiting := call{c, c.Deadline.Add(grace)}
	switch name {
	case Everywhere:
		return name, r.askEverywhere(ctx, waiting, req)
	case "", workspaces.Local:
		return "", r.ask(ctx, waiting, workspaces.Local, req)
	}
	if slices.Contains(r.withheld, name) {
		return "", c.Fail(message.WorkspaceWithheld.Err(name))
	}
	if _, err := r.known.Find(name); err != nil {
		return "", c.Fail(err)
	}
	return name, r.ask(ctx, waiting, name, req)
}

// workspaceOf returns the workspace that a request names, which its cursor must agree with.
func (r *Router) workspaceOf(c dispatch.Call, req Request) (string, error) {
	// A forwarded call is for this machine, whatever its cursor begins with.
	if req.Cursor == "" || c.CursorPrefix != "" {
		return req.Workspace, nil
	}
	owner, _, isRemote := strings.Cut(req.Cursor, ".")
	if !isRemote {
		owner = workspaces.Local
	}
	agrees := req.Workspace == "" || req.Workspace == Everywhere || req.Workspace == owner
	switch {
	case isRemote && r.others[owner] == nil:
		return "", snapshot.ErrUnknownCursor
	case agrees:
		return owner, nil
	case !isRemote && !r.holds(c.Session, req.Cursor):
		return "", snapshot.ErrUnknownCursor
	}
	return "", message.CursorOfOtherWorkspace.Err(owner, req.Workspace)
}

func (r *Router) ask(ctx context.Context, c call, name string, req Request) dispatch.Outcome {
	if name == workspaces.Local {
		c.Root = r.home
		return req.Run(ctx, c.Call)
	}
	c.Style.Workspace, c.CursorPrefix = name, name+"."+heldHere+"."
	return r.others[name].answer(ctx, c, req)
}

// runHere runs a request on a root that may stop answering.
func (c call) runHere(ctx context.Context, root *mode.Root, req Request) dispatch.Outcome {
	ctx, cancel := context.WithDeadline(ctx, c.giveUp)
	defer cancel()
	c.Root = root
	return req.Run(ctx, c.Call)
}
