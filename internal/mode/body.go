package mode

import (
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/syntax"
)

// MaxRows is the most rows that one page shows.
const MaxRows = 200

// Matches is the body of a search for text.
type Matches struct {
	*query.Outcome
	Plan *query.Plan
	// Repair is set if the pattern was read another way.
	Repair *Repair
}

// A Repair says how a pattern that found nothing as written was read.
type Repair struct {
	Pattern string
	Why     message.Message
	// Invalid is what is wrong with the pattern as written, if anything is.
	Invalid message.Message
}

// Paths is the body of a list of files.
type Paths struct {
	Paths []string
	// PageSize is how many to show without a limit. 0 fills the budget.
	PageSize int
}

// Ranking is the body of a search by description. It holds no text: a page reads
// its files again, and shows lines only of those that are unchanged.
type Ranking struct {
	// Files and Places are both best first. A file may have several places.
	Files  []string
	Places []rank.Place
	// PageSize is how many places to show without a limit.
	PageSize int
}

// Excerpts is the body of a request to read source.
type Excerpts []Excerpt

// An Excerpt is a run of lines in one file.
type Excerpt struct {
	File          quote.File
	Line, EndLine int
	// From is the offset to start showing at.
	From int
	// Window is set for a definition that is too long to show. Then only Head, its
	// signature, and the lines of Window are.
	Head, Window syntax.LineRange
	What         message.Message
	// Symbol is the definition that it is, if it is one.
	Symbol *Symbol
	// Focus holds the lines that were asked for, and Indices their numbers in a stored result.
	Focus, Indices []int
	// Rest, if set, is the call for the lines that were asked for and lie past a part of a large file.
	Rest message.Call
}

// A Symbol is a definition.
type Symbol struct {
	Name          quote.Phrase
	Kind          string
	Line, EndLine int
}

// Plain is the body of glob_search and grep_search, which store nothing: a later
// page is the same search with an offset.
type Plain struct {
	// Files are those from Offset on. With Lines, the first may begin before it.
	Files []PlainFile
	// The rows are lines if Lines is set, and otherwise files. Total counts them all.
	Lines         bool
	Offset, Total int
	// At returns the call for the page at another offset.
	At func(offset int) message.Call
}

// A PlainFile is a file, its number of matches, and those from the page's offset on.
type PlainFile struct {
	Path  string
	Count int
	Lines []quote.Line
}

// A Place is a line that a number in a stored result stands for. It is good for
// one state of its file only.
type Place struct {
	File quote.File
	Line int
	// Column is that of a match on a long line.
	Column int
	// First and Last, unless 0, are exactly the lines that it stands for.
	First, Last int
	Index       int
}
