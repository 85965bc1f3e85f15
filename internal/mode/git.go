package mode

import (
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/request"
)

// openRevision sets the tree to the changes or the commit that a call names.
func (f *Files) openRevision(ctx context.Context, a request.Args) (err error) {
	paths := a.Places()
	for _, target := range a.Targets {
		paths = append(paths, target.Path)
	}
	if !a.Compares() {
		f.ref = a.Ref
		f.Snapshot, err = f.Repository().At(ctx, a.Ref, paths)
		f.Tree = f.Snapshot
		return err
	}
	selection := revision.Selection{Paths: paths}
	if a.Changes != nil {
		selection.Spec = changes.Spec{Base: a.Changes.Base, Target: a.Changes.Target}
		selection.Old = a.Changes.Side == "old"
		selection.Lines = a.Changes.Scope == "lines"
	}
	switch {
	case a.Ref == "":
	case !selection.IsWorkTree():
		return message.RefWithTarget.Err(a.With(func(a *request.Args) { a.Ref = "" }))
	case selection.Base != "":
		selection.Target = a.Ref
	case !(changes.Spec{Base: a.Ref}).IsWorkTree(): // The ref is a range.
		selection.Base = a.Ref
	default:
		selection.Spec = changes.OfCommit(a.Ref)
	}
	f.Changes, err = f.Repository().Open(ctx, selection)
	f.Tree = f.Changes
	return err
}

// startsWithRef reports whether a path is written as git show takes one: REF:PATH.
func (e *Env) startsWithRef(name string) bool {
	ref, path, _ := strings.Cut(name, ":")
	if ref == "" || path == "" || e.Files.Root.Source == nil {
		return false
	}
	located, err := e.Files.Repository().Locate(e.patient, []string{path})
	return err == nil && slices.ContainsFunc(located.Repos, func(repo *git.Repo) bool {
		_, err := repo.Resolve(e.patient, ref)
		return err == nil
	})
}

// moveRefOutOf corrects a call in which a path is REF:PATH.
func moveRefOutOf(name string, a *request.Args) {
	ref, _, _ := strings.Cut(name, ":")
	*a = a.WithPaths(func(path string) string { return strings.TrimPrefix(path, ref+":") })
	a.Ref = ref
}

// States says which two states a call about changes compares.
func (f Files) States() message.Message {
	base, target := f.ends()
	states := message.States.With(base, target)
	n := f.Changes.Comparison().Repositories
	if n > 0 {
		return message.StatesInEach.With(states, n)
	}
	return states
}

// Side says which side of which two states the files are from, in a call about changes.
func (f Files) Side() message.Message {
	if f.Changes == nil {
		return message.Message{}
	}
	base, target := f.ends()
	if f.Changes.Comparison().Old {
		return message.OldSide.With(base, target)
	}
	return message.NewSide.With(base, target)
}

// ends names the base and the target of the changes.
func (f Files) ends() (base, target message.Message) {
	compared := f.Changes.Comparison()
	name := func(commit string, otherwise message.Code) message.Message {
		switch {
		case commit == "":
			return otherwise.With()
		case compared.Repositories > 0: // It is then a ref, as each has its own commit.
			return message.Of(commit)
		}
		return message.Of(display.ShortID(commit))
	}
	return name(compared.Base, message.NoCommit), name(compared.Target, message.WorkingTree)
}

// commit says which commit the files are from, in a call with a ref.
func (f Files) commit() message.Message {
	if f.Snapshot.Commit == "" { // Several repositories have each their own.
		return message.AtRef.With(f.ref)
	}
	return message.AtRef.With(display.ShortID(f.Snapshot.Commit))
}

// Worktree returns the linked worktree below the root that holds a path, or "".
func (f Files) Worktree(ctx context.Context, path string) string {
	if f.Root.Source == nil {
		return ""
	}
	return f.Repository().Worktree(ctx, path)
}
