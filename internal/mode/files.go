package mode

import (
	"context"
	"errors"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// A Root is a workspace's tree, as one call that runs in this process sees it.
type Root struct {
	Tree search.Tree
	// Guard judges paths by their text. Only the Tree may follow one.
	Guard *guard.Guard
	// Source runs git. An index has none.
	Source host.Source
	// Confined is the same root, in which no path may lead outside. It is nil if
	// that holds already.
	Confined *Root
	// Note is something that each of its answers should say.
	Note message.Message
}

// Confine returns the root in which no path may lead outside.
func (r *Root) Confine() *Root {
	if r.Confined == nil {
		return r
	}
	confined := *r.Confined
	confined.Note = r.Note
	return &confined
}

// Files are the files that a call works on: a root as it is now, one side of its
// changes, or a commit.
type Files struct {
	Root *Root
	Tree search.Tree
	// Changes is Tree, in a call about changes.
	Changes *revision.Tree
	// Snapshot is Tree, in any other call with a ref.
	Snapshot *revision.Snapshot
	Encoding charset.Encoding

	ref      string // as it was typed
	settings *config.Settings
}

// OpenFiles is the one place where a call's arguments choose its tree.
func OpenFiles(ctx context.Context, root *Root, settings *config.Settings, a request.Args) (Files, error) {
	encoding, err := charset.Lookup(a.Encoding)
	if err != nil {
		return Files{}, err
	}
	f := Files{Root: root, Tree: root.Tree, Encoding: encoding, settings: settings}
	switch {
	case !a.Compares() && a.Ref == "":
		return f, nil
	case a.Ignored && a.Compares():
		return Files{}, message.IgnoredHasNoChanges.Err(a.With(func(a *request.Args) { a.Ignored = false }))
	case a.Ignored:
		return Files{}, message.IgnoredHasNoRef.Err(a.With(func(a *request.Args) { a.Ignored = false }))
	case root.Source == nil:
		return Files{}, message.IndexHasNoHistory.Err()
	}
	err = f.openRevision(ctx, a)
	return f, err
}

// Repository returns the root as git's history sees it.
func (f Files) Repository() revision.Repository {
	live := f.Root.Confine()
	return revision.Repository{
		Live: live.Tree, Source: live.Source, Guard: live.Guard,
		MaxFileSize: f.settings.MaxFileSize, StreamLarge: f.settings.StreamLarge, ExcludeDirs: f.settings.ExcludeDirs,
	}
}

// In returns the same files for a later call, which has its own view of the root.
func (f Files) In(root *Root) Files {
	f.Root, f.Tree = root, root.Tree
	if f.Changes != nil {
		f.Changes = f.Changes.In(f.Repository())
		f.Tree = f.Changes
	}
	if f.Snapshot != nil {
		f.Snapshot = f.Snapshot.In(f.Repository())
		f.Tree = f.Snapshot
	}
	return f
}

// Size estimates the bytes that holding on to f keeps in use.
func (f Files) Size() int {
	const fileBytes = 400
	switch {
	case f.Changes != nil:
		return fileBytes * len(f.Changes.Set.Files)
	case f.Snapshot != nil:
		return fileBytes * f.Snapshot.Len()
	}
	return 0
}

// ReadText reads and decodes a file.
func (f Files) ReadText(ctx context.Context, path string) ([]byte, error) {
	raw, err := f.Tree.ReadFile(ctx, path)
	if errors.Is(err, dirfd.ErrTooLarge) {
		return nil, f.tooLarge(path)
	}
	if err != nil {
		return nil, message.FileUnreadable.Err(display.Path(path), guard.Cause(err))
	}
	return f.Encoding.Decode(raw), nil
}

// ReadAhead lets another machine send these files together.
func (f Files) ReadAhead(ctx context.Context, paths []string) {
	if f.Snapshot == nil {
		host.ReadAhead(ctx, f.Root.Tree, paths)
	}
}

// Describe says which of git's changes or commits the files are, if they are.
func (f Files) Describe() message.Message {
	switch {
	case f.Snapshot != nil:
		return f.commit()
	case f.Changes == nil:
		return message.Message{}
	case f.Changes.Comparison().Lines:
		return message.ChangedLines.With(f.Side())
	}
	return message.ChangedFiles.With(f.Side())
}

// Status says how a file changed, in a call about changes.
func (f Files) Status(path string) message.Message {
	if f.Changes == nil {
		return message.Message{}
	}
	change := f.Changes.Change(path)
	switch {
	case change.From != "" && f.Changes.Comparison().Old:
		return message.RenamedTo.With(display.Path(change.To))
	case change.From != "":
		return message.RenamedFrom.With(display.Path(change.From))
	}
	switch change.Kind {
	case changes.Added:
		return message.Added.With()
	case changes.Modified:
		return message.Modified.With()
	case changes.Deleted:
		return message.Deleted.With()
	case changes.Renamed:
		return message.Renamed.With()
	case changes.Untracked:
		return message.Untracked.With()
	}
	return message.Message{}
}
