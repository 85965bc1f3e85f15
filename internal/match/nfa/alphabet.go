package nfa

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match/expr"
)

// Class numbers the characters that a program treats alike.
type Class int32

// The classes that depend on more than a character.
const (
	ClassEnd Class = iota // the end of the text
	ClassCR               // the CR of a CRLF, which is in the sets that any CR is in
	firstClass
)

// Alphabet maps text to classes.
type Alphabet struct {
	ASCII [utf8.RuneSelf]Class // a CR here is a lone one
	Sides []expr.Side          // by class; its length is the number of classes

	starts  []rune   // ascending first characters of intervals that lie in one class
	classes []Class  // the class of each interval
	members []uint64 // a row of bits for each set, a bit for each class
	row     int      // words in a row
}

// setTable numbers distinct sets.
type setTable struct {
	list    []expr.Set
	byFirst map[expr.Range][]int32
}

func (t *setTable) number(set expr.Set) int32 {
	var first expr.Range
	if len(set) > 0 {
		first = set[0]
	}
	for _, i := range t.byFirst[first] {
		known := t.list[i]
		if len(known) == len(set) && (len(set) == 0 || &known[0] == &set[0] || slices.Equal(known, set)) {
			return i
		}
	}
	if t.byFirst == nil {
		t.byFirst = map[expr.Range][]int32{}
	}
	i := int32(len(t.list))
	t.list, t.byFirst[first] = append(t.list, set), append(t.byFirst[first], i)
	return i
}

// newAlphabet tells word characters apart only if words is set.
func newAlphabet(sets []expr.Set, words bool) Alphabet {
	dividers := append(slices.Clip(sets), expr.Set{{Lo: '\n', Hi: '\n'}})
	if words {
		dividers = append(dividers, expr.WordSet())
	}
	a := Alphabet{starts: []rune{0}}
	for _, set := range dividers {
		for _, r := range set {
			a.starts = append(a.starts, r.Lo, min(r.Hi+1, unicode.MaxRune+1))
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.Compact(a.starts)
	a.Sides = make([]expr.Side, a.divide(dividers))
	for r := range a.ASCII {
		a.ASCII[r] = a.classOf(rune(r))
	}
	if words {
		a.eachInterval(expr.WordSet(), func(i int) { a.Sides[a.classes[i]] = expr.WordChar })
	}
	a.Sides[ClassEnd] = expr.Edge
	a.Sides[ClassCR] = expr.CR
	a.Sides[a.ASCII['\n']] = expr.LF

	a.row = (len(a.Sides) + 63) / 64
	a.members = make([]uint64, a.row*len(sets))
	for n, set := range sets {
		add := func(c Class) { a.members[n*a.row+int(c>>6)] |= 1 << (c & 63) }
		a.eachInterval(set, func(i int) { add(a.classes[i]) })
		if set.Contains('\r') {
			add(ClassCR)
		}
	}
	return a
}

// divide splits the intervals into classes by each set in turn, and counts the classes.
func (a *Alphabet) divide(sets []expr.Set) int {
	type split struct {
		by   int // one more than the index of the last set to split this class
		into Class
	}
	a.classes = make([]Class, len(a.starts))
	splits := []split{{}}
	for n, set := range sets {
		a.eachInterval(set, func(i int) {
			old := a.classes[i]
			if splits[old].by != n+1 {
				splits[old] = split{n + 1, Class(len(splits))}
				splits = append(splits, split{})
			}
			a.classes[i] = splits[old].into
		})
	}
	dense := make([]Class, len(splits))
	count := firstClass
	for i, c := range a.classes {
		if dense[c] == 0 {
			dense[c] = count
			count++
		}
		a.classes[i] = dense[c]
	}
	return int(count)
}

func (a *Alphabet) eachInterval(set expr.Set, visit func(i int)) {
	i := 0
	for _, r := range set {
		for ; i < len(a.starts) && a.starts[i] <= r.Hi; i++ {
			if a.starts[i] >= r.Lo {
				visit(i)
			}
		}
	}
}

func (a *Alphabet) classOf(r rune) Class {
	i, found := slices.BinarySearch(a.starts, r)
	if !found {
		i--
	}
	return a.classes[i]
}

// At returns the class and the width of the character at text[pos], or ClassEnd and 0.
func (a *Alphabet) At(text []byte, pos int) (Class, int) {
	switch {
	case pos >= len(text):
		return ClassEnd, 0
	case text[pos] == '\r' && pos+1 < len(text) && text[pos+1] == '\n':
		return ClassCR, 1
	case text[pos] < utf8.RuneSelf:
		return a.ASCII[text[pos]], 1
	}
	r, width := utf8.DecodeRune(text[pos:])
	return a.classOf(r), width
}

// Before returns the kind of the character that ends at text[pos].
func (a *Alphabet) Before(text []byte, pos int) expr.Side {
	if pos == 0 {
		return expr.Edge
	}
	_, width := utf8.DecodeLastRune(text[:pos])
	class, _ := a.At(text, pos-width)
	return a.Sides[class]
}

// In reports whether the characters of a class are in the set with the given number.
func (a *Alphabet) In(set int32, c Class) bool {
	return a.members[int(set)*a.row+int(c>>6)]>>(c&63)&1 != 0
}
