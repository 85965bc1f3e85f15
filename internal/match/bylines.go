package match

const (
	// markCost is the bytes that the DFA could scan in the time it takes to visit a marked line.
	markCost = 64
	// A filter earns the bytes that it skips, and pays markCost for each marked line.
	// When its credit runs out, the DFA takes over the rest of the text.
	initialCredit = 64 * markCost
	// blockSize is how much the DFA scans at once, and so the most that it reads past the last line wanted.
	blockSize = 32 << 10
)

// appendFiltered visits only the lines that the filter marks.
func (m *Matcher) appendFiltered(dst []Span, text []byte, limit int) ([]Span, error) {
	credit := initialCredit
	for pos := 0; limit != 0; {
		if credit < 0 {
			return m.appendScanned(dst, text, pos, limit)
		}
		at, found := m.scanner.Next(pos)
		if at < 0 {
			break
		}
		line, next := lineAt(text, pos, at)
		if !found {
			credit += line.Start - pos - markCost
			var err error
			if found, err = m.automaton().Matches(m.ctx, text[line.Start:next]); found {
				found, err = m.confirm(text, line)
			}
			if err != nil {
				return dst, err
			}
		}
		if found {
			dst, limit = append(dst, line), limit-1
		}
		pos = next
	}
	return dst, nil
}

// appendScanned runs the DFA over all the lines from pos.
func (m *Matcher) appendScanned(dst []Span, text []byte, pos, limit int) ([]Span, error) {
	for pos < len(text) {
		last := min(pos+blockSize, len(text)-1)
		_, end := lineAt(text, last, last)
		var err error
		if m.hits, err = m.automaton().AppendHits(m.ctx, m.hits[:0], text[pos:end]); err != nil {
			return dst, err
		}
		for _, hit := range m.hits {
			line, _ := lineAt(text, pos, pos+hit)
			found, err := m.confirm(text, line)
			if found {
				dst, limit = append(dst, line), limit-1
			}
			if err != nil || limit == 0 {
				return dst, err
			}
		}
		pos = end
	}
	return dst, nil
}

// confirm reports whether a line that the DFA accepts does match.
func (m *Matcher) confirm(text []byte, line Span) (found bool, err error) {
	if !m.pattern.Backtracks() {
		return true, nil
	}
	err = m.backtrack(text[line.Start:line.End], func(_, _ int) bool {
		found = true
		return false
	})
	return found, err
}
