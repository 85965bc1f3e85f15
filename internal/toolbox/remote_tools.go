package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/workspaces"
)

type progressKey struct{}

// WithProgress returns a context whose calls report on work that takes long.
func WithProgress(ctx context.Context, progress func(message string)) context.Context {
	return context.WithValue(ctx, progressKey{}, remote.Progress(progress))
}

func remoteTools() []Tool {
	return []Tool{
		remoteTool(remote.ReadTool, remote.Read, func(a remote.ReadArgs) string { return a.Workspace }),
		remoteTool(remote.WriteTool, remote.Write, func(a remote.WriteArgs) string { return a.Workspace }),
		remoteTool(remote.EditTool, remote.Edit, func(a remote.EditArgs) string { return a.Workspace }),
		remoteTool(remote.BashTool, remote.Bash, func(a remote.BashArgs) string { return a.Workspace }),
	}
}

type remoteFunc[Args any] = func(context.Context, remote.Workspace, Args, remote.Progress) (remote.Reply, error)

// remoteTool offers a tool that has its own limits on time and size.
func remoteTool[Args any](about remote.Tool, run remoteFunc[Args], workspaceOf func(Args) string) Tool {
	return Tool{
		Name: about.Name, Title: about.Title, Description: about.Description, Schema: args.Schema[Args],
		ReadOnly: about.ReadOnly, Destructive: about.Destructive, Idempotent: about.Idempotent, OpenWorld: about.OpenWorld,
		run: func(ctx context.Context, t *Toolbox, c dispatch.Call, raw json.RawMessage) outcome {
			var a Args
			invalid := args.Decode(raw, &a)
			w, err := remote.Choose(t.router.Workspaces(), workspaceOf(a))
			if invalid != nil && err != nil {
				return failed(c, message.Semicolons.Err(invalid, err)) // the second lists the workspaces
			}
			if err := cmp.Or(invalid, err); err != nil {
				return failed(c, err)
			}
			progress, _ := ctx.Value(progressKey{}).(remote.Progress)
			answer, err := run(ctx, t.remoteWorkspace(w), a, progress)
			out := remoteOutcome(c, about.Name, answer, err)
			out.record.Workspace = w.Name
			return out
		},
	}
}

func (t *Toolbox) remoteWorkspace(w workspaces.Workspace) remote.Workspace {
	at := remote.Workspace{Workspace: w, Host: t.router.Host(w.Name), LocalRoot: t.home.Guard.Root()}
	if t.settings.Redact {
		at.Redactor = t.redactor
	}
	return at
}

func remoteOutcome(c dispatch.Call, tool string, answer remote.Reply, err error) (out outcome) {
	switch {
	case err != nil:
		out = failed(c, err)
	case answer.Failed:
		out = failed(c, errors.New(answer.Text))
		out.output = answer.Text
	default:
		return outcome{reply: &Reply{Text: answer.Text, Image: answer.Image, MIMEType: answer.MIMEType}}
	}
	// A failure may quote a file or a command's output, which the log never holds.
	out.failure.Logged = tool + " failed"
	return out
}
