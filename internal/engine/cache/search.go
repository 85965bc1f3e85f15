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

// batchFiles lets idle workers share one large directory.
const batchFiles = 64

// A batch is files of one directory that have to be read.
type batch struct {
	node        *node    // only its path may be read without the lock
	version     uint64   // the node's, when the files were selected
	id          dirfd.ID // the directory's, at that time
	newlyListed bool     // the directory is new to the cache
	files       []candidate
}

// A candidate is a file that could not be ruled out.
type candidate struct {
	path  string // as shown
	index int    // in the node's listing
	size  int64
	// indexable says that the cache knows nothing of its content, and could keep that.
	indexable bool
	// chosen says that this call has the time to fingerprint it.
	chosen bool
}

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
	need := q.Pattern.Requires()
	t, batches, seen, err := traverse(ctx, e, q.Scope, func() selector[batch] {
		filter := fingerprint.NewFilter(need, q.Need)
		return func(selected []batch, v *visitor, files []int) []batch {
			for chunk := range slices.Chunk(v.candidates(files, q, filter), batchFiles) {
				selected = append(selected, batch{v.node, v.node.version, v.node.stat.ID, v.newlyListed, chunk})
			}
			return selected
		}
	})
	if err != nil {
		return seen, err
	}
	var plan *indexPlan
	if index && seen.Cache.Pending > 0 {
		plan = planIndexing(t, batches, seen.Scanned)
	}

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
	seen.Cache.Pending -= e.store(ctx, t, updates)
	seen.Cache.Bytes = t.bytes()
	return seen, err
}

// candidates returns the files that have to be read, and counts the others in the coverage.
func (v *visitor) candidates(files []int, q *search.Query, filter *fingerprint.Filter) (rest []candidate) {
	// What is known of a file's content holds in the default encoding only.
	known := q.Encoding.Name() == ""
	for _, i := range files {
		var r *record
		var err error
		if known {
			r, err = v.record(i)
		}
		switch {
		case !known || err != nil: // reading it reports the error
			rest = append(rest, candidate{path: v.shown(i)})
		case r.content == text && !filter.Passes(r.fingerprint):
			v.seen.Scanned++
			v.seen.Cache.RuledOut++
		case r.content == binary && !q.Binary:
			v.seen.Skipped[search.Binary]++
		case r.content == tooLarge:
			v.seen.Miss(search.TooLarge, v.shown(i), "")
		default:
			if r.content == unread {
				v.seen.Cache.Pending++
			}
			indexable := r.content == unread && (r.settled || v.watched(r))
			rest = append(rest, candidate{path: v.shown(i), index: i, size: r.stat.Size, indexable: indexable})
		}
	}
	return rest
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

// buffers saves a warm search from clearing megabytes for one large file.
var buffers = sync.Pool{New: func() any { return new(dirfd.Buffer) }}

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
	dir, dirErr := r.cursor.Open(r.tree.below(b.node))
	index := r.plan != nil && dirErr == nil && isDirectory(dir, b.id)
	for i := range b.files {
		if err := ctx.Err(); err != nil {
			return err
		}
		c := &b.files[i]
		raw, err := []byte(nil), dirErr
		if err == nil {
			raw, err = dir.Read(c.path[strings.LastIndexByte(c.path, '/')+1:], r.buf)
		}
		large := errors.Is(err, dirfd.ErrTooLarge)
		if index && c.indexable && (err == nil || large) {
			r.index(b, c, raw, large)
		}
		if text, ok := r.scanner.Admit(c.path, false, raw, err); ok {
			if err := r.scanner.Scan(c.path, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// isDirectory reports whether dir is still the one that was traversed.
func isDirectory(dir dirfd.Dir, id dirfd.ID) bool {
	stat, err := dir.Stat(".")
	return err == nil && stat.ID == id
}
