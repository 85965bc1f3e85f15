package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/search"
)

// A Subject is what a trace follows: a file, or some lines of it.
type Subject struct {
	Path string // has passed the guard
	// Lines are numbered as in the query's ref, or else as on disk. The zero
	// value is the whole file.
	Lines changes.Range
	// Symbol is the qualified name of the definition on those lines, if they are one.
	Symbol string
}

func (s Subject) isFile() bool { return s.Lines == changes.Range{} }

// Trace returns the commits that changed a subject. A merge is among them only
// if it has lines that none of its parents has.
func (r Reader) Trace(ctx context.Context, subject Subject, q Query) (*Result, error) {
	located, err := r.Workspace.Locate(ctx, []string{subject.Path})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(located.Repos, func(repo *git.Repo) bool { return repo.Holds(subject.Path) })
	if i < 0 {
		return nil, git.ErrNotRepository
	}
	repo := located.Repos[i]
	head, since, err := q.ends(ctx, repo)
	if err != nil {
		return nil, err
	}
	t := &tracer{Reader: r, repo: repo, query: q, since: since, result: &Result{}, reported: map[[2]string]bool{}}
	t.cache = blobCache{workspace: r.Workspace, repo: repo}
	t.result.Seen.Engine = revision.Name
	if err := t.result.absorb(t.run(ctx, head, subject)); err != nil {
		return nil, err
	}
	return t.result, nil
}

// A tracer follows one subject.
type tracer struct {
	Reader
	repo   *git.Repo
	query  Query
	since  string // the id of the query's Since
	result *Result
	cache  blobCache

	// leads are where the subject was before it had the path now being followed.
	leads    []lead
	reported map[[2]string]bool // by commit and path
}

// A lead is the subject as it is in one commit.
type lead struct {
	commit  string
	subject Subject
}

// maxPaths bounds the times that a trace goes on under another path.
const maxPaths = 64

func (t *tracer) run(ctx context.Context, head string, subject Subject) error {
	t.leads = []lead{{head, subject}}
	if t.query.Ref == "" && !t.repo.Bare {
		if err := t.leaveWorkTree(ctx, head, subject); err != nil {
			return err
		}
	}
	for range maxPaths {
		if len(t.leads) == 0 {
			return nil
		}
		// Branches that had the same name for the file are followed together, to keep their order.
		path := t.leads[0].subject.Path
		hasPath := func(l lead) bool { return l.subject.Path == path }
		leads := slices.DeleteFunc(slices.Clone(t.leads), func(l lead) bool { return !hasPath(l) })
		t.leads = slices.DeleteFunc(t.leads, hasPath)
		if err := t.follow(ctx, path, leads); err != nil {
			return err
		}
	}
	t.result.Seen.Gap(message.TooManyRenames.Errorf(
		"it was not followed through more than %d renames and moves", maxPaths))
	return nil
}

// leaveWorkTree reports what has not been committed, and finds the subject in HEAD.
func (t *tracer) leaveWorkTree(ctx context.Context, head string, subject Subject) error {
	tree, err := t.Workspace.Open(ctx, revision.Selection{Paths: []string{subject.Path}})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(tree.Set.Files, func(f changes.File) bool {
		return f.Path == subject.Path && f.Status != changes.Deleted
	})
	if head == "" {
		t.leads = nil
	}
	if i < 0 {
		if tree.OtherSide().Change(subject.Path) == (revision.Change{Kind: changes.Renamed}) {
			t.leads = nil // It has just been given a protected name.
			t.result.Seen.Skipped[search.Protected]++
		}
		return nil
	}
	t.leads = nil
	file := tree.Set.Files[i]
	if file.OldPath != "" && t.Workspace.Protects(t.repo, file.OldPath) {
		t.result.Seen.Skipped[search.Protected]++
		return nil
	}
	return t.Workspace.ReadPairs(ctx, []changes.File{file}, func(pair revision.Pair) error {
		siblings := func() ([]changes.File, error) { return tree.Set.Files, nil }
		found, err := t.originOf(ctx, pair, subject, siblings)
		if err != nil {
			return err
		}
		if found.subject.Path != "" {
			t.leads = []lead{{head, found.subject}}
		}
		return t.report(ctx, Entry{Repo: t.repo}, found.change)
	})
}

// follow traces leads back for as long as the subject stays at one path.
func (t *tracer) follow(ctx context.Context, path string, leads []lead) error {
	var from []string
	for _, l := range leads {
		from = append(from, l.commit)
	}
	g, err := loadGraph(ctx, t.repo, path, from, t.since)
	if err != nil || len(g.nodes) == 0 {
		return err
	}
	w := &walk{tracer: t, graph: g, subjects: map[*node]Subject{}}
	for _, l := range leads {
		if len(leads) == 1 {
			w.pass(g.nodes[0], l.subject)
			break
		}
		for latest, err := range t.repo.Log(ctx, git.LogQuery{From: []string{l.commit}, Paths: []string{path}, Limit: 1}) {
			if err != nil {
				return err
			}
			w.pass(g.byID[latest.ID], l.subject)
		}
	}
	for i, n := range g.nodes {
		subject, ok := w.subjects[n]
		if !ok {
			continue
		}
		w.coming = g.nodes[i:]
		if err := cmp.Or(ctx.Err(), w.visit(ctx, n, subject)); err != nil {
			return err
		}
	}
	return nil
}

// report adds a commit's change to the result, unless there is nothing in it to tell.
func (t *tracer) report(ctx context.Context, entry Entry, change Change) error {
	if change.Err != nil {
		t.result.missed(change.Path, change.Err)
	}
	if change.Status == "" {
		return nil
	}
	if entry.Commit != nil {
		key := [2]string{entry.Commit.ID, change.Path}
		if t.reported[key] {
			return nil
		}
		t.reported[key] = true
	}
	if t.query.Pattern != nil {
		if matches, err := t.query.Pattern.mark(ctx, &change); !matches {
			return err
		}
	}
	entry.Files = []Change{change}
	return t.result.add(entry, t.query.Limit)
}

// isNew reports whether a line of the new text is among the edits.
func isNew(f *patch.File, line int) bool {
	return slices.ContainsFunc(f.Edits, func(e changes.Edit) bool { return e.New.First <= line && line <= e.New.Last })
}
