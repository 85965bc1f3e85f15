package rank

import (
	"slices"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/search"
)

// A Place is the part of a file that best answers a question.
type Place struct {
	Path string
	// Digest identifies the text that the lines and spans are of.
	Digest        quote.Digest
	Line, EndLine int
	// Symbol is the definition that those lines look like, if any, and Kind its kind.
	Symbol, Kind string
	// Excerpt is a few of the lines, the most telling first.
	Excerpt []Line
	// Words are those of the question that the lines or the path hold.
	Words []string

	terms termSet
}

// A Line is a line of a file, and the part of it that matters most, if any does.
type Line struct {
	Number      int
	Span, Focus match.Span
}

// excerptLines is the most lines in an excerpt.
const excerptLines = 3

func (r *reader) placeOf(hit *search.Hit, ch *chunk) *Place {
	p := &Place{Path: hit.Path, Digest: quote.DigestOf(hit.Text)}
	shown, rest := r.orEmpty(nil), slices.Clone(ch.mentions)
	show := func(i int) {
		p.Excerpt = append(p.Excerpt, Line{rest[i].line + 1, rest[i].span, rest[i].focus})
		shown.merge(rest[i].terms)
		rest = slices.Delete(rest, i, i+1)
	}
	room := excerptLines
	p.Line, p.EndLine = rest[0].line+1, rest[len(rest)-1].line+1
	if ch.block >= 0 {
		block := r.outline.Blocks[ch.block]
		p.Line, p.EndLine = block.First+1, block.Last+1
		p.Symbol, p.Kind = r.outline.Name(ch.block), r.outline.KindName(ch.block)
		if i := slices.IndexFunc(rest, func(m *mention) bool { return m.line == block.Head }); i >= 0 {
			show(i)
		} else {
			room-- // for the head, which says what the lines belong to
		}
	}
	for len(p.Excerpt) < room && len(rest) > 0 {
		show(r.mostTelling(rest, shown))
	}
	if room < excerptLines {
		p.addLine(hit.Text, r.outline.Blocks[ch.block].Head+1)
	}
	for _, m := range rest {
		shown.merge(m.terms)
	}
	for t, strength := range shown {
		if strength > 0 {
			p.terms |= 1 << t
		}
	}
	return p
}

// addLine puts a line in the excerpt, by walking to it from one that is there.
func (p *Place) addLine(text []byte, number int) {
	line := Line{Number: p.Excerpt[0].Number, Span: p.Excerpt[0].Span}
	for ; line.Number < number; line.Number++ {
		line.Span, _ = search.NextLine(text, line.Span)
	}
	for ; line.Number > number; line.Number-- {
		line.Span, _ = search.PreviousLine(text, line.Span)
	}
	p.Excerpt = append(p.Excerpt, line)
}

// mostTelling returns the line with the most terms, above all those not yet shown.
func (r *reader) mostTelling(lines []*mention, shown reading) (best int) {
	bestWorth := 0.0
	for i, m := range lines {
		worth := 0.0
		for t, strength := range m.terms {
			worth += r.shares[t] * (strength + 2*max(strength-shown[t], 0))
		}
		if r.outline.Lines[m.line].Kind == outline.Import {
			worth /= 2
		}
		if worth > bestWorth {
			best, bestWorth = i, worth
		}
	}
	return best
}

// opening returns the place of a file that only its path recommends: the hit's first line.
func opening(hit *search.Hit) *Place {
	counter := search.LineCounter{Text: hit.Text}
	line := Line{Number: counter.Number(hit.Lines[0].Start), Span: hit.Lines[0]}
	return &Place{Path: hit.Path, Digest: quote.DigestOf(hit.Text), Line: line.Number, EndLine: line.Number, Excerpt: []Line{line}}
}
