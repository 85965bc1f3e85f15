package rank

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/search"
)

// A Shortlist says how a scope too large to rank in full was cut down.
type Shortlist struct {
	// Words are the question's rarer ones. A file with none of them was passed over.
	Words []string
	// Ranked is how many of the others were ranked: those that a quick count favoured.
	Ranked int
}

const (
	// maxSampled keeps the sample quick to profile.
	maxSampled = 128 << 10
	// reach is the share of a large scope's files that its search aims to read.
	reach = 0.15
	// maxCounted is the number of lines at which the quick count of a word stops.
	maxCounted = 16
	// glanceTerms and glanceNames are the most words and identifiers that the quick count looks for.
	glanceTerms = 14
	glanceNames = 8
	// minLiteral is the length of the shortest string that is worth searching for.
	minLiteral = 4
	// bytesPerToken turns a file's size into a guess at its length.
	bytesPerToken = 9
)

// surveyLarge learns from a sample which words are rare, searches for those, and
// profiles the files in which a quick count finds the most, and any that the task points to.
func (r *run) surveyLarge(files []search.File, pointers map[string][]pointer) (survey, error) {
	sampled, _, err := r.gather(sampleOf(files, r.limits.sample))
	if err != nil {
		return survey{}, err
	}
	q, err := r.ask(sampled)
	if err != nil {
		return survey{}, err
	}
	sample, err := tabulate(q.keys(), sampled)
	if err != nil {
		return survey{}, err
	}
	usual := sample.census(len(files))
	brief := newQuestion(r.task, q.briefly(usual))
	rare := brief.rarest(usual)
	hits, err := r.glance(brief, usual, rare)
	if err != nil {
		return survey{}, err
	}
	chosen := r.limits.shortlist.take(hits, pointers)
	profiles, seen, err := r.gather(slices.DeleteFunc(files, func(f search.File) bool { return !chosen[f.Path] }))
	if err != nil {
		return survey{}, err
	}
	r.Seen.Revisit(&seen)
	r.Candidates = max(len(hits), len(chosen))
	r.Shortlist = &Shortlist{brief.words(rare), len(chosen)}
	t, err := tabulate(q.keys(), profiles)
	// A word that the sample missed is as common as the shortlist shows.
	both := usual
	both.holders = func(key words.Key) float64 { return max(usual.holders(key), t.held(key)) }
	return survey{q, t, both}, err
}

// briefly returns the few words that a quick count looks for.
func (q *question) briefly(c census) []*task.Word {
	var all []*task.Word
	for _, term := range q.terms {
		all = append(all, term.Word)
	}
	return weightiest(all, glanceTerms, c.rarity)
}

// take returns the files that a task surely points to, and the first hits that are within the allowance.
func (a allowance) take(hits []*candidate, pointers map[string][]pointer) map[string]bool {
	chosen := map[string]bool{}
	for path, list := range pointers {
		if slices.ContainsFunc(list, func(p pointer) bool { return p.sureness >= 0.5 }) {
			chosen[path] = true
		}
	}
	for _, c := range hits {
		// A file too large for the room that is left gives way to smaller ones.
		size := int64(c.bytes)
		if len(chosen) < a.files && (size <= a.bytes || len(chosen) == 0) {
			chosen[c.path] = true
			a.bytes -= size
		}
	}
	return chosen
}

// sampleOf picks about n files by their paths alone, so that it picks the same ones each time.
func sampleOf(files []search.File, n int) (sample []search.File) {
	every := uint64(len(files)/n + 1)
	for _, f := range files {
		if xxh3.HashString(f.Path)%every == 0 && f.Size <= maxSampled {
			sample = append(sample, f)
		}
	}
	return sample
}

// rarest returns the terms that together stay within reach. It always takes one
// that the sample has, since those that it lacks may be nowhere.
func (q *question) rarest(c census) (chosen termSet) {
	holders, order := make([]float64, len(q.terms)), make([]int, len(q.terms))
	for t, term := range q.terms {
		for i, f := range term.forms {
			if i == 0 || len(f.stem) >= minLiteral {
				holders[t] = max(holders[t], c.holders(f.key))
			}
		}
		order[t] = t
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(holders[a], holders[b]) })
	sum := 0.0
	for _, t := range order {
		limit := reach * c.files
		if sum < limit/10 { // so rare a word may be just the asker's own
			limit *= 3
		}
		if sum > 0 && sum+holders[t] > limit {
			break
		}
		chosen |= 1 << t
		sum += holders[t]
	}
	return chosen
}

// literals returns strings of which a text with the term most likely has one.
// One of under four letters is inside too many words, and no fingerprint can
// rule it out, so it is left out if it is a mere abbreviation, and else padded.
func (t term) literals(pad bool) []string {
	list := []string{t.forms[0].stem}
	stem := list[0]
	switch {
	case len(stem) >= minLiteral || !pad || stem[0] >= utf8.RuneSelf:
	case len(t.Text) >= minLiteral:
		list[0] = strings.ToValidUTF8(t.Text[:minLiteral], "")
	case len(stem) == minLiteral-1:
		list = []string{stem + "_", stem + " ", "_" + stem}
	default:
		list = []string{"_" + stem + "_", " " + stem + " "}
	}
	for _, f := range t.forms[1:] {
		isCovered := slices.ContainsFunc(list, func(other string) bool { return strings.Contains(f.stem, other) })
		if len(f.stem) >= minLiteral && !isCovered {
			list = append(list, f.stem)
		}
	}
	return list
}

// glance scores each file that has one of the rare terms, without a profile, and
// returns them best first.
func (r *run) glance(q *question, usual census, rare termSet) ([]*candidate, error) {
	// Which forms occur is not known yet, so all are taken to.
	sampled := usual.holders
	usual.holders = func(key words.Key) float64 { return max(sampled(key), 1) }
	probes, err := q.probes()
	if err != nil {
		return nil, err
	}
	var literals []string
	for t, term := range q.terms {
		if rare.has(t) {
			literals = append(literals, term.literals(len(q.terms) > 1)...)
		}
	}
	pattern, err := compile(literals...)
	if err != nil {
		return nil, err
	}
	paths := newPathReader(newScale(q, usual))
	var counters spares[counter]
	var mu sync.Mutex
	var hits []*candidate
	query := search.Query{Scope: r.Scope, Pattern: pattern, Encoding: r.Encoding, FirstLine: true}
	r.Seen, err = r.tree.Search(r.ctx, query, func(hit *search.Hit) error {
		counter := counters.take()
		defer counters.give(counter)
		for _, p := range probes[len(counter.matchers):] {
			counter.matchers = append(counter.matchers, p.pattern.NewMatcher(r.ctx))
		}
		c, err := counter.guess(paths, probes, hit)
		mu.Lock()
		defer mu.Unlock()
		hits = append(hits, c)
		return err
	})
	sortCandidates(hits)
	return hits, err
}
