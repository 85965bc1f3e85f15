package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank/weights"
)

// A Place is a part of a file that answers a question.
type Place struct {
	Path string
	// Digest identifies the text that the lines and spans are of.
	Digest        quote.Digest
	Line, EndLine int
	// Symbol is the definition that those lines look like, if any, and Kind its kind.
	Symbol, Kind string
	// Head is the line on which the definition begins, below its comment.
	Head Line
	// Excerpt is some of the lines, the most telling first. It is never empty.
	Excerpt []Line
	Why     Why
	// Chance is how likely the place is thought to be the answer, from 0 to 1.
	Chance float64
}

// A Line is a line of a file, and the part of it that matters most, if any does.
type Line struct {
	Number      int
	Span, Focus match.Span
	// Worth, in an excerpt, is how telling the line is beside the best, from 0 to 1.
	Worth float64
}

// Why says what led to a place.
type Why struct {
	// Frame says that a stack trace runs through it.
	Frame bool
	// Line is the line of it that the task points to, or 0.
	Line int
	// Named says that the task has the name of the definition, written as code.
	Named bool
	// Quoted says that the task has a message or a line of code from it.
	Quoted bool
	// Commits says that the file has an earlier commit that reads much like the task.
	Commits bool
	// Words are the weightiest of the task's that the lines or the path hold.
	Words []string
}

const (
	// Leaders is how many places come first by their chance alone. After them
	// come the best places of any of as many files that have none so far.
	Leaders = 10
	// PlacesPerFile is the most places in one file.
	PlacesPerFile = 6
	// minQuestionShare is the least chance, given its file, of a place that is not the
	// file's best. A task has no such floor, as its fault may lie anywhere in a long file.
	minQuestionShare = 0.1
	// excerptLines is the most lines in an excerpt.
	excerptLines = 12
	// whyWords is the most words that say why a place is there.
	whyWords = 5
)

// A pick is a chunk that is to be a place.
type pick struct {
	*chunk
	file   *candidate
	rank   int  // of the file
	best   bool // in the file
	chance float64
}

// arrange returns the places of some files, best first. The first n files were
// scored together, and each of the others has one place, after all of theirs.
func (s *scale) arrange(files []*candidate, n int) []Place {
	var picks, later []pick
	// A question is answered by several files more often than a fault is fixed in several.
	trust := 1 - s.mix[weights.Question]/2
	var scores []float64
	for _, c := range files[:n] {
		scores = append(scores, trust*c.score)
	}
	for rank, chance := range weights.Chances(scores) {
		picks = append(picks, s.pick(files[rank], rank, chance)...)
	}
	for rank := n; rank < len(files); rank++ {
		later = append(later, s.pick(files[rank], rank, 0)[0])
	}
	// The best place of the best file stays first.
	slices.SortStableFunc(picks[min(1, len(picks)):], func(a, b pick) int { return cmp.Compare(b.chance, a.chance) })
	leadsFile := func(p pick) int {
		if p.best && p.rank < Leaders {
			return p.rank
		}
		return Leaders
	}
	slices.SortStableFunc(picks[min(Leaders, len(picks)):], func(a, b pick) int { return leadsFile(a) - leadsFile(b) })

	var places []Place
	for _, p := range append(picks, later...) {
		places = append(places, s.placeOf(p))
	}
	return places
}

// pick returns the best chunks of a file, which has some chance of being the answer.
func (s *scale) pick(c *candidate, rank int, chance float64) []pick {
	var picks []pick
	var scores []float64
	for _, ch := range c.chunks {
		scores = append(scores, s.placeWeights.Score(ch.signals[:]))
	}
	for i, share := range weights.Chances(scores) {
		picks = append(picks, pick{chunk: c.chunks[i], file: c, rank: rank, chance: share})
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(b.chance, a.chance) })
	least := s.mix[weights.Question] * minQuestionShare
	n := 1
	for n < min(len(picks), PlacesPerFile) && picks[n].chance >= least {
		n++
	}
	picks[0].best = true
	for i := range n {
		picks[i].chance *= chance
	}
	return picks[:n]
}

func (s *scale) placeOf(p pick) Place {
	place := Place{
		Path: p.file.path, Digest: p.file.digest, Line: p.first, EndLine: p.last,
		Symbol: p.symbol, Kind: p.kind, Head: p.head, Why: p.why, Chance: p.chance,
	}
	// The few words of a question are in some commit of most files.
	place.Why.Commits = p.file.hasLikeCommit && p.best && (!s.isQuestion() || p.file.inText == 0)

	var shown termSet
	rest := slices.Clone(p.mentions)
	telling, best := s.tellingIn(p.file), math.SmallestNonzeroFloat64
	for len(rest) > 0 && len(place.Excerpt) < excerptLines {
		i := mostTelling(rest, telling, shown)
		worth := telling.of(rest[i].terms) + rest[i].bonus
		// The head, and a line that the task points to, set no standard for the others.
		if rest[i].Number != p.head.Number && rest[i].bonus < pointerBonus {
			best = max(best, worth)
		}
		rest[i].Worth = min(worth/best, 1)
		place.Excerpt = append(place.Excerpt, rest[i].Line)
		shown |= rest[i].terms
		rest = slices.Delete(rest, i, i+1)
	}
	if len(place.Excerpt) == 0 {
		place.Excerpt = []Line{p.head}
	}
	for _, m := range rest {
		shown |= m.terms
	}
	place.Why.Words = s.words(s.heaviest(shown|p.file.inPath, whyWords))
	return place
}

// tellingIn weighs the terms by how well they tell one line of a file from
// another. One that is all over the file, or in its path, hardly does.
func (s *scale) tellingIn(c *candidate) *view {
	var holders [maxTerms]float64
	for _, ch := range c.chunks {
		for t := range ch.terms().all {
			holders[t]++
		}
	}
	v := s.byTask
	for t := range s.terms {
		v[t] *= uniqueness(holders[t])
		if c.inPath.has(t) {
			v[t] /= 3
		}
	}
	v.normalize()
	return &v
}

// mostTelling returns the line with the most terms, above all those not yet shown.
func mostTelling(lines []mention, v *view, shown termSet) (best int) {
	bestWorth := 0.0
	for i, m := range lines {
		worth := v.of(m.terms) + 2*v.of(m.terms&^shown) + m.bonus
		if m.isImport {
			worth /= 2
		}
		if worth > bestWorth {
			best, bestWorth = i, worth
		}
	}
	return best
}

// heaviest returns the n of some terms that make up the most of the task.
func (s *scale) heaviest(terms termSet, n int) (chosen termSet) {
	order := slices.Collect(terms.all)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.byTask[b], s.byTask[a]) })
	for _, t := range order[:min(len(order), n)] {
		chosen |= 1 << t
	}
	return chosen
}
