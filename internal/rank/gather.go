package rank

import (
	"maps"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
)

// gather returns the profiles of those of the files that hold text, in order.
// It reads only what the tree does not vouch for, and profiles only new text.
func (r *run) gather(files []search.File) (profiles []*profile, seen search.Coverage, err error) {
	records := r.memory.recall(files, r.Encoding.Name())
	var paths []string
	unsure := map[string]*record{}
	for i, f := range files {
		k := &records[i]
		if k.vouched(f) {
			continue
		}
		k.version = 0
		isEmpty := f.Version != 0 && f.Size == 0
		if !isEmpty {
			unsure[f.Path] = k
			paths = append(paths, f.Path)
		}
	}
	var profilers spares[profiler]
	seen, err = r.read(paths, true, func(hit *search.Hit) error {
		k := unsure[hit.Path]
		digest := quote.DigestOf(hit.Text)
		if k.profile == nil || k.binary || k.digest != digest {
			p := profilers.take()
			defer profilers.give(p)
			k.profile, k.digest, k.binary = p.profile(hit.Path, hit.Text), digest, false
		}
		k.read = true
		return nil
	})
	if err != nil {
		return nil, seen, err
	}
	maps.DeleteFunc(unsure, func(_ string, k *record) bool { return k.read })
	// A search counts binary files without naming them, but they may be all that is left.
	if seen.Skipped[search.Binary] == len(unsure) {
		for path, k := range unsure {
			*k = record{profile: &profile{path: strings.Clone(path)}, binary: true, read: true}
		}
	}
	for _, k := range records {
		switch {
		case k.binary && k.version != 0:
			seen.Skipped[search.Binary]++
		case !k.binary && (k.read || k.version != 0):
			profiles = append(profiles, k.profile)
		}
	}
	r.memory.remember(files, records, r.Encoding.Name())
	return profiles, seen, nil
}

// read calls found with the text of each of some files, and all of its lines that are in scope or only the first.
func (r *run) read(paths []string, firstLine bool, found func(*search.Hit) error) (search.Coverage, error) {
	if len(paths) == 0 {
		return search.Coverage{}, nil
	}
	anything, err := compile("")
	if err != nil {
		return search.Coverage{}, err
	}
	q := search.Query{Scope: r.Scope, Pattern: anything, Encoding: r.Encoding, FirstLine: firstLine}
	q.Only = paths
	q.Large.Defer = true
	return r.tree.Search(r.ctx, q, found)
}

// checkLarge discloses those of some files, too large to rank, that have a word of the question.
func (r *run) checkLarge(paths []string, q *question) error {
	var literals []string
	for _, term := range q.terms {
		literals = append(literals, term.literals(len(q.terms) > 1)...)
	}
	if len(paths) == 0 || len(literals) == 0 {
		return nil
	}
	pattern, err := compile(literals...)
	if err != nil {
		return err
	}
	query := search.Query{Scope: r.Scope, Pattern: pattern, Encoding: r.Encoding, FirstLine: true}
	query.Only = paths
	seen, err := r.tree.Search(r.ctx, query, func(*search.Hit) error { return nil })
	r.Seen.Revisit(&seen)
	return err
}

func compile(literals ...string) (*match.Pattern, error) {
	return match.Compile(literals, match.Options{Literal: true, Case: match.Insensitive})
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
