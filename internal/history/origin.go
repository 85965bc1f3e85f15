package history

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/syntax"
)

// An origin is where a subject was before one step, and what the step did to it.
type origin struct {
	// subject has no Path if it began in this step, or cannot be followed further.
	subject Subject
	// change has no Status if the step left the subject as it was.
	change Change
}

// originOf finds a subject in the old side of its file, or else in the other
// files that the same step changed, which siblings lists.
func (t *tracer) originOf(
	ctx context.Context, pair revision.Pair, subject Subject, siblings func() ([]changes.File, error),
) (origin, error) {
	file := patch.Of(pair, t.Encoding)
	if subject.isFile() {
		return origin{subject: Subject{Path: file.OldPath}, change: Change{File: file}}, nil
	}
	if file.Binary {
		file.Err = message.EarlierVersionBinary.Errorf("an earlier version is binary")
	}
	if file.Err != nil {
		file.Status = "" // Whether it changed these lines is not known.
		return origin{change: Change{File: file}}, nil
	}

	place, isSure := t.placeInOld(ctx, file, subject)
	if !isSure {
		files, err := siblings()
		if err != nil {
			return origin{}, err
		}
		moved, err := t.findMove(ctx, file, subject, files)
		if err == nil && moved.file == nil && subject.Symbol == "" && subject.Lines.Len() <= neighbours {
			moved, err = t.findMoveWithNeighbours(ctx, file, subject, files)
		}
		if err != nil {
			return origin{}, err
		}
		// Lines that were only indented anew are found too, but have not moved.
		if moved.file != nil {
			moved.isMove = moved.file != file || !overlaps(moved.lines, place.lines)
			place = moved
		}
	}
	return originAt(file, subject, place), nil
}

// A place is some lines in the old text of a file.
type place struct {
	file   *patch.File
	lines  changes.Range
	symbol *syntax.Symbol // the definition on those lines, if it was looked for and found
	isMove bool
}

// originAt compares the subject in file with what it was at a place.
func originAt(file *patch.File, subject Subject, at place) origin {
	part := *file
	part.Old, part.OldPath, part.OldBlob = at.file.Old, at.file.OldPath, at.file.OldBlob
	part.Compare(changes.Edit{Old: at.lines, New: subject.Lines})
	found := origin{change: Change{File: &part, Moved: at.isMove}}
	if at.lines.Len() == 0 {
		part.Status = changes.Added
		return found
	}
	found.subject = Subject{Path: part.OldPath, Lines: at.lines, Symbol: subject.Symbol}
	if at.symbol != nil && at.symbol.Qualified() != subject.Symbol {
		found.subject.Symbol = at.symbol.Qualified()
		found.change.OldSymbol = at.symbol
	}
	switch {
	case at.file != file:
		part.Status = changes.Modified
	case len(part.Edits) == 0 && part.Status != changes.Renamed && !at.isMove:
		part.Status = ""
	}
	return found
}

// placeInOld finds the subject in the old text of its own file. It is not sure
// if the subject seems new there, as it may have come from elsewhere.
func (t *tracer) placeInOld(ctx context.Context, file *patch.File, subject Subject) (at place, isSure bool) {
	at = place{file: file, lines: mapBack(file, subject.Lines)}
	if isAddition(file.File) {
		return at, false
	}
	// A definition can lose its first or last lines without a change to those that are left.
	reach := changes.Range{First: subject.Lines.First - 1, Last: subject.Lines.Last + 1}
	isNear := func(e changes.Edit) bool { return e.New.First <= reach.Last && reach.First <= e.New.Last }
	if !slices.ContainsFunc(file.Edits, isNear) {
		return at, true
	}
	keepsSome := keptShare(file, subject.Lines) > 0
	if subject.Symbol == "" {
		return at, keepsSome
	}

	facts := t.facts(ctx, file.OldPath, file.Old)
	symbol := formerSymbol(file, facts, subject, at.lines)
	if symbol != nil {
		lines := linesOf(symbol)
		return place{file: file, lines: lines, symbol: symbol, isMove: !overlaps(lines, at.lines)}, true
	}
	if keptShare(file, subject.Lines) >= 1 || keepsSome && (len(facts.Errors) > 0 || len(facts.Symbols) == 0) {
		return at, true // The old text did not parse well enough to tell.
	}
	at.lines.Last = at.lines.First - 1
	return at, false
}

// formerSymbol returns the definition in a file's old text that became the
// subject: one of its name, or else a like one in its place that is gone.
func formerSymbol(file *patch.File, facts *syntax.Facts, subject Subject, mapped changes.Range) *syntax.Symbol {
	const enoughAlike = 0.4
	text := patch.Slice(file.New, subject.Lines)
	var best *syntax.Symbol
	bestScore := enoughAlike
	for i := range facts.Symbols {
		symbol := &facts.Symbols[i]
		hasName := symbol.Qualified() == subject.Symbol
		isInPlace := overlaps(linesOf(symbol), mapped)
		if !hasName && !isInPlace {
			continue
		}
		// One whose name is still on its line elsewhere is another definition, or another overload.
		nameIsGone := isRemoved(file, symbol.Line)
		if !nameIsGone && !overlaps(changes.Range{First: symbol.Line, Last: symbol.Line}, mapped) {
			continue
		}
		score := likeness(patch.Slice(file.Old, linesOf(symbol)), text)
		if hasName {
			score++
		}
		if score >= bestScore {
			best, bestScore = symbol, score
		}
	}
	return best
}

func linesOf(symbol *syntax.Symbol) changes.Range {
	return changes.Range{First: symbol.StartLine, Last: symbol.EndLine}
}

func overlaps(a, b changes.Range) bool { return max(a.First, b.First) <= min(a.Last, b.Last) }

// isRemoved reports whether a line of the old text is among the edits.
func isRemoved(f *patch.File, line int) bool {
	return slices.ContainsFunc(f.Edits, func(e changes.Edit) bool { return e.Old.First <= line && line <= e.Old.Last })
}

// mapBack returns the lines of the old text that became some lines of the new.
// It is empty if they were inserted.
func mapBack(f *patch.File, lines changes.Range) changes.Range {
	mapped := lines.Shifted(f.Part.Old.First - f.Part.New.First)
	for _, e := range f.Edits {
		growth := e.New.Last - e.Old.Last // of everything up to the end of this edit
		switch {
		case e.New.Last < lines.First:
			mapped.First = lines.First - growth
		case e.New.First <= lines.First:
			mapped.First = counterpart(f, e, lines).First
		}
		switch {
		case e.New.Last < lines.Last:
			mapped.Last = lines.Last - growth
		case e.New.First <= lines.Last:
			mapped.Last = counterpart(f, e, lines).Last
		}
	}
	return mapped
}
