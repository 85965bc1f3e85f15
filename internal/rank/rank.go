// Package rank finds the places in a tree that best fit a description in plain
// words, with no model and no index on disk.
//
// The first pass scores every file from its profile: its terms, the names that
// it defines, and its path. The second reads the best few, scores their
// definitions, and chooses the lines to show. A tree too large to profile is
// first cut to a shortlist by a plain search. Every limit is in files or bytes,
// never in time, so the ranking is the same on each run, cold or warm.
package rank

import (
	"context"

	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// A Ranker answers questions about one tree. It is safe for concurrent use.
type Ranker struct {
	memory memory
	limits limits
}

// An allowance is a number of files and of bytes.
type allowance struct {
	files int
	bytes int64
}

type limits struct {
	whole     allowance // a scope that is profiled in full
	sample    int       // the files from which a larger one's census is taken
	shortlist allowance // what is profiled of it
	reread    allowance // what the second pass scores, if more than minReread files
}

const minReread = 10

// New returns a ranker that keeps up to cacheBytes between questions.
func New(cacheBytes int64) *Ranker {
	return &Ranker{memory: memory{capacity: int(cacheBytes)}, limits: limits{
		whole: allowance{12_000, 80 << 20}, sample: 600, shortlist: allowance{400, 16 << 20}, reread: allowance{24, 1500 << 10},
	}}
}

// Close frees what the ranker keeps.
func (r *Ranker) Close() { r.memory.release() }

// A Request asks for the places that fit Text.
type Request struct {
	search.Scope
	Encoding charset.Encoding
	Text     string
	// Want is the least number of places to return, if there are that many.
	Want int
}

// A Ranking is the answer to a Request.
type Ranking struct {
	// Places are in different files, the best first. A larger Want only adds to them.
	Places []Place
	// Files counts the files that have any of the words, or any of Shortlist.Words.
	Files int
	// Absent lists the words that no file has.
	Absent []string
	// Shortlist is set when the scope was too large for every file to be ranked.
	Shortlist *Shortlist
	Seen      search.Coverage
}

// A run is the work on one request.
type run struct {
	*Ranker
	Request
	Ranking
	ctx      context.Context
	tree     search.Engine
	question *question
}

// Find ranks the files of a scope. If ctx's deadline passes, the ranking is of
// the files read by then, and Seen says so.
func (r *Ranker) Find(ctx context.Context, tree search.Engine, req Request) (*Ranking, error) {
	q, err := readQuestion(req.Text)
	if err != nil {
		return nil, err
	}
	// The files are chosen a little before the deadline, to leave time to show them.
	early := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		early, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
		defer cancel()
	}
	run := &run{Ranker: r, Request: req, ctx: early, tree: tree, question: q}
	scale, candidates, err := run.choose()
	if err != nil {
		return nil, err
	}
	run.ctx = ctx
	if err := run.locate(scale, candidates); err != nil {
		return nil, err
	}
	run.Seen.Matched = run.Files
	ranking := run.Ranking
	return &ranking, nil
}

// choose runs the first pass.
func (r *run) choose() (*scale, []*candidate, error) {
	files, err := r.list()
	if err != nil {
		return nil, nil, err
	}
	survey := r.surveyAll
	if !r.limits.whole.holds(files) {
		survey = r.surveyLarge
	}
	t, census, err := survey(files)
	if err != nil {
		return nil, nil, err
	}
	s := newScale(r.question, census)
	candidates := s.firstPass(t)
	var present termSet
	for _, c := range candidates {
		present |= c.inText | c.inPath
	}
	if r.Shortlist == nil {
		r.Files = len(candidates)
		if r.Seen.Complete() {
			r.Absent = s.words(^present)
		}
	}
	return s, candidates, nil
}

// holds reports whether some files are within the allowance. The largest files
// are mostly binary and never read, so they count for no more than a megabyte.
func (a allowance) holds(files []search.File) bool {
	for _, f := range files {
		a.bytes -= min(f.Size, 1<<20)
	}
	return len(files) <= a.files && a.bytes >= 0
}

func (r *run) list() (files []search.File, err error) {
	var mu sync.Mutex
	r.Seen, err = r.tree.List(r.ctx, search.Listing{Scope: r.Scope, Stat: true}, func(f search.File) error {
		mu.Lock()
		defer mu.Unlock()
		files = append(files, f)
		return nil
	})
	return files, err
}

// surveyAll profiles every file.
func (r *run) surveyAll(files []search.File) (*table, census, error) {
	profiles, seen, err := r.gather(files)
	// What the listing skipped is already counted.
	seen.Skipped[search.Ignored], seen.Skipped[search.Protected], seen.Skipped[search.Symlink] = 0, 0, 0
	r.Seen.Add(&seen)
	r.Seen.Scanned = len(profiles)
	t := tabulate(r.question, profiles)
	return t, t.census(len(profiles)), err
}

// search looks in some files of the scope for any of some strings, in any case.
func (r *run) search(paths, needles []string, firstLine bool, found func(*search.Hit) error) (search.Coverage, error) {
	if len(paths) == 0 || len(needles) == 0 {
		return search.Coverage{}, nil
	}
	pattern, err := compile(needles...)
	if err != nil {
		return search.Coverage{}, err
	}
	q := search.Query{Scope: r.Scope, Pattern: pattern, Encoding: r.Encoding, FirstLine: firstLine}
	q.Only = paths
	return r.tree.Search(r.ctx, q, found)
}

func compile(needles ...string) (*match.Pattern, error) {
	return match.Compile(needles, match.Options{Literal: true, Case: match.Insensitive})
}

// words returns some of the question's words, in its order.
func (q *question) words(terms termSet) (list []string) {
	for t, term := range q.terms {
		if terms.has(t) {
			list = append(list, term.word)
		}
	}
	return list
}

// spares lends each of an engine's goroutines a T of its own.
type spares[T any] struct {
	mu   sync.Mutex
	free []*T
}

func (s *spares[T]) take() *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) == 0 {
		return new(T)
	}
	last := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	return last
}

func (s *spares[T]) give(t *T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free = append(s.free, t)
}
