package mode

import (
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/relate"
)

// An Exploration is the body of mode explore: some definitions, the calls between
// them and their tests. It holds no text.
type Exploration struct {
	// Definitions are numbered from 1. The first page shows the source of the first
	// PageSize, and later pages that of the others.
	Definitions []Definition
	PageSize    int
	// Calls are in the order in which they run, each followed by those below it.
	Calls []Call
	Tests []Test
}

// A Test is the index of a definition that is a test, and what ties it to another.
type Test struct {
	Definition int
	Why        message.Message
}

// A Definition is a part of a file, and which of its lines are most worth showing.
type Definition struct {
	File quote.File
	// Symbol has only lines, and no name or kind, for a part that defines nothing.
	Symbol Symbol
	// Line is the one that opens it: the line of its name, if it has one.
	Line int
	// Why says what led to it.
	Why message.Message
	// Lines are those of its lines that are worth showing, the worthiest first.
	Lines []WorthyLine
}

// A WorthyLine is a line, and its worth beside the other lines of an exploration.
type WorthyLine struct {
	Number int
	Worth  float64
}

// A Call is a call from one definition of an exploration to another.
type Call struct {
	// From and To are indices of its Definitions. Line is where in From the call is.
	From, To, Line int
	// Depth counts the calls that lead up to From.
	Depth int
	Class relate.Class
}
