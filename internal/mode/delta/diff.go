package delta

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A DiffRequest asks for the hunks of the call's changes.
type DiffRequest struct {
	mode.Scope
	Encoding string
	Context  *int
}

// Diff is the mode diff.
var Diff = mode.New("diff", diff)

const (
	// maxDiffBytes bounds the texts that are kept for their hunks, and
	// maxDiffLines the lines of those. Later files are only counted.
	maxDiffBytes = 32 << 20
	maxDiffLines = 50_000
	// maxLabelBytes bounds the texts that are parsed to name the hunks' definitions.
	maxLabelBytes = 8 << 20
	// messageLines is how much of a commit's body stands above its diff.
	messageLines = 30
)

// A differ builds the answer to one call.
type differ struct {
	env     *mode.Env
	scope   search.Scope
	context int
	answer  *mode.Answer

	files []*changedFile
	// What the files with hunks have taken so far.
	heldBytes, heldLines int
}

// A changedFile is one file of a diff.
type changedFile struct {
	mode.FilePatch
	// texts is nil if the file is only summed up.
	texts *patch.File
	// isSummed says that it has hunks, which only a call that names it shows.
	isSummed bool
	label    bool              // its hunks are to name their definitions
	touched  []message.Message // the definitions that it changes
	size     int
	// order is its place among the kinds of file: see orderOf.
	order int
	// tests are the hunks of the tests among the product's code, which are not in Hunks.
	tests []mode.Hunk
}

func diff(ctx context.Context, env *mode.Env, req DiffRequest) (*mode.Answer, error) {
	scope, err := env.Scope(req.Scope)
	if err != nil {
		return nil, err
	}
	tree := env.Files.Changes
	files, seen, err := tree.Changed(ctx, scope)
	if err != nil {
		return nil, err
	}
	d := &differ{env: env, scope: scope, context: *cmp.Or(req.Context, new(defaultContext))}
	d.answer = &mode.Answer{Seen: seen, Scope: env.Files.States()}
	slices.SortStableFunc(files, func(a, b changes.File) int { return orderOf(a) - orderOf(b) })
	if err := d.answer.Seen.Absorb(tree.Repository().ReadPairs(ctx, files, d.add)); err != nil {
		return nil, err
	}
	if err := pool.Each(len(d.files), func(_, i int) error { return d.quote(ctx, d.files[i]) }); err != nil {
		return nil, err
	}
	// What is shown comes before what is only summed up.
	for _, file := range d.files {
		if len(file.Hunks)+len(file.tests) == 0 {
			file.order = summedUp
		}
	}
	slices.SortStableFunc(d.files, func(a, b *changedFile) int { return a.order - b.order })
	if err := d.addOthers(tree); err != nil {
		return nil, err
	}
	body := d.body()
	body.Groups[0].Commit, err = d.ownCommit(ctx, tree)
	d.answer.Body = body
	return d.answer, d.answer.Seen.Absorb(err)
}

// add compares one file, and keeps its texts if its hunks are to be shown.
func (d *differ) add(pair revision.Pair) error {
	f := patch.Of(pair, d.env.Files.Encoding)
	file := &changedFile{FilePatch: describe(f), order: orderOf(f.File)}
	d.files = append(d.files, file)
	if errors.Is(f.Err, dirfd.ErrTooLarge) {
		d.answer.Seen.Miss(search.TooLarge, f.Path, "")
	} else if f.Err != nil {
		d.answer.Seen.Miss(search.Unreadable, f.Path, guard.Cause(f.Err))
	}
	if len(f.Edits) == 0 {
		return nil
	}

	isNamed := d.scope.Names(f.Path)
	kind := d.machineMade(f)
	switch {
	case !isNamed && (!kind.IsZero() || f.Status == changes.Deleted):
		file.Note = message.Join(message.Commas, file.Note, kind)
		file.isSummed = true
	case d.heldBytes > maxDiffBytes || d.heldLines > maxDiffLines:
		file.isSummed = true
		d.answer.Partial(message.DiffTooLarge.With())
	default:
		file.texts = f
		file.label = (f.OldPath != "" || lang.IsSource(f.Path)) && f.Status != changes.Deleted && d.heldBytes < maxLabelBytes
		d.heldBytes += len(f.Old) + len(f.New)
		d.heldLines += file.Added + file.Removed
	}
	if f.Coarse {
		d.answer.Note(message.CoarseDiff.With())
	}
	return nil
}

// machineMade says why nobody would read a file's hunks, if that is so.
func (d *differ) machineMade(f *patch.File) message.Message {
	purpose := lang.PurposeOf(f.Path)
	switch {
	case purpose&lang.Lock != 0:
		return message.LockFile.With()
	case purpose&lang.Vendored != 0:
		return message.VendoredFile.With()
	// A change cannot hide itself by adding the mark.
	case purpose&lang.Generated != 0, lang.LooksGenerated(f.New) && (len(f.Old) == 0 || lang.LooksGenerated(f.Old)):
		return message.GeneratedFile.With()
	}
	return message.Message{}
}

// quote cuts a file's hunks, and names the definitions that they are in.
func (d *differ) quote(ctx context.Context, file *changedFile) error {
	f := file.texts
	if f == nil {
		return nil
	}
	q := newQuoter(f, d.env.Width())
	hunks := f.Hunks(d.context, nil)
	if file.label && ctx.Err() == nil {
		q.before.Facts = &syntax.Facts{}
		if f.OldPath != "" {
			q.before.Facts = d.env.Parse(ctx, f.OldPath, f.Old)
		}
		q.after.Facts = d.env.Parse(ctx, f.Path, f.New)
	}
	if q.before.Facts != nil && q.after.Facts != nil {
		file.touched = q.names(f.Owners(q.before.Facts, q.after.Facts))
		if f.OldPath != "" { // a new file reads best in one piece
			hunks = f.Label(hunks, q.before.Facts, q.after.Facts)
		}
	}
	file.Hunks, file.MoreLines = q.hunks(hunks, 4*maxDiffLines)
	file.size = q.size(file.Hunks)
	if file.order == source && file.MoreLines == 0 && slices.ContainsFunc(hunks, q.isInTest) {
		product, tests := q.apartFromTests(hunks)
		file.Hunks, _ = q.hunks(product, 4*maxDiffLines)
		file.tests, _ = q.hunks(tests, 4*maxDiffLines)
	}
	return d.env.Cancelled()
}

// addOthers lists the symlinks and the submodules that changed.
func (d *differ) addOthers(tree *revision.Tree) error {
	repo := tree.Repository()
	filter, err := repo.NewFilter(d.scope)
	if err != nil {
		return err
	}
	add := func(f changes.File, kind message.Message) {
		protected := repo.Protects(f.Repo, f.Path) || f.OldPath != "" && repo.Protects(f.Repo, f.OldPath)
		if filter.Admit(f.Path, protected, &d.answer.Seen) {
			note := message.Join(message.Commas, statusOf(f), kind)
			d.files = append(d.files, &changedFile{FilePatch: mode.FilePatch{Path: f.Path, Note: note}, order: summedUp})
		}
	}
	for _, link := range tree.Set.Links {
		add(link, message.SymlinkFile.With())
	}
	for _, submodule := range tree.Set.Submodules {
		add(submodule, message.SubmoduleFile.With())
	}
	return nil
}

// body puts the files together, with their totals.
func (d *differ) body() *mode.Patches {
	body := &mode.Patches{Groups: []mode.PatchGroup{{Files: inOrder(d.files)}}}
	added, removed, rows, textBytes := 0, 0, 0, 0
	for _, file := range d.files {
		body.Size += file.size + lineBytes
	}
	for _, file := range body.Groups[0].Files {
		added += file.Added
		removed += file.Removed
		rows++
		for _, hunk := range file.Hunks {
			rows += 1 + len(hunk.Lines)
			for i := range hunk.Lines {
				textBytes += hunk.Lines[i].Source.Len() + len("+\n")
			}
		}
	}
	d.answer.TotalFiles = len(d.files)
	d.answer.TotalMatches = added + removed
	body.Found = message.FilesChanged.With(len(d.files), added, removed)
	if len(d.files) == 0 {
		body.Found = message.NoChanges.With()
		d.explainNothing()
	}
	if len(d.files) > 1 && (rows > mode.MaxRows || textBytes > d.env.Budget) {
		body.Overview = d.overview()
	}
	i := slices.IndexFunc(d.files, func(f *changedFile) bool { return f.isSummed })
	if i >= 0 {
		d.answer.Suggest(message.SummedUp.With(), d.env.Again(func(a *request.Args) {
			mode.Widen(a)
			a.Path = display.Path(d.files[i].Path).Input()
		}))
	}
	return body
}

func (d *differ) explainNothing() {
	tree := d.env.Files.Changes
	outside := len(tree.Set.Files) - d.answer.Seen.Skipped[search.Protected]
	switch {
	case outside > 0 && d.scope.Narrows():
		d.answer.Suggest(message.ChangesElsewhere.With(), d.env.Again(mode.Widen))
	case tree.Spec == changes.Spec{} && tree.Set.Base != "":
		d.answer.Suggest(message.LastCommit.With(), d.env.Again(func(a *request.Args) { a.Changes, a.Ref = nil, "HEAD" }))
	}
}

// ownCommit returns the commit whose own changes the diff is, if it is one's.
func (d *differ) ownCommit(ctx context.Context, tree *revision.Tree) (*mode.Commit, error) {
	_, target := tree.Names()
	i := slices.IndexFunc(tree.Set.Repos, func(p changes.Pinned) bool { return p.Target == tree.Set.Target })
	if tree.Spec != changes.OfCommit(target) || i < 0 {
		return nil, nil
	}
	commits, err := tree.Set.Repos[i].Repo.Commits(ctx, []string{tree.Set.Target})
	if err != nil {
		return nil, err
	}
	return quoteCommit(commits[tree.Set.Target], messageLines, d.env.Width()), nil
}
