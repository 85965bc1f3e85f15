package page

import (
	"slices"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// nearbyLines stand in for a definition that is unknown or too long.
const nearbyLines = 3

// A surround gives the first and last line to show around a match.
type surround func(*matchRow) (first, last int)

func linesAround(n int) surround {
	return func(r *matchRow) (int, int) { return r.shown.Number - n, r.shown.Number + n }
}

// wholeCalls shows the rest of a call that a match names, if it spans lines.
func wholeCalls(r *matchRow) (first, last int) {
	if r.shown.Role != syntax.RoleCall.String() {
		return linesAround(0)(r)
	}
	return r.shown.Number, max(r.shown.Number, r.call.End)
}

// definitionUpTo shows the enclosing definition, unless it is longer than maxLines.
func definitionUpTo(maxLines int) surround {
	return func(r *matchRow) (int, int) {
		if mode.IsDefinition(r.symbol) && r.symbol.EndLine-r.symbol.StartLine < maxLines {
			return r.symbol.StartLine, r.symbol.EndLine
		}
		first, last := linesAround(nearbyLines)(r)
		if r.call.End > 0 {
			return min(first, r.call.Start), max(last, r.call.End)
		}
		return first, last
	}
}

// surround gives each row its context. No line is shown twice.
func (m *matchRows) surround(around surround) {
	for _, rows := range byFile(m.rows) {
		shownTo, wantedTo := 0, 0
		for i := range rows {
			r := &rows[i]
			first, last := around(r)
			// The code that a shape matched is shown with any surround.
			more := int(r.match.MoreLines)
			last = max(last, r.shown.Number+min(more+lines(m.builder.options.after), reply.MaxLines))
			r.shown.Trimmed = more > reply.MaxLines
			// A later match in the same definition may not want all that an earlier one did.
			wantedTo = max(wantedTo, last)
			last = wantedTo
			if i+1 < len(rows) {
				last = min(last, rows[i+1].shown.Number-1)
			}
			first = max(first, shownTo+1)
			shownTo = r.shown.Number
			r.shown.Before, r.shown.After = nil, nil
			if first == shownTo && last == shownTo {
				continue
			}
			text := m.textOf(r)
			if text != nil {
				shownTo = addContext(&r.shown, text, r.match.Span, first, last)
			}
		}
	}
}

// addContext gives a match, whose line is span, the lines from first to last. It
// returns the last line that is now shown.
func addContext(m *reply.Match, text *quote.Text, span match.Span, first, last int) int {
	m.Before = linesBeside(text, m.Number, span, -1, m.Number-first)
	slices.Reverse(m.Before)
	m.After = linesBeside(text, m.Number, span, +1, last-m.Number)
	return m.Number + len(m.After)
}

// linesBeside returns up to n lines next to one, nearest first, going down (+1) or up (-1).
func linesBeside(text *quote.Text, from int, line match.Span, direction, n int) (lines []reply.Line) {
	step := search.NextLine
	if direction < 0 {
		step = search.PreviousLine
	}
	span, ok := step(text.Bytes(), line)
	for ok && len(lines) < n {
		number := from + direction*(len(lines)+1)
		lines = append(lines, text.Line(number, span, match.Span{}))
		span, ok = step(text.Bytes(), span)
	}
	return lines
}
