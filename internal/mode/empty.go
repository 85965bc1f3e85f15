package mode

import (
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// isEmpty reports whether an answer is a list of nothing.
func (a *Answer) isEmpty() bool {
	switch body := a.Body.(type) {
	case nil, *Matches, *Paths, *Ranking, *Plain:
		return a.TotalMatches == 0 && a.TotalFiles == 0
	case *Patches:
		return a.TotalMatches == 0 && a.TotalFiles == 0 && len(body.Groups) <= 1
	}
	return false
}

// explainPlace adds to an empty answer where it looked, and the repositories
// that it passed over. The caller may have meant another checkout.
func (e *Env) explainPlace(a *Answer) {
	a.Note(e.place())
	worktrees, bare := a.Seen.Skipped[search.Worktree], a.Seen.Skipped[search.Bare]
	a.Note(message.WorktreesSkipped.With(listMisses(a.Seen.Missed[search.Worktree], worktrees)).If(worktrees > 0))
	a.Note(message.BareSkipped.With(listMisses(a.Seen.Missed[search.Bare], bare)).If(bare > 0))
	if a.Seen.Skipped[search.Absent] > 0 {
		a.Note(message.AbsentAtRef.With())
	}
}

// place names the root, and what is checked out at the call's path. An index has neither.
func (e *Env) place() message.Message {
	root := e.Files.Root
	if root.Source == nil {
		return message.Message{}
	}
	dir := display.Path(root.Guard.Root())
	ctx, cancel := e.SpareTime(e.patient)
	defer cancel()
	if e.asked.Ref != "" {
		return message.SearchedRoot.With(dir)
	}
	top, head, err := e.Files.Repository().Head(ctx, e.asked.Path)
	checkedOut := message.OnBranch.With(head.Branch)
	if head.Branch == "" {
		checkedOut = message.DetachedAt.With(display.ShortID(head.Commit))
	}
	switch {
	case err != nil:
		return message.SearchedRoot.With(dir)
	case top != ".":
		return message.SearchedInner.With(dir, display.Path(top), checkedOut)
	}
	return message.Commas.With(message.SearchedRoot.With(dir), checkedOut)
}
