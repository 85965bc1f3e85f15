// Package search holds what every engine shares.
//
// A [Query] asks for the matching lines in a [Scope] of files. An [Engine]
// answers with a [Hit] for each file that has some, and with a [Coverage], which
// counts what was skipped and why. Engines differ in how they get a file's
// bytes; all of them give those to a [Scanner], so they agree on what matches.
//
// A path here is a shown path: as replies show it, with slashes, and relative to
// the root unless it lies outside.
//
// Every file in scope is either searched or accounted for in the Coverage.
package search

import (
	"context"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
)

// An Engine finds files and matching lines.
//
// Both methods call back from several goroutines at once and in no order. An
// error from the callback ends the search and is returned. When ctx's deadline
// passes they return no error, and a Coverage that says so.
type Engine interface {
	// Search calls found once for each file that has a matching line.
	Search(ctx context.Context, q Query, found func(*Hit) error) (Coverage, error)
	// List calls found once for each file in scope, binary or not.
	List(ctx context.Context, q Listing, found func(File) error) (Coverage, error)
}

// A Tree is a set of files that can be searched and opened: a workspace as it
// is now, or its changes. Whatever it returns has passed the guard.
type Tree interface {
	Engine
	// Resolve finds the file or directory that a caller's path names.
	Resolve(ctx context.Context, name string) (guard.Target, error)
	// ReadFile returns the bytes of the file at a shown path.
	ReadFile(ctx context.Context, path string) ([]byte, error)
}

// A Query asks for the lines that match Pattern.
type Query struct {
	Scope
	Pattern  *match.Pattern
	Encoding charset.Encoding
	// Need is a further condition on the files that the caller will keep. An
	// engine may use it to pass over the others.
	Need match.Need
	// Wants, unless nil, tells by its path whether the caller will keep a file. An
	// engine may count the others as searched, unread. It is called concurrently.
	Wants func(path string) bool
	// FirstLine lets the engine stop at each file's first match.
	FirstLine bool
	// Binary searches binary files too, as if each had been named.
	Binary bool
	// LinesOnly lets the engine leave all but the matching lines out of a hit.
	LinesOnly bool
	Large     Large
}

// A Listing asks for the files of a scope.
type Listing struct {
	Scope
	// Stat fills in each File's size and time, at the cost of a system call.
	Stat bool
}

// A File is a file in scope.
type File struct {
	Path     string
	Named    bool // the scope names this very file
	Size     int64
	Modified int64 // nanoseconds since 1970
	// Version, with Stat, is equal in two listings only if the file's content is
	// known to be unchanged. It is 0 when that cannot be known.
	Version uint64
}

// A Hit is a file with at least one matching line. The callback may change it,
// but must keep nothing except Path: the engine reuses the memory.
type Hit struct {
	Path  string
	Text  []byte       // the whole file, decoded, unless the query asked for parts
	Lines []match.Span // the matching lines, in order
	// Matcher belongs to the calling goroutine, and finds the pattern in a line.
	Matcher *match.Matcher
	// Part, unless nil, says which stretch of a large file Text is. The file may have
	// had a hit before this one, and if that was a piece, so may the line.
	Part               *Part
	SameFile, SameLine bool
	// Checksum, unless 0, says that Text has only some of the file's lines, each
	// in its place. It is the CRC-64 (ISO) of the whole file.
	Checksum uint64
}

// ListWithLinks is e.List for an answer that shows names only, and so can show
// those of symlinks too. It does not follow them, so they have no size or time.
func ListWithLinks(ctx context.Context, e Engine, q Listing, found func(File) error) (Coverage, error) {
	seen, err := e.List(ctx, q, found)
	for i := 0; err == nil && i < len(seen.Links); i++ {
		seen.Skipped[Symlink]--
		seen.Scanned++
		err = found(File{Path: seen.Links[i]})
	}
	seen.Links = nil
	return seen, err
}
