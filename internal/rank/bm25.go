package rank

import (
	"math"
	"math/bits"
)

// saturate is the curve of BM25: 0 for no occurrence, and towards 1 for many.
// A text of average length reaches a half at k occurrences; b is how far other
// lengths move that point.
func saturate(count, k, b, relativeLength float64) float64 {
	return count / (count + k*(1-b+b*relativeLength))
}

// squash brings a sum of evidence into the range from 0 to 1. It gives a half for 1.
func squash(sum float64) float64 { return sum / (sum + 1) }

// uniqueness is what it is worth to be one of some number of files that have something.
func uniqueness(holders float64) float64 { return 1 / math.Sqrt(max(holders, 1)) }

// A termSet has a bit for each term of a question.
type termSet uint64

func (s termSet) has(term int) bool { return s>>term&1 != 0 }

// all yields the terms in order.
func (s termSet) all(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
		s &= s - 1
	}
}

// A view is one way to share out a question's weight among its terms. The shares
// add up to 1, unless the task has no text of the kind that the view looks at.
type view [maxTerms]float64

// of returns how much of the question some terms make up.
func (v *view) of(terms termSet) (sum float64) {
	for t := range terms.all {
		sum += v[t]
	}
	return sum
}

func (v *view) normalize() {
	sum := v.of(^termSet(0))
	for t := range v {
		v[t] /= max(sum, math.SmallestNonzeroFloat64)
	}
}

// A reading says how strongly some text has each term.
type reading struct {
	terms     termSet
	strengths [maxTerms]float64
}

func (r *reading) raise(term int, strength float64) {
	r.terms |= 1 << term
	r.strengths[term] = max(r.strengths[term], strength)
}

func (r *reading) add(term int, strength float64) {
	r.terms |= 1 << term
	r.strengths[term] += strength
}

func (r *reading) reset() {
	for t := range r.terms.all {
		r.strengths[t] = 0
	}
	r.terms = 0
}

// cover returns how much of the question a reading holds.
func (v *view) cover(r *reading) (sum float64) {
	for t := range r.terms.all {
		sum += v[t] * r.strengths[t]
	}
	return sum
}
