package rank

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/search"
)

// locate runs the second pass. It reorders only the first batch of candidates,
// which does not depend on how many places are wanted.
func (r *run) locate(s *scale, candidates []*candidate) error {
	n, room := 0, r.limits.reread.bytes
	for ; n < min(len(candidates), r.limits.reread.files); n++ {
		if room -= int64(candidates[n].bytes); room < 0 && n >= minReread {
			break
		}
	}
	for first := true; n > 0; first = false {
		batch := candidates[:n]
		if err := r.reread(s, batch); err != nil {
			return err
		}
		if first {
			for _, c := range batch {
				c.score = c.signals.score()
			}
			sortCandidates(batch)
		}
		for _, c := range batch {
			if c.place == nil { // its words are outside the lines in scope, or it has just changed
				if r.ctx.Err() == nil {
					r.Files--
				}
				continue
			}
			c.place.Words = s.words(c.place.terms | c.inPath)
			r.Places = append(r.Places, *c.place)
		}
		if candidates = candidates[n:]; len(r.Places) >= r.Want || r.ctx.Err() != nil {
			break
		}
		n = min(len(candidates), max(r.Want-len(r.Places), n))
	}
	return nil
}

// outlines are kept from call to call, as they are large.
var outlines = sync.Pool{New: func() any { return new(outline.Outline) }}

// reread gives each of some candidates its place, if it has one.
func (r *run) reread(s *scale, batch []*candidate) error {
	needles := s.needles()
	if err := r.readLines(s, batch, needles, (*reader).read); err != nil {
		return err
	}
	// What is left has the words only in its path, or in another Unicode form.
	rest := slices.DeleteFunc(slices.Clone(batch), func(c *candidate) bool { return c.place != nil })
	return r.readLines(s, rest, []string{""}, func(reader *reader, c *candidate, hit *search.Hit) {
		if reader.read(c, hit); c.place == nil && c.inPath != 0 {
			c.place = opening(hit)
		}
	})
}

// readLines calls read with the lines of each candidate that have a needle.
func (r *run) readLines(s *scale, batch []*candidate, needles []string, read func(*reader, *candidate, *search.Hit)) error {
	byPath := map[string]*candidate{}
	var paths []string
	for _, c := range batch {
		byPath[c.path], paths = c, append(paths, c.path)
	}
	// An engine gives one directory to one goroutine, so the hits are copied and shared out.
	hits := make(chan *search.Hit, pool.Workers())
	failures := make([]error, min(pool.Workers(), len(batch)))
	var readers sync.WaitGroup
	for i := range failures {
		readers.Go(func() {
			own := &reader{scale: s, sieve: newSieve(s.needles()), tokens: map[string]reading{}, outline: outlines.Get().(*outline.Outline)}
			defer outlines.Put(own.outline)
			for hit := range hits {
				failures[i] = cmp.Or(failures[i], pool.Protect(func() error { read(own, byPath[hit.Path], hit); return nil }))
			}
		})
	}
	seen, err := r.search(paths, needles, false, func(hit *search.Hit) error {
		hits <- &search.Hit{Path: hit.Path, Text: slices.Clone(hit.Text), Lines: slices.Clone(hit.Lines)}
		return nil
	})
	close(hits)
	readers.Wait()
	r.Seen.Revisit(&seen)
	return cmp.Or(append(failures, err)...)
}
