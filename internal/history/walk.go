package history

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/search"
)

// A walk carries a subject down one graph.
type walk struct {
	*tracer
	graph    *graph
	subjects map[*node]Subject // as it is in each node that it has reached
	coming   []*node           // the node being visited, and those after it
}

// pass hands the subject to a node. If two branches lead there, it covers the lines of both.
func (w *walk) pass(n *node, subject Subject) {
	if other, ok := w.subjects[n]; ok {
		subject.Lines.First = min(subject.Lines.First, other.Lines.First)
		subject.Lines.Last = max(subject.Lines.Last, other.Lines.Last)
	}
	w.subjects[n] = subject
}

// visit reports what a commit did to the subject, and passes it on to the commit's parents.
func (w *walk) visit(ctx context.Context, n *node, subject Subject) error {
	if n.blob == "" {
		// The file may have left this name for a protected one.
		hidden, err := w.Workspace.FormerlyProtected(ctx, w.repo, cmp.Or(n.edges[0].parent, n.commit.ID))
		if hidden[subject.Path] {
			w.result.Seen.Skipped[search.Protected]++
		}
		if err != nil || hidden[subject.Path] {
			return err
		}
	}
	origins := make([]origin, len(n.edges))
	for i, e := range n.edges {
		var err error
		if origins[i], err = w.cross(ctx, n, e, subject); err != nil {
			return err
		}
		// If one parent has the subject as it is, the other branches gave it nothing.
		if origins[i].change.Status == "" && origins[i].subject.Path != "" {
			w.passOn(n, e, origins[i])
			return nil
		}
	}
	for i, e := range n.edges {
		w.passOn(n, e, origins[i])
	}
	if len(origins) > 1 && !hasOwnLines(origins) {
		return nil
	}
	isCutOff, err := w.repo.IsCutOff(ctx, n.commit)
	if err != nil {
		return err
	}
	w.result.Shallow = w.result.Shallow || isCutOff
	return w.report(ctx, Entry{Repo: w.repo, Commit: n.commit, CutOff: isCutOff}, origins[0].change)
}

// passOn hands the subject to the node that made its origin, or keeps it as a lead.
func (w *walk) passOn(n *node, e edge, o origin) {
	if o.subject.Path == "" {
		return
	}
	earlier := w.graph.before(n, e.blob)
	switch {
	case o.subject.Path == w.graph.path && earlier != nil:
		w.pass(earlier, o.subject)
	case o.subject.Path != w.graph.path || e.blob != "":
		w.leads = append(w.leads, lead{e.parent, o.subject})
	}
}

// hasOwnLines reports whether a merge has a line that it took from none of its parents.
func hasOwnLines(origins []origin) bool {
	for _, e := range origins[0].change.Edits {
		for line := e.New.First; line <= e.New.Last; line++ {
			has := func(o origin) bool { return !isNew(o.change.File, line) }
			if !slices.ContainsFunc(origins[1:], has) {
				return true
			}
		}
	}
	return false
}

// cross finds the subject's origin in one parent of a commit.
func (w *walk) cross(ctx context.Context, n *node, e edge, subject Subject) (origin, error) {
	siblings := sync.OnceValues(func() ([]changes.File, error) { return w.filesChanged(ctx, e.parent, n.commit.ID) })
	file := changes.File{
		Repo: w.repo, Status: changes.Modified, Path: subject.Path, OldPath: subject.Path, OldBlob: e.blob, NewBlob: n.blob,
	}
	switch {
	case e.blob == "" && n.blob == "": // It is a link or a directory on both sides.
		return origin{change: Change{File: &patch.File{}}, subject: subject}, nil
	case e.parent == "":
		file.Status, file.OldPath = changes.Added, ""
	case e.blob == "" || n.blob == "": // It came or went, perhaps by a rename.
		files, err := siblings()
		if err != nil {
			return origin{}, err
		}
		hasPath := func(f changes.File) bool { return f.Path == subject.Path || f.OldPath == subject.Path }
		i := slices.IndexFunc(files, hasPath)
		if i >= 0 {
			file = files[i]
		}
	}
	isProtected := func(path string) bool { return w.Workspace.Protects(w.repo, path) }
	if file.Status == changes.Renamed && (isProtected(file.OldPath) || isProtected(file.Path)) {
		w.result.Seen.Skipped[search.Protected]++
		return origin{change: Change{File: &patch.File{}}}, nil
	}

	after, err := w.cache.get(ctx, file.Path, file.NewBlob, w.coming)
	if err != nil {
		return origin{}, err
	}
	before, err := w.cache.get(ctx, file.OldPath, file.OldBlob, w.coming)
	if err != nil {
		return origin{}, err
	}
	pair := revision.Pair{File: file, Old: before.raw, New: after.raw, Err: cmp.Or(after.err, before.err)}
	found, err := w.originOf(ctx, pair, subject, siblings)
	if err == nil && found.change.Moved && found.subject.Path != file.OldPath {
		// The file that it came from may have been given a protected name since.
		var hidden map[string]bool
		hidden, err = w.Workspace.FormerlyProtected(ctx, w.repo, e.parent)
		if hidden[found.subject.Path] {
			w.result.Seen.Skipped[search.Protected]++
			return origin{change: Change{File: &patch.File{}}}, err
		}
	}
	if subject.isFile() && file.Status == changes.Added {
		found.subject = subject // An earlier file of this name may have been deleted.
	}
	return found, err
}

// filesChanged returns what a commit changed, with its renames.
func (w *walk) filesChanged(ctx context.Context, parent, commit string) ([]changes.File, error) {
	if parent == "" {
		return nil, nil
	}
	entries, err := w.repo.DiffCommits(ctx, parent, commit)
	var files []changes.File
	for _, e := range entries {
		if file, ok := changes.FileOf(w.repo, e); ok {
			files = append(files, file)
		}
	}
	return files, err
}
