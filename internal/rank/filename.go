package rank

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// A fileName is what a path says about a file.
type fileName struct {
	parts   []string  // of the name that it is known by: its stem, or its directory's name
	stems   []string  // of parts
	dirs    []string  // the stems of the directories' parts
	key     words.Key // of all the parts joined
	depth   int
	purpose lang.Purpose
	isCode  bool
	// isNamedTest says that the name itself, and not just a directory, marks a test.
	isNamedTest bool
}

func readFileName(shown string) fileName {
	dir, base := path.Split(shown)
	name := fileName{
		depth:   strings.Count(dir, "/"),
		purpose: lang.PurposeOf(shown),
		isCode:  lang.IsSource(shown),
	}
	known := lang.KnownAs(shown)
	if known == "" || known == "." {
		known = base
	}
	if !strings.HasPrefix(base, known) {
		name.depth--
	}
	name.parts = words.Parts(known)
	name.key = words.KeyOf(strings.Join(name.parts, ""))
	for _, part := range name.parts {
		name.stems = append(name.stems, words.Stem(part))
	}
	for _, part := range words.Parts(dir) {
		name.dirs = append(name.dirs, words.Stem(part))
	}
	_, name.isNamedTest = lang.SubjectOfTest(shown)
	return name
}

// A pathReader sets the signals that come from the words of a file's path.
type pathReader struct {
	*scale
	byStem map[string][]hit
}

// A hit says that some word is a term, and how surely.
type hit struct {
	term     int
	strength float64
}

func newPathReader(s *scale) *pathReader {
	r := &pathReader{s, map[string][]hit{}}
	for t, term := range s.terms {
		for _, f := range term.forms {
			r.byStem[f.stem] = append(r.byStem[f.stem], hit{t, f.weight})
		}
	}
	return r
}

func (r *pathReader) read(c *candidate) {
	var inName, inDirs reading
	// The letters of the name, and how many of them are in words of the lead and of the task.
	letters, ofLead, ofTask := 0.0, 0.0, 0.0
	for i, stem := range c.name.stems {
		leadFit, taskFit := 0.0, 0.0
		for _, h := range r.byStem[stem] {
			inName.raise(h.term, h.strength)
			taskFit = max(taskFit, h.strength)
			if r.lead.has(h.term) {
				leadFit = max(leadFit, h.strength)
			}
		}
		length := float64(len(c.name.parts[i]))
		letters += length
		ofLead += leadFit * length
		ofTask += taskFit * length
	}
	for _, stem := range c.name.dirs {
		for _, h := range r.byStem[stem] {
			inDirs.raise(h.term, h.strength-inName.strengths[h.term])
		}
	}
	c.inPath = inName.terms | inDirs.terms
	c.signals[weights.InDirectory] = r.byLead.cover(&inDirs)
	c.signals[weights.DirectoryInTask] = math.Sqrt(r.byTask.cover(&inDirs))
	for _, p := range r.initials {
		if slices.Contains(c.name.parts, p.letters) {
			c.raise(weights.NameInitials, r.byLead.of(p.terms))
		}
	}
	if inName.terms == 0 {
		return
	}
	c.signals[weights.NameFits] = ofLead / letters * math.Sqrt(r.byLead.cover(&inName))
	c.signals[weights.NameInTask] = ofTask / letters * math.Sqrt(r.byTask.cover(&inName))
	for t := range (inName.terms & r.lead).all {
		c.raise(weights.NameLeads, inName.strengths[t]/float64(t+1)*math.Sqrt(r.byLead[t]/slices.Max(r.byLead[:])))
	}
	for _, p := range r.phrases {
		if p.key == c.name.key {
			c.raise(weights.NameIs, r.byLead.of(p.terms))
		}
	}
}
