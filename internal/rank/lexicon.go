package rank

import "github.com/sigrep/sigrep/internal/rank/words"

// A lexicon says what the tokens of a file mean for a question.
type lexicon struct {
	*scale
	byKey   map[words.Key][]hit
	byName  map[string]int // indices of names
	triples map[words.Key]bool
}

func newLexicon(s *scale) *lexicon {
	l := &lexicon{s, map[words.Key][]hit{}, map[string]int{}, map[words.Key]bool{}}
	for t, term := range s.terms {
		for i, f := range term.forms {
			if s.strengths[t][i] > 0 {
				l.byKey[f.key] = append(l.byKey[f.key], hit{t, s.strengths[t][i]})
			}
		}
	}
	for i, n := range s.names {
		l.byName[n.Text] = i
	}
	for _, key := range s.Triples {
		l.triples[key] = true
	}
	return l
}

// A meaning is what one token has of a question.
type meaning struct {
	hits   []hit
	weight float64 // the share of the task that they make up
	name   int     // the index of the name that it is, or -1
}

// lookUp returns the meaning of a token, or nil if it has none.
func (l *lexicon) lookUp(token string) *meaning {
	m := meaning{name: -1}
	words.EachKey(token, func(key words.Key) { m.hits = append(m.hits, l.byKey[key]...) })
	if i, ok := l.byName[token]; ok {
		m.name = i
	}
	if len(m.hits) == 0 && m.name < 0 {
		return nil
	}
	for _, h := range m.hits {
		m.weight += l.byTask[h.term] * h.strength
	}
	return new(m)
}
