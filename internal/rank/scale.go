package rank

import (
	"slices"

	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/rank/weights"
)

// A scale says what the words and names of a question are worth in one scope.
type scale struct {
	*question
	meanLength float64
	// byLead weighs the terms of the lead, byProse those of the prose, and byTask
	// all of them. byRarity is byTask with its differences squared.
	byLead, byProse, byTask, byRarity view

	strengths [][]float64 // of each form of each term, at most 1; 0 if no file has it
	// nameRarities has for each name 1 if one file uses it, and less the more that do.
	nameRarities []float64

	guessWeights, firstPassWeights, fileWeights, placeWeights weights.Weights
}

func newScale(q *question, c census) *scale {
	s := &scale{
		question:         q,
		meanLength:       c.meanLength,
		guessWeights:     weights.File.For(weights.Mix{weights.Question: 1}),
		firstPassWeights: weights.FirstPass.For(q.mix),
		fileWeights:      weights.File.For(q.mix),
		placeWeights:     weights.Place.For(q.mix),
	}
	for t, term := range q.terms {
		rarity := c.rarity(term.Key)
		strengths := make([]float64, len(term.forms))
		for i, f := range term.forms {
			if c.holders(f.key) > 0 {
				strengths[i] = f.weight * min(1, c.rarity(f.key)/rarity)
			}
		}
		s.strengths = append(s.strengths, strengths)
		if slices.Max(strengths) == 0 {
			rarity /= 100 // only a path can have it
		}
		if q.lead.has(t) {
			// A question names its subject first and qualifies it afterwards.
			s.byLead[t] = rarity / (1 + 0.1*float64(t))
		}
		s.byTask[t] = rarity * emphasis(term.Counts)
		s.byRarity[t] = s.byTask[t] * s.byTask[t]
		s.byProse[t] = rarity * repeated(term.Counts[task.Prose])
	}
	for _, v := range []*view{&s.byLead, &s.byTask, &s.byRarity, &s.byProse} {
		v.normalize()
	}
	for _, n := range q.names {
		s.nameRarities = append(s.nameRarities, c.rarity(n.key)/c.rarityOf(1))
	}
	return s
}
