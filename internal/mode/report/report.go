// Package report builds the answers that are rows under headings: outlines,
// imports, uses and tests.
//
// A row may have a number, which stands for a place that inspect can open, and
// items, which are a list of names within the row. A layout is one way to set
// out all the rows. A mode offers its layouts, the fullest first, and the page
// takes the first that fits; so a mode never measures a reply.
package report

import (
	"slices"
	"strconv"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
)

// MaxSymbols is the most that an outline, or a choice among definitions, lists. The row of each takes about 1 KiB.
const MaxSymbols = 20_000

// A Report is the body of such an answer.
type Report struct {
	// Found says what the whole result holds.
	Found   message.Message
	Layouts []Layout
}

// A Layout is one way to set out a report.
type Layout struct {
	// Rows are worth showing unasked. Rest follows them, and shares their page
	// only if it is short.
	Rows, Rest []Row
	// Detailed, if there is one, is a second view with the text of every line.
	Detailed []Row
	// Places are what the numbers stand for, from 1.
	Places []mode.Place
}

// A Type decides how a row is set out.
type Type string

// The types of row, with an example of each.
const (
	Symbol     Type = "symbol"     //   #2 12-20 func (s *Store) List()
	Definition Type = "definition" // #1 store.go:12-20 func (s *Store) List()
	Use        Type = "use"        // #3 31: items := s.List()  [in serve], below its path
	Call       Type = "call"       //   #3 serve (api.go:31): items := s.List()
	Step       Type = "step"       // index.ts:4: export { List } from "./store"
	Import     Type = "import"     // 3: ./store -> src/store.ts {List}
	File       Type = "file"       // api.go (note): #3 serve:31,35
	Names      Type = "names"      // label: fs, path
)

// A Row is one line of a report.
type Row struct {
	Type    Type
	Section message.Message
	Index   int // its number, or 0
	Path    string

	Line, EndLine, Depth int
	// The row's text is a line of Source, or else Text.
	Source *quote.Line
	Text   message.Message
	// Name is a symbol's, that of the symbol around a use, an import as it is
	// written, or a label.
	Name message.Message
	Kind string
	// Role, Candidate and Link describe the uses in the row.
	Role      string
	Candidate bool
	Link      string
	// Use is their class: linked, dispatch, possible, other or text.
	Use string

	Note  message.Message
	Items []Item
	More  int // items left out
	// Call is the call that chooses this row.
	Call message.Call
}

// An Item is a name or a path in a row's list.
type Item struct {
	Index int
	Name  message.Message
	Path  string
	Lines []int
	Role  string // set if the lines are uses, numbered from Index
	Note  message.Message
}

// width estimates the bytes that an item takes, as in "#3 serve:31,35 (note)".
func (it Item) width() int {
	width := message.Width(it.Name) + len(it.Path)
	if width == 0 {
		width = len("line")
	}
	if it.Index > 0 {
		width += len("# ") + len(strconv.Itoa(it.Index))
	}
	for _, line := range it.Lines {
		width += len(",") + len(strconv.Itoa(line))
	}
	if !it.Note.IsZero() {
		width += len(" ()") + message.Width(it.Note)
	}
	return width
}

// Clip gives a row the items that fit in some bytes, and counts the rest.
func Clip(row Row, items []Item, room int) Row {
	n := fitting(items, room)
	row.Items, row.More = slices.Clone(items[:n]), len(items)-n
	return row
}

// Wrap returns as many copies of a row as its items need, at some bytes each.
func Wrap(row Row, items []Item, room int) (rows []Row) {
	for len(items) > 0 || rows == nil {
		n := fitting(items, room)
		row.Items, items = items[:n], items[n:]
		rows = append(rows, row)
		row.Note = message.Message{}
	}
	return rows
}

// fitting counts the items that fit in some bytes, which is at least one.
func fitting(items []Item, room int) int {
	for n, item := range items {
		room -= item.width() + len(", ")
		if room < 0 && n > 0 {
			return n
		}
	}
	return len(items)
}

// Word quotes an identifier, or a path as an import spells it.
func Word(text string) message.Message { return message.Of(quote.Word(text).Within(mode.MaxNameBytes)) }

// Words returns an item for each of some identifiers.
func Words(words []string) (items []Item) {
	for _, word := range words {
		items = append(items, Item{Name: Word(word)})
	}
	return items
}

// Paths returns an item for each of some paths.
func Paths(paths []string) (items []Item) {
	for _, path := range paths {
		items = append(items, Item{Path: path})
	}
	return items
}
