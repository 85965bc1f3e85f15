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
	node    *node // not to be looked into without the turn, except for its path
	version uint64
	id      dirfd.ID
	unknown bool // the directory is new to the cache
	files   []candidate
}

// A candidate is a file that could not be ruled out.
type candidate struct {
	path  string // as shown
	index int
	size  int64
	// wanted says that the cache knows nothing of its content, and could keep that.
	wanted bool
	// chosen says that this call has the time to fingerprint it.
	chosen bool
}

// Search implements [search.Engine].
func (e *Engine) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	return e.answer(&q.Scope, func() (search.Coverage, error) {
		learn := e.learner.TryLock()
		if learn {
			defer e.learner.Unlock()
		}
		return e.search(ctx, &q, found, learn)
	}, func() (search.Coverage, error) { return e.plain.Search(ctx, q, found) })
}

func (e *Engine) search(ctx context.Context, q *search.Query, found func(*search.Hit) error, learn bool) (search.Coverage, error) {
	need := q.Pattern.Requires()
	t, batches, seen, err := survey(ctx, e, q.Scope, func() picker[batch] {
		filter := fingerprint.NewFilter(need, q.Need)
		return func(picked []batch, v *visitor, files []int) []batch {
			for chunk := range slices.Chunk(v.sift(files, q, filter), batchFiles) {
				picked = append(picked, batch{v.node, v.node.version, v.node.stat.ID, v.unknown, chunk})
			}
			return picked
		}
	})
	if err != nil {
		return seen, err
	}
	var lesson *lesson
	if learn && seen.Cache.Pending > 0 {
		lesson = planLesson(t, batches, seen.Scanned)
	}

	readers := make([]*reader, pool.Workers())
	err = pool.Each(len(batches), func(worker, i int) error {
		if readers[worker] == nil {
			readers[worker] = e.newReader(ctx, t, q, found, lesson)
		}
		return readers[worker].read(ctx, &batches[i])
	})
	var learned []finding
	for _, r := range readers {
		if r != nil {
			r.cursor.Close()
			buffers.Put(r.buf)
			seen.Add(&r.seen)
			learned = append(learned, r.learned...)
		}
	}
	err = cmp.Or(err, ctx.Err())
	seen.Cache.Pending -= e.keep(ctx, t, learned)
	seen.Cache.Bytes = t.bytes()
	return seen, err
}

// sift accounts for the files that need not be read, and returns the others.
func (v *visitor) sift(files []int, q *search.Query, filter *fingerprint.Filter) (rest []candidate) {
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
		case r.content == text && !filter.Passes(r.print):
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
			wanted := r.content == unread && (r.settled || v.watched(r))
			rest = append(rest, candidate{path: v.shown(i), index: i, size: r.stat.Size, wanted: wanted})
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

	lesson  *lesson // nil if this call learns nothing
	maker   fingerprint.Maker
	learned []finding
}

// buffers saves a warm search from clearing megabytes for one large file.
var buffers = sync.Pool{New: func() any { return new(dirfd.Buffer) }}

func (e *Engine) newReader(ctx context.Context, t *tree, q *search.Query, found func(*search.Hit) error, l *lesson) *reader {
	r := &reader{tree: t, query: q, cursor: t.newCursor(), buf: buffers.Get().(*dirfd.Buffer), lesson: l}
	r.scanner = search.NewScanner(ctx, q, &r.seen, found)
	if r.buf.Limit, r.buf.Enough = e.opts.MaxFileSize, q.Encoding.IsBinary; q.Binary {
		r.buf.Enough = nil
	}
	return r
}

func (r *reader) read(ctx context.Context, b *batch) error {
	dir, dirErr := r.cursor.Open(r.tree.below(b.node))
	learn := r.lesson != nil && dirErr == nil && isDirectory(dir, b.id)
	for i := range b.files {
		if err := ctx.Err(); err != nil {
			return err
		}
		c := &b.files[i]
		raw, err := []byte(nil), dirErr
		if err == nil {
			raw, err = dir.Read(c.path[strings.LastIndexByte(c.path, '/')+1:], r.buf)
		}
		if large := errors.Is(err, dirfd.ErrTooLarge); learn && c.wanted && (err == nil || large) {
			r.learn(b, c, raw, large)
		}
		if text, ok := r.scanner.Admit(c.path, false, raw, err); ok {
			if err := r.scanner.Scan(c.path, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// isDirectory reports whether dir is still the one that was surveyed.
func isDirectory(dir dirfd.Dir, id dirfd.ID) bool {
	stat, err := dir.Stat(".")
	return err == nil && stat.ID == id
}
