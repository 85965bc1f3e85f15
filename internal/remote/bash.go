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

// unattended keeps programs from waiting for a person.
var unattended = []string{"PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=false", "TERM=dumb"}

// BashTool describes Bash.
var BashTool = Tool{
	Name: "remote_bash", Title: "Run a remote command", Destructive: true, OpenWorld: true,
	Description: "Run a bash command in an SSH workspace's directory. Each call is a new shell, with no terminal and no input. " +
		"Returns stdout and stderr together (the last 2000 lines or 50 KiB) and the exit status. On timeout its process group is killed. " +
		"To leave a program running, redirect its output: cmd >log 2>&1 &",
}

// BashArgs are the arguments of Bash.
type BashArgs struct {
	Workspace string `json:"workspace" required:"true" doc:"Alias of the SSH workspace. There is no default."`
	Command   string `json:"command" required:"true" doc:"The command line or script." also:"cmd,script"`
	Timeout   int    `json:"timeout,omitempty" min:"0" max:"86400" doc:"Seconds to allow. Default 600."`
}

// Bash runs a command. An error means that it did not run; once it has been
// sent, however it ends, there is a Reply.
func Bash(ctx context.Context, w Workspace, a BashArgs, progress Progress) (Reply, error) {
	if err := w.checkWritable(); err != nil {
		return Reply{}, err
	}
	if len(a.Command) > maxCommand {
		return Reply{}, fmt.Errorf("the command is %d bytes, over the limit of %d KiB; put it in a file with remote_write and run that", len(a.Command), maxCommand>>10)
	}
	seconds := cmp.Or(a.Timeout, defaultTimeout)
	limited, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()
	out := &output{workspace: w}
	defer w.report(progress, out.latest)()
	status, err := w.Host.Shell(limited, a.Command, unattended, out)

	why := fmt.Sprintf("timed out after %d s", seconds)
	if ctx.Err() != nil {
		why = "cancelled"
	}
	stopped, interrupted := errors.AsType[*ssh.InterruptedError](err)
	transport, broken := errors.AsType[*ssh.TransportError](err)
	var ending string
	switch {
	case err == nil && status < 0:
		ending = "the shell was killed"
	case err == nil:
		ending = fmt.Sprintf("exit status %d", status)
	case interrupted && stopped.Killed:
		ending = why + "; the command's process group was killed"
	case interrupted:
		ending = why + "; the machine did not confirm that the command was killed, so its outcome is unknown"
	case broken && transport.Lost, errors.Is(err, ssh.ErrClosed):
		ending = display.Escape(err.Error()) + "; the command's outcome is unknown and it was not repeated; check before running it again"
	case limited.Err() != nil:
		return Reply{}, fmt.Errorf("%s: %s, so the command was not run: %w", w.Name, why, err)
	default:
		return Reply{}, fmt.Errorf("%s: the command was not run: %w", w.Name, err)
	}
	text := out.text(ctx, ctx.Err() == nil && (err == nil || interrupted && stopped.Killed))
	return Reply{Text: fmt.Sprintf("%s[%s: %s]", text, w.Name, ending), Failed: err != nil || status != 0}, nil
}
