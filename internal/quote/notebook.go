package quote

import (
	"sync"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/notebook"
)

// recentNotebooks holds the cells of a few texts, each in the slot that its digest picks.
// Lines are often quoted one at a time, and finding the cells takes decoding the whole file.
var recentNotebooks [16]atomic.Pointer[recentNotebook]

type recentNotebook struct {
	digest Digest
	cells  *notebook.Notebook
}

// notebookIn returns a way to get a file's cells, or nil if it is not a notebook.
func notebookIn(path string, text []byte) func() *notebook.Notebook {
	if lang.IDOf(path) != lang.Notebook {
		return nil
	}
	return sync.OnceValue(func() *notebook.Notebook {
		digest := DigestOf(text)
		slot := &recentNotebooks[digest%Digest(len(recentNotebooks))]
		recent := slot.Load()
		if recent == nil || recent.digest != digest {
			recent = &recentNotebook{digest, notebook.Read(text)}
			slot.Store(recent)
		}
		return recent.cells
	})
}

// notebookLine shows a line of a cell's source as it was typed, and tells every line's cell.
func (t Text) notebookLine(number int, line, focus match.Span) Row {
	cells := t.notebook()
	t.notebook = nil

	// A notebook may be saved on one line. Then the cell is that of the match.
	part := line
	if focus != (match.Span{}) {
		part = focus
	}
	cell := cells.CellAt(part.Start)
	if cell == nil || part.End > cell.Whole.End {
		return t.Line(number, line, focus)
	}
	isSource := cell.Source.Start < line.End && line.Start < cell.Source.End
	if line.Start < cell.Whole.Start {
		isSource = cell.Source.Start <= part.Start && part.End <= cell.Source.End
	}

	inside, isString := notebook.Inside(t.text, line)
	isTyped := isSource && isString
	if isTyped {
		line = inside
		if focus.Start >= line.End {
			focus = match.Span{}
		}
	}
	row := t.Line(number, line, focus)
	if isTyped {
		row.Text = notebook.Unescape(row.Text)
	}
	row.Cell, row.OutsideSource = cell.Number, !isSource
	return row
}
