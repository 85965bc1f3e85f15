package relate

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// anyText is the pattern that only fetches files. It leaves out those that are too large, in e.large.
const anyText = ""

// grep calls found, from several goroutines, with each file in scope that matches
// a pattern and passes a sieve. With many patterns it may do so more than once.
func (e *Explorer) grep(scope search.Scope, keep sieve, patterns []string, opts match.Options, found func(*search.Hit)) {
	also := scope
	if scope.Targets == nil && e.beyond != nil {
		also.Targets = e.beyond
		e.grep(also, keep, patterns, opts, found)
	}
	for len(patterns) > 0 && e.err == nil {
		n, size := 1, len(patterns[0])
		for ; n < len(patterns) && size+len(patterns[n]) < match.MaxPatternBytes/2; n++ {
			size += len(patterns[n])
		}
		pattern, err := match.Compile(patterns[:n], opts)
		if err != nil {
			e.fail(err)
			return
		}
		large := search.Large{Defer: patterns[0] == anyText}
		patterns = patterns[n:]
		query := search.Query{
			Scope: scope, Pattern: pattern, Wants: keep.path, Encoding: e.opts.Encoding, FirstLine: true, Large: large,
		}
		seen, err := e.tree.Search(e.ctx, query, func(hit *search.Hit) error {
			if keep.passes(hit.Path, hit.Text) {
				found(hit)
			}
			return nil
		})
		e.fail(err)
		e.cover(seen)
		e.large = append(e.large, seen.Deferred...)
	}
}

func (e *Explorer) hold(hit *search.Hit) {
	size := int64(len(hit.Text))
	e.sizes.Store(hit.Path, size)
	if _, ok := e.held.Load(hit.Path); !ok && e.heldBytes.Add(size) <= e.maxBytes()/8 && memory.Hold(e.ctx, size) == nil {
		e.held.Store(hit.Path, bytes.Clone(hit.Text))
	}
}

// cover takes in the account of a search. Searches of one question cover the
// same ground, so their skips are not added up.
func (e *Explorer) cover(seen search.Coverage) {
	e.seen.Engine, e.seen.TimedOut = seen.Engine, e.seen.TimedOut || seen.TimedOut
	e.seen.Scanned = max(e.seen.Scanned, seen.Scanned)
	e.seen.SizeLimit = max(e.seen.SizeLimit, seen.SizeLimit)
	for cause, n := range seen.Skipped {
		if n > e.seen.Skipped[cause] {
			e.seen.Skipped[cause], e.seen.Missed[cause] = n, seen.Missed[cause]
		}
	}
	for _, note := range seen.Notes {
		e.seen.Note(note)
	}
}

// holding returns the files of a scope that hold any of the words and pass a sieve, sorted.
func (e *Explorer) holding(scope search.Scope, keep sieve, words ...string) (paths []string) {
	var mu sync.Mutex
	e.grep(scope, keep, words, match.Options{Literal: true, Word: true}, func(hit *search.Hit) {
		e.hold(hit)
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, hit.Path)
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// holdingInScope is holding for the question's own scope. With no sieve, it is searched once.
func (e *Explorer) holdingInScope(keep sieve, words ...string) []string {
	if !keep.passesAll() {
		return e.holding(e.opts.Scope, keep, words...)
	}
	key := strings.Join(words, "\n")
	if _, ok := e.holders[key]; !ok {
		e.holders[key] = e.holding(e.opts.Scope, keep, words...)
	}
	return slices.Clone(e.holders[key])
}

// sift splits files by whether they pass a sieve.
func (e *Explorer) sift(paths []string, keep sieve) (pass, rest []string) {
	passes := make([]bool, len(paths))
	e.fail(pool.Each(len(paths), func(_, i int) error {
		if !keep.mayPass(paths[i]) {
			return nil
		}
		// One that cannot be read passes, so that load reports it.
		text, err := e.read(e.ctx, paths[i])
		passes[i] = err != nil || keep.passesText(paths[i], text)
		return nil
	}))
	for i, path := range paths {
		if passes[i] {
			pass = append(pass, path)
		} else {
			rest = append(rest, path)
		}
	}
	return pass, rest
}

// nearestFirst orders files by how likely they are to matter to the file near.
func nearestFirst(paths []string, near string) {
	family := lang.FamilyOf(near)
	rank := map[string]int{}
	for _, path := range paths {
		rank[path] = imports.Closeness(near, path)
		if lang.FamilyOf(path) != family {
			rank[path] = -1
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return rank[b] - rank[a] })
}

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
