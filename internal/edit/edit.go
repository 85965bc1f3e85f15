// Package edit replaces text in a file's bytes, and touches no other byte.
//
// Text is found in a view of the file that hides the differences a caller
// cannot see or often mistypes. A view only locates: the replacement is spliced
// into the original.
package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// An Edit replaces the one occurrence of Old with New.
type Edit struct {
	Old, New string
	// All replaces every occurrence, from the first on, so that none overlap.
	All bool
}

// A Result is an edited file.
type Result struct {
	Data []byte
	// Replaced counts the places.
	Replaced int
	// Loose lists the edits, from 0, that matched only when trailing spaces
	// and the style of quotes, dashes and spaces were set aside.
	Loose []int
}

// ErrNoChange reports edits that leave the file as it was.
var ErrNoChange = message.EditChangesNothing.Errorf("the new text is the same as the old")

// An Error is one edit that cannot be applied.
type Error struct {
	Index int   // from 0
	Err   error // may be a *MissingError or an *AmbiguousError
}

func (e *Error) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *Error) Coded() error  { return message.InEdit.Errorf("edit %d: %v", e.Index+1, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// maxPlaces is how many occurrences an AmbiguousError lists.
const maxPlaces = 10

// An AmbiguousError is old text that occurs more than once.
type AmbiguousError struct {
	Lines []int // where the first few begin
	More  bool
}

func (e *AmbiguousError) Error() string { return "the old text occurs more than once" }

// A splice puts text in place of the bytes from start up to end.
type splice struct {
	index, start, end int
	text              string
}

// Apply makes all of the edits or none. Each is matched against the original.
// New text takes the line ending in use where it lands, and the file's encoding.
func Apply(data []byte, edits []Edit) (Result, error) {
	text, encode, err := decode(data)
	if err != nil {
		return Result{}, err
	}
	var result Result
	f := &finder{text: text}
	var splices []splice
	for i, e := range edits {
		found, by, err := f.locate(e)
		if err != nil {
			return Result{}, &Error{i, err}
		}
		if by == loosely {
			result.Loose = append(result.Loose, i)
		}
		for _, s := range found {
			s.index = i
			splices = append(splices, s)
		}
	}
	out, err := spliceInto(text, splices)
	if err != nil {
		return Result{}, err
	}
	if bytes.Equal(out, text) {
		return Result{}, ErrNoChange
	}
	result.Data, result.Replaced = encode(out), len(splices)
	return result, nil
}

func spliceInto(text []byte, splices []splice) ([]byte, error) {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	out, at := make([]byte, 0, len(text)), 0
	for i, s := range splices {
		if s.start < at {
			other, line := splices[i-1].index+1, search.LineNumber(text, s.start)
			return nil, &Error{s.index, message.EditsOverlap.Errorf(
				"it overlaps edit %d at line %d; make them one edit", other, line)}
		}
		out = append(out, text[at:s.start]...)
		out = append(out, s.text...)
		at = s.end
	}
	return append(out, text[at:]...), nil
}

// A finder holds a text and those of its views that have been needed.
type finder struct {
	text  []byte
	views [loosely + 1]*view
}

// locate tries ever more tolerant views, and stops at the first with a match.
func (f *finder) locate(e Edit) ([]splice, tolerance, error) {
	if old, ok := strings.CutPrefix(e.Old, bom); ok && !bytes.Contains(f.text, []byte(e.Old)) {
		e.Old, e.New = old, strings.TrimPrefix(e.New, bom)
	}
	if e.Old == "" {
		return nil, 0, message.OldTextEmpty.Errorf("the old text is empty")
	}
	first := anyEnding
	if strings.Contains(e.Old, "\r") {
		first = exactly
	}
	for by := first; by <= loosely; by++ {
		if f.views[by] == nil {
			f.views[by] = newView(f.text, by)
		}
		found := f.views[by].find(newView([]byte(e.Old), by).text, e.All)
		if len(found) > 1 && !e.All {
			err := &AmbiguousError{More: len(found) > maxPlaces}
			for _, s := range found[:min(len(found), maxPlaces)] {
				err.Lines = append(err.Lines, search.LineNumber(f.text, s.start))
			}
			return nil, by, err
		}
		if len(found) > 0 {
			return found, by, f.fill(found, e, by)
		}
	}
	return nil, 0, nearest(f.text, e.Old)
}

// maxGrowth bounds the text that one edit of many places may add.
const maxGrowth = 64 << 20

// fill gives each splice the new text, in the form that its place needs.
func (f *finder) fill(found []splice, e Edit, by tolerance) (err error) {
	if len(found) > 1 && len(e.New) > maxGrowth/len(found) {
		return message.EditTooLarge.Errorf(
			"replacing its %d occurrences would write over %d MiB", len(found), maxGrowth>>20)
	}
	lineEnd, text := -1, ""
	for i, s := range found {
		if s.start > lineEnd {
			text, lineEnd = withEnding(e.New, f.text, s.start)
		}
		found[i].text = text
		if by >= asShown {
			found[i].text, err = unescape(text, f.text[s.start:s.end], e.Old)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withEnding gives s the ending of the line that holds an offset, or of the one
// before if that has none. It also returns where the first of those lines ends.
func withEnding(s string, text []byte, at int) (converted string, lineEnd int) {
	lineEnd = at + bytes.IndexByte(text[at:], '\n')
	newline := lineEnd
	if lineEnd < at {
		lineEnd, newline = len(text), bytes.LastIndexByte(text, '\n')
	}
	if newline < 0 {
		return s, lineEnd
	}
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if newline > 0 && text[newline-1] == '\r' {
		s = strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s, lineEnd
}
