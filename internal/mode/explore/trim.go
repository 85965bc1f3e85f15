package explore

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"unicode"

	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/rank/outline"
)

const (
	// A line is worth this much of the line of code beside it that is nearer to one that matters.
	fade = 0.86
	// Each line that matters is worth this much of the one before it.
	lessTelling = 0.88
	// A function with no more lines of code than shortFunction is best shown whole.
	// So is a main one with no more than longFunction.
	shortFunction = 24
	longFunction  = 60
	wholeWorth    = 0.55
	// longOpening is the worth of the first lines of a longer function, whose point lies further on.
	longOpening = 0.4
	// summaryLines is the most that is shown of a definition's own comment.
	summaryLines = 3
	summaryWorth = 0.85
	// A comment in a body is worth this much of the code that follows it.
	commentShare = 0.7
)

// A trimmer weighs the lines of one definition.
type trimmer struct {
	*outline.Outline
	*node
	code  []int           // the numbers of its lines of code
	worth map[int]float64 // by number
}

// trim returns the lines of a node that are worth showing, the worthiest first. Those
// are its head and its summary, then the lines that matter, the lines that lead
// into them, and the lines around them. Of a type's members it gives only the heads.
func trim(o *outline.Outline, n *node, isMain bool) (lines []mode.WorthyLine) {
	t := &trimmer{Outline: o, node: n, worth: map[int]float64{}}
	var comments []int
	for number := n.first; number <= min(n.last, len(o.Lines)); number++ {
		kind := t.line(number).Kind
		switch {
		case kind == outline.Blank, t.isInMember(number):
		case kind == outline.Comment && n.kind != "heading" && n.kind != "":
			comments = append(comments, number)
		default:
			t.code = append(t.code, number)
		}
	}
	t.weighCode()
	if len(t.code) <= shortFunction || isMain && len(t.code) <= longFunction && !t.isType() {
		for _, number := range t.code {
			t.raise(number, wholeWorth)
		}
	}
	t.weighComments(comments)
	for _, number := range slices.Sorted(maps.Keys(t.worth)) {
		lines = append(lines, mode.WorthyLine{Number: number, Worth: t.worth[number]})
	}
	slices.SortStableFunc(lines, func(a, b mode.WorthyLine) int { return cmp.Compare(b.Worth, a.Worth) })
	return lines
}

func (t *trimmer) line(number int) *outline.Line { return &t.Lines[number-1] }

// isInMember reports whether a line is in a member of the type, and is not its head.
func (t *trimmer) isInMember(number int) bool {
	block := t.Within[number-1]
	if block < 0 || !t.isType() {
		return false
	}
	head := t.Blocks[block].Head + 1
	return head > t.head && head != number
}

func (t *trimmer) isType() bool { return t.kind == "type" || t.node.isType() }

func (t *trimmer) raise(number int, worth float64) { t.worth[number] = max(t.worth[number], worth) }

func (t *trimmer) weighCode() {
	opening := 1.0
	if len(t.code) > longFunction && len(t.focus) > 1 && !t.isType() {
		opening = longOpening
	}
	t.spread(t.head, opening)
	t.raiseSignature()
	worth := 1.0
	for _, number := range t.focus {
		if slices.Contains(t.code, number) && number != t.head {
			worth *= lessTelling
			t.spread(number, worth)
			t.raiseEnclosing(number, worth)
		}
	}
}

// raiseSignature gives the head full worth, with the lines that its brackets stay open for.
func (t *trimmer) raiseSignature() {
	const longest = 4
	at, _ := slices.BinarySearch(t.code, t.head)
	open := 0
	for _, number := range t.code[at:min(at+longest, len(t.code))] {
		t.raise(number, 1)
		text := t.line(number).Text
		open += bytes.Count(text, []byte("(")) - bytes.Count(text, []byte(")"))
		if open <= 0 {
			return
		}
	}
}

// spread gives a line some worth, and the lines of code around it less and less.
func (t *trimmer) spread(number int, worth float64) {
	at, _ := slices.BinarySearch(t.code, number)
	for i, other := range t.code {
		t.raise(other, worth*math.Pow(fade, math.Abs(float64(i-at))))
	}
}

// raiseEnclosing raises the lines that a line is indented under, such as its conditions and loops.
func (t *trimmer) raiseEnclosing(number int, worth float64) {
	at, _ := slices.BinarySearch(t.code, number)
	indent := t.line(number).Indent
	for _, above := range slices.Backward(t.code[:at]) {
		line := t.line(above)
		if line.Indent < indent && len(line.Text) > 1 {
			indent = line.Indent
			t.raise(above, worth*fade)
		}
	}
}

// weighComments weighs the first sentence of the definition's own comment, and a
// comment in a function's body by the code that follows it. The others are left out.
func (t *trimmer) weighComments(comments []int) {
	summary := 0
	for _, number := range comments {
		next, _ := slices.BinarySearch(t.code, number)
		text := bytes.TrimSuffix(t.line(number).Text, []byte("<summary>"))
		switch {
		case !t.isOwnComment(number, next):
			if !t.isType() {
				t.raise(number, t.worth[t.code[min(next, len(t.code)-1)]]*commentShare)
			}
		case summary < summaryLines && bytes.ContainsFunc(text, unicode.IsLetter):
			t.raise(number, summaryWorth)
			summary++
			if bytes.HasSuffix(bytes.TrimRight(text, `"*/ `), []byte(".")) {
				summary = summaryLines
			}
		}
	}
}

// isOwnComment reports whether a comment describes the whole definition: it is
// above the head, or follows the signature. next indexes the line of code after it.
func (t *trimmer) isOwnComment(number, next int) bool {
	if number < t.head || len(t.code) == 0 {
		return true
	}
	// A signature ends at its first line that opens a body.
	opensBody := func(n int) bool { return n >= t.head && bytes.HasSuffix(t.line(n).Text, []byte(":")) }
	return next > 0 && slices.IndexFunc(t.code, opensBody) == next-1
}
