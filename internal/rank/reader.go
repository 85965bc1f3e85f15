package rank

import (
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/search"
)

// windowLines is the size of a chunk outside any definition.
const windowLines = 40

// A chunk is a definition, less those inside it, or a window on other lines.
type chunk struct {
	first, last int  // its lines, from 1
	head        Line // where a definition begins; a window has none
	// name is a definition's own, and symbol has its type's before it.
	name, symbol, kind string
	mentions           []mention
	signals            [weights.NumPlaceSignals]float64
	why                Why

	// quotes are the task's triples in its code, and commentQuotes those in its comments.
	quotes, commentQuotes []words.Key
	// calls holds the names that it uses, if the task names this definition.
	calls map[string]bool
}

// terms returns those that the chunk's lines have.
func (ch *chunk) terms() (terms termSet) {
	for _, m := range ch.mentions {
		terms |= m.terms
	}
	return terms
}

// A mention is a line that has something of the question.
type mention struct {
	Line
	terms termSet
	// bonus is its worth beyond its terms: the task quotes it, or points to it.
	bonus    float64
	isImport bool
}

// A reader cuts files into chunks, for one goroutine.
type reader struct {
	*lexicon
	meanings map[string]*meaning // of each token met so far
	outline  *outline.Outline
	line     reading
	tally    tally
}

// A tally is what the lines of the chunk in hand add up to.
type tally struct {
	all, code, heading      reading
	names                   []int // the task's names that its code uses
	bytes                   int
	codeLines, commentLines int
}

// outlines are kept from call to call, as they are large.
var outlines = sync.Pool{New: func() any { return new(outline.Outline) }}

func newReader(l *lexicon) *reader {
	return &reader{lexicon: l, meanings: map[string]*meaning{}, outline: outlines.Get().(*outline.Outline)}
}

func (r *reader) close() { outlines.Put(r.outline) }

func (r *reader) meaningOf(token []byte) *meaning {
	m, known := r.meanings[string(token)]
	if !known {
		spelled := string(token)
		m = r.lookUp(spelled)
		r.meanings[spelled] = m
	}
	return m
}

// read gives a candidate its chunks. Only the hit's lines count, as the scope may leave out the others.
func (r *reader) read(c *candidate, hit *search.Hit) {
	c.digest = quote.DigestOf(hit.Text)
	r.outline.Read(hit.Path, hit.Text)
	groups := r.group(hit)
	for _, lines := range groups {
		ch := r.readChunk(c, hit.Text, lines)
		if ch != nil {
			c.chunks = append(c.chunks, ch)
		}
	}
	// A file that only its path or its commits recommend is shown by its first line.
	if len(c.chunks) == 0 && len(groups) > 0 && (c.inPath != 0 || len(c.pointers) > 0 || c.hasLikeCommit) {
		opening := groups[0][0]
		c.chunks = []*chunk{{first: opening.Number, last: opening.Number, mentions: []mention{{Line: opening}}}}
	}
}

// group returns the hit's lines that are not blank, by chunk.
func (r *reader) group(hit *search.Hit) (groups [][]Line) {
	indices := map[int]int{}
	counter := search.LineCounter{Text: hit.Text}
	for _, span := range hit.Lines {
		number := counter.Number(span.Start)
		if number > len(r.outline.Lines) || r.outline.Lines[number-1].Kind == outline.Blank {
			continue
		}
		id := r.outline.Within[number-1]
		if id < 0 {
			id = -1 - (number-1)/windowLines
		}
		index, known := indices[id]
		if !known {
			index = len(groups)
			indices[id] = index
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], Line{Number: number, Span: span})
	}
	return groups
}

// readChunk returns the chunk of some lines, or nil if nothing leads to it.
func (r *reader) readChunk(c *candidate, text []byte, lines []Line) *chunk {
	ch := &chunk{}
	r.tally = tally{names: r.tally.names[:0]}
	block := r.outline.Within[lines[0].Number-1]
	if block >= 0 {
		r.readHead(ch, block, text, lines[0])
	}
	for _, line := range lines {
		r.readLine(ch, text, line)
	}
	r.readPointers(ch, c.pointers, lines)
	// Any definition may be meant, in a file that has no word and that its commits lead to.
	isMeant := ch.signals[weights.PlaceOwnerNamed]+ch.signals[weights.PlaceFrame] > 0 ||
		block >= 0 && c.inText == 0 && c.hasLikeCommit
	if len(ch.mentions) == 0 && !isMeant {
		return nil
	}
	if block < 0 {
		ch.signals[weights.PlaceWindow] = 1
		ch.first = ch.mentions[0].Number
		ch.last = ch.mentions[len(ch.mentions)-1].Number
	}
	r.weighWords(ch)
	return ch
}

// readLine adds a line to its chunk.
func (r *reader) readLine(ch *chunk, text []byte, line Line) {
	kind := r.outline.Lines[line.Number-1].Kind
	isCode := kind != outline.Comment && kind != outline.Import
	m := mention{Line: line, isImport: kind == outline.Import}
	quotes := &ch.commentQuotes
	if isCode {
		quotes = &ch.quotes
	}
	r.line.reset()
	var window words.Window
	heaviest := 0.0
	for token, rest := words.Next(text[line.Span.Start:line.Span.End]); len(token) > 0; token, rest = words.Next(rest) {
		if key, ok := window.Push(token); ok && r.triples[key] && !m.isImport {
			*quotes = append(*quotes, key)
			m.bonus += quoteBonus
		}
		if ch.calls != nil && isCode {
			ch.calls[string(token)] = true
		}
		found := r.meaningOf(token)
		if found == nil {
			continue
		}
		for _, h := range found.hits {
			r.line.raise(h.term, h.strength)
		}
		if found.name >= 0 && isCode && !slices.Contains(r.tally.names, found.name) {
			r.tally.names = append(r.tally.names, found.name)
		}
		if found.weight > heaviest {
			heaviest = found.weight
			end := line.Span.End - len(rest)
			m.Focus = match.Span{Start: end - len(token), End: end}
		}
	}
	m.terms = r.line.terms
	if m.terms != 0 && line.Number == ch.head.Number {
		m.bonus += headBonus
	}
	if m.terms != 0 || m.bonus > 0 {
		ch.mentions = append(ch.mentions, m)
	}
	if !m.isImport {
		r.count(ch, line, isCode)
	}
}

// count adds the line that was just read to the tally.
func (r *reader) count(ch *chunk, line Line, isCode bool) {
	t := &r.tally
	t.bytes += len(r.outline.Lines[line.Number-1].Text)
	if isCode {
		t.codeLines++
	} else {
		t.commentLines++
	}
	if r.line.terms == 0 {
		return
	}
	for term := range r.line.terms.all {
		strength := r.line.strengths[term]
		t.all.add(term, strength)
		if isCode {
			t.code.add(term, strength)
		}
		if line.Number <= ch.head.Number {
			t.heading.raise(term, strength)
		}
	}
	ch.raise(weights.PlaceLine, r.byLead.cover(&r.line))
	ch.raise(weights.PlaceTaskLine, r.byTask.cover(&r.line))
}

func (ch *chunk) raise(signal weights.Signal, value float64) {
	ch.signals[signal] = max(ch.signals[signal], value)
}
