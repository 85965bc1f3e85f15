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
	"github.com/sigrep/sigrep/internal/reply"
)

type progressKey struct{}

// WithProgress returns a context whose calls report on work that takes long.
func WithProgress(ctx context.Context, progress func(news *Reply)) context.Context {
	return context.WithValue(ctx, progressKey{}, remote.Progress(func(news remote.Reply) {
		progress(replyOf(news))
	}))
}

func remoteTools() []Tool {
	return []Tool{
		onMachine(remote.ReadTool, remote.Read, func(a remote.ReadArgs) string { return a.Workspace }),
		onMachine(remote.WriteTool, remote.Write, func(a remote.WriteArgs) string { return a.Workspace }),
		onMachine(remote.EditTool, remote.Edit, func(a remote.EditArgs) string { return a.Workspace }),
		onMachine(remote.BashTool, remote.Bash, func(a remote.BashArgs) string { return a.Workspace }),
		onMachine(remote.JobTool, remote.Job, func(a remote.JobArgs) string { return a.Workspace }),
		remoteTool[remote.CopyArgs](remote.CopyTool, runCopy),
	}
}

type runFunc = func(context.Context, *Toolbox, dispatch.Call, json.RawMessage) outcome

// remoteTool offers a tool that has its own limits on time and size.
func remoteTool[Args any](about remote.Tool, run runFunc) Tool {
	return Tool{
		Name: about.Name, Title: about.Title, Description: about.Description, run: run,
		Schema: args.Schema[Args], Aliases: args.Aliases[Args],
		ReadOnly: about.ReadOnly, Destructive: about.Destructive, Idempotent: about.Idempotent, OpenWorld: about.OpenWorld,
	}
}

type machineFunc[Args any] = func(context.Context, remote.Workspace, Args, remote.Progress) (remote.Reply, error)

// onMachine offers a tool that acts on the one machine that its arguments name.
func onMachine[Args any](about remote.Tool, run machineFunc[Args], workspaceOf func(Args) string) Tool {
	return remoteTool[Args](about, func(ctx context.Context, t *Toolbox, c dispatch.Call, raw json.RawMessage) outcome {
		var a Args
		invalid := args.Decode(raw, &a)
		w, err := t.machines.Get(workspaceOf(a))
		if invalid != nil && err != nil {
			return failed(c, message.Semicolons.Err(invalid, err)) // the second lists the workspaces
		}
		if err := cmp.Or(invalid, err); err != nil {
			return failed(c, err)
		}
		answer, err := run(ctx, w, a, progressOf(ctx))
		out := remoteOutcome(c, about.Name, answer, err)
		out.record.Workspace = w.Name
		return out
	})
}

func runCopy(ctx context.Context, t *Toolbox, c dispatch.Call, raw json.RawMessage) outcome {
	var a remote.CopyArgs
	if err := args.Decode(raw, &a); err != nil {
		return failed(c, err)
	}
	answer, err := remote.Copy(ctx, t.machines, a, progressOf(ctx))
	out := remoteOutcome(c, remote.CopyTool.Name, answer, err)
	out.record.Workspace = t.machines.Between(a)
	return out
}

func progressOf(ctx context.Context) remote.Progress {
	progress, _ := ctx.Value(progressKey{}).(remote.Progress)
	return progress
}

func replyOf(answer remote.Reply) *Reply {
	frame := reply.NewFrame(answer.Above, answer.Body, answer.Below)
	return &Reply{
		Text: frame.Text(remote.MaxReply), OwnLines: frame.OwnLines(), Image: answer.Image, MIMEType: answer.MIMEType,
	}
}

func remoteOutcome(c dispatch.Call, tool string, answer remote.Reply, err error) (out outcome) {
	said := replyOf(answer)
	switch {
	case err != nil:
		out = failed(c, err)
	case answer.Failed:
		out = failed(c, errors.New(said.Text))
		out.output = said
	default:
		return outcome{reply: said}
	}
	// A failure may quote a file or a command's output, which the log never holds.
	out.failure.Logged = tool + " failed"
	return out
}
