package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// A candidate is a file that has a word of the question, in its text or its path.
type candidate struct {
	*profile
	signals        signals
	score          float64
	inText, inPath termSet
	place          *Place // set by the second pass
}

func sortCandidates(list []*candidate) {
	slices.SortFunc(list, func(a, b *candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return strings.Compare(a.path, b.path)
	})
}

// firstPass returns the table's files that have any word of the question, best first.
func (s *scale) firstPass(t *table) []*candidate {
	columns := make([][]int, len(s.terms))
	for i, term := range s.terms {
		for _, f := range term.forms {
			columns[i] = append(columns[i], t.columns[f.key])
		}
	}
	names := make([]struct{ asType, asName, asWord int }, len(s.names))
	for i, n := range s.names {
		names[i].asType, names[i].asName, names[i].asWord = t.columns[words.TypeKey(n.text)], t.columns[words.NameKey(n.text)], t.columns[n.key]
	}
	unique := func(column int) float64 { return 1 / math.Sqrt(max(t.holders[column], 1)) }

	var list []*candidate
	all := make([]candidate, len(t.files))
	for i, file := range t.files {
		c, row := &all[i], t.row(i)
		c.profile = file
		for term := range s.terms {
			best := 0.0
			for f, column := range columns[term] {
				if count := row[column]; count > 0 {
					best = max(best, s.strengths[term][f]*saturate(float64(count), 12, 0.9, float64(file.length)/s.meanLength))
					c.inText |= 1 << term
				}
			}
			c.signals[mentions] += s.shares[term] * best
		}
		if s.readPath(c); c.inText|c.inPath == 0 {
			continue
		}
		for j, n := range s.names {
			share, at := s.share(n.terms), names[j]
			if row[at.asType] > 0 {
				c.signals[definesType] += share * unique(at.asType)
			}
			if n.codeLike && row[at.asName] > 0 {
				c.signals[definesName] = max(c.signals[definesName], unique(at.asName))
			}
			if n.compound && row[at.asWord] > 0 {
				c.signals[usesName] += share * share
			}
		}
		s.readPriors(c)
		c.score, list = c.signals.score(), append(list, c)
	}
	sortCandidates(list)
	return list
}

// readPriors sets the signals that say what kind of file it is.
func (s *scale) readPriors(c *candidate) {
	const ample = 20_000 // tokens, past which size is no further merit
	c.signals[substance] = math.Log(float64(20+min(c.length, ample))) / 5
	c.signals[depth] = math.Log(float64(1 + c.name.depth))
	c.signals[nameLength] = math.Log(float64(1 + len(c.name.parts)))
	if c.declares && c.signals[definesName] == 0 {
		c.signals[declarative] = 1
	}
	if c.name.role&s.asksFor != 0 {
		c.signals[wanted] = 1
	}
	if role := c.name.role &^ s.mentions; role&^lang.Lock == lang.Data {
		c.signals[aside] = 0.5 // it may be the settings that make things work
	} else if role != 0 {
		c.signals[aside] = 1
	}
}

// readPath sets the signals that come from the words of a file's path.
func (s *scale) readPath(c *candidate) {
	var buf [8]float64
	fits := append(buf[:0], make([]float64, len(c.name.parts))...) // how surely each part is a word of the question
	named := 0.0
	for t := range s.terms {
		term, inName, inDir := &s.terms[t], 0.0, 0.0
		for i, stem := range c.name.stems {
			strength := term.strengthOf(stem)
			inName, fits[i] = max(inName, strength), max(fits[i], strength)
		}
		for _, stem := range c.name.dirs {
			inDir = max(inDir, term.strengthOf(stem))
		}
		if inName+inDir == 0 {
			continue
		}
		c.inPath |= 1 << t
		named += s.shares[t] * inName
		c.signals[nameLeads] = max(c.signals[nameLeads], inName/float64(t+1)*math.Sqrt(s.shares[t]/slices.Max(s.shares)))
		c.signals[inDirectory] += s.shares[t] * max(inDir-inName, 0)
	}
	for _, p := range s.initials {
		if slices.Contains(c.name.parts, p.letters) {
			c.signals[nameInitials] = max(c.signals[nameInitials], s.share(p.terms))
		}
	}
	if named == 0 {
		return
	}
	letters, explained := 0.0, 0.0
	for i, part := range c.name.parts {
		letters, explained = letters+float64(len(part)), explained+fits[i]*float64(len(part))
	}
	c.signals[nameFits] = explained / letters * math.Sqrt(named)
	for _, p := range s.phrases {
		if p.key == c.name.key {
			c.signals[nameIs] = max(c.signals[nameIs], s.share(p.terms))
		}
	}
}

// strengthOf says how surely a word with this stem is the term.
func (t *term) strengthOf(stem string) float64 {
	for _, f := range t.forms {
		if f.stem == stem {
			return f.weight
		}
	}
	return 0
}
