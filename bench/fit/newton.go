package main

import (
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/rank/weights"
)

const styles = int(weights.NumStyles)

// A choice is some options, of which at least one is right.
type choice struct {
	options []Option
	mix     weights.Mix
	weight  float64
}

// A problem is to find the table of weights under which the right options are
// likeliest, where the chances of a choice's options are the softmax of their scores.
type problem struct {
	choices []choice
	// A weight pays its stiffness times half the square of its distance from the prior.
	prior, stiffness weights.Table
	// tie does the same for the distance between a signal's weights for a change and for a report.
	tie float64
	// floors has the least weight that each signal may have.
	floors []float64
}

// hopeless is added to the chance of being right, so that a choice which no
// weights can get right stops pulling at them.
const hopeless = 0.005

// solve runs Newton's method from a start, or from the prior if that is nil.
func (p *problem) solve(start weights.Table) weights.Table {
	if start == nil {
		start = p.prior
	}
	table := p.moved(start, nil, 0)
	const maxSteps, enough = 40, 0.02
	loss := p.loss(table, nil)
	for range maxSteps {
		s := newSlope(len(table))
		p.loss(table, s)
		p.pin(table, s)
		step := solveLinear(s.curvature, s.gradient)
		before := loss
		for length := 1.0; length > 0.01; length /= 2 {
			next := p.moved(table, step, -length)
			nextLoss := p.loss(next, nil)
			if nextLoss < loss {
				table, loss = next, nextLoss
				break
			}
		}
		if before-loss < enough {
			break
		}
	}
	return table
}

// moved returns a table some way along a step, but not below the floors.
func (p *problem) moved(table weights.Table, step []float64, length float64) weights.Table {
	next := slices.Clone(table)
	for i, distance := range step {
		next[i/styles][i%styles] += length * distance
	}
	for signal := range next {
		for style, weight := range next[signal] {
			next[signal][style] = max(weight, p.floors[signal])
		}
	}
	return next
}

// pin keeps out of the next step the weights that are at their floor and pushed against it.
func (p *problem) pin(table weights.Table, s *slope) {
	for i, gradient := range s.gradient {
		const near = 0.01
		if gradient > 0 && table[i/styles][i%styles] < p.floors[i/styles]+near {
			s.curvature[i][i] += set
		}
	}
}

// A slope is the first and second derivatives of the loss, by signal and then by style.
type slope struct {
	gradient  []float64
	curvature [][]float64 // its lower triangle
}

func newSlope(signals int) *slope {
	return &slope{make([]float64, signals*styles), square(signals * styles)}
}

func square(n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
	}
	return rows
}

// loss returns what a table costs, and adds its derivatives to s unless that is nil.
func (p *problem) loss(table weights.Table, s *slope) (sum float64) {
	for _, c := range p.choices {
		chances := softmax(table.For(c.mix), c.options)
		right := 0.0
		for i, o := range c.options {
			if o.Right {
				right += chances[i]
			}
		}
		sum -= c.weight * math.Log(right+hopeless)
		if s != nil && right > 0 {
			s.add(c, chances, right)
		}
	}
	for signal, byStyle := range table {
		at := signal * styles
		for style, weight := range byStyle {
			distance, stiffness := weight-p.prior[signal][style], p.stiffness[signal][style]
			sum += stiffness * distance * distance / 2
			if s != nil {
				s.gradient[at+style] += stiffness * distance
				s.curvature[at+style][at+style] += stiffness
			}
		}
		apart := byStyle[weights.Report] - byStyle[weights.Change]
		sum += p.tie * apart * apart / 2
		if s != nil {
			report, change := at+int(weights.Report), at+int(weights.Change)
			s.gradient[report] += p.tie * apart
			s.gradient[change] -= p.tie * apart
			s.curvature[report][report] += p.tie
			s.curvature[change][change] += p.tie
			s.curvature[report][change] -= p.tie
		}
	}
	return sum
}

// add adds the derivatives of one choice. Its curvature is taken to be the
// covariance of the signals, which is never negative.
func (s *slope) add(c choice, chances []float64, right float64) {
	n := len(s.gradient) / styles
	mean, gradient := make([]float64, n), make([]float64, n)
	for i, o := range c.options {
		pull := chances[i]
		if o.Right {
			pull -= chances[i] / right
		}
		for j, value := range o.Signals[:n] {
			mean[j] += chances[i] * value
			gradient[j] += pull * value
		}
	}
	covariance, centred := square(n), make([]float64, n)
	for i, o := range c.options {
		const negligible = 0.002
		if chances[i] < negligible {
			continue
		}
		for j := range centred {
			centred[j] = o.Signals[j] - mean[j]
			scaled := chances[i] * centred[j]
			for k, other := range centred[:j+1] {
				covariance[j][k] += scaled * other
			}
		}
	}
	weight := c.weight * right / (right + hopeless)
	for j := range n {
		for a, share := range c.mix {
			if share == 0 {
				continue
			}
			s.gradient[j*styles+a] += weight * share * gradient[j]
			row := s.curvature[j*styles+a]
			for k, value := range covariance[j][:j+1] {
				for b, other := range c.mix {
					row[k*styles+b] += weight * share * other * value
				}
			}
		}
	}
}

func softmax(w weights.Weights, options []Option) []float64 {
	scores := make([]float64, len(options))
	for i, o := range options {
		scores[i] = w.Score(o.Signals)
	}
	return weights.Chances(scores)
}

// solveLinear solves ax = b by Cholesky's method. It reads and overwrites the
// lower triangle of a, which must be positive definite.
func solveLinear(a [][]float64, b []float64) []float64 {
	for i, row := range a {
		for j := range i + 1 {
			rest := row[j] - weights.Weights(row[:j]).Score(a[j])
			if j < i {
				row[j] = rest / a[j][j]
			} else {
				row[j] = math.Sqrt(rest)
			}
		}
	}
	x := slices.Clone(b)
	for i, row := range a {
		x[i] = (x[i] - weights.Weights(row[:i]).Score(x)) / row[i]
	}
	for i := len(x) - 1; i >= 0; i-- {
		x[i] /= a[i][i]
		for j := range i {
			x[j] -= a[i][j] * x[i]
		}
	}
	return x
}
