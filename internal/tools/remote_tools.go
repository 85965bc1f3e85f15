package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/remote"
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
		run: func(c *call, raw json.RawMessage) (*Reply, error) {
			var a Args
			invalid := args.Decode(raw, &a)
			w, err := remote.Choose(c.workspaces, workspaceOf(a))
			if invalid != nil && err != nil {
				return nil, fmt.Errorf("%w; %w", invalid, err) // the second lists the workspaces
			} else if err = cmp.Or(invalid, err); err != nil {
				return nil, err
			}
			c.record.Workspace = w.Name
			at := remote.Workspace{Workspace: w, Host: c.others[w.Name].(*machine).host, LocalRoot: c.home.Guard.Root(), Redactor: c.style.Redactor}
			progress, _ := c.ctx.Value(progressKey{}).(remote.Progress)
			answer, err := run(c.ctx, at, a, progress)
			// A failure may quote a file or a command's output, which the log never holds.
			unlogged := &quotingError{summary: about.Name + " failed"}
			switch {
			case err != nil:
				return nil, &Failure{c.style.Error(err), errors.Join(unlogged, err)}
			case answer.Failed:
				return nil, &Failure{answer.Text, unlogged}
			}
			return &Reply{Text: answer.Text, Image: answer.Image, MIMEType: answer.MIMEType}, nil
		},
	}
}
