// Package remote holds the tools that read, write, edit and run on an SSH
// workspace. They have the SSH user's rights, and no guard confines them.
//
// Each tool has a Tool that describes it, a struct of arguments and a function.
// A function's error is one line, which may quote the remote machine and must be
// escaped to be shown. A Reply is safe to show as it is.
package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// The limits on the text of a file, or the output of a command, in one reply.
const (
	maxLines = 2000
	maxBytes = 50 << 10
)

// fileTimeout bounds a read, write or edit, connecting included.
const fileTimeout = 5 * time.Minute

// A Tool describes one of the tools to a client.
type Tool struct {
	Name, Title, Description string
	// These are MCP's hints of the same names.
	ReadOnly, Destructive, Idempotent, OpenWorld bool
}

// A Reply is a tool's answer.
type Reply struct {
	Text string
	// Image is the file itself, if it is a picture; Text then names it.
	Image    []byte
	MIMEType string
	// Failed says that a command did not succeed. Text has its output and how
	// it ended, and should reach the caller whole, marked as an error.
	Failed bool
}

// A Workspace is where a tool acts, and how it shows what it finds.
type Workspace struct {
	workspaces.Workspace
	Host *ssh.Host
	// LocalRoot is the absolute path of the local project.
	LocalRoot string
	Redactor  *redact.Redactor // nil shows everything
}

// NewHost returns the Host of an SSH workspace, without connecting.
func NewHost(w workspaces.Workspace) *ssh.Host {
	return ssh.New(ssh.Config{Target: w.Target, ConfigFile: w.SSHConfig, Cwd: w.Cwd, Path: w.Path})
}

// Choose returns the SSH workspace that a call names.
func Choose(config *workspaces.Config, name string) (workspaces.Workspace, error) {
	var machines []string
	for _, w := range config.Workspaces {
		if w.IsSSH() {
			machines = append(machines, w.Name)
		}
	}
	choices := "the SSH workspaces are " + strings.Join(machines, ", ")
	w, err := config.Find(name)
	switch {
	case name == workspaces.Local:
		err = fmt.Errorf("the remote tools never act on this machine; use your own file and shell tools for that; %s", choices)
	case name == "" || name == "*":
		err = fmt.Errorf("workspace must name one machine, and has no default; %s", choices)
	case err == nil && !w.IsSSH():
		err = fmt.Errorf("%s is a Zoekt index, which can only be searched (signal_grep's inspect mode shows its files); %s", name, choices)
	}
	return w, err
}

func (w Workspace) checkWritable() error {
	if w.ReadOnly {
		return fmt.Errorf("the workspace %s is read-only, which rules out remote_write, remote_edit and remote_bash; only the user can change that, in %s", w.Name, w.File)
	}
	return nil
}

// mask hides the secrets in a text, and keeps its lines.
func (w Workspace) mask(path string, text []byte) string {
	if w.Redactor == nil {
		return string(text)
	}
	return w.Redactor.File(path, text).Mask(0, len(text), display.Mask)
}

// onFile runs a file tool on the absolute remote path that name stands for.
func (w Workspace) onFile(ctx context.Context, name string, progress Progress, run func(ctx context.Context, path string) (Reply, error)) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	defer w.report(progress, nil)()
	info, err := w.Host.Connect(ctx)
	if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	path, err := w.remotePath(info, name)
	if err != nil {
		return Reply{}, err
	}
	answer, err := run(ctx, path)
	if errors.Is(err, context.DeadlineExceeded) {
		return Reply{}, fmt.Errorf("%s did not finish with %s in time: %w", w.Name, display.Path(path), err)
	} else if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	return answer, nil
}

// place names a file together with its machine.
func (w Workspace) place(path string) string { return w.Name + ":" + display.Path(path).String() }

// explainWrite adds to a failed write what became of the file.
func explainWrite(err error) error {
	switch {
	case errors.Is(err, ssh.ErrOutcomeUnknown):
		return fmt.Errorf("%w: the file is whole, but may be the old one or the new; read it before trying again", err)
	case errors.Is(err, ssh.ErrChanged):
		return fmt.Errorf("%w, so nothing was written; read it again", err)
	}
	return fmt.Errorf("%w. Nothing was written", err)
}

// writeNotes tells what a caller would not expect of a write to path.
func writeNotes(path string, written ssh.Written) (notes string) {
	if written.Path != path {
		notes += fmt.Sprintf("\n[the path leads to %s]", display.Path(written.Path))
	}
	if written.NewOwner {
		notes += "\n[the file's owner or group could not be kept, and is now the SSH user's]"
	}
	return notes
}
