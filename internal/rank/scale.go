package rank

import (
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/rank/words"
)

// A table holds how often each of some files has each key of a question.
type table struct {
	files   []*profile
	columns map[words.Key]int
	counts  []uint16
	holders []float64 // the weight of the files that have each key
}

func tabulate(q *question, files []*profile) *table {
	t := &table{files: files, columns: map[words.Key]int{}}
	var keys []words.Key
	add := func(key words.Key) {
		if _, known := t.columns[key]; !known {
			t.columns[key], keys = len(keys), append(keys, key)
		}
	}
	for _, term := range q.terms {
		for _, f := range term.forms {
			add(f.key)
		}
	}
	for _, n := range q.names {
		if add(words.TypeKey(n.text)); n.codeLike {
			add(words.NameKey(n.text))
			add(n.key)
		}
	}
	t.counts, t.holders = make([]uint16, 0, len(files)*len(keys)), make([]float64, len(keys))
	for _, file := range files {
		for column, key := range keys {
			count := file.count(key)
			t.counts = append(t.counts, count)
			t.holders[column] += file.weight() * float64(min(count, 1))
		}
	}
	return t
}

func (t *table) row(file int) []uint16 { return t.counts[file*len(t.holders):][:len(t.holders)] }

func (t *table) held(key words.Key) float64 { return t.holders[t.columns[key]] }

// A census is what is usual in a scope.
type census struct {
	files, meanLength float64
	holders           func(words.Key) float64
}

// census takes the table's files for a fair sample of a scope of the given size.
func (t *table) census(files int) census {
	weight, tokens := 0.0, 1.0
	for _, file := range t.files {
		weight, tokens = weight+file.weight(), tokens+file.weight()*float64(file.length)
	}
	times := float64(files) / float64(max(len(t.files), 1))
	return census{weight * times, tokens / max(weight, asideWeight), func(key words.Key) float64 { return t.held(key) * times }}
}

// asideWeight is how much a test or a document counts in a census. They repeat
// the very words that set the implementation's files apart.
const asideWeight = 0.125

func (p *profile) weight() float64 {
	if p.name.role != 0 {
		return asideWeight
	}
	return 1
}

// rarity is BM25's inverse document frequency, raised so that the common words
// of a small repository, which are its subject, still count.
func (c census) rarity(key words.Key) float64 {
	holders := max(c.holders(key), 1)
	return 1 + math.Log(1+max(c.files-holders+0.5, 0)/(holders+0.5))
}

// A scale says what the words of a question are worth in one scope.
type scale struct {
	*question
	meanLength float64
	shares     []float64   // of each term, which add up to 1
	strengths  [][]float64 // of each form of each term, at most 1; 0 if no file has it
}

func newScale(q *question, c census) *scale {
	s := &scale{question: q, meanLength: c.meanLength, shares: make([]float64, len(q.terms)), strengths: make([][]float64, len(q.terms))}
	sum := 0.0
	for t, term := range q.terms {
		rarity := c.rarity(term.forms[0].key)
		s.strengths[t] = make([]float64, len(term.forms))
		for i, f := range term.forms {
			if c.holders(f.key) > 0 {
				s.strengths[t][i] = f.weight * min(1, c.rarity(f.key)/rarity)
			}
		}
		// A question names its subject first and qualifies it afterwards.
		s.shares[t] = rarity / (1 + 0.1*float64(t))
		if slices.Max(s.strengths[t]) == 0 {
			s.shares[t] /= 100 // only a path can have it
		}
		sum += s.shares[t]
	}
	for t := range s.shares {
		s.shares[t] /= sum
	}
	return s
}

// share returns how much of the question some terms make up.
func (s *scale) share(terms termSet) (sum float64) {
	for t, share := range s.shares {
		if terms.has(t) {
			sum += share
		}
	}
	return sum
}
