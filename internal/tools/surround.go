package tools

import (
	"slices"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A surround gives the first and last line to show around a match.
type surround func(*row) (first, last int)

func linesAround(n int) surround {
	return func(r *row) (int, int) { return r.shown.Number - n, r.shown.Number + n }
}

// definitionUpTo shows the enclosing definition, unless it is longer than maxLines.
func definitionUpTo(maxLines int) surround {
	return func(r *row) (int, int) {
		if sym := r.symbol; isDefinition(sym) && sym.EndLine-sym.StartLine < maxLines {
			return sym.StartLine, sym.EndLine
		}
		return linesAround(nearbyLines)(r)
	}
}

// isDefinition leaves out namespaces, which hold a whole file and say little.
func isDefinition(sym *syntax.Symbol) bool { return sym != nil && sym.Kind != syntax.KindModule }

// surround gives each row its context. No line is shown twice.
func (s *sheet) surround(around surround) {
	for _, rows := range s.byFile() {
		open := s.opened[rows[0].file]
		shownTo, wantedTo := 0, 0
		for i := range rows {
			r := &rows[i]
			if r.shown.Before, r.shown.After = nil, nil; open == nil {
				continue
			}
			first, last := around(r)
			// A later match in the same definition may not want all that an earlier one did.
			wantedTo = max(wantedTo, last)
			if last = wantedTo; i+1 < len(rows) {
				last = min(last, rows[i+1].shown.Number-1)
			}
			r.shown.Before = open.lines(r, -1, r.shown.Number-max(first, shownTo+1))
			slices.Reverse(r.shown.Before)
			r.shown.After = open.lines(r, +1, last-r.shown.Number)
			shownTo = r.shown.Number + len(r.shown.After)
		}
	}
}

// lines returns up to n lines next to a row, nearest first, going down (+1) or up (-1).
func (f *openFile) lines(r *row, direction, n int) (lines []reply.Line) {
	step := search.NextLine
	if direction < 0 {
		step = search.PreviousLine
	}
	span, ok := step(f.text, r.match.Span)
	for ; ok && len(lines) < n; span, ok = step(f.text, span) {
		lines = append(lines, f.source.Line(r.shown.Number+direction*(len(lines)+1), span, match.Span{}))
	}
	return lines
}
