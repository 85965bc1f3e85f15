package delta

import (
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/relate"
)

// The kinds of file, in the order in which a diff shows them.
const (
	source   = iota
	settings // and the product's other files
	tests
	documents // and data
	deleted
	summedUp // a file of any kind whose hunks are not shown
)

func orderOf(f changes.File) int {
	purpose := lang.PurposeOf(f.Path)
	switch {
	case f.Status == changes.Deleted:
		return deleted
	case purpose&lang.Test != 0:
		return tests
	case purpose != 0:
		return documents
	case !lang.IsSource(f.Path):
		return settings
	}
	return source
}

// isInTest reports whether a hunk is in test code, such as Rust keeps in a module beside the product's.
func (q *quoter) isInTest(hunk patch.Hunk) bool {
	side := q.after
	if hunk.Owner.InOld {
		side = q.before
	}
	file := &relate.File{Path: side.File.Path, Facts: side.Facts}
	return relate.Definition{File: file, Symbol: hunk.Owner.Symbol}.InTest()
}

// apartFromTests divides hunks by whether they are in test code.
func (q *quoter) apartFromTests(hunks []patch.Hunk) (product, inTests []patch.Hunk) {
	for _, hunk := range hunks {
		if q.isInTest(hunk) {
			inTests = append(inTests, hunk)
		} else {
			product = append(product, hunk)
		}
	}
	return product, inTests
}

// inOrder returns the patches of some files, which are in order. The tests in a
// source file are a patch of their own, which goes before the test files.
func inOrder(files []*changedFile) []mode.FilePatch {
	var before, inline, after []mode.FilePatch
	for _, file := range files {
		switch {
		case file.order >= tests:
			after = append(after, file.FilePatch)
		case len(file.tests) == 0:
			before = append(before, file.FilePatch)
		default:
			product, itsTests := file.divided()
			inline = append(inline, itsTests)
			if len(product.Hunks) > 0 {
				before = append(before, product)
			}
		}
	}
	return slices.Concat(before, inline, after)
}

// divided returns the two patches of a source file that holds tests. Each counts its own lines.
func (f *changedFile) divided() (product, itsTests mode.FilePatch) {
	note := message.Join(message.Commas, f.Note, message.ItsOwnTests.With())
	itsTests = mode.FilePatch{Path: f.Path, Note: note, Hunks: f.tests}
	for _, hunk := range f.tests {
		for _, line := range hunk.Lines {
			switch patch.Op(line.Mark) {
			case patch.Added:
				itsTests.Added++
			case patch.Removed:
				itsTests.Removed++
			}
		}
	}
	product = f.FilePatch
	product.Added -= itsTests.Added
	product.Removed -= itsTests.Removed
	return product, itsTests
}
