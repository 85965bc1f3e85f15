// Package history finds the commits that changed some lines, a symbol or a
// file, and those that added or removed a pattern.
//
// [Reader.Trace] follows a subject back through the commits that changed its
// file. At each one it maps the subject's lines onto the parent's text, and so
// finds its origin: the same place, a file with another name, or a place that it
// was moved from. [Reader.Search] reads the log of a whole scope instead.
//
// Git only proposes commits; the texts decide. Nothing is returned from a file
// that the guard protects, under that name or an earlier or later one.
package history

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Reader reads the history of a workspace.
type Reader struct {
	Workspace revision.Repository
	Parser    *syntax.Parser
	Encoding  charset.Encoding
}

// A Query says where a history starts, and how much of it is wanted.
type Query struct {
	// Ref is the newest commit. Empty is HEAD, with what is not committed yet.
	Ref string
	// Pattern, if set, keeps the changes that add or remove a match.
	Pattern *Pattern
	// Since, if set, is a ref whose own history is left out.
	Since string
	// Limit is the most entries to return.
	Limit int
}

// A Result is a run of a history, newest first.
type Result struct {
	Entries []Entry
	// More says that older entries follow.
	More bool
	// Shallow says that the history goes on in commits that the clone lacks.
	Shallow bool
	// Seen counts the files that were passed over, and says if time ran out.
	Seen search.Coverage

	textBytes int // that the entries hold
}

// An Entry is what one commit did.
type Entry struct {
	Repo *git.Repo
	// Commit is nil for changes that are not committed.
	Commit *git.Commit
	// CutOff marks the oldest commit of a shallow clone. The subject is there,
	// but what this commit did to it is not known.
	CutOff bool
	Files  []Change
}

// A Change is what a commit did to one file, or to the subject's part of it.
// It has no texts in a search without a pattern, or once a result holds many.
type Change struct {
	*patch.File
	// Moved says that the subject came from other lines: those of Part.Old, in OldPath.
	Moved bool
	// OldSymbol is the subject's symbol in the old text, if this commit renamed it.
	OldSymbol *syntax.Symbol
	// Came and Went are the lines of the new and the old text that hold a match
	// which the other lacks, or are edited and hold one, in order.
	Came, Went []int
}

// errEnough ends a walk that has found more than the query asks for.
var errEnough = errors.New("enough entries")

// maxTextBytes bounds the texts that one result holds.
const maxTextBytes = 48 << 20

// add appends an entry, and returns errEnough once the result is full.
func (r *Result) add(entry Entry, limit int) error {
	if len(r.Entries) == limit {
		r.More = true
		return errEnough
	}
	for _, change := range entry.Files {
		r.textBytes += len(change.Old) + len(change.New)
		if r.textBytes > maxTextBytes {
			change.Old, change.New = nil, nil
		}
	}
	r.Entries = append(r.Entries, entry)
	return nil
}

// absorb turns the ways in which a walk may end early into coverage, and
// returns any other error as it is.
func (r *Result) absorb(err error) error {
	switch {
	case errors.Is(err, errEnough):
		return nil
	case errors.Is(err, git.ErrNotFetched) && len(r.Entries) > 0:
		r.Seen.Gap(message.OlderCommitsUnread.Errorf("older commits were not read: %w", err))
		return nil
	}
	return r.Seen.Absorb(err)
}

// missed records a file whose changes could not be read.
func (r *Result) missed(path string, err error) {
	cause, why := search.Unreadable, guard.Cause(err)
	if errors.Is(err, dirfd.ErrTooLarge) {
		cause, why = search.TooLarge, ""
	}
	// The same file comes up in many commits.
	if !slices.Contains(r.Seen.Missed[cause], search.Miss{Path: path, Why: why}) {
		r.Seen.Miss(cause, path, why)
	}
}

// facts returns the definitions of a text, which are none if it cannot be parsed.
func (r Reader) facts(ctx context.Context, path string, text []byte) *syntax.Facts {
	facts, err := r.Parser.Parse(ctx, path, text)
	if err != nil {
		return &syntax.Facts{}
	}
	return facts
}

// ends resolves a query's refs. newest is "" on a branch with no commit.
func (q Query) ends(ctx context.Context, repo *git.Repo) (newest, since string, err error) {
	newest, err = repo.Resolve(ctx, cmp.Or(q.Ref, "HEAD"))
	if errors.Is(err, git.ErrUnknownRef) && q.Ref == "" && repo.Unborn(ctx) {
		return "", "", nil
	}
	if err == nil && q.Since != "" {
		since, err = repo.Resolve(ctx, q.Since)
	}
	return newest, since, err
}

// isAddition reports whether a file has no old side.
func isAddition(f changes.File) bool { return f.OldPath == "" }
