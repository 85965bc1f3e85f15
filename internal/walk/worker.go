package walk

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

// batchFiles lets idle workers share one large directory.
const batchFiles = 64

// A traversal is what the workers of one walk share.
type traversal struct {
	*lister
	filter *search.Filter
	named  map[string]bool
	jobs   pool.Stack[job]
}

// A job is a target to begin, a subdirectory to list, or a batch of files.
type job struct {
	start  guard.Target
	parent *sharedDir // nil for a target
	inside *place
	files  []entry
}

func (j job) release() {
	if j.parent != nil {
		j.parent.release()
	}
}

// A sharedDir is closed by the last job that needs it.
type sharedDir struct {
	dirfd.Dir
	prefix int // the length of its path, with the slash
	users  atomic.Int32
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
	*traversal
	visit Visitor
	seen  search.Coverage
	buf   dirfd.Buffer
}

func (w *worker) do(ctx context.Context, j job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch {
	case j.parent == nil && j.start.IsDir:
		return w.beginDir(ctx, j.start)
	case j.parent == nil:
		return w.beginFile(j.start.Path)
	case j.inside != nil:
		abs := strings.TrimSuffix(j.inside.path, "/")
		dir, err := j.parent.OpenDir(abs[j.parent.prefix:])
		if err != nil {
			w.seen.Failed(w.guard.Shown(abs)+"/", err)
			return nil
		}
		w.enter(ctx, j.start, dir, *j.inside)
		return nil
	}
	for _, f := range j.files {
		if err := cmp.Or(ctx.Err(), w.visit(File{Path: w.guard.Shown(f.path), Dir: j.parent.Dir, Name: f.path[j.parent.prefix:]})); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) beginDir(ctx context.Context, start guard.Target) error {
	dir, err := w.guard.OpenDir(start.Path)
	if err != nil {
		return fmt.Errorf("directory %q cannot be read: %s", start.Path, guard.Cause(err))
	}
	w.enter(ctx, start, dir, w.start(ctx, w.guard.Abs(start.Path), w.named[start.Path], &w.buf))
	return nil
}

func (w *worker) beginFile(shown string) error {
	if !w.filter.KeepsTarget(shown) {
		return nil
	}
	dir, name, err := w.guard.OpenParent(shown)
	if err != nil {
		w.seen.Failed(shown, err)
		return nil
	}
	defer dir.Close()
	return w.visit(File{Path: shown, Named: true, Dir: dir, Name: name})
}

// enter lists an open directory and queues what the scope keeps of it.
func (w *worker) enter(ctx context.Context, start guard.Target, dir dirfd.Dir, at place) {
	parent := (&sharedDir{Dir: dir, prefix: len(at.path)}).retain()
	defer parent.release()
	entries, err := w.list(ctx, dir, at, &w.buf, &w.seen)
	if err != nil {
		w.seen.Failed(w.guard.Shown(strings.TrimSuffix(at.path, "/"))+"/", err)
		return
	}
	var jobs []job
	files, outside := entries[:0], filepath.IsAbs(start.Path)
	for _, e := range entries {
		shown := w.guard.Shown(e.path)
		// A walk from above the root passes through it, where shown paths are relative.
		below := shown
		if outside {
			below = e.path
		}
		switch {
		case len(w.named) > 1 && w.named[shown]: // it has a job of its own
		case !w.filter.Keeps(start.Path, below, e.isDir):
		case e.skipped:
			w.seen.Skipped[e.cause]++
		case !e.isDir:
			files = append(files, e)
		case w.maxDepth > 0 && strings.Count(search.Below(start.Path, below), "/")+1 >= w.maxDepth:
			w.seen.Miss(search.TooDeep, shown+"/", "")
		default:
			jobs = append(jobs, job{start: start, parent: parent.retain(), inside: e.inside})
		}
	}
	for batch := range slices.Chunk(files, batchFiles) {
		jobs = append(jobs, job{start: start, parent: parent.retain(), files: batch})
	}
	w.jobs.Push(jobs...)
}
