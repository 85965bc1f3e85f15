package revision

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// A Selection is the part of a diff to search.
type Selection struct {
	changes.Spec
	// Paths are those that the caller typed. They choose the repositories.
	Paths []string
	Old   bool // the side before the changes
	Lines bool // only the changed lines of the changed files
}

// A Tree holds the changed files of one side, by their paths on that side. It
// is a [search.Tree].
type Tree struct {
	Selection
	Set *changes.Set

	repo        Repository
	here, there *side
}

// A side is the changed files as they are in the base or in the target.
type side struct {
	*fileSet
	changes map[string]*changes.File

	mu    sync.Mutex
	whole *Snapshot // nil until it is needed
}

// Open pins the selection's refs and lists what differs between them.
func (r Repository) Open(ctx context.Context, sel Selection) (*Tree, error) {
	t, err := r.open(ctx, sel)
	if err != nil {
		return nil, message.InChanges.Errorf("changes: %w", err)
	}
	return t, nil
}

func (r Repository) open(ctx context.Context, sel Selection) (*Tree, error) {
	located, err := r.locate(ctx, sel.Paths, sel.IsWorkTree())
	if err != nil {
		return nil, err
	}
	set, err := r.workspace().Load(ctx, located.Repos, sel.Spec, located.reaches)
	if err != nil {
		return nil, err
	}
	set.Failed = append(set.Failed, located.Failed...)
	hidden, err := r.hiddenIn(ctx, set, sel.Spec)
	if err != nil {
		return nil, err
	}
	newSide := func() *side {
		s := &side{fileSet: newFileSet(r), changes: map[string]*changes.File{}}
		s.hidden, s.failed = hidden, set.Failed
		return s
	}
	before, after := newSide(), newSide()
	after.live = sel.IsWorkTree()
	for i, f := range set.Files {
		if f.OldPath != "" {
			before.changes[f.OldPath] = &set.Files[i]
			before.versions[f.OldPath] = versionBefore(f)
		}
		if f.Status != changes.Deleted {
			after.changes[f.Path] = &set.Files[i]
			after.versions[f.Path] = versionAfter(f)
		}
	}
	if sel.Old {
		return &Tree{Selection: sel, Set: set, repo: r, here: before, there: after}, nil
	}
	return &Tree{Selection: sel, Set: set, repo: r, here: after, there: before}, nil
}

// versionBefore returns a changed file as it is in the base.
func versionBefore(f changes.File) Version {
	return Version{Repo: f.Repo, Path: f.OldPath, Blob: f.OldBlob, Encoding: f.Encoding}
}

// versionAfter returns a changed file as it is in the target.
func versionAfter(f changes.File) Version {
	if f.Status == changes.Deleted {
		return Version{}
	}
	return Version{Repo: f.Repo, Path: f.Path, Blob: f.NewBlob, Encoding: f.Encoding}
}

// hiddenIn returns the paths of a set that are protected under another name.
func (r Repository) hiddenIn(ctx context.Context, set *changes.Set, spec changes.Spec) (map[string]bool, error) {
	hidden := map[string]bool{}
	for _, pinned := range set.Repos {
		for _, commit := range []string{pinned.Base, pinned.Target} {
			// From HEAD to the working tree, the set itself has every rename.
			if commit == "" || spec == (changes.Spec{}) {
				continue
			}
			former, err := r.FormerlyProtected(ctx, pinned.Repo, commit)
			if err != nil {
				return nil, err
			}
			maps.Copy(hidden, former)
		}
	}
	for _, f := range set.Files {
		isHidden := func(path string) bool { return hidden[path] || r.Protects(f.Repo, path) }
		if f.Status == changes.Renamed && (isHidden(f.Path) || isHidden(f.OldPath)) {
			hidden[f.Path] = true
			hidden[f.OldPath] = true
		}
	}
	return hidden, nil
}

// In returns the same tree, read through another view of its repository.
func (t *Tree) In(repo Repository) *Tree {
	return &Tree{Selection: t.Selection, Set: t.Set, repo: repo, here: t.here.in(repo), there: t.there.in(repo)}
}

func (s *side) in(repo Repository) *side {
	files := *s.fileSet
	files.repo = repo
	return &side{fileSet: &files, changes: s.changes}
}

// OtherSide returns the tree of the same changes from their other side.
func (t *Tree) OtherSide() *Tree {
	other := *t
	other.Old = !t.Old
	other.here, other.there = t.there, t.here
	return &other
}

// Whole returns every file of this side, changed or not.
func (t *Tree) Whole(ctx context.Context) (search.Tree, error) {
	if t.here.live {
		return t.repo.Live, nil
	}
	whole, err := t.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return whole, nil
}

// snapshot is Whole for a side that is not the working tree.
func (t *Tree) snapshot(ctx context.Context) (*Snapshot, error) {
	t.here.mu.Lock()
	defer t.here.mu.Unlock()
	if t.here.whole != nil {
		return t.here.whole, nil
	}
	whole := &Snapshot{fileSet: newFileSet(t.repo)}
	whole.hidden, whole.failed = t.here.hidden, t.here.failed
	for _, pinned := range t.Set.Repos {
		commit := pinned.Target
		if t.Old {
			commit = pinned.Base
		}
		if commit == "" {
			continue // There is no commit yet.
		}
		if _, err := whole.add(ctx, pinned.Repo, commit); err != nil {
			return nil, err
		}
	}
	maps.Copy(whole.versions, t.here.versions)
	t.here.whole = whole
	return whole, nil
}

// A Comparison says which two states a [Tree] compares, and which part it holds.
type Comparison struct {
	// Base is a commit id. It is empty before the first commit.
	Base string
	// Target is a commit id. It is empty for the working tree.
	Target string
	// Repositories counts those that were compared, if the call was about several.
	// Base and Target are then as the caller named them.
	Repositories int
	Old          bool // the tree is the side before the changes
	Lines        bool // only its changed lines are searched
}

// Comparison returns what the tree compares.
func (t *Tree) Comparison() Comparison {
	c := Comparison{Base: t.Set.Base, Target: t.Set.Target, Old: t.Old, Lines: t.Lines}
	if t.Set.Several {
		c.Base, c.Target = t.Names()
		c.Repositories = len(t.Set.Repos)
	}
	return c
}

// A Change says how one file changed. The zero value is a file that did not.
type Change struct {
	Kind changes.Status
	// From and To are a renamed file's paths in the base and in the target.
	// Both are empty if either is protected.
	From, To string
}

// Change says how the file at a path of this side changed.
func (t *Tree) Change(path string) Change {
	f, ok := t.here.changes[path]
	if !ok {
		return Change{}
	}
	if f.Status != changes.Renamed || t.here.hidden[path] {
		return Change{Kind: f.Status}
	}
	return Change{Kind: f.Status, From: f.OldPath, To: f.Path}
}

// Search implements [search.Engine].
func (t *Tree) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	searchFiles := t.here.Search
	if t.Lines {
		searchFiles = t.searchLines
	}
	seen, err := searchFiles(ctx, q, found)
	t.addPassedOver(&seen)
	return seen, err
}

// List implements [search.Engine]. Files from history have no size or time.
func (t *Tree) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	seen, err := t.here.List(ctx, q, found)
	t.addPassedOver(&seen)
	return seen, err
}

// addPassedOver tells of the inner repositories that were not compared.
func (t *Tree) addPassedOver(seen *search.Coverage) {
	for _, dir := range t.Set.Worktrees {
		seen.Miss(search.Worktree, dir, "")
	}
	n := len(t.Set.Unopened)
	if n > 0 {
		seen.Note(message.SubmodulesLeftOut.With(n))
	}
}

// Resolve implements [search.Tree]. A path need not exist any longer.
func (t *Tree) Resolve(ctx context.Context, name string) (guard.Target, error) {
	shown, err := t.repo.LocateChecked(name)
	if err != nil {
		return guard.Target{}, err
	}
	sides := []*side{t.here, t.there}
	if slices.ContainsFunc(sides, func(s *side) bool { return s.changes[shown] != nil }) {
		return guard.Target{Path: shown}, nil
	}
	if slices.ContainsFunc(sides, func(s *side) bool { return s.hasDir(shown) }) {
		return guard.Target{Path: shown, IsDir: true}, t.repo.Guard.Check(shown, true)
	}
	target, err := t.repo.Live.Resolve(ctx, name)
	if err == nil || t.here.live {
		return target, err
	}
	whole, err := t.snapshot(ctx)
	if err != nil {
		return guard.Target{}, err
	}
	return whole.Resolve(ctx, name)
}

// ReadFile implements [search.Tree]. It also reads this side's unchanged files.
func (t *Tree) ReadFile(ctx context.Context, path string) ([]byte, error) {
	if _, ok := t.here.versions[path]; ok {
		return t.here.ReadFile(ctx, path)
	}
	whole, err := t.Whole(ctx)
	if err != nil {
		return nil, err
	}
	return whole.ReadFile(ctx, path)
}
