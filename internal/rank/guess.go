package rank

import (
	"math"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/search"
)

// A probe is a plain search that stands in for one of the signals.
type probe struct {
	pattern *match.Pattern
	signal  signal // mentions for a term, bestLine for two together, definesName for a name
	terms   termSet
	name    string
}

// probes returns those for the terms first, as the others are tried only where their terms occur.
func (q *question) probes() (probes []probe, err error) {
	add := func(p probe, literals ...string) {
		if err == nil {
			p.pattern, err = compile(literals...)
			probes = append(probes, p)
		}
	}
	for t, term := range q.terms {
		add(probe{signal: mentions, terms: 1 << t}, term.literals(false)...)
	}
	for t := 1; t < len(q.terms); t++ {
		a, b := q.terms[t-1].word, q.terms[t].forms[0].stem
		add(probe{signal: bestLine, terms: 3 << (t - 1)}, a+b, a+"_"+b, a+" "+b)
	}
	for _, n := range q.names {
		if n.codeLike {
			add(probe{signal: definesName, terms: n.terms, name: n.text}, n.text)
		}
	}
	return probes, err
}

// A counter runs probes, for one goroutine.
type counter struct {
	matchers []*match.Matcher
	lines    []match.Span
}

// guess estimates a file's signals.
func (k *counter) guess(s *scale, probes []probe, hit *search.Hit) (c *candidate, err error) {
	// Only the start of a huge file is counted: few are written by hand.
	text := hit.Text[:min(len(hit.Text), 512<<10)]
	c = &candidate{profile: &profile{
		path: hit.Path, name: readFileName(hit.Path), bytes: len(hit.Text), length: len(hit.Text)/bytesPerToken + 1, declares: lang.OnlyDeclares(hit.Path, text),
	}}
	for i, p := range probes {
		if p.signal != mentions && c.inText&p.terms != p.terms {
			continue
		}
		limit := maxCounted
		if p.signal == definesName {
			limit *= 8
		}
		if k.lines, err = k.matchers[i].AppendLines(k.lines[:0], text, limit); err != nil {
			return c, err
		} else if len(k.lines) == 0 {
			continue
		}
		count := float64(len(k.lines))
		if len(k.lines) == limit { // the rest of the file is taken to be like its start
			count *= math.Sqrt(float64(len(text)) / float64(k.lines[limit-1].End))
		}
		switch p.signal {
		case definesName:
			c.signals[usesName] += s.share(p.terms) * s.share(p.terms)
			if defines(hit.Path, text, k.lines, p.name) {
				c.signals[definesName], c.signals[bestDefinition] = 1, max(c.signals[bestDefinition], s.share(p.terms))
			}
		case bestLine:
			c.signals[bestChunks] += s.share(p.terms) * saturate(count, 2, 0, 1)
		default:
			c.inText |= p.terms
			c.signals[mentions] += s.share(p.terms) * saturate(count, 6, 0.75, float64(c.length)/s.meanLength)
			c.signals[bestHeading] += s.share(p.terms)
		}
	}
	s.readPath(c)
	s.readPriors(c)
	c.score = c.signals.score()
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
