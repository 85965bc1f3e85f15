package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/ssh"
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
		return Reply{}, fmt.Errorf("the command is %d bytes, over the limit of %d KiB; "+
			"put it in a file with remote_write and run that", len(a.Command), maxCommand>>10)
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
		return Reply{}, fmt.Errorf("%s: the command was not run: %w", w.Name, err)
	}
	answer.Text = w.newWarnings(env) + answer.Text
	return answer, nil
}

func (w Workspace) runLine(ctx context.Context, line ssh.Line, seconds float64, out *output) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	exit, err := w.Host.Shell(limited, line, out)

	why := fmt.Sprintf("timed out after %g s", seconds)
	if ctx.Err() != nil {
		why = "cancelled"
	}
	stopped, interrupted := errors.AsType[*ssh.InterruptedError](err)
	var ending string
	switch {
	case err == nil && exit.Status < 0:
		ending = "the shell was killed"
	case err == nil:
		ending = fmt.Sprintf("exit status %d", exit.Status)
	case interrupted && stopped.Killed:
		ending = why + "; the command's process group was killed"
	case interrupted:
		ending = why + "; the machine did not confirm that the command was killed, so its outcome is unknown"
	case ssh.IsLost(err), errors.Is(err, ssh.ErrClosed):
		ending = display.Shorten(display.Escape(err.Error()), 300) + "; the command's outcome is unknown and " +
			`it was not repeated; check before running it again. With "background":true a command outlives the link`
	case limited.Err() != nil:
		return Reply{}, fmt.Errorf("%s: %w", why, err)
	default:
		return Reply{}, err
	}
	reachable := ctx.Err() == nil && (err == nil || interrupted && stopped.Killed)
	text := cmp.Or(out.text(ctx, reachable), "(no output)\n")
	if exit.Abandoned {
		text += "[a process that the command left running still holds its output, and will die when it next prints; " +
			`to keep it, run it with "background":true and without &]` + "\n"
	}
	return Reply{Text: fmt.Sprintf("%s[%s: %s]", text, w.Name, ending), Failed: err != nil || exit.Status != 0}, nil
}
