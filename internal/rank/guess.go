package rank

import (
	"math"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/search"
)

// A probe is a plain search that stands in for some of the signals. It looks for
// one term, for two terms together, or for a name.
type probe struct {
	pattern *match.Pattern
	terms   termSet
	isPair  bool
	name    string
}

func (p probe) isTerm() bool { return !p.isPair && p.name == "" }

// probes returns those for the terms first, as the others are tried only where their terms occur.
func (q *question) probes() (probes []probe, err error) {
	add := func(p probe, literals ...string) {
		if err == nil {
			p.pattern, err = compile(literals...)
			probes = append(probes, p)
		}
	}
	for t, term := range q.terms {
		add(probe{terms: 1 << t}, term.literals(false)...)
	}
	for t := 1; q.lead.has(t); t++ {
		a, b := q.terms[t-1].Text, q.terms[t].forms[0].stem
		add(probe{terms: 3 << (t - 1), isPair: true}, a+b, a+"_"+b, a+" "+b)
	}
	names := 0
	for _, n := range q.names {
		if n.CodeLike && n.terms != 0 && names < glanceNames {
			add(probe{terms: n.terms, name: n.Text}, n.Text)
			names++
		}
	}
	return probes, err
}

// A counter runs probes, for one goroutine.
type counter struct {
	matchers []*match.Matcher
	lines    []match.Span
}

// guess estimates a file's signals. They are those of a short question, whose
// weights it takes, since the others need a profile or the other files.
func (k *counter) guess(s *pathReader, probes []probe, hit *search.Hit) (c *candidate, err error) {
	// Only the start of a huge file is counted: few are written by hand.
	text := hit.Text[:min(len(hit.Text), 512<<10)]
	c = &candidate{profile: &profile{
		path: hit.Path, name: readFileName(hit.Path), bytes: len(hit.Text),
		length: len(hit.Text)/bytesPerToken + 1, declares: lang.OnlyDeclares(hit.Path, text),
	}}
	for i, p := range probes {
		if !p.isTerm() && c.inText&p.terms != p.terms {
			continue
		}
		limit := maxCounted
		if p.name != "" {
			limit *= 8
		}
		k.lines, err = k.matchers[i].AppendLines(k.lines[:0], text, limit)
		if err != nil {
			return c, err
		}
		if len(k.lines) == 0 {
			continue
		}
		count := float64(len(k.lines))
		if len(k.lines) == limit { // the rest of the file is taken to be like its start
			count *= math.Sqrt(float64(len(text)) / float64(k.lines[limit-1].End))
		}
		share := (s.byLead.of(p.terms) + s.byTask.of(p.terms)) / 2
		switch {
		case p.name != "":
			c.signals[weights.UsesName] += share * share
			if defines(hit.Path, text, k.lines, p.name) {
				c.raise(weights.DefinesName, 1)
				c.raise(weights.BestDefinition, share)
			}
		case p.isPair:
			c.signals[weights.BestChunks] += share * saturate(count, 2, 0, 1)
		default:
			c.inText |= p.terms
			c.signals[weights.Mentions] += share * saturate(count, 6, 0.75, float64(c.length)/s.meanLength)
			c.signals[weights.BestHeading] += share
		}
	}
	s.read(c)
	s.readPriors(c)
	c.score = s.guessWeights.Score(c.signals[:])
	return c, nil
}

func defines(path string, text []byte, lines []match.Span, name string) bool {
	for _, span := range lines {
		for line := range outline.Lines(path, text[span.Start:span.End]) {
			if string(line.Name) == name {
				return true
			}
		}
	}
	return false
}
