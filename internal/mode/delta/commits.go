package delta

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/history"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/request"
)

// How much is shown of each commit, so that a page holds many. The diff of the
// commit has the rest.
const (
	pageCommits   = 10
	bodyLines     = 3 // of a message, or a share of pageBodyLines if that is more
	pageBodyLines = 16
	maxFiles      = 6
	hunkLines     = 40 // of a symbol or some lines
	briefLines    = 16 // of a whole file, of a pattern's matches in one, or of code that is new
)

// tell turns a history into the answer. what names its subject or its scope, and
// traced is the subject, if it has one.
func (h *historian) tell(found *history.Result, what message.Message, traced *history.Subject) *mode.Answer {
	answer := *h.answer
	answer.Seen = found.Seen
	body := &mode.Patches{PageSize: pageCommits}
	paths := map[string]bool{}
	var abridged *history.Entry // the first commit that is shown in part
	for i, entry := range found.Entries {
		group := h.group(entry, traced, body, max(bodyLines, pageBodyLines/len(found.Entries)))
		body.Groups = append(body.Groups, group)
		for _, change := range entry.Files {
			paths[change.Path] = true
		}
		if entry.Commit != nil && !entry.CutOff {
			answer.TotalMatches++
		}
		onFirstPage := i < cmp.Or(h.req.Limit, pageCommits)
		if abridged == nil && onFirstPage && entry.Commit != nil && !entry.CutOff && isAbridged(group) {
			abridged = &found.Entries[i]
		}
	}
	answer.TotalFiles = len(paths)
	answer.Seen.Scanned = len(paths)
	body.Found = h.headline(answer.TotalMatches, what)
	answer.Body = body

	if abridged != nil {
		answer.Suggest(message.WholeCommit.With(), h.diffOf(abridged, traced != nil))
	}
	if found.Shallow {
		answer.Partial(message.ShallowClone.With())
		answer.Note(message.Unshallow.With())
	}
	if found.More && len(found.Entries) > 0 {
		answer.Partial(message.NewestCommitsOnly.With(answer.TotalMatches))
		h.offerOlder(&answer, found.Entries[len(found.Entries)-1], traced)
	}
	return &answer
}

func (h *historian) headline(commits int, what message.Message) message.Message {
	switch {
	case h.query.Pattern != nil && what.IsZero():
		return message.CommitsOfPattern.With(commits, message.Term(h.req.Pattern))
	case h.query.Pattern != nil:
		return message.CommitsOfPatternIn.With(commits, message.Term(h.req.Pattern), what)
	case what.IsZero():
		return message.Commits.With(commits)
	}
	return message.CommitsOf.With(commits, what)
}

func isAbridged(group mode.PatchGroup) bool {
	isCut := func(f mode.FilePatch) bool {
		isOnlyMoved := f.Added+f.Removed == 0 && !f.Note.IsZero()
		return f.MoreLines > 0 || len(f.Hunks) == 0 && !isOnlyMoved
	}
	return group.Commit.IsCut || group.MoreFiles > 0 || slices.ContainsFunc(group.Files, isCut)
}

// diffOf returns the call for a commit's diff: of its one file, or of its repository.
func (h *historian) diffOf(entry *history.Entry, oneFile bool) message.Call {
	call := request.Args{Mode: "diff", Ref: display.ShortID(entry.Commit.ID), Encoding: h.req.Encoding}
	if oneFile {
		call.Path = display.Path(entry.Files[0].Path).Input()
	} else if entry.Repo.Dir != "." {
		call.Path = display.Path(entry.Repo.Dir).Input()
	}
	return h.env.Anew(call)
}

// offerOlder suggests the same history from the parent of its last commit.
func (h *historian) offerOlder(answer *mode.Answer, last history.Entry, traced *history.Subject) {
	if last.Commit == nil || len(last.Commit.Parents) == 0 {
		return
	}
	answer.Suggest(message.OlderCommits.With(), h.env.Again(func(a *request.Args) {
		a.Ref = display.ShortID(last.Commit.Parents[0])
		if a.Changes != nil {
			a.Changes = &request.Changes{Base: h.query.Since}
		}
		if traced == nil {
			return
		}
		change := last.Files[0]
		a.Path, a.Symbol, a.Line, a.EndLine = display.Path(cmp.Or(change.OldPath, change.Path)).Input(), "", 0, 0
		if traced.Lines != (changes.Range{}) {
			a.Line, a.EndLine = change.Part.Old.First, change.Part.Old.Last
		}
	}))
}

// group quotes one entry with some lines of its message, and adds what that holds to the body's size.
func (h *historian) group(entry history.Entry, traced *history.Subject, body *mode.Patches, lines int) mode.PatchGroup {
	var group mode.PatchGroup
	if entry.Commit == nil {
		group.Note = message.NotCommitted.With()
	} else {
		group.Commit = quoteCommit(entry.Commit, lines, h.env.Width())
		body.Size += len(entry.Commit.Message) + lines*lineBytes
	}
	if entry.CutOff {
		group.Note = message.OldestInClone.With()
		return group
	}
	files := slices.Clone(entry.Files)
	slices.SortStableFunc(files, func(a, b history.Change) int { return orderOf(a.File.File) - orderOf(b.File.File) })
	shown := min(len(files), maxFiles)
	group.MoreFiles = len(files) - shown
	for _, change := range files[:shown] {
		file, size := h.filePatch(change, traced != nil && traced.Lines != changes.Range{})
		group.Files = append(group.Files, file)
		body.Size += size
	}
	return group
}

// filePatch quotes what a commit did to a file, or to a part of one.
func (h *historian) filePatch(change history.Change, isPart bool) (file mode.FilePatch, size int) {
	file = describe(change.File)
	if change.Moved {
		from := message.AtLine.With(display.Path(change.OldPath), change.Part.Old.First)
		file.Note = message.MovedFrom.With(from)
	}
	if change.OldSymbol != nil {
		file.Note = message.Join(message.Commas, file.Note, message.WasNamed.With(quote.Word(change.OldSymbol.Qualified())))
	}
	cameOrWent := change.Status == changes.Added || change.Status == changes.Untracked || change.Status == changes.Deleted
	hasTexts := change.Old != nil || change.New != nil
	if !hasTexts || cameOrWent && !isPart && h.query.Pattern == nil {
		return file, lineBytes
	}

	room, context := briefLines, 1
	if isPart && !cameOrWent {
		room, context = hunkLines, defaultContext
	}
	if h.req.Context != nil {
		context = *h.req.Context
		room += 2 * context
	}
	var wanted func(patch.Line) bool
	if h.query.Pattern != nil {
		wanted = func(line patch.Line) bool { return holdsMatch(change, line) }
		file.Added, file.Removed = 0, 0 // Those of the whole file would mislead.
	}
	q := newQuoter(change.File, h.env.Width())
	file.Hunks, file.MoreLines = q.hunks(change.Hunks(context, wanted), room)
	return file, q.size(file.Hunks)
}

// holdsMatch reports whether an edited line has a match that came or went.
func holdsMatch(change history.Change, line patch.Line) bool {
	lines, number := change.Came, line.New
	if line.Op == patch.Removed {
		lines, number = change.Went, line.Old
	}
	_, found := slices.BinarySearch(lines, number)
	return found
}
