package query

import (
	"sort"
	"unsafe"

	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/syntax"
)

// MaxMatches is how many matches a result keeps. Its totals count them all.
const MaxMatches = 50_000

// Matches is the outcome of one search. It does not change.
type Matches struct {
	Files   []*File // by path
	ByCount []*File // the files that have a match kept, most matches first, then by path
	Total   int
	Kept    int
}

// A File is a file with matches. For a large one, the embedded File is the first
// part with a match, and each match has its own.
type File struct {
	quote.File
	Size    int
	Count   int
	Matches []Match // the first few, or all
	First   int     // the index of Matches[0]; the kept matches are numbered from 1, by path
}

// A Match is a matching line as it was when it was found.
type Match struct {
	quote.Line
	Tag
}

// A Tag is what a search learned about a line besides that it matched.
type Tag struct {
	Term      int8 // the first of several terms that it holds
	Candidate bool
	Role      syntax.Role // 0 unless roles were asked for
	// MoreLines counts the later lines of the code that a shape matched.
	MoreLines int32
}

// At returns the match with an index from 1 to Kept.
func (m *Matches) At(index int) (*File, *Match) {
	f := m.Files[sort.Search(len(m.Files), func(i int) bool { return m.Files[i].First+len(m.Files[i].Matches) > index })]
	return f, &f.Matches[index-f.First]
}

// Size estimates the bytes that m holds.
func (m *Matches) Size() (size int) {
	for _, f := range m.Files {
		// A path shares its memory with its directory's other names.
		size += int(unsafe.Sizeof(*f)) + 4*len(f.Path) + cap(f.Matches)*int(unsafe.Sizeof(Match{}))
		for i := range f.Matches {
			size += f.Matches[i].Len()
		}
	}
	return size
}
