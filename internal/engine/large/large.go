// Package large searches the files that are too large to hold, a part at a time.
//
// A [search.Part] owns about a megabyte of whole lines, and has a margin on each
// side for context, for secrets and patterns that span lines. A line that is
// too long to hold is cut into pieces, each of which is a part. A part's text can
// be read again from the file, so it is quoted just as a small file is.
//
// The parts of a file give the lines that reading it whole would. Where a match
// could be longer than a margin, and so have been missed, the coverage says so.
package large

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// MaxBytes is the size of the largest file that is searched without being named.
const MaxBytes = 256 << 20

// An Opener is a tree whose files can be read in parts.
type Opener interface {
	// Open opens the file at a shown path, if the guard allows it.
	Open(path string) (*os.File, dirfd.Stat, error)
}

// An Engine goes on to the files that another one counts as too large.
type Engine struct {
	search.Engine
	files  Opener
	held   int64
	sizes  sizes
	memory *memory
}

// Options are an engine's sizes, in bytes.
type Options struct {
	Held   int64 // of the largest file that the other engine searches
	Memory int64 // for fingerprints; with 0, each search reads every file
}

// New returns an engine that adds the large files to what base finds.
func New(base search.Engine, files Opener, opts Options) *Engine {
	remembered := &memory{limit: opts.Memory, files: map[string]*record{}}
	return &Engine{Engine: base, files: files, held: opts.Held, sizes: usual, memory: remembered}
}

// Search implements [search.Engine].
func (e *Engine) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	seen, err := e.Engine.Search(ctx, q, found)
	if err != nil || q.Large.Skip || seen.Skipped[search.TooLarge] == 0 {
		return seen, err
	}
	paths := seen.TakeTooLarge(MaxBytes)
	if q.Large.Defer {
		seen.Deferred = paths
		return seen, nil
	}
	r := &run{Engine: e, ctx: ctx, query: &q, seen: &seen, found: found}
	// One file at a time bounds the memory, and keeps each file's hits together.
	for _, path := range paths {
		if err = r.searchFile(path); err != nil {
			break
		}
	}
	err = seen.Absorb(err)
	return seen, err
}

// A run is one search of the large files.
type run struct {
	*Engine
	ctx   context.Context
	query *search.Query
	seen  *search.Coverage
	found func(*search.Hit) error
	buf   []byte // kept from file to file
}

// An openFile has a version of 0 if it was written too lately for its Stat to tell the next write.
type openFile struct {
	*os.File
	path    string
	version uint64
}

func (r *run) searchFile(path string) error {
	now := time.Now()
	file, stat, err := r.files.Open(path)
	if err != nil {
		r.seen.Failed(path, err)
		return nil
	}
	defer file.Close()
	if stat.Size > MaxBytes && !r.query.Names(path) {
		r.seen.Miss(search.TooLarge, path, "")
		return nil
	}
	f := openFile{File: file, path: path}
	if stat.Settled(now) {
		f.version = stat.Version()
	}
	matched, err := r.scanAll(f)
	failure, isUnreadable := errors.AsType[readError](err)
	switch {
	case isUnreadable:
		r.seen.Failed(path, failure.error)
	case errors.Is(err, match.ErrTooSlow):
		r.seen.Miss(search.TooSlow, path, "")
	case err != nil:
		return err
	case matched && !r.query.Large.Parts:
		r.seen.Miss(search.NotParsed, path, "it has a match, but is over "+config.FormatSize(r.held))
	default:
		r.seen.Scanned++
	}
	return nil
}

// scanAll searches a file for the query's pattern, if it has all the others that it must.
func (r *run) scanAll(file openFile) (matched bool, err error) {
	for _, pattern := range r.query.Large.Also {
		matched, err = r.scan(file, &scan{path: file.path, pattern: pattern, firstLine: true, found: discard})
		if err != nil || !matched {
			return false, err
		}
	}
	s := &scan{path: file.path, pattern: r.query.Pattern, firstLine: true, found: discard}
	if r.query.Large.Parts {
		s.firstLine, s.everyPiece = r.query.FirstLine, r.query.Large.EveryPiece
		s.found = r.report
	}
	return r.scan(file, s)
}

func discard(*search.Hit) error { return nil }

func (r *run) report(hit *search.Hit) error {
	if !hit.SameFile {
		r.seen.Matched++
	}
	return r.found(hit)
}

func (r *run) scan(file openFile, s *scan) (matched bool, err error) {
	parts, err := newSplitter(file, r.query.Encoding, r.sizes.withContext(r.query.Large.Context), r.buf)
	if err != nil {
		return false, readError{err}
	}
	s.matcher = s.pattern.NewMatcher(r.ctx)
	err = s.run(r.ctx, r.sourceOf(file, parts, s.pattern))
	r.buf = parts.buf
	if s.unsure {
		r.seen.Gap(message.ReadInParts.Errorf("%s was read in parts, so a match of over %s may be missed",
			display.Path(s.path), config.FormatSize(int64(parts.margin))))
	}
	return s.matched, err
}

// sourceOf returns the parts that a pattern may match, which without fingerprints are all of them.
func (r *run) sourceOf(file openFile, parts *splitter, pattern *match.Pattern) source {
	if r.memory.limit == 0 || file.version == 0 || parts.sizes != r.sizes {
		return parts.next
	}
	now := state{file.version, r.query.Encoding.Name()}
	known := r.memory.recall(file.path, now)
	switch {
	case known == nil || known.hopeless || pattern.SpansLines():
		return parts.next
	case known.parts == nil:
		return r.memory.learning(parts.next, now, func(learned *record) { r.memory.keep(file.path, learned, r.exists) })
	}
	return known.passing(fingerprint.NewFilter(pattern.Requires()), func(part *search.Part) (text []byte, err error) {
		parts.buf, err = Read(file, r.query.Encoding, part, parts.buf)
		if err == nil && len(parts.buf) < part.Size {
			err = io.ErrUnexpectedEOF // it has been cut short since it was opened
		}
		return parts.buf, err
	})
}

func (e *Engine) exists(path string) bool {
	file, _, err := e.files.Open(path)
	return err == nil && file.Close() == nil
}
