package remote

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// WriteTool describes Write.
var WriteTool = Tool{
	Name: "remote_write", Title: "Write a remote file", Destructive: true, Idempotent: true,
	Description: "Create or replace a whole file in an SSH workspace, and any missing parent directories. " +
		"The write is atomic, and keeps the file's mode and symlinks. To change part of a file, use remote_edit.",
}

// WriteArgs are the arguments of Write.
type WriteArgs struct {
	Workspace string  `json:"workspace" required:"true" doc:"Alias of the SSH workspace. There is no default."`
	Path      string  `json:"path" required:"true" doc:"Relative to the workspace's directory, or ~/…, or absolute." also:"file,file_path,filePath"`
	Content   *string `json:"content" required:"true" verbatim:"true" doc:"The whole file, written exactly as given." also:"text,data,file_text"`
}

// Write creates or replaces a file.
func Write(ctx context.Context, w Workspace, a WriteArgs, progress Progress) (Reply, error) {
	if err := w.checkWritable(); err != nil {
		return Reply{}, err
	}
	return w.onFile(ctx, a.Path, progress, func(ctx context.Context, path string) (Reply, error) {
		if err := w.checkUnmasked(ctx, path, *a.Content); err != nil {
			return Reply{}, explainWrite(err)
		}
		written, err := w.files().WriteFile(ctx, path, []byte(*a.Content))
		if err != nil {
			return Reply{}, explainWrite(err)
		}
		done := message.RemoteReplaced.With(place(w.Name, path), len(*a.Content))
		if written.Created {
			done = message.RemoteCreated.With(place(w.Name, path), len(*a.Content))
		}
		return Reply{Above: []message.Message{done}, Below: writeNotes(path, written)}, nil
	})
}

// checkUnmasked stops a file that was read with its secrets masked from being
// written back with the masks in their place.
func (w Workspace) checkUnmasked(ctx context.Context, path, content string) error {
	if w.Redactor == nil || !strings.Contains(content, display.Mask) {
		return nil
	}
	old, err := w.files().ReadFile(ctx, path, maxEdited)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return message.RemoteMaskUnchecked.Err(display.Mask, explain(err))
	}
	old = charset.Encoding{}.Decode(old)
	if strings.Count(content, display.Mask) > bytes.Count(old, []byte(display.Mask)) && w.mask(path, old) != string(old) {
		return message.RemoteMaskOverSecrets.Err(display.Mask, display.Path(path))
	}
	return nil
}
