// Package remote holds the tools that read, write, edit, copy and run on a
// machine: a workspace reached by SSH or by a command prefix. They have the
// rights of the user there, and no guard confines them on that side.
//
// Each tool has a Tool that describes it, a struct of arguments and a function.
// A function's error is one line, which may quote the remote machine and must be
// escaped to be shown. A Reply is safe to show as it is, and is at most 32 KiB.
package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/remotefs"
)

const (
	// maxReply is what every known client shows without cutting it.
	maxReply = 32 << 10
	// maxBytes and maxLines bound the text of a file, or the output of a command. The rest is for notes.
	maxBytes = maxReply - 2<<10
	maxLines = 2000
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

// A fileTool does its work on an absolute remote path.
type fileTool func(ctx context.Context, path string) (Reply, error)

// onFile runs a file tool on the path that name stands for.
func (w Workspace) onFile(ctx context.Context, name string, progress Progress, run fileTool) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	defer report(progress, w.Name, nil)()
	path, err := w.locate(ctx, name)
	if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	answer, err := run(ctx, path)
	if errors.Is(err, context.DeadlineExceeded) {
		return Reply{}, fmt.Errorf("%s did not finish with %s in time: %w", w.Name, display.Path(path), err)
	} else if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	answer.Text = display.Shorten(answer.Text, maxReply) // only a freak path could make it longer
	return answer, nil
}

// explainWrite adds to a failed write what became of the file.
func explainWrite(err error) error {
	switch {
	case errors.Is(err, remotefs.ErrOutcomeUnknown):
		return fmt.Errorf("%w: the file is whole, but may be the old one or the new; read it before trying again", err)
	case errors.Is(err, remotefs.ErrPartlyWritten):
		return fmt.Errorf("%w; write all of it again", err)
	case errors.Is(err, remotefs.ErrPartlyMoved):
		return err
	case errors.Is(err, remotefs.ErrChanged):
		return fmt.Errorf("%w, so nothing was written; read it again", err)
	}
	return fmt.Errorf("%w. Nothing was written", err)
}

// writeNotes tells what a caller would not expect of a write to path.
func writeNotes(path string, written remotefs.Written) (notes string) {
	if written.Path != path {
		notes += fmt.Sprintf("\n[the path leads to %s]", display.Path(written.Path))
	}
	if written.NewOwner {
		notes += "\n[the file's owner or group could not be kept, and is now the SSH user's]"
	}
	if written.InPlace {
		notes += "\n[the file is a mount point, so it was written in place, which is not atomic]"
	}
	return notes
}
