// Package rank finds the places in a tree that best fit a task, which is anything
// from a few words to a whole bug report. It uses no model and no index on disk.
//
// The first pass scores every file from its profile (its terms, the names that it
// defines and the messages that it makes), from its path and from its history.
// The second reads the best few and cuts them into chunks, which are mostly
// definitions. The best chunks are the places. A tree too large to profile is
// first cut to a shortlist by a plain search.
//
// Every limit is in files, bytes or commits, never in time, so the ranking is the
// same on each run, cold or warm.
package rank

import (
	"context"
	"time"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/rank/task"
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

// New returns a ranker that keeps up to cacheBytes of profiles between questions.
func New(cacheBytes int64) *Ranker {
	return &Ranker{
		memory: memory{capacity: int(cacheBytes)},
		limits: limits{
			whole:     allowance{12_000, 80 << 20},
			sample:    600,
			shortlist: allowance{400, 16 << 20},
			reread:    allowance{30, 3 << 20},
		},
	}
}

// Close frees what the ranker keeps.
func (r *Ranker) Close() { r.memory.release() }

// Shed drops the profiles that the ranker keeps, and returns their size.
func (r *Ranker) Shed() int64 {
	r.memory.mu.Lock()
	defer r.memory.mu.Unlock()
	dropped := r.memory.used
	r.memory.byPath, r.memory.used = nil, 0
	return int64(dropped)
}

// A Request asks for the places that fit Text.
type Request struct {
	search.Scope
	Encoding charset.Encoding
	Text     string
	// Want is the least number of files to return places in, if there are that many.
	Want int
	// Git runs git at the root of the tree, for the history of Revision, or else
	// of HEAD. If it is nil or fails, the ranking does without.
	Git      git.Runner
	Revision string
	// Observe, unless nil, is given the signals that the ranking is made from.
	Observe func(Evidence)
}

// A Ranking is the answer to a Request.
type Ranking struct {
	// Files are those that have a place, and Places their places, both best first.
	// A larger Want only adds to them.
	Files  []string
	Places []Place
	// Candidates counts the files that have any of the words, or any of Shortlist.Words.
	Candidates int
	// IsQuestion says that the text asks about the code, and reports no fault or change.
	IsQuestion bool
	// Absent lists the words of a question that no file has.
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
	ctx  context.Context
	tree search.Engine
	task *task.Task
}

// Find ranks the files of a scope. If ctx's deadline passes, the ranking is of
// the files read by then, and Seen says so.
func (r *Ranker) Find(ctx context.Context, tree search.Engine, req Request) (*Ranking, error) {
	t, err := task.Read(req.Text)
	if err != nil {
		return nil, err
	}
	// The files are chosen a little before the deadline, to leave time to show them.
	early, cancel := context.WithCancel(ctx)
	defer cancel()
	if deadline, ok := ctx.Deadline(); ok {
		early, cancel = context.WithTimeout(early, time.Until(deadline)*9/10)
		defer cancel()
	}
	run := &run{Ranker: r, Request: req, ctx: early, tree: tree, task: t}
	scale, candidates, err := run.choose()
	if err != nil {
		return nil, err
	}
	run.ctx = ctx
	files, rescored, err := run.secondPass(scale, candidates)
	if err != nil {
		return nil, err
	}
	ranking := run.Ranking
	ranking.Seen.Matched = ranking.Candidates
	ranking.IsQuestion = scale.isQuestion()
	ranking.Places = scale.arrange(files, rescored)
	for _, c := range files {
		ranking.Files = append(ranking.Files, c.path)
	}
	return &ranking, nil
}
