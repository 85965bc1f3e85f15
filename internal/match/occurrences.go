package match

import "time"

// Occurrences returns, for each of the lines, the leftmost-first matches on it
// that do not overlap, as offsets into text: at most limit a line, or all if
// limit is negative. The lines are any of those that AppendLines returned, in
// ascending order. A match that spans lines is clipped to each, and may be empty.
//
// With Multiline a call reads the text from its start, so pass all the wanted
// lines at once. Otherwise it reads only the lines.
func (m *Matcher) Occurrences(text []byte, lines []Span, limit int) ([][]Span, error) {
	found := make([][]Span, len(lines))
	if limit == 0 || len(lines) == 0 {
		return found, nil
	}
	m.deadline = time.Time{}
	if m.pattern.wholeText {
		return found, m.clipMatches(found, text, lines, limit)
	}
	for i, line := range lines {
		err := m.each(text[line.Start:line.End], func(start, end int) bool {
			found[i] = append(found[i], Span{Start: line.Start + start, End: line.Start + end})
			return len(found[i]) != limit
		})
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

func (m *Matcher) clipMatches(found [][]Span, text []byte, lines []Span, limit int) error {
	// lastOf is the last position that belongs to a line: its LF, or the end of the text.
	lastOf := func(line Span) int {
		if line.End < len(text) && text[line.End] == '\r' {
			return line.End + 1
		}
		return line.End
	}
	first := 0
	return m.each(text, func(start, end int) bool {
		for first < len(lines) && lastOf(lines[first]) < start {
			first++
		}
		for i := first; i < len(lines) && lines[i].Start <= max(start, end-1); i++ {
			line := lines[i]
			if len(found[i]) != limit {
				found[i] = append(found[i], Span{Start: min(max(start, line.Start), line.End), End: min(end, line.End)})
			}
		}
		return first < len(lines)
	})
}
