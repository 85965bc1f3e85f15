// Package remote holds the tools that read, write, edit, copy and run on a
// machine: a workspace reached by SSH or by a command prefix. They have the
// rights of the user there, and no guard confines them on that side.
//
// Each tool has a Tool that describes it, a struct of arguments and a function.
// What a function has to say, in its Reply or its error, is a message: package
// reply words and escapes it. Text from the machine is masked here.
package remote

import (
	"context"
	"errors"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

const (
	// MaxReply is what every known client shows without cutting it. A Reply leaves room to be worded within it.
	MaxReply = 32 << 10
	// maxBytes and maxLines bound the text of a file, or the output of a command. The rest is for notes.
	maxBytes = MaxReply - 2<<10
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

// A Reply is a tool's answer: text from the machine, with lines above and below it.
// Zero messages among those are left out.
type Reply struct {
	Above []message.Message
	// Body is safe to show, and each of its lines is ended.
	Body  string
	Below []message.Message

	// Image is the file itself, if it is a picture; the lines then name it.
	Image    []byte
	MIMEType string
	// Failed says that a command did not succeed. The reply has its output and how
	// it ended, and should reach the caller whole, marked as an error.
	Failed bool
}

// add puts lines below the body.
func (r *Reply) add(lines ...message.Message) { r.Below = append(r.Below, lines...) }

// status returns the line that tells how something stands in w.
func (w Workspace) status(parts ...message.Message) message.Message {
	return message.RemoteStatus.With(w.Name, message.Join(message.Semicolons, parts...))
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
		return Reply{}, message.Labelled.Err(w.Name, explain(err))
	}
	answer, err := run(ctx, path)
	if errors.Is(err, context.DeadlineExceeded) {
		return Reply{}, message.RemoteTooSlow.Err(w.Name, display.Path(path), err)
	} else if err != nil {
		return Reply{}, message.Labelled.Err(w.Name, explain(err))
	}
	return answer, nil
}
