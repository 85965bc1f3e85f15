package shape

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// The ways to spell a shape's holes that are tried in each context: in search
// of a first reading, and of a further one.
const (
	manySpellings = 96
	fewSpellings  = 4
)

// An attempt is a shape written out as a whole file, with code for its holes.
type attempt struct {
	source *source
	text   []byte
	// fragment is where the shape lies in the text, and holes where each hole does.
	fragment Span
	holes    []Span
	tree     *grammar.Tree
}

// compile reads a shape in a language that has a grammar.
func compile(ctx context.Context, text string, language lang.ID) (*compiled, error) {
	d, err := dialectOf(language)
	if err != nil {
		return nil, err
	}
	s := newSource(text, d.ownNames)
	c := &compiled{source: s, grammar: grammar.For(language), dialect: d}

	// The attempt with the least damage is the last resort, or tells where the error is.
	var closest *attempt
	for _, around := range d.contexts {
		limit := manySpellings
		if len(c.readings) > 0 {
			limit = fewSpellings
			if around.also == nil {
				continue
			}
		}
		for spelled := range spellHoles(d, s, limit) {
			a := newAttempt(s, around, spelled)
			a.tree, err = c.grammar.Parse(ctx, a.text)
			if err != nil {
				return nil, err
			}
			if len(a.tree.Errors) == 0 && c.addReading(a, around) {
				break
			}
			if closest == nil || a.damage() < closest.damage() {
				closest = a
			}
		}
	}
	if len(c.readings) == 0 && closest.lacksOnlySemicolons(c.grammar) {
		c.addReading(closest, fragmentContext{})
	}
	if len(c.readings) == 0 {
		c.err = closest.syntaxError(c.grammar)
		return c, nil
	}
	c.literals = sharedLiterals(s, c.readings)
	c.looksIntoBlocks = slices.ContainsFunc(c.readings, func(r reading) bool { return c.hasBlock(r.patterns) })
	return c, nil
}

// addReading reports whether an attempt gives a reading, and keeps that if it is wanted.
func (c *compiled) addReading(a *attempt, around fragmentContext) bool {
	r, ok := a.reading()
	if !ok {
		return false
	}
	isAlso := len(r.patterns) == 1 && slices.ContainsFunc(around.also, func(kind string) bool {
		return r.patterns[0].kind == c.grammar.Kinds[kind]
	})
	if len(c.readings) == 0 || isAlso {
		c.addTwins(r.patterns)
		c.readings = append(c.readings, r)
	}
	return true
}

// hasBlock reports whether some patterns may look at the statements of a block.
func (c *compiled) hasBlock(patterns []*pattern) bool {
	return slices.ContainsFunc(patterns, func(p *pattern) bool {
		colonOpens := lang.ByID(c.grammar.Language).Punctuation.Blocks != lang.ByBrackets
		opens := slices.Contains([]string{"{", "[", "end"}, string(p.text)) || string(p.text) == ":" && colonOpens
		return opens || !p.takesAnyBlock() && c.hasBlock(p.children)
	})
}

// addTwins lets patterns match the kinds of node that a shape cannot tell from their own.
func (c *compiled) addTwins(patterns []*pattern) {
	for _, p := range patterns {
		p.twin = p.kind
		for kind, twin := range c.dialect.twins {
			if p.kind == c.grammar.Kinds[kind] {
				p.twin = c.grammar.Kinds[twin]
			}
		}
		c.addTwins(p.children)
	}
}

// spellHoles yields about limit ways to spell all the holes, first those in which the
// fewest differ from the usual way. The slice is reused.
func spellHoles(d *dialect, s *source, limit int) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		spelled := slices.Repeat(d.anywhere[:1], len(s.holes))
		left := limit
		// vary yields each way to change n of the holes from one on, and reports whether to go on.
		var vary func(from, n int) bool
		vary = func(from, n int) bool {
			if n == 0 {
				left--
				return yield(spelled) && left > 0
			}
			for i := from; i+n <= len(s.holes); i++ {
				for _, spelled[i] = range d.spellings(s, s.holes[i])[1:] {
					if !vary(i+1, n-1) {
						return false
					}
				}
				spelled[i] = d.anywhere[0]
			}
			return true
		}
		const mostChanges = 4
		for n := 0; n <= mostChanges && vary(0, n); n++ {
			// Many holes may need the same change, as the statements of a long body do.
			if n == 0 && !spellAlike(d, s, yield) {
				return
			}
		}
	}
}

// spellAlike yields the ways in which every hole that can takes the same unusual spelling.
func spellAlike(d *dialect, s *source, yield func([]string) bool) bool {
	for _, spelling := range slices.Concat(d.statement, d.item) {
		spelled := slices.Repeat(d.anywhere[:1], len(s.holes))
		changed := 0
		for i, h := range s.holes {
			if slices.Contains(d.spellings(s, h), spelling) {
				spelled[i] = spelling
				changed++
			}
		}
		if changed > 1 && !yield(spelled) {
			return false
		}
	}
	return true
}

func newAttempt(s *source, around fragmentContext, spelled []string) *attempt {
	a := &attempt{source: s, text: []byte(around.before)}
	a.fragment.Start = len(a.text)
	at := 0
	for i, h := range s.holes {
		a.text = append(a.text, s.text[at:h.Start]...)
		a.holes = append(a.holes, Span{Start: len(a.text), End: len(a.text) + len(spelled[i])})
		a.text = append(a.text, spelled[i]...)
		at = h.End
	}
	a.text = append(a.text, s.text[at:]...)
	a.fragment.End = len(a.text)
	a.text = append(a.text, around.after...)
	return a
}

// inSource turns an offset in the attempt's text into the nearest one in the shape.
func (a *attempt) inSource(offset int) int {
	offset = min(max(offset, a.fragment.Start), a.fragment.End)
	for i, h := range slices.Backward(a.holes) {
		switch {
		case offset >= h.End:
			return a.source.holes[i].End + offset - h.End
		case offset >= h.Start:
			return a.source.holes[i].Start
		}
	}
	return offset - a.fragment.Start
}

// damage measures how far the attempt is from parsing.
func (a *attempt) damage() int {
	if len(a.tree.Errors) == 0 {
		return 2 * MaxBytes // It parsed, but not as a piece of code of its own.
	}
	damage := 0
	for _, node := range a.tree.Nodes {
		switch {
		case node.Error:
			damage += 2 + a.inSource(int(node.End)) - a.inSource(int(node.Start))
		case node.Missing:
			damage++
		}
	}
	return damage
}

// lacksOnlySemicolons reports whether those at the ends of lines and blocks are all
// that keeps the attempt from parsing.
func (a *attempt) lacksOnlySemicolons(g *grammar.Grammar) bool {
	for _, node := range a.tree.Nodes {
		if !node.Error && !node.Missing {
			continue
		}
		next := bytes.TrimLeft(a.text[node.End:], " \t")
		endsLine := len(next) == 0 || next[0] == '\n' || next[0] == '}'
		if node.Kind != g.Kinds[`";`] || !endsLine {
			return false
		}
	}
	return true
}

// kindName returns what a grammar calls a kind of node.
func kindName(g *grammar.Grammar, kind uint16) string {
	for name, k := range g.Kinds {
		if k == kind {
			return strings.TrimPrefix(name, `"`)
		}
	}
	return ""
}
