package grammar

import (
	"bytes"
	"context"
	"slices"
	"sort"
)

// After an error the parser can lose its way for the rest of a file. To confine
// the damage, the text is cut into pieces by indentation. Each piece is parsed
// on its own, between the first and last lines of the pieces around it, and the
// innermost ones that fail are left out.

const (
	// isolationCost bounds the bytes that are parsed in pieces, as a multiple of the text's length.
	isolationCost = 6
	// longestIsolated is the length of the longest text that is cut up.
	longestIsolated = 1 << 20
)

// Isolate returns a tree without the pieces of the text that do not parse. It
// returns nil if no piece is to blame.
func (g *Grammar) Isolate(ctx context.Context, tree *Tree) (*Tree, error) {
	lost := tree.lost()
	if len(lost) == 0 || len(tree.Text) > longestIsolated {
		return nil, nil
	}
	s := &isolation{ctx: ctx, grammar: g, text: tree.Prepared, lines: AppendLines(nil, tree.Prepared, 0), lost: lost}
	Nest(s.lines)
	s.budget = isolationCost * (len(s.text) + 1<<10)
	first := 0
	if g.opening != "" {
		first = min(1, len(s.lines)) // The text's own opening is not a piece.
	}
	s.search(first, len(s.lines), []byte(g.opening), []byte("\n"))
	if s.err != nil || len(s.faults) == 0 {
		return nil, s.err
	}
	d := tree.draft()
	for _, fault := range s.faults {
		d.blank(fault)
	}
	return g.Reparse(ctx, tree, d.text, s.faults...)
}

type isolation struct {
	ctx     context.Context
	grammar *Grammar
	text    []byte
	lines   []Line
	// lost are the places to search.
	lost   []Span
	budget int

	faults []Span
	err    error
}

// search finds the faults in lines[from:to], which parse between before and after if they are sound.
func (s *isolation) search(from, to int, before, after []byte) {
	for start := from; start < to; {
		end := PieceEnd(s.text, s.lines[:to], start)
		if s.isLost(s.span(start, end)) && !s.parses(before, s.source(start, end), after) {
			// One line, such as a decorator, may need the next piece.
			needsNext := end == start+1 && end < to &&
				s.parses(before, s.source(start, PieceEnd(s.text, s.lines[:to], end)), after)
			if !needsNext {
				s.blame(start, end, before, after)
			}
		}
		start = end
	}
}

// blame finds the faults in a piece that does not parse: in its body if it can, or else all of it.
func (s *isolation) blame(start, end int, before, after []byte) {
	// The body is the last run of indented lines, since parameters come before it.
	from, to := end, end
	for i := start; i < end; i = s.lines[i].Next {
		if s.lines[i].Next > i+1 {
			from, to = i+1, min(s.lines[i].Next, end)
		}
	}
	before = slices.Concat(before, s.source(start, from))
	after = slices.Concat(s.source(to, end), after)
	if from == to || !s.parses(before, nil, after) {
		s.faults = append(s.faults, s.span(start, end))
		return
	}
	found := len(s.faults)
	s.search(from, to, before, after)
	if len(s.faults) == found {
		s.faults = append(s.faults, s.span(from, to))
	}
}

func (s *isolation) span(from, to int) Span {
	return Span{Start: s.lines[from].Start, End: s.lines[to-1].End}
}

// source returns lines[from:to] with their indentation and line ends.
func (s *isolation) source(from, to int) []byte {
	if from == to {
		return nil
	}
	span := s.span(from, to)
	margin := bytes.LastIndexByte(s.text[:span.Start], '\n') + 1
	return slices.Concat(s.text[margin:span.End], []byte("\n"))
}

func (s *isolation) isLost(span Span) bool {
	i := sort.Search(len(s.lost), func(i int) bool { return s.lost[i].End >= span.Start })
	return i < len(s.lost) && s.lost[i].Start <= span.End
}

// parses reports whether some code is sound. Past the budget, all of it is taken to be.
func (s *isolation) parses(before, code, after []byte) bool {
	text := slices.Concat(before, code, after)
	s.budget -= len(text)
	if s.budget < 0 || s.err != nil {
		return true
	}
	tree, err := s.grammar.parse(s.ctx, &draft{original: text, text: text})
	s.err = err
	return err != nil || len(tree.Errors) == 0
}
