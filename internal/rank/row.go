package rank

import (
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// A rowReader sets the signals that come from a file's row of the table.
type rowReader struct {
	*scale
	columns []column
}

// A column is what it means for a file to have one key.
type column struct {
	hits    []hit
	credits []credit
}

// A credit is what a key adds to a signal.
type credit struct {
	signal weights.Signal
	amount float64
}

func newRowReader(s *scale, t *table) *rowReader {
	r := &rowReader{s, make([]column, len(t.holders))}
	give := func(key words.Key, signal weights.Signal, amount float64) {
		if amount > 0 {
			c := &r.columns[t.columns[key]]
			c.credits = append(c.credits, credit{signal, amount})
		}
	}
	for i, term := range s.terms {
		for j, f := range term.forms {
			c := &r.columns[t.columns[f.key]]
			c.hits = append(c.hits, hit{i, s.strengths[i][j]})
		}
	}
	for _, key := range s.Triples {
		give(key, weights.Message, 0.5/max(t.held(key), 1))
	}
	for i, n := range s.names {
		definition := words.NameKey(n.Text)
		unique := uniqueness(t.held(definition))
		worth := unique * s.nameRarities[i]
		if n.compound() {
			give(n.key, weights.UsesNames, emphasis(n.Counts)/max(t.held(n.key), 1))
		}
		if n.CodeLike {
			give(definition, weights.DefinesProse, worth*repeated(n.Counts[task.Prose]))
			give(definition, weights.DefinesCode, worth*repeated(n.Counts[task.Code]))
		}
		if !n.inLead() {
			continue
		}
		share := s.byLead.of(n.terms)
		give(definition, weights.DefinesLead, 2*worth*min(1, 2*share+0.25))
		give(words.TypeKey(n.Text), weights.DefinesType, share*uniqueness(t.held(words.TypeKey(n.Text))))
		if n.CodeLike {
			give(definition, weights.DefinesName, unique)
		}
		if n.compound() {
			give(n.key, weights.UsesName, share*share)
		}
	}
	return r
}

func (r *rowReader) read(c *candidate, row []cell) {
	// In once, a few occurrences are as good as many. In often, they go on counting.
	var once, often reading
	length := float64(c.length) / r.meanLength
	for _, cell := range row {
		column := &r.columns[cell.column]
		for _, h := range column.hits {
			once.raise(h.term, h.strength*saturate(float64(cell.count), 1.5, 0.6, length))
			often.raise(h.term, h.strength*saturate(float64(cell.count), 12, 0.9, length))
		}
		for _, credit := range column.credits {
			c.signals[credit.signal] += credit.amount
		}
	}
	c.inText = once.terms
	c.signals[weights.Mentions] = r.byLead.cover(&often)
	c.signals[weights.TaskWords] = r.byTask.cover(&once)
	c.signals[weights.TaskMentions] = r.byTask.cover(&often)
	c.signals[weights.RareWords] = r.byRarity.cover(&once)
	c.signals[weights.RareMentions] = r.byRarity.cover(&often)
	c.signals[weights.ProseWords] = r.byProse.cover(&once)
	c.signals[weights.DefinesName] = min(c.signals[weights.DefinesName], 1)
	for _, signal := range [...]weights.Signal{
		weights.Message, weights.UsesNames, weights.DefinesLead, weights.DefinesProse, weights.DefinesCode,
	} {
		c.signals[signal] = squash(c.signals[signal])
	}
}
