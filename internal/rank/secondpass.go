package rank

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/search"
)

// minReread is how many files the second pass scores, however large they are.
const minReread = 10

// secondPass reads the best candidates and returns, best first, those that have a
// place. It scores again only the first batch, which does not depend on how many
// are wanted; rescored is how many of the result are from it.
func (r *run) secondPass(s *scale, candidates []*candidate) (placed []*candidate, rescored int, err error) {
	n, room := 0, r.limits.reread.bytes
	for ; n < min(len(candidates), r.limits.reread.files); n++ {
		room -= int64(candidates[n].bytes)
		if room < 0 && n >= minReread {
			break
		}
	}
	for first := true; n > 0; first = false {
		batch := candidates[:n]
		if err := r.reread(s, batch); err != nil {
			return nil, 0, err
		}
		s.compare(batch)
		if first {
			r.observe(s, candidates, n)
			for _, c := range batch {
				c.score = s.fileWeights.Score(c.signals[:])
			}
			sortCandidates(batch)
		}
		for _, c := range batch {
			if len(c.chunks) > 0 {
				placed = append(placed, c)
			} else if r.ctx.Err() == nil { // its words are outside the lines in scope, or it has just changed
				r.Candidates--
			}
		}
		if first {
			rescored = len(placed)
		}
		candidates = candidates[n:]
		if len(placed) >= r.Want || r.ctx.Err() != nil {
			break
		}
		n = min(len(candidates), max(r.Want-len(placed), n))
	}
	return placed, rescored, nil
}

// reread cuts each of some candidates into chunks.
func (r *run) reread(s *scale, batch []*candidate) error {
	byPath := map[string]*candidate{}
	var paths []string
	for _, c := range batch {
		byPath[c.path] = c
		paths = append(paths, c.path)
	}
	// An engine gives one directory to one goroutine, so the hits are copied and shared out.
	hits := make(chan *search.Hit, pool.Workers())
	failures := make([]error, min(pool.Workers(), len(batch)))
	lexicon := newLexicon(s)
	var readers sync.WaitGroup
	for i := range failures {
		readers.Go(func() {
			reader := newReader(lexicon)
			defer reader.close()
			for hit := range hits {
				failures[i] = cmp.Or(failures[i], pool.Protect(func() error {
					reader.read(byPath[hit.Path], hit)
					return nil
				}))
			}
		})
	}
	seen, err := r.read(paths, false, func(hit *search.Hit) error {
		hits <- &search.Hit{Path: hit.Path, Text: slices.Clone(hit.Text), Lines: slices.Clone(hit.Lines)}
		return nil
	})
	close(hits)
	readers.Wait()
	r.Seen.Revisit(&seen)
	return cmp.Or(append(failures, err)...)
}

// compare sets the signals that weigh one chunk against the others of a batch,
// and gives each file those of its best chunks.
func (s *scale) compare(batch []*candidate) {
	var all []*chunk
	for _, c := range batch {
		all = append(all, c.chunks...)
	}
	weighQuotes(all)
	weighCalls(all)
	for _, c := range batch {
		for _, ch := range c.chunks {
			if ch.signals[weights.PlaceTest] == 0 {
				c.adopt(ch)
			}
		}
		c.signals[weights.BestChunks] = meanOfBest(c.chunks, weights.PlaceLead)
		relateChunks(c.chunks, weights.PlaceTask)
	}
	relate(batch, weights.BestTaskChunk, weights.BestCodeChunk, weights.BestTaskLine)
}

// adopt raises a file's signals to those of one of its chunks.
func (c *candidate) adopt(ch *chunk) {
	c.raise(weights.BestLine, ch.signals[weights.PlaceLine])
	c.raise(weights.BestHeading, ch.signals[weights.PlaceHeading])
	c.raise(weights.BestDefinition, ch.signals[weights.PlaceDefinition])
	c.raise(weights.BestTaskChunk, ch.signals[weights.PlaceTask])
	c.raise(weights.BestCodeChunk, ch.signals[weights.PlaceCode])
	c.raise(weights.BestTaskLine, ch.signals[weights.PlaceTaskLine])
	c.raise(weights.BestTaskName, ch.signals[weights.PlaceNameFits])
	c.raise(weights.BestQuote, ch.signals[weights.PlaceQuote])
	c.raise(weights.BestCommentQuote, ch.signals[weights.PlaceCommentQuote])
	c.raise(weights.BestNamed, ch.signals[weights.PlaceNamedLead]*ch.signals[weights.PlaceSize])
	c.raise(weights.BestQualified, ch.signals[weights.PlaceQualified])
}

// relateChunks turns a signal into each chunk's share of the best.
func relateChunks(chunks []*chunk, signal weights.Signal) {
	best := 0.0
	for _, ch := range chunks {
		best = max(best, ch.signals[signal])
	}
	for _, ch := range chunks {
		if best > 0 {
			ch.signals[signal] /= best
		}
	}
}

// meanOfBest returns the mean of a signal over the three chunks that have the most of it.
func meanOfBest(chunks []*chunk, signal weights.Signal) float64 {
	var best [3]float64 // the least first
	for _, ch := range chunks {
		if ch.signals[weights.PlaceTest] == 0 && ch.signals[signal] > best[0] {
			best[0] = ch.signals[signal]
			slices.Sort(best[:])
		}
	}
	return (best[0] + best[1] + best[2]) / 3
}
