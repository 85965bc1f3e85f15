package route

import (
	"cmp"
	"context"
	"sync"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// briefBudget keeps each workspace's summary short.
const briefBudget = 1 << 10

// askEverywhere makes the call in all workspaces at once, with a share of the
// budget each. It fails only if they all do.
func (r *Router) askEverywhere(ctx context.Context, c call, req Request) dispatch.Outcome {
	names := append([]string{workspaces.Local}, r.known.Names()...)
	share := c.Style.Share(names)
	if share.Budget < config.MinBudget || share.Lines < 3 {
		return c.Fail(message.NoRoomForWorkspaces.Err(c.Style.Budget, len(names)))
	}
	if req.Brief {
		share.Budget = min(share.Budget, briefBudget)
	}
	parts := make([]reply.Part, len(names))
	outcomes := make([]dispatch.Outcome, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		one := c
		one.Style = share
		one.Style.Workspace = name
		if name != workspaces.Local {
			// One silent machine must not hold up the others' results, so here its
			// grace comes out of its own time.
			one.giveUp = c.Deadline
			one.Deadline = c.Deadline.Add(-min(grace, r.settings.Timeout/10))
		}
		all.Go(func() { outcomes[i], parts[i] = r.askPart(ctx, one, name, req) })
	}
	all.Wait()
	if err := cmp.Or(ctx.Err(), allFailed(names, outcomes)); err != nil {
		return c.Fail(err)
	}
	joined := dispatch.Outcome{Result: c.Style.Everywhere(parts), Seen: outcomes[0].Seen}
	for _, outcome := range outcomes[1:] {
		joined.Seen.Add(&outcome.Seen)
	}
	return joined
}

func (r *Router) askPart(ctx context.Context, c call, name string, req Request) (outcome dispatch.Outcome, part reply.Part) {
	err := pool.Protect(func() error {
		outcome = r.ask(ctx, c, name, req)
		if outcome.Failure != nil {
			return outcome.Failure
		}
		part = c.Style.Part(c.Style.Finish(outcome.Result), nil)
		return nil
	})
	if err != nil {
		return c.Fail(err), c.Style.Part(nil, err)
	}
	return outcome, part
}

// allFailed returns the error of a call that failed in every workspace, or nil.
func allFailed(names []string, outcomes []dispatch.Outcome) error {
	var each []message.Message
	same := true
	for i, outcome := range outcomes {
		if outcome.Failure == nil {
			return nil
		}
		same = same && outcome.Failure.Logged == outcomes[0].Failure.Logged
		each = append(each, message.Labelled.With(names[i], outcome.Failure))
	}
	if same { // the call itself is at fault
		return message.Failed.Err(outcomes[0].Failure)
	}
	return message.FailedEverywhere.Err(message.Join(message.Semicolons, each...))
}
