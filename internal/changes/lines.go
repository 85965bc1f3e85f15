package changes

import (
	"bytes"
	"slices"
	"sort"
	"strings"
)

// A Diff is the lines that differ between two texts.
type Diff struct {
	Old, New Side
	Edits    []Edit // in order
	// Coarse is set when the texts were too tangled to align within the work
	// limit, so that some unchanged lines may be counted as changed.
	Coarse bool
}

// A Side is one text's share of a [Diff]. Lines count from 1, and both lists ascend.
type Side struct {
	Changed []Range // lines that the other text lacks
	Gaps    []int   // lines after which only the other text has lines; 0 is the top
}

// A Range is the lines from First to Last, both included. An empty one has Last
// before First, and is the place between those two lines.
type Range struct{ First, Last int }

// Len returns the number of lines.
func (r Range) Len() int { return r.Last - r.First + 1 }

// Shifted returns the range that lies so many lines further down.
func (r Range) Shifted(lines int) Range { return Range{r.First + lines, r.Last + lines} }

// An Edit replaces some lines of the old text with some of the new. One of its
// ranges may be empty.
type Edit struct{ Old, New Range }

// Contains reports whether line changed.
func (s Side) Contains(line int) bool { return s.Touches(line, line) }

// Touches reports whether any line from first to last changed, or a gap lies
// between two of them.
func (s Side) Touches(first, last int) bool {
	i := sort.Search(len(s.Changed), func(i int) bool { return s.Changed[i].Last >= first })
	if i < len(s.Changed) && s.Changed[i].First <= last {
		return true
	}
	i, _ = slices.BinarySearch(s.Gaps, first)
	return i < len(s.Gaps) && s.Gaps[i] < last
}

// DiffLines compares two texts by line; a file that does not exist on one side
// is nil there. CRLF equals LF, and a UTF-8 byte order mark is ignored. Text in
// another encoding must be decoded first. Time and memory are linear in the
// size of the texts, plus a fixed allowance.
func DiffLines(oldText, newText []byte) Diff {
	var diff Diff
	if bytes.Equal(oldText, newText) {
		return diff
	}
	table := lineTable{ids: map[string]int32{}}
	a, b := table.number(oldText), table.number(newText)
	edits, coarse := align(a, b, len(table.indents))
	for _, h := range slide(edits, [2][]int32{a, b}, table.indents) {
		diff.Old.add(h[0])
		diff.New.add(h[1])
		diff.Edits = append(diff.Edits, Edit{Old: h[0].lines(), New: h[1].lines()})
	}
	diff.Coarse = coarse
	return diff
}

func (s *Side) add(lines span) {
	if lines.empty() {
		s.Gaps = append(s.Gaps, lines.start)
	} else {
		s.Changed = append(s.Changed, lines.lines())
	}
}

// A span is the lines from start up to end, counted from 0.
type span struct{ start, end int }

func (s span) empty() bool { return s.start == s.end }

func (s span) lines() Range { return Range{s.start + 1, s.end} }

// An edit is an [Edit] as two spans, the old and the new, so that code can take either by its index.
type edit [2]span

// A lineTable gives equal lines equal numbers.
type lineTable struct {
	ids     map[string]int32
	indents []int16 // by number
}

func (t *lineTable) number(text []byte) []int32 {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	lines := make([]int32, 0, bytes.Count(text, []byte("\n"))+1)
	// A line keeps its newline, so that adding the final one is a change, as in git.
	for line := range strings.Lines(strings.ReplaceAll(string(text), "\r\n", "\n")) {
		id, ok := t.ids[line]
		if !ok {
			id = int32(len(t.indents))
			t.ids[line] = id
			t.indents = append(t.indents, indentOf(line))
		}
		lines = append(lines, id)
	}
	return lines
}

// blank is the indent of a line that holds only white space.
const blank = -1

func indentOf(line string) int16 {
	const tab, deepest = 8, 200
	var width int16
	for _, c := range line {
		switch {
		case c == '\n':
			return blank
		case c != ' ' && c != '\t', width >= deepest:
			return width
		case c == '\t':
			width += tab - width%tab
		default:
			width++
		}
	}
	return blank
}
