package changes

// slide settles the edits that could stand in several places. A function added
// between two others can be read as starting at the closing brace before it,
// which would make that neighbour look changed. A pure insertion or deletion
// therefore joins an edit that it can reach, or else moves to where its edges
// best follow the indentation. It reuses the memory of edits.
func slide(edits []edit, texts [2][]int32, indents []int16) []edit {
	// Bounds the sliding, which a long run of equal lines would make quadratic.
	steps := maxSteps
	settled := edits[:0]
	for next := 0; next < len(edits); {
		h := edits[next]
		next++
		for steps > 0 && h[0].empty() != h[1].empty() {
			side := 0
			if h[0].empty() {
				side = 1
			}
			lines, s := texts[side], h[side]
			floor, ceiling := 0, len(lines)
			if len(settled) > 0 {
				floor = settled[len(settled)-1][side].end
			}
			if next < len(edits) {
				ceiling = edits[next][side].start
			}
			up, down := play(lines, s, floor, ceiling)
			steps -= up + down

			if len(settled) > 0 && s.start-up == floor {
				h = join(settled[len(settled)-1], h.moved(-up))
				settled = settled[:len(settled)-1]
				continue
			}
			if next < len(edits) && s.end+down == ceiling {
				h = join(h.moved(down), edits[next])
				next++
				continue
			}
			h = h.moved(bestShift(lines, indents, s, up, down))
			break
		}
		settled = append(settled, h)
	}
	return settled
}

// play returns how far s can move each way and leave the other lines the same.
func play(lines []int32, s span, floor, ceiling int) (up, down int) {
	for s.start-up > floor && lines[s.start-up-1] == lines[s.end-up-1] {
		up++
	}
	for s.end+down < ceiling && lines[s.start+down] == lines[s.end+down] {
		down++
	}
	return up, down
}

func (h edit) moved(by int) edit {
	return edit{{h[0].start + by, h[0].end + by}, {h[1].start + by, h[1].end + by}}
}

func join(first, second edit) edit {
	return edit{{first[0].start, second[0].end}, {first[1].start, second[1].end}}
}

// bestShift returns the move of s with the cheapest edges; the lowest wins a tie.
func bestShift(lines []int32, indents []int16, s span, up, down int) int {
	const maxTries = 100
	cost := func(shift int) int {
		return edgeCost(lines, indents, s.start+shift) + edgeCost(lines, indents, s.end+shift)
	}
	best := down
	for shift := down - 1; shift >= max(-up, down-maxTries); shift-- {
		if cost(shift) < cost(best) {
			best = shift
		}
	}
	return best
}

// edgeCost rates a cut just above a line. Good cuts are shallow, follow a blank
// line, and do not part a block from the line that closes it.
func edgeCost(lines []int32, indents []int16, at int) int {
	const lookahead = 20
	if at == 0 || at == len(lines) {
		return -2
	}
	depth := 0
	for _, id := range lines[at:min(at+lookahead, len(lines))] {
		if indents[id] != blank {
			depth = int(indents[id])
			break
		}
	}
	above := int(indents[lines[at-1]])
	switch {
	case above == blank:
		return depth - 3
	case indents[lines[at]] == blank:
		return depth - 2
	case above > depth:
		return depth + 2
	}
	return depth
}
