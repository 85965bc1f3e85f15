package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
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
		verb := "Replaced"
		if written.Created {
			verb = "Created"
		}
		size := display.Plural(len(*a.Content), "byte")
		return Reply{Text: fmt.Sprintf("%s %s (%s)%s", verb, w.place(path), size, writeNotes(path, written))}, nil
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
		return fmt.Errorf("the content holds %s, and the file could not be checked for secrets that it would replace: %w",
			display.Mask, err)
	}
	old = charset.Encoding{}.Decode(old)
	if strings.Count(content, display.Mask) > bytes.Count(old, []byte(display.Mask)) && w.mask(path, old) != string(old) {
		return fmt.Errorf("the content would put %s in place of secrets in %s; change the other lines with remote_edit",
			display.Mask, display.Path(path))
	}
	return nil
}
