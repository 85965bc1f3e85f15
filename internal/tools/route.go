package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/workspaces"
)

const (
	everywhere = "*"
	// heldHere marks the cursor of a result that this process stores. The cursor of
	// another workspace is its name, this or a connection's mark, and the rest,
	// joined by dots.
	heldHere = "0000"
	// grace is how long after the deadline another machine may take to answer.
	grace = 2 * time.Second
	// glanceBudget keeps each workspace's summary short.
	glanceBudget = 1 << 10
)

// where is the argument that the search tools gain when there are workspaces.
type where struct {
	Workspace string `json:"workspace,omitempty" doc:"Where to search. Default local, this machine. * gives a short reply from every workspace." also:"host,machine,remote,server"`
}

// A request is a search tool's call, before it is known where it will run.
type request struct {
	workspace, cursor string
	args              any // without the workspace
	run               func(*call) (*reply.Result, error)
}

// An elsewhere is a workspace that is not on this machine.
type elsewhere interface {
	answer(*call, request) (*reply.Result, error)
	endSession(session string)
	close()
}

// route answers a request in the workspace that it, or its cursor, names.
func (c *call) route(req request) (*reply.Result, error) {
	name := req.workspace
	if req.cursor != "" && c.cursorPrefix == "" {
		owner, _, found := strings.Cut(req.cursor, ".")
		if !found {
			owner = workspaces.Local
		} else if c.others[owner] == nil {
			return nil, snapshot.ErrUnknownCursor
		}
		if name != "" && name != everywhere && name != owner {
			if _, _, _, err := c.store.Get(c.session, req.cursor); !found && err != nil {
				return nil, err
			}
			return nil, fmt.Errorf(`this cursor is from workspace %s, not %s; send it with "workspace":%[1]q, or leave it out to search %[2]s`, owner, name)
		}
		name = owner
	}
	if name == everywhere {
		return c.askEverywhere(req)
	}
	return c.ask(name, req)
}

func (c *call) ask(name string, req request) (*reply.Result, error) {
	if name == "" || name == workspaces.Local {
		c.site = localSite(c.home)
		return req.run(c)
	}
	if slices.Contains(c.withheld, name) {
		return nil, fmt.Errorf("workspace %s is reached by SSH, and this server makes no SSH connections unless it is started with --remote-tools", name)
	}
	if _, err := c.workspaces.Find(name); err != nil {
		return nil, err
	}
	c.style.Workspace, c.record.Workspace, c.cursorPrefix = name, name, name+"."+heldHere+"."
	return c.others[name].answer(c, req)
}

// askEverywhere makes the call in all workspaces at once, with a share of the
// budget each. It fails only if they all do.
func (c *call) askEverywhere(req request) (*reply.Result, error) {
	names := append([]string{workspaces.Local}, c.workspaces.Names()...)
	share := c.style.Share(names)
	if share.Budget < config.MinBudget || share.Lines < 3 {
		return nil, fmt.Errorf("a reply of %d bytes has no room for %d workspaces; name one, or ask the user to raise --budget", c.style.Budget, len(names))
	}
	if a, ok := req.args.(SignalArgs); ok && a.Mode == reply.ViewSummary {
		share.Budget = min(share.Budget, glanceBudget)
	}
	// One silent machine must not hold up the others' results, so here its grace
	// comes out of its own time.
	deadline := c.giveUp.Add(-grace)
	sooner, cancel := context.WithDeadline(c.ctx, deadline.Add(-min(grace, c.settings.Timeout/10)))
	defer cancel()
	parts, errs, calls := make([]reply.Part, len(names)), make([]error, len(names)), make([]call, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		one := &calls[i]
		*one = *c
		one.style, one.style.Workspace = share, name
		if name != workspaces.Local {
			one.deadline, one.giveUp = sooner, deadline
		}
		all.Go(func() {
			errs[i] = pool.Protect(func() error {
				r, err := one.ask(name, req)
				if err == nil {
					parts[i] = one.style.Part(r, nil)
				}
				return err
			})
			if errs[i] != nil {
				parts[i] = one.style.Part(nil, c.explained(errs[i]))
			}
		})
	}
	all.Wait()
	c.record = calls[0].record
	c.record.Workspace = everywhere
	for _, one := range calls[1:] {
		c.record.Seen.Add(&one.record.Seen)
	}
	if !slices.Contains(errs, nil) && !slices.ContainsFunc(errs, func(err error) bool { return err.Error() != errs[0].Error() }) {
		return nil, errs[0] // the call itself is at fault
	}
	if !slices.Contains(errs, nil) {
		var each []string
		for _, p := range parts {
			each = append(each, p.Name+": "+p.Error)
		}
		return nil, &quotingError{"the call failed in every workspace", ". " + strings.Join(each, "; ")}
	}
	return reply.Everywhere(parts), c.ctx.Err()
}
