package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

const (
	defaultTimeout = 600 // seconds
	// maxCommand is under the 128 KiB that Linux allows one argument.
	maxCommand = 120 << 10
)

// BashTool describes Bash.
var BashTool = Tool{
	Name: "remote_bash", Title: "Run a remote command", Destructive: true, OpenWorld: true,
	Description: "Run a bash command in an SSH workspace, with the user's login environment. " +
		"Each call is a new shell, with no terminal and no input. " +
		"Returns stdout and stderr together (the last 2000 lines or 30 KiB) and the exit status. " +
		"On timeout its process group is killed. For a server or a long build, set background.",
}

// BashArgs are the arguments of Bash.
type BashArgs struct {
	Workspace  string  `json:"workspace" required:"true" doc:"Alias of the SSH workspace. There is no default."`
	Command    string  `json:"command" required:"true" doc:"The command line or script." also:"cmd,script"`
	Cwd        string  `json:"cwd,omitempty" doc:"Where to run it. Default: the workspace's directory." also:"dir,workdir"`
	Timeout    float64 `json:"timeout,omitempty" min:"0" max:"86400" doc:"Seconds to allow. Default 600."`
	Background bool    `json:"background,omitempty" doc:"Start it as a job that outlives this call and the connection; follow it with remote_job." also:"run_in_background,detach"`
}

// Bash runs a command. An error means that it did not run; once it has been
// sent, however it ends, there is a Reply.
func Bash(ctx context.Context, w Workspace, a BashArgs, progress Progress) (Reply, error) {
	if err := w.checkWritable(); err != nil {
		return Reply{}, err
	}
	if len(a.Command) > maxCommand {
		return Reply{}, message.RemoteCommandTooLong.Err(len(a.Command), maxCommand>>10)
	}
	out := &output{workspace: w}
	defer report(progress, w.Name, out.latest)()
	// Connecting and logging in have limits of their own, and take none of the command's time.
	env, err := w.Host.Environment(ctx)
	line := ssh.Line{Text: a.Command}
	if err == nil && a.Cwd != "" {
		line.Dir, err = w.locate(ctx, a.Cwd)
	}
	var answer Reply
	if err == nil && a.Background {
		answer, err = w.startJob(ctx, line, a.Timeout > 0)
	} else if err == nil {
		answer, err = w.runLine(ctx, line, cmp.Or(a.Timeout, defaultTimeout), out)
	}
	if err != nil {
		return Reply{}, message.RemoteNotRun.Err(w.Name, explain(err))
	}
	answer.Above = w.newWarnings(env)
	return answer, nil
}

func (w Workspace) runLine(ctx context.Context, line ssh.Line, seconds float64, out *output) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	exit, err := w.Host.Shell(limited, line, out)

	why := message.RemoteTimedOut.With(fmt.Sprint(seconds))
	if ctx.Err() != nil {
		why = message.RemoteCancelled.With()
	}
	stopped, interrupted := errors.AsType[*ssh.InterruptedError](err)
	var ending message.Message
	switch {
	case err == nil && exit.Status < 0:
		ending = message.RemoteShellKilled.With()
	case err == nil:
		ending = message.RemoteExited.With(exit.Status)
	case interrupted && stopped.Killed:
		ending = message.RemoteKilled.With(why)
	case interrupted:
		ending = message.RemoteMaybeKilled.With(why)
	case ssh.IsLost(err), errors.Is(err, ssh.ErrClosed):
		ending = message.RemoteNotRepeated.With(explain(err))
	case limited.Err() != nil:
		return Reply{}, message.Labelled.Err(why, err)
	default:
		return Reply{}, err
	}
	reachable := ctx.Err() == nil && (err == nil || interrupted && stopped.Killed)
	answer := out.reply(ctx, reachable)
	answer.add(
		message.RemoteNoOutput.With().If(answer.Body == ""),
		message.RemoteAbandoned.With().If(exit.Abandoned),
		w.status(ending),
	)
	answer.Failed = err != nil || exit.Status != 0
	return answer, nil
}
