package walk

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

// batchFiles lets idle workers share one large directory.
const batchFiles = 64

// A job is a target to begin, a subdirectory to list, or a batch of files.
type job struct {
	start  *guard.Target
	parent *sharedDir // unless the walk begins here
	inside *Place
	files  []int
}

func (j job) release() {
	if j.parent != nil {
		j.parent.release()
	}
}

// A sharedDir is closed by the last job that needs it.
type sharedDir struct {
	dirfd.Dir
	prefix  int // the length of its path, with the slash
	entries []dirfd.Entry
	users   atomic.Int32
}

func (d *sharedDir) retain() *sharedDir {
	d.users.Add(1)
	return d
}

func (d *sharedDir) release() {
	if d.users.Add(-1) == 0 {
		d.Close()
	}
}

type worker struct {
	*Pass
	jobs  *pool.Stack[job]
	visit Visitor
	seen  search.Coverage
	buf   dirfd.Buffer
}

func (w *worker) do(ctx context.Context, j job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch {
	case j.start != nil && !j.start.IsDir:
		return w.VisitNamed(j.start.Path, &w.seen, w.visit)
	case j.start != nil:
		dir, at, err := w.Begin(ctx, j.start.Path, &w.buf)
		if err != nil {
			return err
		}
		w.enter(ctx, dir, &at)
	case j.inside != nil:
		dir, err := w.open(j.inside, j.parent)
		if err != nil {
			w.Failed(j.inside, err, &w.seen)
			return nil
		}
		w.enter(ctx, dir, j.inside)
	}
	for _, i := range j.files {
		abs := j.parent.entries[i].Path
		file := File{Path: w.guard.Shown(abs), Dir: j.parent.Dir, Name: abs[j.parent.prefix:]}
		if err := cmp.Or(w.visit(file), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) open(at *Place, parent *sharedDir) (dirfd.Dir, error) {
	if parent == nil {
		return w.guard.OpenDir(w.guard.Shown(path.Clean(at.path)))
	}
	return parent.OpenDir(at.path[parent.prefix : len(at.path)-1])
}

// enter lists an open directory and queues what the scope keeps of it.
func (w *worker) enter(ctx context.Context, dir dirfd.Dir, at *Place) {
	parent := (&sharedDir{Dir: dir, prefix: len(at.path)}).retain()
	defer parent.release()
	var err error
	parent.entries, err = dir.Entries(at.path, &w.buf)
	if err != nil {
		w.Failed(at, err, &w.seen)
		return
	}
	choice := Choice{Files: make([]int, 0, len(parent.entries))}
	w.Choose(ctx, NewContents(dir, at.path, parent.entries, &w.buf), *at, &w.seen, &choice)
	jobs := make([]job, 0, len(choice.Dirs)+len(choice.Files)/batchFiles+1)
	for i := range choice.Dirs {
		jobs = append(jobs, job{parent: parent.retain(), inside: &choice.Dirs[i]})
	}
	for batch := range slices.Chunk(choice.Files, batchFiles) {
		jobs = append(jobs, job{parent: parent.retain(), files: batch})
	}
	w.jobs.Push(jobs...)
}
