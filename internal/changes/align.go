package changes

import (
	"slices"
	"sort"
)

const (
	// maxEdits bounds one exact search, whose memory grows with its square.
	maxEdits = 2048
	// maxSteps bounds the exact searches of one pass over a file together.
	maxSteps = 50_000_000
)

// An aligner picks the lines that two texts keep in common.
type aligner struct {
	a, b         []int32
	keptA, keptB []bool
	steps        int // left to spend
}

// align returns the edits that turn a into b, whose lines are numbered below
// distinct. They are as small as can be, unless that costs too much: then lines
// that occur once in each text are paired first, and the rest between them.
// It is coarse if even that costs too much.
func align(a, b []int32, distinct int) (edits []edit, coarse bool) {
	// A line that only one text has is changed for certain. Leaving those out
	// makes most edits, however large, trivial.
	inA, inB := occurrences(a, distinct), occurrences(b, distinct)
	al := aligner{a: shared(a, inB), b: shared(b, inA), steps: maxSteps}
	al.keptA, al.keptB = make([]bool, len(al.a)), make([]bool, len(al.b))

	if !al.exact(span{0, len(al.a)}, span{0, len(al.b)}) {
		clear(al.keptA)
		clear(al.keptB)
		al.steps = maxSteps
		x, y := 0, 0
		for _, p := range al.anchors(inA, inB) {
			coarse = !al.exact(span{x, p.x}, span{y, p.y}) || coarse
			al.keep(p.x, p.y)
			x, y = p.x+1, p.y+1
		}
		coarse = !al.exact(span{x, len(al.a)}, span{y, len(al.b)}) || coarse
	}
	return between(restore(a, inB, al.keptA), restore(b, inA, al.keptB)), coarse
}

// occurrences counts each line, up to two.
func occurrences(lines []int32, distinct int) []uint8 {
	counts := make([]uint8, distinct)
	for _, id := range lines {
		counts[id] = min(counts[id]+1, 2)
	}
	return counts
}

func shared(lines []int32, inOther []uint8) []int32 {
	return slices.DeleteFunc(slices.Clone(lines), func(id int32) bool { return inOther[id] == 0 })
}

// restore spreads marks on the shared lines back over all lines.
func restore(lines []int32, inOther []uint8, keptShared []bool) []bool {
	kept := make([]bool, len(lines))
	for i, id := range lines {
		if inOther[id] > 0 {
			kept[i], keptShared = keptShared[0], keptShared[1:]
		}
	}
	return kept
}

// between returns the edits that lie between the kept lines.
func between(keptA, keptB []bool) []edit {
	var edits []edit
	for x, y := 0, 0; x < len(keptA) || y < len(keptB); x, y = x+1, y+1 {
		fromX, fromY := x, y
		for x < len(keptA) && !keptA[x] {
			x++
		}
		for y < len(keptB) && !keptB[y] {
			y++
		}
		if x > fromX || y > fromY {
			edits = append(edits, edit{{fromX, x}, {fromY, y}})
		}
	}
	return edits
}

func (al *aligner) keep(x, y int) { al.keptA[x], al.keptB[y] = true, true }

// exact keeps a longest common subsequence of two spans, by Myers's greedy
// search. Past the limits it keeps only their common ends, and reports false.
func (al *aligner) exact(sa, sb span) bool {
	for !sa.empty() && !sb.empty() && al.a[sa.start] == al.b[sb.start] {
		al.keep(sa.start, sb.start)
		sa.start++
		sb.start++
	}
	for !sa.empty() && !sb.empty() && al.a[sa.end-1] == al.b[sb.end-1] {
		sa.end--
		sb.end--
		al.keep(sa.end, sb.end)
	}
	if sa.empty() || sb.empty() {
		return true
	}
	a, b := al.a[sa.start:sa.end], al.b[sb.start:sb.end]

	// reach[d][i] is how far into a one gets with d edits, of which i are deletions.
	var reach [][]int32
	for d := 0; d <= maxEdits && al.steps > 0; d++ {
		row := make([]int32, d+1)
		reach = append(reach, row)
		for i := range row {
			from, _ := lastEdit(reach, d, i)
			x, y := from, from+d-2*i
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			row[i] = int32(x)
			al.steps -= x - from + 1
			if x == len(a) && y == len(b) {
				al.retrace(reach, i, sa.start, sb.start)
				return true
			}
		}
	}
	return false
}

// lastEdit returns where in a the best path to reach[d][i] stands just after
// its last edit, and the path's index in the row before.
func lastEdit(reach [][]int32, d, i int) (x, before int) {
	if d == 0 {
		return 0, 0
	}
	row := reach[d-1]
	if i == 0 || i < d && row[i-1] < row[i] {
		return int(row[i]), i
	}
	return int(row[i-1]) + 1, i - 1
}

// retrace keeps the lines along the path that ends at index i of the last row.
func (al *aligner) retrace(reach [][]int32, i, offsetA, offsetB int) {
	for d, row := range slices.Backward(reach) {
		from, before := lastEdit(reach, d, i)
		for x := from; x < int(row[i]); x++ {
			al.keep(offsetA+x, offsetB+x+d-2*i)
		}
		i = before
	}
}

// An anchor is a line that is at x in a, at y in b, and nowhere else.
type anchor struct{ x, y int }

// anchors returns the most anchors that are in the same order in both texts.
func (al *aligner) anchors(inA, inB []uint8) []anchor {
	placeInB := make([]int32, len(inB))
	for y, id := range al.b {
		placeInB[id] = int32(y)
	}
	var ends []int32 // ends[n] is the x that ends the lowest rising chain of n+1
	previous := make([]int32, len(al.a))
	for x, id := range al.a {
		if inA[id] != 1 || inB[id] != 1 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return placeInB[al.a[ends[n]]] > placeInB[id] })
		if n > 0 {
			previous[x] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n] = int32(x)
	}
	if len(ends) == 0 {
		return nil
	}
	chain := make([]anchor, len(ends))
	for n, x := len(ends)-1, ends[len(ends)-1]; n >= 0; n, x = n-1, previous[x] {
		chain[n] = anchor{int(x), int(placeInB[al.a[x]])}
	}
	return chain
}
