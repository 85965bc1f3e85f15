package cache

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

// Search implements [search.Engine].
func (e *Engine) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	return e.answer(&q.Scope, func() (search.Coverage, error) {
		index := e.indexing.TryLock()
		if index {
			defer e.indexing.Unlock()
		}
		return e.search(ctx, &q, found, index)
	}, func() (search.Coverage, error) { return e.plain.Search(ctx, q, found) })
}

// search is one call through the cache. With index, the caller holds e.indexing.
func (e *Engine) search(
	ctx context.Context, q *search.Query, found func(*search.Hit) error, index bool,
) (search.Coverage, error) {
	var seen search.Coverage
	var batches []batch
	// What is known of a file's content holds in the default encoding only.
	tr, err := e.traverse(ctx, q.Scope, q.Encoding.Name() == "", func(tr *traversal) error {
		batches = tr.selectCandidates(q, &seen)
		return nil
	})
	if tr != nil {
		seen.Cache.Mode, seen.Cache.Why, seen.Cache.Bytes = tr.use.Mode, tr.use.Why, tr.use.Bytes
	}
	if err != nil {
		return seen, err
	}
	t := tr.tree
	var plan *indexPlan
	if index && seen.Cache.Pending > 0 {
		plan = planIndexing(batches, seen.Scanned, t.memory-seen.Cache.Bytes)
	}

	// A large file that came last would keep the other readers waiting.
	slices.SortStableFunc(batches, func(a, b batch) int { return cmp.Compare(b.bytes/batchBytes, a.bytes/batchBytes) })
	readers := make([]*reader, pool.DiskWorkers())
	err = pool.EachOn(len(readers), len(batches), func(worker, i int) error {
		if readers[worker] == nil {
			readers[worker] = e.newReader(ctx, t, q, found, plan)
		}
		return readers[worker].read(ctx, &batches[i])
	})
	var updates []update
	for _, r := range readers {
		if r != nil {
			r.cursor.Close()
			buffers.Put(r.buf)
			seen.Add(&r.seen)
			updates = append(updates, r.updates...)
		}
	}
	err = cmp.Or(err, ctx.Err())
	e.store(ctx, t, updates, &seen.Cache)
	if err == nil {
		err = tr.walkRest(ctx, &seen, e.plain.Searcher(ctx, q, found))
	}
	return seen, err
}

// A reader reads and searches batches, for one goroutine.
type reader struct {
	tree    *tree
	query   *search.Query
	scanner *search.Scanner
	cursor  dirfd.Cursor
	buf     *dirfd.Buffer
	seen    search.Coverage

	plan    *indexPlan // nil if this call indexes nothing
	builder fingerprint.Builder
	updates []update
}

// buffers saves a warm search from clearing megabytes for one large file. Such a file
// borrows one of largeBuffers, so that searches which run at once do not each grow their own.
var (
	buffers      = sync.Pool{New: newBuffer}
	largeBuffers = sync.Pool{New: newBuffer}
)

const largeFile = 512 << 10

func newBuffer() any { return new(dirfd.Buffer) }

func (e *Engine) newReader(
	ctx context.Context, t *tree, q *search.Query, found func(*search.Hit) error, plan *indexPlan,
) *reader {
	r := &reader{tree: t, query: q, cursor: t.newCursor(), buf: buffers.Get().(*dirfd.Buffer), plan: plan}
	r.scanner = search.NewScanner(ctx, q, &r.seen, found)
	r.buf.Limit = e.opts.MaxFileSize
	r.buf.Enough = q.Encoding.IsBinary
	if q.Binary {
		r.buf.Enough = nil
	}
	return r
}

func (r *reader) read(ctx context.Context, b *batch) error {
	b.files = slices.DeleteFunc(b.files, func(c candidate) bool { return r.scanner.PassesOver(c.path) })
	if len(b.files) == 0 {
		return nil
	}
	dir, dirErr := r.cursor.Open(r.tree.below(b.node))
	index := r.plan != nil && dirErr == nil && isDirectory(dir, b.id)
	for i := range b.files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.readFile(b, &b.files[i], dir, dirErr, index); err != nil {
			return err
		}
	}
	return nil
}

// readFile searches a candidate in its directory, or records why that could not be opened.
func (r *reader) readFile(b *batch, c *candidate, dir dirfd.Dir, err error, index bool) error {
	buf := r.buf
	if c.size > largeFile {
		buf = largeBuffers.Get().(*dirfd.Buffer)
		defer largeBuffers.Put(buf)
		buf.Limit, buf.Enough = r.buf.Limit, r.buf.Enough
	}
	var raw []byte
	if err == nil {
		raw, err = dir.Read(c.path[strings.LastIndexByte(c.path, '/')+1:], buf)
	}
	large := errors.Is(err, dirfd.ErrTooLarge)
	if index && c.indexable && (err == nil || large) {
		r.index(b, c, raw, large)
	}
	text, ok := r.scanner.Admit(c.path, false, raw, err)
	if !ok {
		return nil
	}
	return r.scanner.Scan(c.path, text)
}

// isDirectory reports whether dir is still the one that was traversed.
func isDirectory(dir dirfd.Dir, id dirfd.ID) bool {
	stat, err := dir.Stat(".")
	return err == nil && stat.ID == id
}
