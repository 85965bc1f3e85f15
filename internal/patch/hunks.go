package patch

import (
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
)

// An Op says what happened to a line. Its value is the line's mark in a unified diff.
type Op byte

// The fates of a line.
const (
	Kept    Op = ' '
	Removed Op = '-'
	Added   Op = '+'
)

// A Line is one line of a hunk. In the text that lacks it, its number is that
// of the line which comes next.
type Line struct {
	Op       Op
	Old, New int
}

// A Hunk is a run of lines in the order of a unified diff.
type Hunk struct {
	Lines []Line
	// Owner is the definition that holds its edited lines, once [File.Label] has run.
	Owner Owner
}

// smallEdit is the most lines of an edit that is shown whole for the sake of one.
const smallEdit = 6

// Hunks returns the edits, with context unchanged lines on each side. If wanted
// is not nil, it chooses the edited lines that matter, and only their
// surroundings are returned.
func (f *File) Hunks(context int, wanted func(Line) bool) []Hunk {
	lines, focus := f.unified(context, wanted)
	var hunks []Hunk
	next := 0 // the first of lines that is in no hunk yet
	for _, at := range focus {
		for i := max(next, at-context); i < min(len(lines), at+context+1); i++ {
			if i > next || i == 0 || !lines[i].follows(lines[i-1]) {
				hunks = append(hunks, Hunk{})
			}
			last := &hunks[len(hunks)-1]
			last.Lines = append(last.Lines, lines[i])
			next = i + 1
		}
	}
	return hunks
}

// unified returns the edited lines and those near them, and the indexes of the
// edited ones that matter.
func (f *File) unified(context int, wanted func(Line) bool) (lines []Line, focus []int) {
	next := Line{Op: Kept, Old: f.Part.Old.First, New: f.Part.New.First}
	keepUntil := func(newLine int) {
		for ; next.New < newLine; next = next.successor() {
			lines = append(lines, next)
		}
	}
	for i, e := range f.Edits {
		far := e.New.First - context - next.New
		if far > 0 {
			next.Old += far
			next.New += far
		}
		keepUntil(e.New.First)

		edited := linesOf(e)
		whole := wanted == nil || len(edited) <= smallEdit && slices.ContainsFunc(edited, wanted)
		for _, line := range edited {
			if whole || wanted(line) {
				focus = append(focus, len(lines))
			}
			lines = append(lines, line)
		}

		next = Line{Op: Kept, Old: e.Old.Last + 1, New: e.New.Last + 1}
		limit := f.Part.New.Last + 1
		if i+1 < len(f.Edits) {
			limit = f.Edits[i+1].New.First
		}
		keepUntil(min(limit, next.New+context))
	}
	return lines, focus
}

func linesOf(e changes.Edit) []Line {
	lines := make([]Line, 0, e.Old.Len()+e.New.Len())
	for old := e.Old.First; old <= e.Old.Last; old++ {
		lines = append(lines, Line{Op: Removed, Old: old, New: e.New.First})
	}
	for added := e.New.First; added <= e.New.Last; added++ {
		lines = append(lines, Line{Op: Added, Old: e.Old.Last + 1, New: added})
	}
	return lines
}

// successor returns the unchanged line that could come after l.
func (l Line) successor() Line {
	next := Line{Op: Kept, Old: l.Old, New: l.New}
	if l.Op != Added {
		next.Old++
	}
	if l.Op != Removed {
		next.New++
	}
	return next
}

func (l Line) follows(previous Line) bool {
	next := previous.successor()
	return l.Old == next.Old && l.New == next.New
}
