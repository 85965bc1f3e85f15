package query

import (
	"context"
	"math/bits"
	"sync"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Env is what running a plan takes besides a tree and a scope.
type Env struct {
	Parser *syntax.Parser
	// MaxFilesToParse, unless 0, bounds the parsing by files in place of bytes.
	MaxFilesToParse int
	// Capacity is how many matches Run keeps, and Width the most bytes of each.
	Capacity, Width int
}

// A Count is the matching lines, and their files, of one term or role.
type Count struct {
	Name         string
	Count, Files int
}

// An Outcome is everything that one search found out.
type Outcome struct {
	*Matches // nil from Stream
	Seen     search.Coverage
	// Terms counts each term in the result. Roles counts the lines of each role,
	// before the filter.
	Terms, Roles []Count
	Syntax       SyntaxGaps
}

// Run searches the scope of q, whose Pattern it sets, and keeps the first matches.
func (p *Plan) Run(ctx context.Context, tree search.Engine, q search.Query, env Env) (*Outcome, error) {
	q.LinesOnly = !p.Parses() && p.shape == nil
	kept := newCollector(env.Capacity, env.Width)
	outcome, err := p.Stream(ctx, tree, q, env, func(hit *search.Hit, tags []Tag) error {
		const bytesAMatch = 250
		if err := kept.Add(hit, tags); err != nil {
			return err
		}
		return memory.HoldInCrowd(ctx, bytesAMatch*int64(min(len(hit.Lines), env.Capacity)))
	})
	if err != nil {
		return nil, err
	}
	outcome.Matches = kept.Finish()
	return outcome, nil
}

// A Sink is given each file with matches, from several goroutines at once, or each
// [search.Part] of a large one. Tags is nil, or has one item for each of the hit's lines.
type Sink func(hit *search.Hit, tags []Tag) error

// Stream is Run for a caller that takes the matches as they come.
func (p *Plan) Stream(ctx context.Context, tree search.Engine, q search.Query, env Env, sink Sink) (*Outcome, error) {
	r := &run{Plan: p, ctx: ctx, env: env, sink: sink}
	for _, term := range p.Terms {
		r.outcome.Terms = append(r.outcome.Terms, Count{Name: term})
	}
	q = p.Query(q)
	if p.All {
		for _, term := range p.terms {
			q.Need.All = append(q.Need.All, term.Requires())
		}
		q.Large.Also = p.terms
	}
	q.Large.Parts = !p.Parses()
	q.Large.EveryPiece = q.Large.EveryPiece || p.terms != nil
	var err error
	switch {
	case p.Invert:
		err = r.searchInverted(tree, q)
	case p.shape != nil:
		err = r.searchShape(tree, q)
	case p.Parses():
		err = r.searchSyntax(tree, q)
	default:
		r.outcome.Seen, err = tree.Search(ctx, q, r.addText)
	}
	if err != nil {
		return nil, err
	}
	return &r.outcome, nil
}

type run struct {
	*Plan
	ctx     context.Context
	env     Env
	sink    Sink
	workers sync.Pool // of *termWorker

	mu      sync.Mutex
	outcome Outcome
	// The terms that are counted already for the latest hit's file, and for its last line.
	inFile, inLine termSet
}

// A termSet has a bit for each term.
type termSet uint64

func (r *run) everyTerm() termSet { return ^termSet(0) >> (64 - len(r.terms)) }

func (r *run) addText(hit *search.Hit) error {
	if r.terms == nil {
		return r.sink(hit, nil)
	}
	terms, all, err := r.termsByLine(hit)
	// The engine has seen to it that a large file has every term.
	if err != nil || r.All && all != r.everyTerm() && hit.Part == nil {
		return err
	}
	return r.add(hit, terms, make([]Tag, len(terms)))
}

// add counts the terms of each of the hit's lines, and keeps the hit.
func (r *run) add(hit *search.Hit, terms []termSet, tags []Tag) error {
	var counts [64]int
	for i, set := range terms {
		tags[i].Term = int8(bits.TrailingZeros64(uint64(set)) % 64)
		for ; set != 0; set &= set - 1 {
			counts[bits.TrailingZeros64(uint64(set))]++
		}
	}
	if err := r.sink(hit, tags); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !hit.SameFile {
		r.inFile = 0
	}
	if !hit.SameLine {
		r.inLine = 0
	}
	for i := range r.outcome.Terms {
		term := termSet(1) << i
		if r.inLine&term == 0 {
			r.outcome.Terms[i].Count += counts[i]
		}
		if r.inFile&term == 0 && counts[i] > 0 {
			r.outcome.Terms[i].Files++
			r.inFile |= term
		}
	}
	r.inLine |= terms[len(terms)-1]
	return nil
}

// A termWorker is one goroutine's matchers for the terms, and its spare memory.
type termWorker struct {
	matchers []*match.Matcher
	text     []byte
	starts   []int
	found    []match.Span
}

func (r *run) termWorker() *termWorker {
	w, ok := r.workers.Get().(*termWorker)
	if !ok {
		w = &termWorker{}
		for _, term := range r.terms {
			w.matchers = append(w.matchers, term.NewMatcher(r.ctx))
		}
	}
	return w
}

// termsByLine finds which terms each of the hit's lines holds, and which the
// hit holds in all. The lines are joined, so that a term takes one scan of them.
func (r *run) termsByLine(hit *search.Hit) (byLine []termSet, all termSet, err error) {
	w := r.termWorker()
	defer r.workers.Put(w)
	w.text, w.starts = w.text[:0], w.starts[:0]
	for _, line := range hit.Lines {
		w.starts = append(w.starts, len(w.text))
		w.text = append(append(w.text, hit.Text[line.Start:line.End]...), '\n')
	}
	byLine = make([]termSet, len(hit.Lines))
	for term, matcher := range w.matchers {
		if w.found, err = matcher.AppendLines(w.found[:0], w.text, -1); err != nil {
			return nil, 0, err
		}
		i := 0
		for _, line := range w.found {
			for w.starts[i] < line.Start {
				i++
			}
			byLine[i] |= 1 << term
			all |= 1 << term
		}
	}
	return byLine, all, nil
}
