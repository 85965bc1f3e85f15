// Package patch cuts the two sides of a changed file into hunks, each under the
// symbol that it touches.
//
// An edit replaces some old lines with some new ones. A hunk is a run of edited
// lines with a few unchanged ones around them. Hunks hold line numbers, never
// text: whoever shows one takes the lines from the whole texts, and can
// therefore mask a secret that a hunk cuts in two.
package patch

import (
	"errors"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/search"
)

// A File is the changes to one file, or to a part of it.
type File struct {
	changes.File
	// Old and New are the whole texts, decoded. Both are nil if the file is
	// Binary, or if Err says why it could not be read.
	Old, New []byte
	Binary   bool
	Err      error

	// Part is the lines of each text that are compared.
	Part  changes.Edit
	Edits []changes.Edit
	// Coarse says that some unchanged lines may be among the edits.
	Coarse bool
}

// Of compares the two sides of a file.
func Of(pair revision.Pair, encoding charset.Encoding) *File {
	f := &File{File: pair.File, Err: pair.Err}
	if encoding.IsBinary(pair.Old) || encoding.IsBinary(pair.New) {
		f.Binary = true
		if errors.Is(f.Err, dirfd.ErrTooLarge) {
			f.Err = nil // It would not have been shown at any size.
		}
	}
	if f.Binary || f.Err != nil {
		return f
	}
	f.Old = encoding.Decode(pair.Old)
	f.New = encoding.Decode(pair.New)
	f.Compare(changes.Edit{Old: AllLines(f.Old), New: AllLines(f.New)})
	return f
}

// Compare finds the edits that turn a part of the old text into a part of the new.
func (f *File) Compare(part changes.Edit) {
	diff := changes.DiffLines(Slice(f.Old, part.Old), Slice(f.New, part.New))
	f.Part = part
	f.Coarse = diff.Coarse
	f.Edits = diff.Edits
	for i, e := range f.Edits {
		f.Edits[i] = changes.Edit{Old: e.Old.Shifted(part.Old.First - 1), New: e.New.Shifted(part.New.First - 1)}
	}
}

// Counts returns how many lines were added and removed.
func (f *File) Counts() (added, removed int) {
	for _, e := range f.Edits {
		added += e.New.Len()
		removed += e.Old.Len()
	}
	return added, removed
}

// AllLines returns the range of all the lines of a text.
func AllLines(text []byte) changes.Range {
	return changes.Range{First: 1, Last: search.CountLines(text)}
}

// Slice returns some lines of a text, with their line breaks.
func Slice(text []byte, lines changes.Range) []byte {
	rest := search.SkipLines(text, lines.First-1)
	after := search.SkipLines(rest, lines.Len())
	return rest[:len(rest)-len(after)]
}
