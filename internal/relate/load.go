package relate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/syntax"
)

// This file parses the files of a question, as far as its limit allows.

// load parses files in parallel and returns them in order. If the limit does
// not allow all, it takes the first. It leaves a tenth of the limit and of the
// time for the files that imports then lead to.
func (e *Explorer) load(paths []string) []*File { return e.loadFor(paths, e.parse) }

// parse is the usual way to parse a file for this question.
func (e *Explorer) parse(ctx context.Context, path string, text []byte) (*syntax.Facts, error) {
	if e.opts.Resolves {
		return e.parser.ParseScopes(ctx, path, text)
	}
	return e.parser.ParseInProcess(ctx, path, text)
}

// loadFor is load with another way to parse.
func (e *Explorer) loadFor(paths []string, parse parseFunc) []*File {
	return e.loadLeaving(tenth, paths, parse)
}

// loadLeaving is loadFor with another part of the limit to leave.
func (e *Explorer) loadLeaving(reserve float64, paths []string, parse parseFunc) []*File {
	ctx := e.ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
		defer cancel()
	}
	return e.loadWith(ctx, paths, reserve, parse)
}

// file parses one more file, and returns nil if it cannot.
func (e *Explorer) file(path string) *File {
	_, done := e.files[path]
	if !done {
		e.loadWith(e.ctx, []string{path}, 0, e.parse)
	}
	return e.files[path]
}

type parseFunc func(ctx context.Context, path string, text []byte) (*syntax.Facts, error)

// tenth is the part of the limit that load leaves.
const tenth = 0.1

func (e *Explorer) maxBytes() int64 { return e.opts.MaxBytes(len(e.paths)) }

// spend counts some memory that is kept to the end of the question.
func (e *Explorer) spend(bytes int64) {
	e.spent += bytes
	e.fail(memory.Hold(e.ctx, bytes))
}

// room returns about how many more files may be parsed if a part of the limit is left unused.
func (e *Explorer) room(reserve float64) int {
	if e.opts.MaxFiles > 0 {
		return max(0, e.opts.MaxFiles-len(e.files)-int(reserve*float64(e.opts.MaxFiles)))
	}
	return int(max(0, (e.bytesLeft(reserve)+largeFile-1)/largeFile))
}

// largeFile is the memory of a large file with its facts.
const largeFile = 1 << 20

func (e *Explorer) bytesLeft(reserve float64) int64 {
	return int64((1-reserve)*float64(e.maxBytes())) - e.spent
}

// nextBatch returns as many of some files, from the first, as there is room for even if their code is dense.
func (e *Explorer) nextBatch(paths []string, reserve float64) []string {
	if e.opts.MaxFiles > 0 {
		return paths[:min(e.room(reserve), len(paths))]
	}
	count := 0
	for left := e.bytesLeft(reserve); left > 0 && count < len(paths); count++ {
		left -= cmp.Or(e.likelyMost(paths[count]), largeFile)
	}
	return paths[:count]
}

// likelyMost returns the memory that a file takes with its facts if its code is
// dense, up to that of a large file. It is 0 for one that no search has found.
func (e *Explorer) likelyMost(path string) int64 {
	const denseGrowth, leastFile = 16, 4 << 10
	size, isKnown := e.sizes.Load(path)
	if !isKnown {
		return 0
	}
	return min(leastFile+denseGrowth*size.(int64), largeFile)
}

func (e *Explorer) loadWith(ctx context.Context, paths []string, reserve float64, parse parseFunc) (files []*File) {
	fresh := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, done := e.files[path]
		return done
	})
	e.expect(fresh)
	// What a file takes is known once it is parsed. Going by batches makes the cut the same on every run.
	for len(fresh) > 0 && e.room(reserve) > 0 {
		fresh = fresh[e.loadBatch(ctx, e.nextBatch(fresh, reserve), parse):]
	}
	if len(fresh) <= e.room(0) {
		fresh = fresh[e.loadBatch(ctx, fresh, parse):]
	}
	for _, path := range fresh {
		e.unparsed[path] = true
	}
	for _, path := range paths {
		f := e.files[path]
		if f != nil {
			files = append(files, f)
		}
	}
	return files
}

// fitting returns how many of some texts, from the first, are likely to stay
// within the limit once they are parsed. It is at least one, if there are any.
func (e *Explorer) fitting(texts [][]byte) int {
	const growth = 8 // from a text to its facts
	left := e.maxBytes() - e.spent
	for i, text := range texts {
		left -= growth * int64(len(text))
		if left < 0 && e.opts.MaxFiles == 0 {
			return max(i, 1)
		}
	}
	return len(texts)
}

// loadBatch parses as many of some files as fit, from the first, and returns how many.
func (e *Explorer) loadBatch(ctx context.Context, paths []string, parse parseFunc) int {
	texts, errs := make([][]byte, len(paths)), make([]error, len(paths))
	e.fail(pool.Each(len(paths), func(_, i int) error {
		texts[i], errs[i] = e.read(ctx, paths[i])
		return nil
	}))
	paths = paths[:e.fitting(texts)]
	loaded := make([]*File, len(paths))
	order := largestFirst(texts[:len(paths)])
	e.fail(pool.Each(len(order), func(_, turn int) error {
		i := order[turn]
		if errs[i] == nil {
			loaded[i], errs[i] = loadOne(ctx, paths[i], texts[i], parse)
		}
		return nil
	}))
	for i, path := range paths {
		delete(e.unparsed, path)
		e.files[path] = loaded[i]
		if text, ok := e.held.LoadAndDelete(path); ok {
			e.heldBytes.Add(-int64(len(text.([]byte))))
		}
		if errs[i] != nil {
			e.miss(path, errs[i])
		} else if loaded[i] != nil {
			e.spent += loaded[i].size()
		}
	}
	return len(paths)
}

// largestFirst returns the indexes of some texts in the order that lets all workers finish together.
func largestFirst(texts [][]byte) []int {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(texts[b]) - len(texts[a]) })
	return order
}

func loadOne(ctx context.Context, path string, text []byte, parse parseFunc) (*File, error) {
	facts, err := parse(ctx, path, text)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Text: text, Facts: facts}
	if err := memory.Hold(ctx, f.size()); err != nil {
		return nil, err
	}
	return f, nil
}

// size estimates the memory that a file takes.
func (f *File) size() int64 {
	size := int64(len(f.Text)) + f.Bytes()
	if f.scoped != nil {
		size += f.scoped.Bytes()
	}
	return size
}

// loadTagged is load with ctags for the languages that have no grammar.
func (e *Explorer) loadTagged(paths []string) []*File {
	for _, path := range paths {
		f := e.files[path]
		if f != nil && f.Method == syntax.MethodNone {
			delete(e.files, path)
		}
	}
	return e.loadWith(e.ctx, paths, 0, e.parser.Parse)
}
