package relate

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

// This file finds files by their text.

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
