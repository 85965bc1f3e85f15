package rank

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	// windowLines is the size of a chunk outside any definition.
	windowLines = 40
	// usualChunk is the bytes of a chunk of average length.
	usualChunk = 1200
)

// A reading gives the strength of each term in some text.
type reading []float64

func (r reading) merge(other reading) {
	for t, strength := range other {
		r[t] = max(r[t], strength)
	}
}

// cover returns how much of the question a reading holds.
func (s *scale) cover(r reading) (sum float64) {
	for t, strength := range r {
		sum += s.shares[t] * strength
	}
	return sum
}

// A reader runs the second pass, for one goroutine.
type reader struct {
	*scale
	sieve *sieve
	// tokens holds the reading of each token met so far, or nil if it has no term.
	tokens  map[string]reading
	outline *outline.Outline
}

// A mention is a line with a term.
type mention struct {
	line  int // from 0
	span  match.Span
	focus match.Span // its weightiest token
	terms reading
}

// A chunk is a definition, less those inside it, or a window on other lines.
type chunk struct {
	block    int // -1 for a window
	mentions []*mention
	score    float64 // BM25
	merit    float64 // as the place to show
}

func (r *reader) readToken(token []byte) reading {
	found, known := r.tokens[string(token)]
	if known {
		return found
	}
	spelled := string(token)
	words.EachKey(spelled, func(key words.Key) {
		for t := range r.terms {
			for i, f := range r.terms[t].forms {
				if f.key == key && r.strengths[t][i] > 0 {
					found = r.orEmpty(found)
					found[t] = max(found[t], r.strengths[t][i])
				}
			}
		}
	})
	r.tokens[spelled] = found
	return found
}

func (r *reader) orEmpty(found reading) reading {
	if found == nil {
		return make(reading, len(r.terms))
	}
	return found
}

// readSpan returns the terms of a part of text, or nil, and its weightiest token.
func (r *reader) readSpan(text []byte, span match.Span) (found reading, focus match.Span) {
	best := 0.0
	for token, rest := r.sieve.next(text[span.Start:span.End]); len(token) > 0; token, rest = r.sieve.next(rest) {
		if terms := r.readToken(token); terms != nil {
			found = r.orEmpty(found)
			found.merge(terms)
			if weight, end := r.cover(terms), span.End-len(rest); weight > best {
				best, focus = weight, match.Span{Start: end - len(token), End: end}
			}
		}
	}
	return found, focus
}

// read adds the second pass's signals to a candidate, and chooses its place.
// Only the hit's lines count, as the scope may leave out the others.
func (r *reader) read(c *candidate, hit *search.Hit) {
	r.outline.Read(hit.Path, hit.Text)
	chunks := r.chunks(hit)
	if len(chunks) == 0 {
		return
	}
	sizes := make([]int, len(r.outline.Blocks))
	for line, block := range r.outline.Within {
		if block >= 0 {
			sizes[block] += len(r.outline.Lines[line].Text)
		}
	}
	for _, ch := range chunks {
		size := usualChunk
		if ch.block >= 0 {
			size = sizes[ch.block]
		}
		r.weigh(ch, size, &c.signals)
	}
	c.place = r.placeOf(hit, slices.MaxFunc(chunks, func(a, b *chunk) int { return cmp.Compare(a.merit, b.merit) }))

	slices.SortFunc(chunks, func(a, b *chunk) int { return cmp.Compare(b.score, a.score) })
	for _, ch := range chunks[:min(len(chunks), 3)] {
		c.signals[bestChunks] += ch.score / 3
	}
}

// chunks groups the lines that have a term, in order.
func (r *reader) chunks(hit *search.Hit) (chunks []*chunk) {
	byID := map[int]*chunk{}
	counter := search.LineCounter{Text: hit.Text}
	for _, span := range hit.Lines {
		m := mention{line: counter.Number(span.Start) - 1, span: span}
		if m.terms, m.focus = r.readSpan(hit.Text, span); m.terms == nil {
			continue
		}
		block := r.outline.Within[m.line]
		id := block
		if block < 0 {
			id = -1 - m.line/windowLines
		}
		if byID[id] == nil {
			byID[id] = &chunk{block: block}
			chunks = append(chunks, byID[id])
		}
		byID[id].mentions = append(byID[id].mentions, new(m))
	}
	return chunks
}

// weigh scores a chunk of size bytes, and raises the file's signals to its own.
func (r *reader) weigh(ch *chunk, size int, file *signals) {
	var own signals
	counts, heading := r.orEmpty(nil), r.orEmpty(nil)
	for _, m := range ch.mentions {
		if r.outline.Lines[m.line].Kind == outline.Import {
			continue
		}
		for t, strength := range m.terms {
			counts[t] += strength
		}
		own[bestLine] = max(own[bestLine], r.cover(m.terms))
		if ch.block >= 0 && m.line <= r.outline.Blocks[ch.block].Head {
			heading.merge(m.terms)
		}
	}
	if own[bestHeading] = r.cover(heading); own[bestHeading] > 0 {
		block := r.outline.Blocks[ch.block]
		head := &r.outline.Lines[block.Head]
		if named, _ := r.readSpan(head.Name, match.Span{End: len(head.Name)}); named != nil {
			const nameWeight = 4
			for t, strength := range named {
				counts[t] += nameWeight * strength
			}
			own[bestDefinition] = r.cover(named) * r.explains(head.Name) * math.Log(float64(2+block.Last-block.First)) / 5
			ch.merit = r.asTyped(head)
		}
	}
	for t, count := range counts {
		ch.score += r.shares[t] * saturate(count, 1.2, 0.6, float64(size)/usualChunk)
	}
	ch.merit += 2*ch.score + own[bestDefinition] + (own[bestLine]+own[bestHeading])/2
	for _, s := range []signal{bestLine, bestHeading, bestDefinition} {
		file[s] = max(file[s], own[s])
	}
}

// explains returns the share of a name's parts that are words of the question.
func (r *reader) explains(name []byte) float64 {
	if whole := words.KeyOf(strings.ToLower(string(name))); slices.ContainsFunc(r.phrases, func(p phrase) bool { return p.key == whole }) {
		return 1
	}
	parts, explained := words.Split(nil, string(name)), 0
	for _, part := range parts {
		if r.readToken([]byte(part)) != nil {
			explained++
		}
	}
	return float64(explained) / float64(len(parts))
}

// asTyped returns how much of the question is the very name that a line defines.
func (r *reader) asTyped(head *outline.Line) float64 {
	for _, n := range r.names {
		if n.codeLike && n.text == string(bytes.TrimLeft(head.Name, "$")) {
			return r.share(n.terms)
		}
	}
	return 0
}
