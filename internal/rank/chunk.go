package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	// usualChunk is the bytes of a chunk of average length.
	usualChunk = 1200
	// nameWeight is how many mentions a word in a definition's name counts for.
	nameWeight = 4
	// These raise a line towards being shown, as shares of the task.
	headBonus    = 0.05
	quoteBonus   = 0.1
	pointerBonus = 4
)

// readHead sets what a definition's name and type say. It finds the head from another line of the text.
func (r *reader) readHead(ch *chunk, block int, text []byte, from Line) {
	b := r.outline.Blocks[block]
	head := &r.outline.Lines[b.Head]
	ch.first, ch.last = b.First+1, b.Last+1
	ch.head = walkTo(text, from, b.Head+1)
	ch.name = strings.TrimLeft(string(head.Name), "$")
	ch.symbol = r.outline.Name(block)
	ch.kind = r.outline.KindName(block)
	switch head.Kind {
	case outline.Type:
		ch.signals[weights.PlaceType] = 1
	case outline.Value:
		ch.signals[weights.PlaceValue] = 1
	}
	if r.outline.IsTest(block) && !r.AsksFor.Has(lang.Test) {
		ch.signals[weights.PlaceTest] = 1
	}
	owner := strings.TrimSuffix(strings.TrimSuffix(ch.symbol, string(head.Name)), ".")
	r.readName(ch, owner)
	r.readNameWords(ch)
	r.readOwner(ch, owner)
}

// walkTo returns the line with some number, by walking to it from another.
func walkTo(text []byte, line Line, number int) Line {
	for ; line.Number < number; line.Number++ {
		line.Span, _ = search.NextLine(text, line.Span)
	}
	for ; line.Number > number; line.Number-- {
		line.Span, _ = search.PreviousLine(text, line.Span)
	}
	return line
}

// readName sets the signals of a definition whose very name the task has.
func (r *reader) readName(ch *chunk, owner string) {
	i, ok := r.byName[ch.name]
	if !ok {
		return
	}
	n, rarity := r.names[i], r.nameRarities[i]
	if n.inLead() {
		ch.signals[weights.PlaceNamedLead] = rarity
	}
	if n.inLead() || n.CodeLike && n.Counts[task.Prose] > 0 {
		ch.calls = map[string]bool{}
	}
	if !n.CodeLike {
		return
	}
	ch.why.Named = true
	ch.signals[weights.PlaceNamedProse] = rarity * repeated(n.Counts[task.Prose]) / 2
	ch.signals[weights.PlaceNamedCode] = rarity * repeated(n.Counts[task.Code]) / 2
	if n.inLead() {
		ch.signals[weights.PlaceAsTyped] = r.byLead.of(n.terms)
	}
	if slices.Contains(n.Owners, owner) {
		ch.signals[weights.PlaceQualified] = 1
	}
}

// readNameWords sets the signals of the words in a definition's name.
func (r *reader) readNameWords(ch *chunk) {
	named := r.readText(ch.name)
	if named.terms == 0 {
		return
	}
	for t := range named.terms.all {
		r.tally.all.add(t, nameWeight*named.strengths[t])
	}
	ofLead, ofTask := r.explains(ch.name)
	length := math.Log(float64(2+ch.last-ch.first)) / 5
	ch.signals[weights.PlaceNameTask] = math.Sqrt(r.byTask.cover(named))
	ch.signals[weights.PlaceNameFits] = math.Sqrt(r.byTask.cover(named)) * ofTask
	ch.signals[weights.PlaceDefinition] = r.byLead.cover(named) * ofLead * length
}

// readOwner sets the signals of a member whose type the task speaks of.
func (r *reader) readOwner(ch *chunk, owner string) {
	ch.signals[weights.PlaceOwnerWords] = math.Sqrt(r.byTask.cover(r.readText(owner)))
	if i, ok := r.byName[owner]; ok {
		ch.signals[weights.PlaceOwnerNamed] = r.nameRarities[i] * emphasis(r.names[i].Counts) / 4
	}
}

// readText returns the terms of a name. The reading lasts until the next is made.
func (r *reader) readText(name string) *reading {
	r.line.reset()
	for token, rest := words.Next([]byte(name)); len(token) > 0; token, rest = words.Next(rest) {
		found := r.meaningOf(token)
		if found == nil {
			continue
		}
		for _, h := range found.hits {
			r.line.raise(h.term, h.strength)
		}
	}
	return &r.line
}

// explains returns the shares of a name's parts that are words of the lead, and of the task.
func (r *reader) explains(name string) (ofLead, ofTask float64) {
	whole := words.KeyOf(strings.ToLower(name))
	if slices.ContainsFunc(r.phrases, func(p phrase) bool { return p.key == whole }) {
		return 1, 1
	}
	parts := words.Split(nil, name)
	for _, part := range parts {
		found := r.meaningOf([]byte(part))
		if found == nil || len(found.hits) == 0 {
			continue
		}
		ofTask += 1 / float64(len(parts))
		if slices.ContainsFunc(found.hits, func(h hit) bool { return r.lead.has(h.term) }) {
			ofLead += 1 / float64(len(parts))
		}
	}
	return ofLead, ofTask
}

// readPointers sets the signals of a chunk that a frame or a link leads to. The
// function counts above the line, since the report may be of another version.
func (r *reader) readPointers(ch *chunk, pointers []pointer, lines []Line) {
	for _, p := range pointers {
		at, atLine := slices.BinarySearchFunc(lines, p.Line, func(l Line, n int) int { return cmp.Compare(l.Number, n) })
		inFunction := p.Function != "" && p.Function == ch.name
		if atLine && (inFunction || !r.defines(p.Function)) {
			ch.raise(weights.PlaceAtLine, p.sureness)
			ch.pointTo(lines[at])
			ch.why.Line = cmp.Or(ch.why.Line, p.Line)
			inFunction = p.Frame
		}
		if inFunction {
			ch.raise(weights.PlaceFrame, p.sureness)
			ch.raise(weights.PlaceInnermost, p.sureness/float64(1+p.depth))
			ch.why.Frame = true
		}
	}
}

// defines reports whether the file in hand has a definition of some name.
func (r *reader) defines(name string) bool {
	return name != "" && slices.ContainsFunc(r.outline.Blocks, func(b outline.Block) bool {
		return string(r.outline.Lines[b.Head].Name) == name
	})
}

// pointTo makes a line one of the first to be shown.
func (ch *chunk) pointTo(line Line) {
	compare := func(m mention, number int) int { return cmp.Compare(m.Number, number) }
	at, found := slices.BinarySearchFunc(ch.mentions, line.Number, compare)
	if !found {
		ch.mentions = slices.Insert(ch.mentions, at, mention{Line: line})
	}
	ch.mentions[at].bonus = pointerBonus
}

// weighWords sets the signals that come from the tally of a chunk's lines.
func (r *reader) weighWords(ch *chunk) {
	t := &r.tally
	length := float64(t.bytes) / usualChunk
	if ch.head.Number == 0 {
		length = 1
	}
	for _, counts := range []*reading{&t.all, &t.code} {
		for term := range counts.terms.all {
			counts.strengths[term] = saturate(counts.strengths[term], 1.2, 0.6, length)
		}
	}
	ch.signals[weights.PlaceLead] = r.byLead.cover(&t.all)
	ch.signals[weights.PlaceTask] = r.byTask.cover(&t.all)
	ch.signals[weights.PlaceCode] = r.byTask.cover(&t.code)
	ch.signals[weights.PlaceHeading] = r.byLead.cover(&t.heading)
	ch.signals[weights.PlaceSize] = math.Log(float64(1+t.codeLines)) / 4
	ch.signals[weights.PlaceCommentSize] = math.Log(float64(1+t.commentLines)) / 4
	used := 0.0
	for _, i := range t.names {
		if r.names[i].CodeLike && r.names[i].Text != ch.name {
			used += r.nameRarities[i] * r.nameRarities[i] * emphasis(r.names[i].Counts) / 2
		}
	}
	ch.signals[weights.PlaceUsesNames] = squash(used)
}

// weighQuotes sets the signals of chunks that the task quotes. A triple that
// many chunks have, such as "if err nil", counts for little.
func weighQuotes(chunks []*chunk) {
	holders := map[words.Key]float64{}
	for _, ch := range chunks {
		for _, keys := range []*[]words.Key{&ch.quotes, &ch.commentQuotes} {
			slices.Sort(*keys)
			*keys = slices.Compact(*keys)
			for _, key := range *keys {
				holders[key]++
			}
		}
	}
	weigh := func(keys []words.Key) (sum float64) {
		for _, key := range keys {
			sum += 1 / holders[key]
		}
		return sum
	}
	for _, ch := range chunks {
		const sureQuote = 2 // triples that no other chunk has
		ch.why.Quoted = weigh(ch.quotes) >= sureQuote
		ch.signals[weights.PlaceQuote] = squash(weigh(ch.quotes) / sureQuote)
		ch.signals[weights.PlaceCommentQuote] = squash(weigh(ch.commentQuotes) / sureQuote)
	}
}

// weighCalls credits the functions whose names are used by one that the task
// names: a report speaks of the public function, and the fault lies behind it.
func weighCalls(chunks []*chunk) {
	byName := map[string][]*chunk{}
	for _, ch := range chunks {
		if ch.name != "" && ch.signals[weights.PlaceType] == 0 {
			byName[ch.name] = append(byName[ch.name], ch)
		}
	}
	for _, caller := range chunks {
		worth := max(caller.signals[weights.PlaceNamedLead], caller.signals[weights.PlaceNamedProse])
		worth *= uniqueness(float64(len(byName[caller.name])))
		for name := range caller.calls {
			if name == caller.name {
				continue
			}
			for _, callee := range byName[name] {
				callee.raise(weights.PlaceCalled, worth/float64(len(byName[name])))
			}
		}
	}
}
