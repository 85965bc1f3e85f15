package weights

import (
	"math"
	"slices"
)

// A Style is a way of asking, which has weights of its own.
type Style int

// The styles.
const (
	Question Style = iota // a few words that describe some code
	Change                // a line about a fault or a change, such as a commit's subject
	Report                // a whole issue
	NumStyles
)

// A Mix says how much a text is of each style. Its parts add up to 1.
type Mix [NumStyles]float64

// MixOf returns the mix of a text with some number of different words. A text that
// is not plainly a question or plainly about a change is taken for one by its length.
func MixOf(words int, isQuestion, isChange bool) Mix {
	report := ramp(words, 10, 50)
	change := ramp(words, 4, 12)
	if isChange {
		change = 1
	} else if isQuestion {
		change = 0
	}
	return Mix{Question: (1 - report) * (1 - change), Change: (1 - report) * change, Report: report}
}

// ramp rises from 0 at low to 1 at high, by equal steps for each doubling.
func ramp(n int, low, high float64) float64 {
	return min(max(math.Log(float64(n)/low)/math.Log(high/low), 0), 1)
}

// A Table has a weight for each signal and style.
type Table [][NumStyles]float64

// Weights are a weight for each signal.
type Weights []float64

// For returns the weights for a mix of styles.
func (t Table) For(mix Mix) Weights {
	w := make(Weights, len(t))
	for signal, byStyle := range t {
		w[signal] = Weights(byStyle[:]).Score(mix[:])
	}
	return w
}

// Score returns the weighted sum of some signals.
func (w Weights) Score(signals []float64) (sum float64) {
	for i, weight := range w {
		// The conversion forbids a fused multiply-add, so that all machines agree.
		sum += float64(weight * signals[i])
	}
	return sum
}

// Chances turns the scores of some rivals, in place, into probabilities that add up to 1.
func Chances(scores []float64) []float64 {
	if len(scores) == 0 {
		return nil
	}
	best, sum := slices.Max(scores), 0.0
	for i, score := range scores {
		scores[i] = math.Exp(score - best)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
	return scores
}
